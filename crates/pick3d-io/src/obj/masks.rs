//! The holes that `map_d` images cut. A mask that cannot be made is a warning, and leaves its faces whole.
//!
//! Few files have any, so texture coordinates are read in a second pass over the text.

use std::collections::HashMap;

use pick3d::AlphaMask;

use super::corners;
use super::materials::{Material, Palette};
use crate::alpha::{self, Opacity};
use crate::description::{Description, Mask, MeshData};
use crate::error::{Diagnostic, diagnostic};
use crate::source::Source;
use crate::text::{Keyword, Scanner, decode_lossy, quote};
use crate::warning::Warnings;

const CUTOFF: f64 = 0.5;

/// A face whose material has a mask.
struct MaskedFace {
    /// In the file.
    number: u32,
    mask: usize,
    /// Where its corners are in [`MaskedFaces::corners`].
    first_corner: usize,
}

#[derive(Default)]
struct MaskedFaces {
    masks: Vec<Mask>,
    faces: Vec<MaskedFace>,
    /// The `vt` of each, from 0.
    corners: Vec<Option<usize>>,
    uvs: Vec<Option<[f32; 2]>>,
}

pub(super) fn add(
    text: &[u8],
    palette: &Palette,
    description: &mut Description,
    source: &Source,
    warnings: &mut Warnings,
) {
    if palette.values().all(|material| material.opacity_map.is_none()) {
        return;
    }
    let masked = MaskedFaces::read(text, palette, source, warnings);
    description.meshes.iter_mut().for_each(|mesh| masked.apply(mesh, warnings));
}

impl MaskedFaces {
    fn read(text: &[u8], palette: &Palette, source: &Source, warnings: &mut Warnings) -> Self {
        let (mut all, mut scanner) = (Self::default(), Scanner::new(text));
        let (mut by_material, mut images) = (HashMap::new(), HashMap::new());
        let (mut current, mut number) = (None, 0);
        while scanner.seek_word() {
            match Keyword::new(scanner.word()).as_bytes() {
                b"vt" => all.uvs.push(corners::uv(&mut scanner)),
                b"usemtl" => {
                    current = *by_material.entry(decode_lossy(&scanner.name())).or_insert_with_key(|name| {
                        all.masks.push(mask(palette.get(name)?, &mut images, source, warnings)?);
                        Some(all.masks.len() - 1)
                    });
                }
                b"f" | b"fo" => {
                    all.faces.extend(current.map(|mask| MaskedFace {
                        number,
                        mask,
                        first_corner: all.corners.len(),
                    }));
                    while current.is_some() && scanner.has_word() {
                        all.corners.push(corners::indices(scanner.word(), [0, all.uvs.len()])[1]);
                    }
                    number += 1;
                }
                _ => {}
            }
            scanner.skip_line();
        }
        all
    }

    /// A vertex has the texture coordinates of its first corner, and corners across a seam have their own.
    fn apply(&self, mesh: &mut MeshData, warnings: &mut Warnings) {
        let MeshData { positions, elements, metadata, attributes, .. } = mesh;
        let (mut uvs, mut last_mask) = (vec![None; positions.len()], None);
        for face in 0..elements.polygons.len() as u32 {
            let number = metadata.faces.get(face);
            let Ok(found) = self.faces.binary_search_by_key(&number, |it| it.number) else { continue };
            let MaskedFace { mask, first_corner, .. } = self.faces[found];
            let corners = elements.polygons.get(face as usize);
            let own =
                self.corners[first_corner..].iter().take(corners.len()).map(|&it| *self.uvs.get(it?)?);
            let Some(own) = own.collect::<Option<Vec<_>>>() else {
                let cause = "has no texture coordinates for its `map_d`, so its cut-outs are hit";
                warnings.add_at(cause, || format!("face {number}"));
                continue;
            };
            for (&vertex, uv) in corners.iter().zip(own) {
                if *uvs[vertex as usize].get_or_insert(uv) != uv {
                    attributes.corner_uvs.push((face, vertex, uv));
                }
            }
            match (attributes.masks.last_mut(), last_mask.replace(mask)) {
                (Some((faces, _)), Some(last)) if last == mask && faces.end == face => faces.end += 1,
                _ => attributes.masks.push((face..face + 1, self.masks[mask].clone())),
            }
        }
        if last_mask.is_some() {
            attributes.uvs = uvs.into_iter().map(Option::unwrap_or_default).collect();
        }
    }
}

/// Gives nothing if the material is opaque. `images` has those that were decoded before.
fn mask<'a>(
    material: &'a Material,
    images: &mut HashMap<(&'a str, Opacity), Option<AlphaMask>>,
    source: &Source,
    warnings: &mut Warnings,
) -> Option<Mask> {
    let map = material.opacity_map.as_ref()?;
    // A picture that also gives the colour is not see-through where it is dark.
    let is_color = material.color_map.as_ref().is_some_and(|color| color.path == map.path);
    let opacity = if is_color { Opacity::Alpha } else { Opacity::AlphaOrGrey };
    let decode = || {
        let image = alpha::decode(&source.read_external(&map.path, usize::MAX)?, opacity, &source.budget);
        let image = image.map_err(|diagnostic| diagnostic.at(quote(map.path.as_bytes())))?;
        image
            .map(|image| AlphaMask::new(image.size, &image.texels, CUTOFF).map_err(Diagnostic::new))
            .transpose()
    };
    let alpha = images.entry((&map.path, opacity)).or_insert_with(|| {
        decode().unwrap_or_else(|diagnostic| {
            warnings.add("mask", || diagnostic.at("skipped a `map_d`, so its cut-outs are hit"));
            None
        })
    });
    if map.is_altered {
        warnings.add("map options", || {
            diagnostic!("`-mm`, `-t` and `-imfchan` are not followed").at(quote(map.path.as_bytes()))
        });
    }
    Some(Mask { alpha: alpha.clone()?.wrap(map.wrap, map.wrap), uv_transform: map.uv_transform() })
}
