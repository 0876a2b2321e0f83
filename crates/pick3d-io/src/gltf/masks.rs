//! The holes that `MASK` materials cut. A mask that cannot be made is a warning, and leaves its faces whole.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use pick3d::{AlphaMask, Cutout, Wrap};

use super::buffers::Buffers;
use super::primitive::PrimitiveReader;
use super::schema::{Material, TextureSampler, Uint};
use super::vertices::PrimitiveVertices;
use crate::alpha::{self, AlphaImage, Opacity};
use crate::description::Mask;
use crate::error::{Diagnostic, Result, diagnostic};

/// Decodes each image once, and makes each mask once.
pub(super) struct MaskCache<'a, 'file> {
    buffers: &'a Buffers<'file>,
    images: HashMap<usize, Result<Option<AlphaImage>>>,
    /// By image, and by the least alpha byte that is opaque.
    cache: HashMap<(usize, u8), AlphaMask>,
}

/// A primitive's mask, and its vertices' coordinates on it.
type MaskWithUvs = (Mask, Vec<[f32; 2]>);

impl<'a, 'file> MaskCache<'a, 'file> {
    pub(super) fn new(buffers: &'a Buffers<'file>) -> Self {
        let (images, cache) = Default::default();
        Self { buffers, images, cache }
    }

    /// Gives nothing if all of the primitive is opaque.
    pub(super) fn of(
        &mut self,
        reader: &PrimitiveReader,
        material: &Material,
        vertices: &PrimitiveVertices,
        warn: &mut impl FnMut(&'static str),
    ) -> Result<Option<MaskWithUvs>> {
        let cutoff = material.alpha_cutoff.unwrap_or(0.5);
        if !material.is_masked() || cutoff <= 0.0 {
            return Ok(None);
        }
        let base_color = material.base_color();
        let is_morphed =
            |name: &str| reader.primitive.targets.iter().any(|target| target.get(name).is_some());
        if is_morphed("COLOR_0") {
            warn("its cut-outs do not follow the morph targets of its colours");
        }
        let factor = base_color.factor.get(3).map_or(1.0, |alpha| alpha.max(0.0));
        // What the alpha of the vertices, times that of the texture, has to reach.
        let needed = cutoff / factor;
        let alphas = self.vertex_alphas(reader, vertices)?;
        let least = f64::from(alphas.iter().copied().fold(f32::INFINITY, f32::min));
        let most = f64::from(alphas.iter().copied().fold(0.0, f32::max));

        if most < needed {
            let alpha = AlphaMask::new([1, 1], &[0], 1.0).map_err(Diagnostic::new)?;
            return Ok(Some((Mask { alpha, uv_transform: Cutout::IDENTITY }, vec![[0.0; 2]; alphas.len()])));
        }
        if let Some(texture) = &base_color.texture
            && let Some(alpha) = self.texture(texture.index, needed / most)?
        {
            if least < most {
                warn("its vertices' alpha varies under a texture's, so the greatest is used all over");
            }
            let name = format!("TEXCOORD_{}", texture.uv_set());
            if is_morphed(&name) {
                warn("its cut-outs do not follow the morph targets of its texture coordinates");
            }
            let uvs = vertices
                .attribute(reader, &name)?
                .ok_or_else(|| diagnostic!("its primitive has no {name}"))?;
            return Ok(Some((Mask { alpha, uv_transform: texture.uv_transform()? }, uvs)));
        }
        if least >= needed {
            return Ok(None);
        }
        // Alpha is interpolated as a texture coordinate is, so it serves as one on a mask that is a single step.
        let alpha = AlphaMask::new([2, 1], &[0, u8::MAX], 1.0)
            .map_err(Diagnostic::new)?
            .wrap(Wrap::Clamp, Wrap::Clamp);
        let mask = Mask { alpha, uv_transform: [[1.0, 0.0], [0.0, 1.0], [0.5 - needed, 0.5]] };
        Ok(Some((mask, alphas.into_iter().map(|alpha| [alpha, 0.0]).collect())))
    }

    fn vertex_alphas(&self, reader: &PrimitiveReader, vertices: &PrimitiveVertices) -> Result<Vec<f32>> {
        match reader.primitive.attributes.get("COLOR_0") {
            Some(colors)
                if colors.find(&self.buffers.document.accessors, "accessor")?.accessor_type == "VEC4" =>
            {
                Ok(vertices
                    .attribute::<4>(reader, "COLOR_0")?
                    .into_iter()
                    .flatten()
                    .map(|color| color[3])
                    .collect())
            }
            _ => Ok(vec![1.0; vertices.kept.len()]),
        }
    }

    /// Gives nothing if the texture has no alpha.
    fn texture(&mut self, index: Uint, cutoff: f64) -> Result<Option<AlphaMask>> {
        let buffers = self.buffers;
        let texture = index.find(&buffers.document.textures, "texture")?;
        // Where there are both, the plain image is a fallback, and may be a JPEG.
        let image = texture.extensions.webp.source.or(texture.source);
        let image = image.ok_or_else(|| diagnostic!("texture {index} has no PNG, JPEG or WebP image"))?;
        let in_image = |diagnostic: Diagnostic| diagnostic.at(format_args!("image {image}"));
        let decode = || alpha::decode(&buffers.image(image)?, Opacity::Alpha, buffers.budget());
        let decoded = self.images.entry(image.0).or_insert_with(decode);
        let Some(AlphaImage { size, texels }) =
            decoded.as_ref().map_err(|diagnostic| in_image(diagnostic.clone()))?
        else {
            return Ok(None);
        };

        let key =
            (image.0, (0..u8::MAX).find(|&alpha| f64::from(alpha) / 255.0 >= cutoff).unwrap_or(u8::MAX));
        if let Entry::Vacant(entry) = self.cache.entry(key) {
            alpha::spend(*size, buffers.budget()).map_err(in_image)?;
            entry.insert(AlphaMask::new(*size, texels, cutoff).map_err(Diagnostic::new)?);
        }
        let sampler =
            texture.sampler.map(|index| index.find(&buffers.document.samplers, "sampler")).transpose()?;
        let [u, v] = sampler.map_or([Wrap::Repeat; 2], TextureSampler::wraps);
        Ok(Some(self.cache[&key].clone().wrap(u, v)))
    }
}
