//! Which glTF extensions may be passed over, and which change the geometry.

use super::schema::Document;
use crate::error::{Result, diagnostic};
use crate::text::quote;
use crate::warning::Warnings;

/// All that these say goes into the scene's geometry, hierarchy and visibility, which an export follows.
pub(super) const READ_INTO_SCENE: &[&str] = &[
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "CESIUM_RTC",
];

/// How the names of extensions for shading, sound and metadata go on after their vendor's prefix.
const NOT_GEOMETRY: &[&str] = &[
    "materials_",
    "texture_",
    "lights_",
    "technique",
    "blend",
    "packing_",
    "environment",
    "audio",
    "xmp",
    "animation_pointer",
    "mesh_features",
    "instance_features",
    "structural_metadata",
    "primitive_outline",
];

pub(super) fn check(document: &Document, warnings: &mut Warnings) -> Result<()> {
    if let Some(name) = document.extensions_required.iter().find(|name| !is_supported(name)) {
        return Err(diagnostic!(
            Unsupported,
            "needs the glTF extension {}, which is not read; export the model without it",
            quote(name.as_bytes())
        ));
    }
    for name in document.extensions_used.iter().filter(|name| !is_supported(name)) {
        warnings
            .add("extension", || diagnostic!("skipped the optional extension {}", quote(name.as_bytes())));
    }
    Ok(())
}

fn is_supported(name: &str) -> bool {
    let subject = name.split_once('_').map_or("", |(_vendor, subject)| subject);
    READ_INTO_SCENE.contains(&name)
        || name == "KHR_node_selectability"
        || NOT_GEOMETRY.iter().any(|start| subject.starts_with(start))
}
