//! Warns of a file that has nothing to pick, or vertices that no query can use.

use super::object_location;
use crate::description::{Description, MAX_COORDINATE, MeshData};
use crate::error::diagnostic;
use crate::warning::Warnings;

pub(super) fn warn_of_unpickable(description: &Description, warnings: &mut Warnings) {
    if description.meshes.is_empty() {
        warnings.add("no elements", || {
            diagnostic!("the file has no faces, lines or points, so there is nothing to pick")
        });
    }
    for (index, MeshData { positions, metadata, .. }) in description.meshes.iter().enumerate() {
        if let Some(vertex) = positions.first_out_of_range() {
            let fault = match positions.get(vertex as u32).iter().all(|x| x.is_finite()) {
                true => format!("is beyond {MAX_COORDINATE:e}, so queries that reach it may fail"),
                false => "is not finite, so nothing that uses it can be picked".into(),
            };
            warnings.add("not finite", || {
                let owner = description.nodes.iter().find(|node| node.mesh == Some(index));
                diagnostic!("vertex {} {fault}", metadata.vertices.get(vertex as u32))
                    .at(object_location(owner.map_or("", |node| &node.name)))
            });
        }
    }
}
