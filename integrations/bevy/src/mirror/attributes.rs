//! Reading a mesh. Bevy's plain accessors panic on one whose data has gone to the GPU, and these never do.

use bevy_mesh::morph::MorphAttributes;
use bevy_mesh::{Mesh, MeshVertexAttribute, VertexAttributeValues};

use crate::groups::{ATTRIBUTE_GROUP, ATTRIBUTE_PART};

/// The joints of each vertex, and their weights.
pub(crate) type Skin<'a> = (&'a [[u16; 4]], &'a [[f32; 4]]);

pub(crate) fn vectors(mesh: &Mesh, attribute: MeshVertexAttribute) -> Option<&[[f32; 3]]> {
    mesh.try_attribute(attribute).ok()?.as_float3()
}

pub(crate) fn skin(mesh: &Mesh) -> Option<Skin<'_>> {
    use VertexAttributeValues::{Float32x4, Uint16x4};
    match [Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT].map(|id| mesh.try_attribute(id)) {
        [Ok(Uint16x4(joints)), Ok(Float32x4(weights))] => Some((joints, weights)),
        _ => None,
    }
}

/// The group of each vertex, and whether those are separate parts.
pub(crate) fn groups(mesh: &Mesh) -> Option<(&[u32], bool)> {
    match [ATTRIBUTE_PART, ATTRIBUTE_GROUP].map(|id| mesh.try_attribute(id)) {
        [Ok(VertexAttributeValues::Uint32(parts)), _] => Some((parts, true)),
        [_, Ok(VertexAttributeValues::Uint32(groups))] => Some((groups, false)),
        _ => None,
    }
}

/// Each target's offsets, by vertex.
pub(crate) fn morph_targets(mesh: &Mesh) -> impl Iterator<Item = &[MorphAttributes]> {
    let vertex_count = vectors(mesh, Mesh::ATTRIBUTE_POSITION).map_or(0, <[_]>::len);
    mesh.try_morph_targets().map_or(&[][..], Vec::as_slice).chunks(vertex_count.max(1))
}
