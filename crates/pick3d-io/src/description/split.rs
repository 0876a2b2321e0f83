//! Cuts a file with one list of vertices and one of faces into its named objects.

use std::ops::Range;

use super::{Description, Labels, MeshData, Node, Polygons, element_number};
use crate::error::Result;

/// The faces that make one object, in increasing order.
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) faces: Vec<Range<usize>>,
}

impl Part {
    pub(crate) fn new(name: String, faces: Range<usize>) -> Self {
        Self { name, faces: vec![faces] }
    }
}

impl Description {
    /// One object for each part that has faces. Every face of `whole` is in one part.
    pub(crate) fn from_parts(whole: MeshData, mut parts: Vec<Part>) -> Result<Self> {
        element_number(whole.positions.len().max(whole.polygons.len()))?;
        parts.retain(|part| part.faces.iter().any(|faces| !faces.is_empty()));
        let meshes = if parts.len() == 1 {
            vec![whole]
        } else {
            let mut renumbered = vec![UNUSED; whole.positions.len()];
            parts.iter().map(|part| extract(&whole, part, &mut renumbered)).collect()
        };
        let node =
            |(mesh, part): (usize, Part)| Node { name: part.name, mesh: Some(mesh), ..Node::default() };
        Ok(Self { meshes, nodes: parts.into_iter().enumerate().map(node).collect(), animations: Vec::new() })
    }
}

const UNUSED: u32 = u32::MAX;

/// `renumbered` is all [`UNUSED`] before and after, so that a part costs its own size and not the file's.
fn extract(whole: &MeshData, part: &Part, renumbered: &mut [u32]) -> MeshData {
    let faces = || part.faces.iter().cloned().flatten();
    let mut used = Vec::new();
    for &vertex in faces().flat_map(|face| whole.polygons.get(face)) {
        if std::mem::replace(&mut renumbered[vertex as usize], 0) == UNUSED {
            used.push(vertex);
        }
    }
    used.sort_unstable();

    let mut labels = Labels::default();
    for (own, &vertex) in (0..).zip(&used) {
        renumbered[vertex as usize] = own;
        labels.vertices.set_from(own, whole.labels.vertices.get(vertex));
    }
    let mut polygons = Polygons::default();
    for (own, face) in (0..).zip(faces()) {
        polygons.push(whole.polygons.get(face).iter().map(|&vertex| renumbered[vertex as usize]));
        labels.faces.set_from(own, whole.labels.faces.get(face as u32));
        labels.colors.set_from(own, whole.labels.colors.get(face as u32));
    }
    for &vertex in &used {
        renumbered[vertex as usize] = UNUSED;
    }
    MeshData { positions: whole.positions.select(&used), polygons, labels }
}
