//! The walk, and the candidates that it gathers: the triangles that it cannot rule out.

use fearless_simd::{i32x16, mask32x16, prelude::*};

use super::{Corners, LEAF, Leaf, Node, ObjectTriangle, Planes, Sbvh, WIDTH};
use crate::base::{bitmask, prefetch_whole, set_bits};
use crate::bvh::{Opened, STOP, TraversalStack, front_to_back};
use crate::intersect::Uncertain;

/// A tree this small stays in the cache, so fetching ahead would only cost time.
const CACHED_LINES: usize = 1 << 13;

/// What a point makes of a leaf's triangles. Distances are the bits of f32s.
pub(crate) struct LeafBounds<S: Simd> {
    /// A bit for each that may be the answer.
    pub(crate) lanes: u32,
    /// How far each of those is at least.
    pub(crate) lower: i32x16<S>,
    /// How far the answer is at most because of them.
    pub(crate) upper: i32,
}

/// A triangle in a leaf.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub(super) leaf: &'a Leaf,
    pub(super) lane: usize,
}

impl<'a> Candidate<'a> {
    #[inline(always)]
    pub(crate) fn triangle(self) -> &'a ObjectTriangle {
        &self.leaf.triangles[self.lane % WIDTH]
    }

    /// In the frame.
    #[inline(always)]
    pub(crate) fn coordinate(self, corner: usize, axis: usize) -> f64 {
        self.leaf.corners[axis][corner][self.lane % WIDTH].into()
    }
}

/// Decides between the candidates of a walk.
pub(crate) trait ExactTest<'a> {
    /// Whether it wants those beyond the nearest too.
    const WANTS_ALL: bool = false;

    /// Starts to fetch what a likely candidate needs.
    fn prefetch(&self, _triangle: &ObjectTriangle) {}

    /// Hears of each node and leaf below the root that is opened.
    fn count_visit(&mut self) {}

    /// A triangle may come more than once.
    fn offer(&mut self, candidate: Candidate<'a>) -> Result<(), Uncertain>;
}

impl Sbvh {
    /// Offers each triangle that may be the nearest to a point, unless they are in too many leaves. The tests get the
    /// cut-off's bits.
    ///
    /// Candidates wait until the walk has ended, since its last cut-off drops most of them.
    #[inline(always)]
    pub(crate) fn candidates_near<'a, S: Simd>(
        &'a self,
        cutoff: f32,
        node_test: impl Fn(&Planes, i32) -> (i32x16<S>, mask32x16<S>),
        leaf_test: impl Fn(&Corners, i32) -> Option<LeafBounds<S>>,
        exact: &mut impl ExactTest<'a>,
    ) -> Result<(), Uncertain> {
        let (mut storage, mut limit) = (TraversalStack::storage(), cutoff.to_bits() as i32);
        let mut waiting = TraversalStack::new(&mut storage);
        self.walk(
            cutoff,
            None,
            exact,
            node_test,
            #[inline(always)]
            |leaf, exact| {
                prefetch_whole(&leaf.triangles);
                if let Some(LeafBounds { lanes, lower, upper }) = leaf_test(&leaf.corners, limit) {
                    exact.prefetch(&leaf.triangles[lanes.trailing_zeros() as usize % WIDTH]);
                    waiting.try_push((leaf, lanes, lower))?;
                    limit = limit.min(upper);
                }
                Some(limit)
            },
        )?;
        while let Some((leaf, lanes, lower)) = waiting.pop() {
            for lane in set_bits((lanes & bitmask(lower.simd_le(limit))).into()) {
                exact.offer(Candidate { leaf, lane: lane as usize })?;
            }
        }
        Ok(())
    }

    /// Shows `visit` each leaf within the cut-off, the nearest first. It answers with the new cut-off's bits, or `None`
    /// to give up. A ray has tested the root already.
    #[inline(always)]
    pub(super) fn walk<'a, S: Simd, E: ExactTest<'a>>(
        &'a self,
        cutoff: f32,
        ray_at_root: Option<(i32x16<S>, mask32x16<S>)>,
        exact: &mut E,
        node_test: impl Fn(&Planes, i32) -> (i32x16<S>, mask32x16<S>),
        mut visit: impl FnMut(&'a Leaf, &E) -> Option<i32>,
    ) -> Result<(), Uncertain> {
        // A ray goes on to most children that it wants, and a point to few.
        let is_ray = ray_at_root.is_some();
        let (prefetches, mut outcome) = (is_ray && self.is_large(), Ok(()));
        front_to_back(
            self.at::<Node>(0).ok_or(Uncertain)?,
            cutoff,
            is_ray,
            ray_at_root,
            #[inline(always)]
            |node, limit| {
                let (distances, wanted) = node_test(&node.planes, limit);
                if prefetches {
                    for lane in set_bits(bitmask(wanted).into()) {
                        self.prefetch(node.links[lane as usize % WIDTH]);
                    }
                }
                (distances, wanted)
            },
            #[inline(always)]
            |node, lane| {
                exact.count_visit();
                let link = node.links[lane];
                if link & LEAF == 0 {
                    return self.at(link).map_or(Opened::Skipped, Opened::Node);
                }
                let Some(leaf) = self.at::<Leaf>(link & !LEAF) else { return Opened::Skipped };
                let Some(limit) = visit(leaf, exact) else {
                    outcome = Err(Uncertain);
                    return Opened::Leaf(STOP as f32);
                };
                Opened::Leaf(f32::from_bits(limit as u32))
            },
        );
        outcome
    }

    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.cache_lines.len() > CACHED_LINES
    }

    /// Starts to fetch a node, or a leaf's corners.
    #[inline(always)]
    pub(super) fn prefetch(&self, link: u32) {
        prefetch_whole(self.cache_lines.as_ptr().wrapping_add((link & !LEAF) as usize).cast::<Corners>());
    }
}
