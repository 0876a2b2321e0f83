//! What a channel drives, by a node and a path or through `KHR_animation_pointer`.

use super::schema::{ChannelTarget, Document, Uint};
use crate::description::motion::Property;

/// The nodes and their property. `mesh_users` has the nodes that take each mesh's default weights.
///
/// Gives nothing for what does not move geometry, such as a pointer to a colour.
pub(super) fn animated_property(
    target: &ChannelTarget,
    mesh_users: &[Vec<Uint>],
) -> Option<(Vec<Uint>, Property)> {
    let (list, index, path) = match &target.extensions.pointer {
        Some(extension) => split(&extension.pointer)?,
        None => ("nodes", target.node?.0, &*target.path),
    };
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::Weights,
        _ => Property::Weight(path.strip_prefix("weights/")?.parse().ok()?),
    };
    match list {
        "nodes" => Some((vec![Uint(index)], property)),
        "meshes" if property.is_morph() => Some((mesh_users.get(index)?.clone(), property)),
        _ => None,
    }
}

/// Whether a pointer changes what can be hit, though it moves no geometry.
pub(super) fn is_unfollowed(document: &Document, pointer: &str) -> bool {
    const ALPHA: [&str; 3] = ["alphaCutoff", "baseColor", "diffuse"];
    match split(pointer) {
        Some(("nodes", _, path)) => path.ends_with("/visible") || path.ends_with("/selectable"),
        Some(("materials", index, path)) => {
            document.materials.get(index).is_some_and(|material| material.is_masked())
                && ALPHA.iter().any(|name| path.contains(name))
        }
        _ => false,
    }
}

/// `/nodes/3/scale` is the list `nodes`, the index 3 and the path `scale`.
fn split(pointer: &str) -> Option<(&str, usize, &str)> {
    let mut parts = pointer.strip_prefix('/')?.splitn(3, '/');
    Some((parts.next()?, parts.next()?.parse().ok()?, parts.next()?))
}
