//! The first of the two walks: front to back, with a shrinking cut-off.

use std::ops::AddAssign;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::Bvh;
use super::node::{Child, Leaf, Node, WIDTH};
use super::stack::TraversalStack;
use crate::base::{count_visits, prefetch};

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
        mut leaf: impl FnMut(Leaf) -> f32,
    ) -> TraversalStats {
        // Positive floats order as integers do.
        let mut limit = cutoff.to_bits() as i32 | LANE_BITS;
        let mut stats = TraversalStats::default();
        let Some(mut node) = self.nodes.first() else { return stats };
        let mut storage = TraversalStack::storage();
        let mut waiting = TraversalStack::new(&mut storage);
        loop {
            stats.nodes += 1;
            count_visits(1);
            let (distances, wanted) = node_test(node);
            let distances: i32x8<S> = distances.bitcast();
            let wanted = wanted & !distances.simd_gt(limit);
            let lanes = wanted.to_bitmask() as u32;
            let (low, high) = (lanes.trailing_zeros() as usize % WIDTH, (lanes | 1).ilog2() as usize % WIDTH);
            let mut chosen = match &prefetch_leaf {
                _ if lanes == 0 => None,
                Some(prefetch_leaf) if lanes & (lanes - 1) == 0 => {
                    if node.is_leaf(low) {
                        prefetch_leaf(node.leaf(low));
                    }
                    Some((node, low))
                }
                Some(prefetch_leaf) if lanes.count_ones() == 2 => {
                    node.fetch_child(&self.nodes, low, prefetch_leaf);
                    node.fetch_child(&self.nodes, high, prefetch_leaf);
                    let key = |lane: usize| distances[lane] & (DONE & !LANE_BITS) | lane as i32;
                    let (keys, farther) = (i32x8::splat(distances.simd, DONE), key(low).max(key(high)));
                    waiting.push_if(true, PendingChildren { keys, nearest: farther, parent: node });
                    Some((node, (key(low).min(key(high)) & LANE_BITS) as usize))
                }
                _ => {
                    if let Some(prefetch_leaf) = &prefetch_leaf {
                        node.fetch_children(&self.nodes, lanes, prefetch_leaf);
                    }
                    PendingChildren::of(node, distances, wanted).take_nearest(limit, &mut waiting)
                }
            };
            let index = loop {
                let (parent, lane) = loop {
                    if let Some(child) = chosen.take() {
                        break child;
                    }
                    let Some(siblings) = waiting.pop() else { return stats };
                    chosen = siblings.take_nearest(limit, &mut waiting);
                };
                if !is_open(parent, lane) {
                    continue;
                }
                let prim_indices = match parent.child(lane) {
                    Child::Node(index) => break index,
                    Child::Leaf(prim_indices) => prim_indices,
                };
                stats.elements += prim_indices.len();
                count_visits(1);
                limit =
                    leaf(Leaf { prim_indices, payload: parent.payload(lane) }).to_bits() as i32 | LANE_BITS;
                if limit < 0 {
                    return stats;
                }
            };
            // Only the links of a damaged file lead nowhere, or to more nodes than there are.
            let next = self.nodes.get(index as usize).filter(|_| stats.nodes < self.nodes.len());
            let Some(next) = next else { return stats };
            node = next;
            prefetch(&node.ends);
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

    /// The nearest, if it is within the limit. The others that are go on the stack.
    #[inline(always)]
    fn take_nearest(self, limit: i32, waiting: &mut TraversalStack<'_, Self>) -> Option<(&'a Node, usize)> {
        let Self { keys, nearest, parent } = self;
        if nearest > limit {
            return None;
        }
        let keys = keys.simd_eq(nearest).select(i32x8::splat(keys.simd, DONE), keys);
        waiting.push_if(
            keys.simd_gt(limit).to_bitmask() != 0xff,
            Self { keys, nearest: keys.reduce_min(), parent },
        );
        Some((parent, (nearest & LANE_BITS) as usize))
    }
}
