//! The extensions that compress geometry.

use serde::Deserialize;

use super::index::{Attributes, Whole};

#[derive(Default, Deserialize)]
pub(in crate::gltf) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(in crate::gltf) draco: Option<Draco>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::gltf) struct Draco {
    pub(in crate::gltf) buffer_view: Option<Whole>,
    /// Draco's own ids, in place of accessors.
    pub(in crate::gltf) attributes: Attributes,
}

#[derive(Default, Deserialize)]
pub(in crate::gltf) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(in crate::gltf) meshopt: Option<Box<Meshopt>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), expect(dead_code))]
pub(in crate::gltf) struct Meshopt {
    pub(in crate::gltf) buffer: Whole,
    #[serde(default)]
    pub(in crate::gltf) byte_offset: Whole,
    pub(in crate::gltf) byte_length: Whole,
    pub(in crate::gltf) byte_stride: Whole,
    pub(in crate::gltf) count: Whole,
    pub(in crate::gltf) mode: String,
    pub(in crate::gltf) filter: Option<String>,
}
