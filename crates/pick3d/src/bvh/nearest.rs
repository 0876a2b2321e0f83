//! The first of the two walks: front to back, with a shrinking cut-off.

use std::ops::AddAssign;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::Bvh;
use super::front_to_back::{Opened, front_to_back};
use super::node::{Child, Leaf, Node};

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

    /// With no `prefetch_leaf`, no node is fetched early either. That suits a test which passes many children that are
    /// never opened.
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
        let Some(root) = self.root() else { return TraversalStats::default() };
        let mut stats = TraversalStats { nodes: 1, elements: 0 };
        let fetching = prefetch_leaf.as_ref().filter(|_| self.nodes.len() > CACHED_NODES);
        front_to_back(
            root,
            cutoff,
            prefetch_leaf.is_some(),
            None,
            #[inline(always)]
            |node, limit| {
                let (distances, wanted) = node_test(node, limit);
                if let Some(prefetch_leaf) = fetching {
                    node.fetch_few_children(
                        distances.simd,
                        &self.nodes,
                        wanted.to_bitmask() as u32,
                        prefetch_leaf,
                    );
                }
                (distances, wanted)
            },
            #[inline(always)]
            |node, lane| match node.child(lane) {
                _ if !is_open(node, lane) => Opened::Skipped,
                Child::Node(index) => {
                    stats.nodes += 1;
                    // Only the links of a damaged file lead nowhere, or to more nodes than there are.
                    let child = self.nodes.get(index as usize).filter(|_| stats.nodes <= self.nodes.len());
                    child.map_or(Opened::Leaf(STOP as f32), Opened::Node)
                }
                Child::Leaf(prim_indices) => {
                    stats.elements += prim_indices.len();
                    Opened::Leaf(leaf(Leaf { prim_indices, payload: node.payload(lane) }))
                }
            },
        );
        stats
    }
}
