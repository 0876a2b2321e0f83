//! The parts of a glTF document that picking needs.
//!
//! These are our own types because the `gltf` crate rounds node transforms to `f32`, which moves a model
//! placed at map coordinates by decimetres.

mod compression;
mod index;
mod material;

use serde::Deserialize;
use serde::de::IgnoredAny;

use compression::ViewExtensions;
pub(super) use compression::{Draco, Meshopt};
pub(crate) use index::index_in;
pub(super) use index::{Attributes, Uint};
pub(super) use material::{Image, Material, Texture, TextureInfo, TextureSampler};

/// All that every version of glTF agrees on.
#[derive(Deserialize)]
pub(super) struct AssetHeader {
    pub(super) asset: Option<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Asset {
    pub(super) version: serde_json::Value,
    pub(super) min_version: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) asset: Option<Asset>,
    pub(super) extensions_used: Vec<String>,
    pub(super) extensions_required: Vec<String>,
    pub(super) scene: Option<Uint>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) skins: Vec<Skin>,
    pub(super) materials: Vec<Material>,
    pub(super) textures: Vec<Texture>,
    pub(super) samplers: Vec<TextureSampler>,
    pub(super) images: Vec<Image>,
    pub(super) animations: Vec<Animation>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
    pub(super) extensions: DocumentExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct DocumentExtensions {
    #[serde(rename = "CESIUM_RTC")]
    pub(super) rtc: Option<RelativeToCenter>,
    #[serde(default, rename = "EXT_structural_metadata")]
    pub(super) metadata: serde_json::Value,
}

#[derive(Deserialize)]
pub(super) struct RelativeToCenter {
    pub(super) center: [f64; 3],
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) nodes: Vec<Uint>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<Uint>,
    pub(super) mesh: Option<Uint>,
    pub(super) skin: Option<Uint>,
    pub(super) camera: Option<Uint>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub(super) light: Option<IgnoredAny>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Box<Instancing>>,
    #[serde(default, rename = "KHR_node_visibility")]
    pub(super) visibility: Visibility,
    #[serde(default, rename = "KHR_node_selectability")]
    pub(super) selectability: Selectability,
}

#[derive(Default, Deserialize)]
pub(super) struct Visibility {
    pub(super) visible: Option<bool>,
}

#[derive(Default, Deserialize)]
pub(super) struct Selectability {
    pub(super) selectable: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Instancing {
    pub(super) attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub(super) inverse_bind_matrices: Option<Uint>,
    pub(super) joints: Vec<Uint>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) name: Option<String>,
    pub(super) primitives: Vec<Primitive>,
    pub(super) weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) targets: Vec<Attributes>,
    pub(super) indices: Option<Uint>,
    pub(super) mode: Option<Uint>,
    pub(super) material: Option<Uint>,
    pub(super) extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
    /// Untyped, like all that only labels faces, so that no fault in it stops a load.
    #[serde(default, rename = "EXT_mesh_features")]
    pub(super) features: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub(super) name: Option<String>,
    pub(super) channels: Vec<Channel>,
    pub(super) samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub(super) sampler: Uint,
    pub(super) target: ChannelTarget,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ChannelTarget {
    pub(super) node: Option<Uint>,
    pub(super) path: String,
    pub(super) extensions: ChannelExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ChannelExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub(super) pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub(super) struct Pointer {
    pub(super) pointer: String,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub(super) input: Uint,
    pub(super) output: Option<Uint>,
    pub(super) interpolation: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) buffer_view: Option<Uint>,
    #[serde(default)]
    pub(super) byte_offset: Uint,
    pub(super) component_type: Uint,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) count: Uint,
    #[serde(rename = "type")]
    pub(super) accessor_type: String,
    pub(super) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub(super) count: Uint,
    pub(super) indices: SparseIndices,
    pub(super) values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseIndices {
    pub(super) buffer_view: Uint,
    #[serde(default)]
    pub(super) byte_offset: Uint,
    pub(super) component_type: Uint,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseValues {
    pub(super) buffer_view: Uint,
    #[serde(default)]
    pub(super) byte_offset: Uint,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub(super) buffer: Uint,
    #[serde(default)]
    pub(super) byte_offset: Uint,
    pub(super) byte_length: Uint,
    #[serde(default)]
    pub(super) byte_stride: Uint,
    #[serde(default)]
    pub(super) extensions: ViewExtensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
    pub(super) byte_length: Uint,
}

/// An empty name counts as none.
pub(super) fn non_empty(name: &Option<String>) -> Option<String> {
    name.clone().filter(|name| !name.is_empty())
}
