//! What is selected, by name and number.

use std::collections::BTreeMap;

use pick3d::{Geometry, ObjectId, ObjectRef, Target};
use serde::{Serialize, Serializer};

use super::Export;

/// It serializes as what `pick3d select --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing<'a> {
    /// The objects that have anything selected, in the order of their ids.
    pub selected: Vec<Listed<'a>>,
}

/// One object's share of a [`Listing`]. Each list is sorted, and has the file's own numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listed<'a> {
    /// It may be empty, or repeat.
    #[serde(rename = "object")]
    pub name: &'a str,
    /// The [owner](crate::Model::owner) of what is selected. It serializes as its index.
    #[serde(serialize_with = "as_index")]
    pub id: ObjectId,
    /// The selected groups.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<u32>,
    /// The selected faces.
    pub faces: Vec<u32>,
    /// The two vertices of each selected edge.
    pub edges: Vec<[u32; 2]>,
    /// The selected vertices or points.
    pub vertices: Vec<u32>,
    /// Whether its marker is selected.
    pub marker: bool,
}

impl<'a> Export<'a, '_> {
    /// What is selected and still in the scene, but for what is [stale](pick3d::Selection::check).
    pub fn listing(&self) -> Listing<'a> {
        if self.selection.check(self.scene).is_err() {
            return Export { selection: &self.selection.pruned(self.scene), ..*self }.listing();
        }
        let mut entries = BTreeMap::new();
        for piece in self.selection.objects().filter_map(|id| self.scene.object(id).ok()) {
            let id = self.owner(piece.id());
            let listed = entries.entry(id).or_insert_with(|| {
                let name = self.scene.object(id).unwrap_or(piece).name();
                Listed {
                    name,
                    id,
                    groups: Vec::new(),
                    faces: Vec::new(),
                    edges: Vec::new(),
                    vertices: Vec::new(),
                    marker: false,
                }
            });
            self.list(piece, listed);
        }
        Listing { selected: entries.into_values().collect() }
    }

    fn list(&self, piece: ObjectRef, listed: &mut Listed) {
        let elements = self.selection.elements(piece.id());
        let face = |face| self.model.map_or(face, |model| model.face_number(piece.id(), face));
        let vertex = |vertex| self.model.map_or(vertex, |model| model.vertex_number(piece.id(), vertex));
        match (self.selection.target(), piece.picked_geometry()) {
            (_, Some(Geometry::Marker(_))) => listed.marker = true,
            (Target::Group, _) => merge(&mut listed.groups, elements),
            (Target::Face, _) => merge(&mut listed.faces, elements.map(face)),
            (Target::Edge, Some(geometry)) => {
                merge(&mut listed.edges, elements.filter_map(|edge| Some(geometry.edge(edge)?.map(vertex))))
            }
            (Target::Vertex, _) => merge(&mut listed.vertices, elements.map(vertex)),
            _ => {}
        }
    }
}

/// An object's pieces may share vertices and edges.
fn merge<T: Ord>(sorted: &mut Vec<T>, more: impl Iterator<Item = T>) {
    sorted.extend(more);
    sorted.sort();
    sorted.dedup();
}

fn as_index<S: Serializer>(id: &ObjectId, serializer: S) -> Result<S::Ok, S::Error> {
    id.index().serialize(serializer)
}
