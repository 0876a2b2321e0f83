//! The faces, lines and points that are made of a mesh's vertices.

use super::grouping::FaceGroups;
use super::polygons::Polygons;

#[derive(Debug, Default)]
pub(crate) struct Elements {
    pub(crate) polygons: Polygons,
    pub(crate) groups: FaceGroups,
    /// Single segments: a polyline has no number of its own.
    pub(crate) lines: Vec<[u32; 2]>,
    pub(crate) points: Vec<u32>,
}

impl Elements {
    /// How many faces, lines and points there are.
    pub(crate) fn counts(&self) -> [usize; 3] {
        [self.polygons.len(), self.lines.len(), self.points.len()]
    }

    pub(crate) fn len(&self) -> usize {
        self.counts().iter().sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn push_polyline(&mut self, vertices: &[u32]) {
        self.lines.extend(vertices.windows(2).map(|ends| [ends[0], ends[1]]));
    }

    /// Every use of a vertex.
    pub(super) fn corners_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.polygons.corners_mut().iter_mut().chain(self.lines.as_flattened_mut()).chain(&mut self.points)
    }
}

impl From<Polygons> for Elements {
    fn from(polygons: Polygons) -> Self {
        Self { polygons, ..Self::default() }
    }
}
