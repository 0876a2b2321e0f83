//! Cuts a file with one list of vertices and one of each kind of element into its named objects.

use std::ops::Range;

use super::subset::Subsets;
use super::{Description, Elements, Labels, MeshData, Node, element_number};
use crate::error::Result;

/// The elements that make one object, in increasing order.
#[derive(Default)]
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) faces: Vec<Range<usize>>,
    pub(crate) lines: Vec<Range<usize>>,
    pub(crate) points: Vec<Range<usize>>,
}

impl Part {
    pub(crate) fn new(name: String, faces: Range<usize>) -> Self {
        Self { name, faces: vec![faces], ..Self::default() }
    }

    /// Takes in what was read between two of [`Elements::counts`].
    pub(crate) fn extend(&mut self, start: [usize; 3], end: [usize; 3]) {
        for (kind, ranges) in [&mut self.faces, &mut self.lines, &mut self.points].into_iter().enumerate() {
            ranges.push(start[kind]..end[kind]);
        }
    }

    fn is_empty(&self) -> bool {
        self.faces.iter().chain(&self.lines).chain(&self.points).all(Range::is_empty)
    }
}

impl Description {
    /// One object, unless there are no elements.
    pub(crate) fn from_whole(whole: MeshData, name: String) -> Result<Self> {
        let mut part = Part { name, ..Part::default() };
        part.extend([0; 3], whole.elements.counts());
        Self::from_parts(whole, vec![part])
    }

    /// One object for each part that has elements. Every element of `whole` is in one part.
    pub(crate) fn from_parts(whole: MeshData, mut parts: Vec<Part>) -> Result<Self> {
        element_number(whole.positions.len().max(whole.elements.polygons.len()))?;
        parts.retain(|part| !part.is_empty());
        let meshes = if parts.len() == 1 {
            vec![whole]
        } else {
            let mut subsets = Subsets::of(&whole.positions, &whole.labels.vertices, &whole.attributes);
            parts.iter().map(|part| extract(&whole, part, &mut subsets)).collect()
        };
        let node =
            |(mesh, part): (usize, Part)| Node { name: part.name, mesh: Some(mesh), ..Node::default() };
        Ok(Self { meshes, nodes: parts.into_iter().enumerate().map(node).collect(), ..Self::default() })
    }
}

fn extract(whole: &MeshData, part: &Part, subsets: &mut Subsets) -> MeshData {
    let mut labels = Labels::default();
    let mut elements = Elements {
        lines: gather(&whole.elements.lines, &part.lines),
        points: gather(&whole.elements.points, &part.points),
        ..Elements::default()
    };
    for (own, face) in (0..).zip(part.faces.iter().cloned().flatten()) {
        elements.polygons.push(whole.elements.polygons.get(face).iter().copied());
        labels.faces.set_from(own, whole.labels.faces.get(face as u32));
        labels.colors.set_from(own, whole.labels.colors.get(face as u32));
    }
    subsets.take(elements, labels)
}

fn gather<T: Copy>(all: &[T], ranges: &[Range<usize>]) -> Vec<T> {
    ranges.iter().flat_map(|range| &all[range.clone()]).copied().collect()
}
