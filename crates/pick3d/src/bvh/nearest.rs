//! The first of the two walks: front to back, with a shrinking cut-off.

use std::ops::AddAssign;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::node::Child;
use super::stack::Stack;
use super::{Bvh, Leaf, Node, WIDTH};
use crate::math::memory::{prefetch, prefetch_whole};

/// The cut-off that ends a walk.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// The work that a walk did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Visits {
    pub(crate) nodes: usize,
    pub(crate) elements: usize,
}

impl AddAssign for Visits {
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
    /// `probe` gives a lower bound, zero or more, on the distance of each of a node's boxes, and which of them
    /// matter at all. `ahead` hears of leaves that may come, and can start to fetch what they need.
    /// `leaf` returns the new cut-off, which is negative to stop.
    #[inline(always)]
    pub(crate) fn nearest<S: Simd>(
        &self,
        simd: S,
        cutoff: f32,
        probe: impl Fn(&Node) -> (f32x8<S>, mask32x8<S>),
        ahead: impl Fn(Leaf),
        mut leaf: impl FnMut(Leaf) -> f32,
    ) -> Visits {
        // Positive floats order as integers do. With the lane in the lowest bits, one minimum finds the nearest
        // child, and a node's other children wait on the stack as one entry, with no sorting.
        let lanes = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let done = i32x8::splat(simd, DONE);
        let mut limit = cutoff.to_bits() as i32 | LANE_BITS;
        let mut visits = Visits::default();
        let Some(mut node) = self.nodes.first() else { return visits };
        let mut room = Stack::room();
        let mut waiting = Stack::new(&mut room);
        loop {
            visits.nodes += 1;
            let (distances, wanted) = probe(node);
            let mut keys = wanted.select(distances.bitcast::<i32x8<S>>() & (DONE & !LANE_BITS) | lanes, done);
            self.fetch_if_several(node, wanted.to_bitmask() as u32, &ahead);
            loop {
                let nearest = keys.reduce_min();
                if nearest > limit {
                    let Some(next) = waiting.pop() else { return visits };
                    (keys, node) = next;
                    continue;
                }
                keys = keys.simd_eq(nearest).select(done, keys);
                let lane = (nearest & LANE_BITS) as usize;
                match node.child(lane) {
                    Child::Leaf(places) => {
                        visits.elements += places.len();
                        limit = leaf(Leaf { places, label: node.label(lane) }).to_bits() as i32 | LANE_BITS;
                        if limit < 0 {
                            return visits;
                        }
                    }
                    Child::Node(index) => {
                        waiting.push_if(keys.simd_gt(limit).to_bitmask() != 0xff, (keys, node));
                        // Only the links of a damaged file lead nowhere, or to more nodes than there are.
                        let next = self.nodes.get(index as usize).filter(|_| visits.nodes < self.nodes.len());
                        let Some(next) = next else { return visits };
                        node = next;
                        prefetch(&node.ends);
                        break;
                    }
                }
            }
        }
    }

    /// Starts to fetch the children with these bits, so that the waits for them overlap.
    #[inline(always)]
    fn fetch_if_several(&self, node: &Node, mut lanes: u32, ahead: &impl Fn(Leaf)) {
        if lanes & lanes.wrapping_sub(1) == 0 {
            return;
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % WIDTH;
            lanes &= lanes - 1;
            match node.child(lane) {
                Child::Leaf(places) => ahead(Leaf { places, label: node.label(lane) }),
                Child::Node(index) => prefetch_whole(self.nodes.as_ptr().wrapping_add(index as usize)),
            }
        }
    }
}
