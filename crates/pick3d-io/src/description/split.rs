//! Cuts a file with one list of vertices and one of each kind of element into its named objects.

use std::ops::Range;

use super::elements::Elements;
use super::subset::SubmeshBuilder;
use super::{Description, FaceGroups, MeshData, Node, Positions, SourceMetadata, element_number};
use crate::budget::Budget;
use crate::error::Result;
use crate::limits::Limit;

/// The elements that make one object, in increasing order.
#[derive(Default)]
pub(crate) struct ObjectRanges {
    pub(crate) name: String,
    pub(crate) faces: Vec<Range<usize>>,
    pub(crate) lines: Vec<Range<usize>>,
    pub(crate) points: Vec<Range<usize>>,
}

impl ObjectRanges {
    pub(crate) fn new(name: String, faces: Range<usize>) -> Self {
        Self { name, faces: vec![faces], ..Self::default() }
    }

    /// Takes in what was read between two of [`Elements::counts`].
    pub(crate) fn extend(&mut self, start: [usize; 3], end: [usize; 3]) {
        for (kind, ranges) in [&mut self.faces, &mut self.lines, &mut self.points].into_iter().enumerate() {
            let range = start[kind]..end[kind];
            // A file may have very many objects, most with one range of one kind.
            match ranges.is_empty() {
                _ if range.is_empty() => {}
                true => *ranges = vec![range],
                false => ranges.push(range),
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.faces.iter().chain(&self.lines).chain(&self.points).all(Range::is_empty)
    }
}

impl Description {
    /// One object, unless there are no elements.
    pub(crate) fn from_whole(whole: MeshData, name: String) -> Result<Self> {
        element_number(whole.positions.len().max(whole.elements.polygons.len()))?;
        Ok(if whole.elements.is_empty() { Self::default() } else { Self::of(vec![whole], [name]) })
    }

    /// One cloud, of which every position is a point.
    pub(crate) fn from_points(positions: Vec<[f64; 3]>, precision: f64, name: String) -> Result<Self> {
        let elements =
            Elements { points: (0..element_number(positions.len())?).collect(), ..Elements::default() };
        Self::from_whole(
            MeshData::new(Positions::Double(positions), elements, SourceMetadata::default())
                .with_precision(precision),
            name,
        )
    }

    /// One object for each part that has elements. Every element of `whole` is in one part.
    pub(crate) fn from_parts(whole: MeshData, mut parts: Vec<ObjectRanges>, budget: &Budget) -> Result<Self> {
        parts.retain(|part| !part.is_empty());
        if parts.len() == 1 {
            return Self::from_whole(whole, parts.remove(0).name);
        }
        element_number(whole.positions.len().max(whole.elements.polygons.len()))?;
        budget.check(Limit::Objects, parts.len())?;
        let mut submeshes = SubmeshBuilder::of(
            &whole.positions,
            whole.precision,
            &whole.metadata.vertices,
            &whole.attributes,
        );
        let meshes = parts.iter().map(|part| extract(&whole, part, &mut submeshes)).collect();
        Ok(Self::of(meshes, parts.into_iter().map(|part| part.name)))
    }

    fn of(meshes: Vec<MeshData>, names: impl IntoIterator<Item = String>) -> Self {
        let node = |(mesh, name)| Node { name, mesh: Some(mesh), ..Node::default() };
        Self { meshes, nodes: names.into_iter().enumerate().map(node).collect(), ..Self::default() }
    }
}

fn extract(whole: &MeshData, part: &ObjectRanges, submeshes: &mut SubmeshBuilder) -> MeshData {
    let mut metadata = SourceMetadata::default();
    let FaceGroups { by_face, name_table } = &whole.elements.groups;
    let by_face = if by_face.is_empty() { Vec::new() } else { gather(by_face, &part.faces) };
    let mut elements = Elements {
        groups: FaceGroups { by_face, name_table: *name_table },
        lines: gather(&whole.elements.lines, &part.lines),
        points: gather(&whole.elements.points, &part.points),
        ..Elements::default()
    };
    for (own, face) in (0..).zip(part.faces.iter().cloned().flatten()) {
        elements.polygons.push(whole.elements.polygons.get(face).iter().copied());
        metadata.faces.set_from(own, whole.metadata.faces.get(face as u32));
        metadata.colors.set_from(own, whole.metadata.colors.get(face as u32));
    }
    submeshes.take(elements, metadata)
}

fn gather<T: Copy>(all: &[T], ranges: &[Range<usize>]) -> Vec<T> {
    ranges.iter().flat_map(|range| &all[range.clone()]).copied().collect()
}
