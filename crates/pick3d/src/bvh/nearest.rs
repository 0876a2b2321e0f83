//! The first of the two walks: front to back, with a shrinking cut-off.

use std::ops::{AddAssign, Range};

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::node::Child;
use super::{Bvh, MAX_DEPTH, Node, WIDTH};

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
    /// matter at all. `leaf` returns the new cut-off, which is negative to stop.
    #[inline(always)]
    pub(crate) fn nearest<S: Simd>(
        &self,
        simd: S,
        cutoff: f32,
        probe: impl Fn(&Node) -> (f32x8<S>, mask32x8<S>),
        mut leaf: impl FnMut(Range<u32>) -> f32,
    ) -> Visits {
        // Positive floats order as integers do. With the lane in the lowest bits, one minimum finds the nearest
        // child, and a node's other children wait on the stack as one entry, with no sorting.
        let lanes = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let done = i32x8::splat(simd, DONE);
        let mut limit = cutoff.to_bits() as i32 | LANE_BITS;
        let mut visits = Visits::default();
        let Some(mut node) = self.nodes.first() else { return visits };
        let mut waiting_keys = [done; MAX_DEPTH];
        let mut waiting_nodes = [node; MAX_DEPTH];
        let mut waiting = 0;
        loop {
            visits.nodes += 1;
            let (distances, wanted) = probe(node);
            let mut keys = wanted.select(distances.bitcast::<i32x8<S>>() & (DONE & !LANE_BITS) | lanes, done);
            loop {
                let nearest = keys.reduce_min();
                if nearest > limit {
                    if waiting == 0 {
                        return visits;
                    }
                    waiting -= 1;
                    (keys, node) = (waiting_keys[waiting], waiting_nodes[waiting]);
                    continue;
                }
                keys = keys.simd_eq(nearest).select(done, keys);
                match node.child((nearest & LANE_BITS) as usize) {
                    Child::Leaf(places) => {
                        visits.elements += places.len();
                        limit = leaf(places).to_bits() as i32 | LANE_BITS;
                        if limit < 0 {
                            return visits;
                        }
                    }
                    Child::Node(index) => {
                        (waiting_keys[waiting], waiting_nodes[waiting]) = (keys, node);
                        waiting += usize::from(keys.simd_le(limit).any_true());
                        node = &self.nodes[index as usize];
                        break;
                    }
                }
            }
        }
    }
}
