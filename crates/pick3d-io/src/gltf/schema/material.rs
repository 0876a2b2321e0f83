//! The parts of materials and textures that give a base colour and its alpha.

use glam::{DAffine2, DVec2};
use pick3d::Wrap;
use serde::Deserialize;

use super::index::Uint;
use crate::error::{Result, diagnostic};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::gltf) struct Material {
    pub(in crate::gltf) name: serde_json::Value,
    pbr_metallic_roughness: BaseColor,
    pub(in crate::gltf) alpha_mode: Option<String>,
    pub(in crate::gltf) alpha_cutoff: Option<f64>,
    pub(in crate::gltf) double_sided: bool,
    extensions: MaterialExtensions,
}

impl Material {
    /// Beside a specular-glossiness model, the other is only a fallback.
    pub(in crate::gltf) fn base_color(&self) -> &BaseColor {
        self.extensions.specular_glossiness.as_ref().unwrap_or(&self.pbr_metallic_roughness)
    }

    pub(in crate::gltf) fn is_masked(&self) -> bool {
        self.alpha_mode.as_deref() == Some("MASK")
    }
}

#[derive(Default, Deserialize)]
struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    specular_glossiness: Option<BaseColor>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::gltf) struct BaseColor {
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    pub(in crate::gltf) factor: Vec<f64>,
    #[serde(rename = "baseColorTexture", alias = "diffuseTexture")]
    pub(in crate::gltf) texture: Option<TextureInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::gltf) struct TextureInfo {
    pub(in crate::gltf) index: Uint,
    tex_coord: Uint,
    extensions: TextureInfoExtensions,
}

impl TextureInfo {
    pub(in crate::gltf) fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord).0
    }

    pub(in crate::gltf) fn uv_transform(&self) -> Result<[[f64; 2]; 3]> {
        let transform = &self.extensions.transform;
        let scale = transform.scale.map_or(DVec2::ONE, DVec2::from);
        // The rotation is anticlockwise in the image, whose v runs down.
        let affine =
            DAffine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into());
        affine
            .is_finite()
            .then(|| affine.to_cols_array_2d())
            .ok_or_else(|| diagnostic!("its texture transform is not finite"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f64; 2],
    rotation: f64,
    scale: Option<[f64; 2]>,
    tex_coord: Option<Uint>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::gltf) struct Texture {
    pub(in crate::gltf) source: Option<Uint>,
    pub(in crate::gltf) sampler: Option<Uint>,
    pub(in crate::gltf) extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::gltf) struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    pub(in crate::gltf) webp: WebpTexture,
}

#[derive(Default, Deserialize)]
pub(in crate::gltf) struct WebpTexture {
    pub(in crate::gltf) source: Option<Uint>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::gltf) struct TextureSampler {
    wrap_s: Option<Uint>,
    wrap_t: Option<Uint>,
}

impl TextureSampler {
    pub(in crate::gltf) fn wraps(&self) -> [Wrap; 2] {
        [self.wrap_s, self.wrap_t].map(|code| match code {
            Some(Uint(33071)) => Wrap::Clamp,
            Some(Uint(33648)) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::gltf) struct Image {
    pub(in crate::gltf) uri: Option<String>,
    pub(in crate::gltf) buffer_view: Option<Uint>,
}
