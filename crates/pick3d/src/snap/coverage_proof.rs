//! A proof that triangles cover all that is within reach of the cursor, so that nothing behind them need be tried.

use glam::{DVec2, Vec2};

use crate::base::set_bits;
use crate::geometry::Positions;
use crate::traverse::{Instance, ProjectedMeshlet};

/// Triangles of one object cover a disc if an odd number of them cover its centre, and each edge that meets the disc
/// belongs to an even number.
pub(super) struct CoverageProof {
    centre: DVec2,
    radius: f64,
    object: u32,
    /// The edges that meet the disc, and have come an odd number of times.
    open_edges: Vec<[EdgeEnd; 2]>,
    is_odd: bool,
    deepest: f64,
}

#[derive(Clone, Copy)]
struct EdgeEnd {
    vertex: u32,
    position: Vec2,
}

impl EdgeEnd {
    /// In any order that both faces of an edge agree on.
    fn key(self) -> u64 {
        u64::from(self.position.x.to_bits()) << 32 | u64::from(self.position.y.to_bits())
    }

    /// Vertices that are split along a seam leave no gap.
    fn is_at(self, other: Self, positions: &Positions) -> bool {
        self.key() == other.key()
            && (self.vertex == other.vertex || positions.get(self.vertex) == positions.get(other.vertex))
    }
}

impl CoverageProof {
    /// Past this the object is given up: its layers are mixed, or the disc is too large for a quick proof.
    const MAX_OPEN_EDGES: usize = 24;

    pub(super) fn over(centre: DVec2, radius: f64) -> Self {
        Self { centre, radius, object: 0, open_edges: Vec::new(), is_odd: false, deepest: f64::NEG_INFINITY }
    }

    /// Adds some triangles of a leaf. If the disc is then covered, gives a depth beyond which nothing in it shows.
    pub(super) fn add(
        &mut self,
        instance: &Instance<'_>,
        leaf: &ProjectedMeshlet<'_>,
        triangles: u32,
    ) -> Option<f64> {
        (triangles != 0).then_some(())?;
        let (object, positions) = (instance.slot(), instance.primitives()?.positions());
        if object != self.object {
            *self = Self { object, ..Self::over(self.centre, self.radius) };
        }
        (self.open_edges.len() <= Self::MAX_OPEN_EDGES).then_some(())?;
        self.open_edges.reserve(Self::MAX_OPEN_EDGES.saturating_sub(self.open_edges.len()));
        let reach = self.radius + 2.0 * f64::from(leaf.vertices.error);
        for triangle in set_bits(triangles.into()) {
            let end = |local_index| EdgeEnd {
                vertex: leaf.meshlet.vertex(local_index),
                position: leaf.vertices.get(local_index),
            };
            let [a, b, c] = leaf.meshlet.local_indices_of(triangle as usize);
            let [a, b, c] = [end(a), end(b), end(c)];
            for ends in [[a, b], [b, c], [c, a]] {
                self.add_edge(ends, reach, positions);
            }
        }
        self.deepest = self.deepest.max(leaf.vertices.deepest);
        (self.is_odd && self.open_edges.is_empty()).then_some(self.deepest)
    }

    #[inline]
    fn add_edge(&mut self, [from, to]: [EdgeEnd; 2], reach: f64, positions: &Positions) {
        let (a, b) = (from.position.as_dvec2() - self.centre, to.position.as_dvec2() - self.centre);
        // Both faces of an edge agree on this, whichever way each runs along it.
        let area = a.perp_dot(b);
        self.is_odd ^= ((a.y > 0.0) != (b.y > 0.0)) & (area * (b.y - a.y) > 0.0);
        let is_beside = a.min(b).max(-a.max(b)).max_element() > reach;
        if !is_beside & (area * area <= reach * reach * a.distance_squared(b)) {
            let edge = if from.key() < to.key() { [from, to] } else { [to, from] };
            let is_twin =
                |open: &[EdgeEnd; 2]| open[0].is_at(edge[0], positions) && open[1].is_at(edge[1], positions);
            match self.open_edges.iter().position(is_twin) {
                Some(twin) => _ = self.open_edges.swap_remove(twin),
                None => self.open_edges.push(edge),
            }
        }
    }
}
