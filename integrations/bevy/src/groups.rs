//! Groups of faces: on a mesh as vertex attributes, and hidden for each entity by a component.

use bevy_ecs::component::Component;
use bevy_mesh::{MeshVertexAttribute, VertexFormat};

/// A [group](pick3d::Mesh::with_groups) for each vertex, such as a building element or a material.
///
/// A triangle is in the group of its first vertex, so give the three the same number.
pub const ATTRIBUTE_GROUP: MeshVertexAttribute =
    MeshVertexAttribute::new("Pick3d_Group", 0x7069_636b_3364_0001, VertexFormat::Uint32);

/// Like [`ATTRIBUTE_GROUP`], for groups that are [separate parts](pick3d::Mesh::with_separate_parts): each has its own
/// feature edges and can be a solid. A mesh with both attributes goes by this one.
pub const ATTRIBUTE_PART: MeshVertexAttribute =
    MeshVertexAttribute::new("Pick3d_Part", 0x7069_636b_3364_0002, VertexFormat::Uint32);

/// Takes [groups](ATTRIBUTE_GROUP) of an entity's mesh out of picking. It does not change what is drawn.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupVisibility {
    /// These groups are not hit, and hide nothing.
    Hidden(Vec<u32>),
    /// Only these groups are there.
    Isolated(Vec<u32>),
}
