//! The first of the two walks: front to back, with a shrinking cut-off.

use std::ops::AddAssign;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::Bvh;
use super::node::{Child, Leaf, Node, WIDTH};
use super::stack::TraversalStack;
use crate::base::count_visits;

/// The cut-off that ends a walk.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// The work that a walk did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TraversalStats {
    pub(crate) nodes: usize,
    pub(crate) elements: usize,
}

impl AddAssign for TraversalStats {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.elements += other.elements;
    }
}

/// A tree this small stays in the cache with its leaves, so fetching ahead would only cost branches.
const CACHED_NODES: usize = 256;
const LANE_BITS: i32 = WIDTH as i32 - 1;
const DONE: i32 = i32::MAX;

impl Bvh {
    /// Visits leaves, nearer ones first, until none is left within the cut-off.
    ///
    /// `node_test` gives a lower bound, zero or more, on the distance of each of a node's boxes, and which of them
    /// matter at all. `prefetch_leaf` hears of each leaf that may come, and can start to fetch what it needs.
    /// `is_open` may still refuse a child when its turn comes. `leaf` returns the new cut-off, which is negative to stop.
    #[inline(always)]
    pub(crate) fn nearest<S: Simd>(
        &self,
        cutoff: f32,
        node_test: impl Fn(&Node) -> (f32x8<S>, mask32x8<S>),
        prefetch_leaf: impl Fn(Leaf),
        is_open: impl Fn(&Node, usize) -> bool,
        leaf: impl FnMut(Leaf) -> f32,
    ) -> TraversalStats {
        self.nearest_fetching(cutoff, node_test, Some(prefetch_leaf), is_open, leaf)
    }

    /// With no `prefetch_leaf`, no node is fetched early either. That suits a test which wants many that never come.
    #[inline(always)]
    pub(crate) fn nearest_fetching<S: Simd>(
        &self,
        cutoff: f32,
        node_test: impl Fn(&Node) -> (f32x8<S>, mask32x8<S>),
        prefetch_leaf: Option<impl Fn(Leaf)>,
        is_open: impl Fn(&Node, usize) -> bool,
        leaf: impl FnMut(Leaf) -> f32,
    ) -> TraversalStats {
        self.walk(
            cutoff,
            #[inline(always)]
            |node, limit| {
                let (distances, wanted) = node_test(node);
                (distances.bitcast(), wanted & distances.bitcast::<i32x8<S>>().simd_le(limit))
            },
            prefetch_leaf,
            is_open,
            leaf,
        )
    }

    /// The same for a ray. `node_test` gives the bits of the distances at which it enters and leaves each box.
    #[inline(always)]
    pub(crate) fn nearest_along<S: Simd>(
        &self,
        cutoff: f32,
        node_test: impl Fn(&Node) -> [i32x8<S>; 2],
        prefetch_leaf: impl Fn(Leaf),
        leaf: impl FnMut(Leaf) -> f32,
    ) -> TraversalStats {
        self.walk(
            cutoff,
            #[inline(always)]
            |node, limit| {
                let [near, far] = node_test(node);
                (near, near.simd_le(far.min(limit)))
            },
            Some(prefetch_leaf),
            |_, _| true,
            leaf,
        )
    }

    /// The walk behind all three. Here `node_test` also gets the cut-off's bits, and must leave out the boxes beyond it.
    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        cutoff: f32,
        node_test: impl Fn(&Node, i32) -> (i32x8<S>, mask32x8<S>),
        prefetch_leaf: Option<impl Fn(Leaf)>,
        is_open: impl Fn(&Node, usize) -> bool,
        mut leaf: impl FnMut(Leaf) -> f32,
    ) -> TraversalStats {
        // Positive floats order as integers do.
        let mut limit = cutoff.to_bits() as i32 | LANE_BITS;
        let mut stats = TraversalStats::default();
        let Some(mut node) = self.root() else { return stats };
        let fetching = prefetch_leaf.as_ref().filter(|_| self.nodes.len() > CACHED_NODES);
        let mut storage = TraversalStack::storage();
        let mut waiting = TraversalStack::new(&mut storage);
        loop {
            stats.nodes += 1;
            count_visits(1);
            let (distances, wanted) = node_test(node, limit);
            let lanes = wanted.to_bitmask() as u32;
            if let Some(prefetch_leaf) = fetching {
                node.fetch_children(&self.nodes, lanes, prefetch_leaf);
            }
            let (mut parent, mut lane) = (node, lanes.trailing_zeros() as usize % WIDTH);
            if lanes == 0 {
                let Some(next) = PendingChildren::pop(limit, &mut waiting) else { return stats };
                (parent, lane) = next;
            } else if prefetch_leaf.is_none() || lanes.count_ones() > 2 {
                lane = PendingChildren::of(node, distances, wanted).take_nearest(limit, &mut waiting);
            } else if lanes.count_ones() == 2 {
                let key = |lane: usize| distances[lane] & (DONE & !LANE_BITS) | lane as i32;
                let (low, high) = (key(lane), key(lanes.ilog2() as usize % WIDTH));
                let keys = i32x8::splat(distances.simd, DONE);
                waiting.push_if(true, PendingChildren { keys, nearest: low.max(high), parent });
                lane = (low.min(high) & LANE_BITS) as usize;
            }
            let index = loop {
                if is_open(parent, lane) {
                    let prim_indices = match parent.child(lane) {
                        Child::Node(index) => break index,
                        Child::Leaf(prim_indices) => prim_indices,
                    };
                    stats.elements += prim_indices.len();
                    count_visits(1);
                    limit = leaf(Leaf { prim_indices, payload: parent.payload(lane) }).to_bits() as i32
                        | LANE_BITS;
                }
                let Some(next) = PendingChildren::pop(limit, &mut waiting) else { return stats };
                (parent, lane) = next;
            };
            // Only the links of a damaged file lead nowhere, or to more nodes than there are.
            let next = self.nodes.get(index as usize).filter(|_| stats.nodes < self.nodes.len());
            let Some(next) = next else { return stats };
            node = next;
        }
    }
}

/// The children of a node that are still to be visited. They wait on the stack as one entry, with no sorting.
#[derive(Clone, Copy)]
struct PendingChildren<'a, S: Simd> {
    /// Each one's distance, with its lane in the lowest bits, so that one minimum finds the nearest.
    keys: i32x8<S>,
    /// The least key, found before it is needed so that a pop is quick. For one child alone, `keys` may be all `DONE`.
    nearest: i32,
    parent: &'a Node,
}

impl<'a, S: Simd> PendingChildren<'a, S> {
    #[inline(always)]
    fn of(parent: &'a Node, distances: i32x8<S>, wanted: mask32x8<S>) -> Self {
        let lanes = i32x8::load_array(distances.simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let keys = distances & (DONE & !LANE_BITS) | lanes;
        let keys = wanted.select(keys, i32x8::splat(keys.simd, DONE));
        Self { keys, nearest: keys.reduce_min(), parent }
    }

    /// The next child that is within the limit.
    #[inline(always)]
    fn pop(limit: i32, waiting: &mut TraversalStack<'_, Self>) -> Option<(&'a Node, usize)> {
        loop {
            let siblings = waiting.pop()?;
            if siblings.nearest <= limit {
                return Some((siblings.parent, siblings.take_nearest(limit, waiting)));
            }
        }
    }

    /// The lane of the nearest. The others go on the stack, if any is within the limit.
    #[inline(always)]
    fn take_nearest(self, limit: i32, waiting: &mut TraversalStack<'_, Self>) -> usize {
        let Self { keys, nearest, parent } = self;
        let keys = keys.simd_eq(nearest).select(i32x8::splat(keys.simd, DONE), keys);
        waiting.push_if(keys.simd_le(limit).any_true(), Self { keys, nearest: keys.reduce_min(), parent });
        (nearest & LANE_BITS) as usize
    }
}
