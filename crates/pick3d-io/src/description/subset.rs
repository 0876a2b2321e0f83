//! Gives some of a mesh's elements the vertices that they use, and no others.

use super::attributes::Attributes;
use super::elements::Elements;
use super::runs::Numbering;
use super::{Labels, MeshData, Positions};

const UNUSED: u32 = u32::MAX;

pub(super) struct Subsets<'a> {
    positions: &'a Positions,
    numbering: &'a Numbering,
    attributes: &'a Attributes,
    /// All [`UNUSED`] between calls, so that a subset costs its own size and not the whole's.
    renumbered: Vec<u32>,
}

impl<'a> Subsets<'a> {
    pub(super) fn of(positions: &'a Positions, numbering: &'a Numbering, attributes: &'a Attributes) -> Self {
        Self { positions, numbering, attributes, renumbered: vec![UNUSED; positions.len()] }
    }

    /// The vertices keep their order and the file's numbers. `labels` has those of the faces.
    pub(super) fn take(&mut self, mut elements: Elements, labels: Labels) -> MeshData {
        let mut used = Vec::new();
        for &mut vertex in elements.corners_mut() {
            if std::mem::replace(&mut self.renumbered[vertex as usize], 0) == UNUSED {
                used.push(vertex);
            }
        }
        used.sort_unstable();

        let mut vertices = Numbering::default();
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
            elements,
            attributes,
            labels: Labels { vertices, ..labels },
        }
    }
}

impl MeshData {
    /// Its faces, its lines and its points, each apart, as a scene needs them. Kinds that it lacks are left
    /// out, and every vertex of the last is a point.
    pub(crate) fn into_kinds(self) -> Vec<Self> {
        let every_vertex = 0..self.positions.len() as u32;
        match self.elements.counts() {
            [_, 0, 0] => return vec![self],
            [0, 0, _] if self.elements.points.iter().copied().eq(every_vertex) => return vec![self],
            _ => {}
        }
        let Self { positions, elements: Elements { polygons, lines, points }, mut labels, attributes } = self;
        let numbering = std::mem::take(&mut labels.vertices);
        let mut subsets = Subsets::of(&positions, &numbering, &attributes);
        [
            (Elements { polygons, ..Elements::default() }, labels),
            (Elements { lines, ..Elements::default() }, Labels::default()),
            (Elements { points, ..Elements::default() }, Labels::default()),
        ]
        .into_iter()
        .filter(|(elements, _)| !elements.is_empty())
        .map(|(elements, labels)| subsets.take(elements, labels))
        .collect()
    }
}
