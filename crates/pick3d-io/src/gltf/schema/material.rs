//! The parts of materials and textures that give a base colour and its alpha.

use serde::Deserialize;

use super::index::Uint;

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
    pub(in crate::gltf) tex_coord: Uint,
    pub(in crate::gltf) extensions: TextureInfoExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::gltf) struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub(in crate::gltf) transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::gltf) struct TextureTransform {
    pub(in crate::gltf) offset: [f64; 2],
    pub(in crate::gltf) rotation: f64,
    pub(in crate::gltf) scale: Option<[f64; 2]>,
    pub(in crate::gltf) tex_coord: Option<Uint>,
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
    pub(in crate::gltf) wrap_s: Option<Uint>,
    pub(in crate::gltf) wrap_t: Option<Uint>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::gltf) struct Image {
    pub(in crate::gltf) uri: Option<String>,
    pub(in crate::gltf) buffer_view: Option<Uint>,
}
