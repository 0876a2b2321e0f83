//! A proof that triangles cover all that is within reach of the cursor, so that nothing behind them need be tried.

use glam::DVec2;

use crate::math::bits::ones;
use crate::query::leaf_sieve::LeafSieve;

/// Triangles of one object cover a disc if an odd number of them cover its centre, and each edge that meets the disc
/// belongs to an even number.
pub(super) struct Lid {
    centre: DVec2,
    radius: f64,
    object: u32,
    /// The vertices of the edges that meet the disc, and have come an odd number of times.
    open_edges: Vec<[u32; 2]>,
    is_odd: bool,
    deepest: f64,
}

impl Lid {
    /// Past this the proof starts anew, so that a large disc cannot make it slow.
    const MOST_OPEN_EDGES: usize = 32;

    pub(super) fn over(centre: DVec2, radius: f64) -> Self {
        Self { centre, radius, object: 0, open_edges: Vec::new(), is_odd: false, deepest: f64::NEG_INFINITY }
    }

    /// Adds some triangles of a leaf. If the disc is then covered, gives a depth beyond which nothing in it shows.
    pub(super) fn add(&mut self, object: u32, leaf: &LeafSieve<'_>, triangles: u32) -> Option<f64> {
        (triangles != 0).then_some(())?;
        if object != self.object || self.open_edges.len() > Self::MOST_OPEN_EDGES {
            *self = Self { object, ..Self::over(self.centre, self.radius) };
        }
        self.open_edges.reserve(Self::MOST_OPEN_EDGES);
        let (centre, reach) = (self.centre, self.radius + 2.0 * f64::from(leaf.dots.error));
        for triangle in ones(triangles.into()) {
            let corner = |slot| (leaf.patch.vertex(slot), leaf.dots.get(slot).as_dvec2() - centre);
            let [a, b, c] = leaf.patch.slots_of(triangle as usize);
            let [a, b, c] = [corner(a), corner(b), corner(c)];
            for (from, to) in [(a, b), (b, c), (c, a)] {
                self.add_edge([from.0, to.0], [from.1, to.1], reach);
            }
        }
        self.deepest = self.deepest.max(leaf.dots.deepest);
        (self.is_odd && self.open_edges.is_empty()).then_some(self.deepest)
    }

    #[inline]
    fn add_edge(&mut self, [from, to]: [u32; 2], [a, b]: [DVec2; 2], reach: f64) {
        // Both faces of an edge agree on this, whichever way each runs along it.
        let area = a.perp_dot(b);
        self.is_odd ^= ((a.y > 0.0) != (b.y > 0.0)) & (area * (b.y - a.y) > 0.0);
        let is_beside = a.min(b).max(-a.max(b)).max_element() > reach;
        if !is_beside & (area * area <= reach * reach * a.distance_squared(b)) {
            let edge = [from.min(to), from.max(to)];
            match self.open_edges.iter().position(|&open| open == edge) {
                Some(twin) => _ = self.open_edges.swap_remove(twin),
                None => self.open_edges.push(edge),
            }
        }
    }
}
