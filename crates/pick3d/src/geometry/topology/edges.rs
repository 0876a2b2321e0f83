//! The numbering of edges, which stored selections rely on.

use crate::base::Csr;

/// Stands for a side that is not an edge: a polygon's diagonal, or one that joins a vertex to itself.
pub(crate) const NO_EDGE: u32 = u32::MAX;

/// Lower first.
#[inline]
pub(crate) fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Distinct pairs of distinct vertices, lower first, numbered in sorted order.
pub(crate) struct Edges {
    higher_by_lower: Csr<u32>,
    pub(crate) ends: Vec<[u32; 2]>,
}

impl Edges {
    pub(crate) fn new(vertex_count: usize, sides: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let keyed = sides.filter(|[a, b]| a != b).map(|[a, b]| (a.min(b), a.max(b)));
        let higher_by_lower = Csr::new(vertex_count, keyed).sorted();
        let mut ends = Vec::with_capacity(higher_by_lower.items().len());
        for (lower, higher) in higher_by_lower.iter() {
            ends.extend(higher.iter().map(|&higher| [lower, higher]));
        }
        Self { higher_by_lower, ends }
    }

    /// The edge between two vertices, or [`NO_EDGE`].
    #[inline]
    pub(crate) fn number(&self, [a, b]: [u32; 2]) -> u32 {
        let found = self.higher_by_lower.of(a.min(b)).binary_search(&a.max(b));
        found.map_or(NO_EDGE, |at| (self.higher_by_lower.start(a.min(b)) + at) as u32)
    }
}
