//! The extensions that compress geometry.

use serde::Deserialize;

use super::index::{Attributes, Uint};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::gltf) struct Draco {
    pub(in crate::gltf) buffer_view: Option<Uint>,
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
    pub(in crate::gltf) buffer: Uint,
    #[serde(default)]
    pub(in crate::gltf) byte_offset: Uint,
    pub(in crate::gltf) byte_length: Uint,
    pub(in crate::gltf) byte_stride: Uint,
    pub(in crate::gltf) count: Uint,
    pub(in crate::gltf) mode: String,
    pub(in crate::gltf) filter: Option<String>,
}
