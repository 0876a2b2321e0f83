//! The walk, which gathers the triangles that it cannot rule out.

use fearless_simd::{i32x16, mask32x16, prelude::*};

use super::{Corners, LEAF, Leaf, Node, ObjectTriangle, Planes, Sbvh, WIDTH};
use crate::base::{prefetch_whole, set_bits};
use crate::bvh::{MAX_DEPTH, Opened, STOP, TraversalStack, front_to_back};
use crate::intersect::Uncertain;

/// A walk gives up when more leaves than this have candidates. They and one more fit a stack.
const MOST_LEAVES: usize = MAX_DEPTH.next_power_of_two() - 1;
/// A tree this small stays in the cache, so fetching ahead would only cost time.
const CACHED_LINES: usize = 1 << 13;

/// What a query makes of a leaf's triangles. Distances are the bits of f32s.
pub(crate) struct LeafBounds<S: Simd> {
    /// A bit for each that may be the answer.
    pub(crate) lanes: u32,
    /// How far each of those is at least.
    pub(crate) lower: i32x16<S>,
    /// For each of those, how far the answer is at most because of it, or `i32::MAX`.
    pub(crate) upper: i32x16<S>,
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
    /// Offers each triangle that may be the nearest, unless there are too many. The tests get the cut-off's bits. A ray
    /// has tested the root already.
    ///
    /// Candidates wait until the walk has ended, since its last cut-off drops most of them.
    #[inline(always)]
    pub(crate) fn candidates<'a, S: Simd, E: ExactTest<'a>>(
        &'a self,
        cutoff: f32,
        ray_at_root: Option<(i32x16<S>, mask32x16<S>)>,
        node_test: impl Fn(&Planes, i32) -> (i32x16<S>, mask32x16<S>),
        leaf_test: impl Fn(&Corners, i32) -> Option<LeafBounds<S>>,
        exact: &mut E,
    ) -> Result<(), Uncertain> {
        let (mut storage, mut limit) = (TraversalStack::storage(), cutoff.to_bits() as i32);
        let mut waiting = TraversalStack::new(&mut storage);
        // A ray goes on to most children that it wants, and a point to few.
        let is_ray = ray_at_root.is_some();
        let prefetches = is_ray && self.is_large();
        front_to_back(
            self.at::<Node>(0).ok_or(Uncertain)?,
            cutoff,
            is_ray,
            ray_at_root,
            #[inline(always)]
            |node, limit| {
                let (distances, wanted) = node_test(&node.planes, limit);
                if prefetches {
                    for lane in set_bits(wanted.to_bitmask()) {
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
                prefetch_whole(&leaf.triangles);
                let Some(LeafBounds { lanes, lower, upper }) = leaf_test(&leaf.corners, limit) else {
                    return Opened::Skipped;
                };
                exact.prefetch(&leaf.triangles[lanes.trailing_zeros() as usize % WIDTH]);
                waiting.push_if(true, (leaf, lanes, lower));
                if !E::WANTS_ALL {
                    limit = limit.min(upper.reduce_min());
                }
                Opened::Leaf(if waiting.len() > MOST_LEAVES {
                    STOP as f32
                } else {
                    f32::from_bits(limit as u32)
                })
            },
        );
        if waiting.len() > MOST_LEAVES {
            return Err(Uncertain);
        }
        while let Some((leaf, lanes, lower)) = waiting.pop() {
            for lane in set_bits(u64::from(lanes) & lower.simd_le(limit).to_bitmask()) {
                exact.offer(Candidate { leaf, lane: lane as usize })?;
            }
        }
        Ok(())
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
