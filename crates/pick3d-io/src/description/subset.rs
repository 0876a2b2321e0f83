//! Gives some of a mesh's elements the vertices that they use, and no others.

use super::attributes::Attributes;
use super::elements::Elements;
use super::runs::SourceIndexMap;
use super::{MeshData, Positions, SourceMetadata};

const UNUSED: u32 = u32::MAX;

pub(super) struct SubmeshBuilder<'a> {
    positions: &'a Positions,
    precision: f64,
    numbering: &'a SourceIndexMap,
    attributes: &'a Attributes,
    /// All [`UNUSED`] between calls, so that a subset costs its own size and not the whole's.
    renumbered: Vec<u32>,
}

impl<'a> SubmeshBuilder<'a> {
    pub(super) fn of(
        positions: &'a Positions,
        precision: f64,
        numbering: &'a SourceIndexMap,
        attributes: &'a Attributes,
    ) -> Self {
        Self { positions, precision, numbering, attributes, renumbered: vec![UNUSED; positions.len()] }
    }

    /// The vertices keep their order and the file's numbers. `metadata` has those of the faces.
    pub(super) fn take(&mut self, mut elements: Elements, metadata: SourceMetadata) -> MeshData {
        let mut used = Vec::new();
        for &mut vertex in elements.corners_mut() {
            if std::mem::replace(&mut self.renumbered[vertex as usize], 0) == UNUSED {
                used.push(vertex);
            }
        }
        used.sort_unstable();

        let mut vertices = SourceIndexMap::default();
        for (own, &vertex) in (0..).zip(&used) {
            self.renumbered[vertex as usize] = own;
            vertices.set_from(own, self.numbering.get(vertex));
        }
        elements.corners_mut().for_each(|vertex| *vertex = self.renumbered[*vertex as usize]);
        for &vertex in &used {
            self.renumbered[vertex as usize] = UNUSED;
        }
        let attributes = self.attributes.select(&used, elements.polygons.len() > 0);
        MeshData {
            positions: self.positions.select(&used),
            precision: self.precision,
            elements,
            attributes,
            metadata: SourceMetadata { vertices, ..metadata },
        }
    }
}

impl MeshData {
    /// Its faces, its lines and its points, each apart, as a scene needs them. Kinds that it lacks are left
    /// out, and every vertex of the last is a point.
    pub(crate) fn split_by_primitive_type(self) -> Vec<Self> {
        let every_vertex = 0..self.positions.len() as u32;
        match self.elements.counts() {
            [_, 0, 0] => return vec![self],
            [0, 0, _] if self.elements.points.iter().copied().eq(every_vertex) => return vec![self],
            _ => {}
        }
        let Self {
            positions,
            precision,
            elements: Elements { polygons, groups, lines, points },
            mut metadata,
            attributes,
        } = self;
        let numbering = std::mem::take(&mut metadata.vertices);
        let mut submeshes = SubmeshBuilder::of(&positions, precision, &numbering, &attributes);
        let faceless = SourceMetadata { table: metadata.table.clone(), ..SourceMetadata::default() };
        [
            (Elements { polygons, groups, ..Elements::default() }, metadata),
            (Elements { lines, ..Elements::default() }, faceless.clone()),
            (Elements { points, ..Elements::default() }, faceless),
        ]
        .into_iter()
        .filter(|(elements, _)| !elements.is_empty())
        .map(|(elements, metadata)| submeshes.take(elements, metadata))
        .collect()
    }
}
