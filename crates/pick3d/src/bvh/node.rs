//! Boxes as they lie in memory.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, i32x8, prelude::*};

use crate::base::{least, prefetch_whole, set_bits, with_simd};

/// How many children a node has.
pub(crate) const WIDTH: usize = 8;

/// A box in a tree's frame, with the prim id of the element in it.
///
/// The lanes are the minimum, the prim id, the negated maximum and a spare, so that one SIMD `min` is a union.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct PrimRef(pub(crate) [f32; 8]);

impl PrimRef {
    /// Inside out, but finite, so that its centre is 0 and not NaN.
    pub(crate) const EMPTY: Self = Self::new([f32::MAX; 3], [f32::MIN; 3]);

    #[inline(always)]
    pub(crate) const fn new(min: [f32; 3], max: [f32; 3]) -> Self {
        Self([min[0], min[1], min[2], 0.0, -max[0], -max[1], -max[2], 0.0])
    }

    #[inline(always)]
    pub(crate) fn with_prim_id(mut self, prim_id: u32) -> Self {
        self.0[3] = f32::from_bits(prim_id);
        self
    }

    #[inline(always)]
    pub(crate) fn prim_id(&self) -> u32 {
        self.0[3].to_bits()
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    /// Twice the centre along one axis.
    #[inline(always)]
    pub(super) fn middle(&self, axis: usize) -> f32 {
        self.0[axis & 3] - self.0[(axis & 3) + 4]
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        // WebAssembly would branch on each lane.
        if cfg!(target_feature = "simd128") {
            let [a, b, c, _, d, e, f, _] =
                with_simd!(simd => least(self.load(simd), other.load(simd)).to_array());
            return Self([a, b, c, 0.0, d, e, f, 0.0]);
        }
        let least = |lane: usize| if self.0[lane] < other.0[lane] { self.0[lane] } else { other.0[lane] };
        Self([least(0), least(1), least(2), 0.0, least(4), least(5), least(6), 0.0])
    }

    #[inline(always)]
    pub(crate) fn intersection(self, other: Self) -> Self {
        let most = |lane: usize| if self.0[lane] > other.0[lane] { self.0[lane] } else { other.0[lane] };
        Self([most(0), most(1), most(2), 0.0, most(4), most(5), most(6), 0.0])
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        (0..3).any(|axis| self.0[axis] > -self.0[axis + 4])
    }

    pub(super) fn shares_a_side_with(&self, other: &Self) -> bool {
        [0, 1, 2, 4, 5, 6].into_iter().any(|side| self.0[side] == other.0[side])
    }

    /// Half the surface area, to which the chance that a ray enters is proportional.
    #[inline(always)]
    pub(crate) fn area(&self) -> f32 {
        let size = |axis: usize| (-self.0[axis + 4] - self.0[axis]).max(0.0);
        size(0) * size(1) + size(2) * (size(0) + size(1))
    }
}

#[derive(Clone)]
pub(crate) enum Child {
    Node(u32),
    /// Prim indices. An unused lane is a leaf with none.
    Leaf(Range<u32>),
}

/// A leaf, as a walk meets it.
pub(crate) struct Leaf {
    pub(crate) prim_indices: Range<u32>,
    /// Whatever [`Bvh::set_leaf_payloads`](super::Bvh::set_leaf_payloads) gave it.
    pub(crate) payload: u32,
}

/// Eight boxes side by side, in four cache lines.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The minimum x, y and z, and then the maximum.
    pub(crate) planes: [[f32; WIDTH]; 6],
    /// A node's index, or `LEAF`, a leaf's payload and its count.
    links: [u32; WIDTH],
    /// The prim index after the last one below each lane. As built, each lane starts where the one before it ends. Above
    /// a leaf that has been replaced, it is `SCATTERED` and a count.
    pub(super) ends: [u32; WIDTH],
}

const LEAF: u32 = 1 << 31;
const SCATTERED: u32 = 1 << 31;
pub(super) const COUNT_BITS: u32 = 6;
/// How many bits a leaf's payload may have.
pub(crate) const PAYLOAD_BITS: u32 = 31 - COUNT_BITS;

impl Node {
    pub(super) const EMPTY: Self = {
        let (min, max) = ([f32::MAX; WIDTH], [f32::MIN; WIDTH]);
        Self { planes: [min, min, min, max, max, max], links: [LEAF; WIDTH], ends: [0; WIDTH] }
    };

    /// With one box, in its first lane, and nothing below.
    pub(crate) fn over(bounds: PrimRef) -> Self {
        let mut node = Self::EMPTY;
        node.set_lane(0, bounds);
        node
    }

    #[inline(always)]
    pub(super) fn child(&self, lane: usize) -> Child {
        let link = self.links[lane];
        let (end, count) = (self.ends[lane], link % (1 << COUNT_BITS));
        if link & LEAF == 0 { Child::Node(link) } else { Child::Leaf(end.wrapping_sub(count)..end) }
    }

    #[inline(always)]
    pub(crate) fn is_leaf(&self, lane: usize) -> bool {
        matches!(self.child(lane), Child::Leaf(_))
    }

    #[inline(always)]
    pub(super) fn payload(&self, lane: usize) -> u32 {
        (self.links[lane] & !LEAF) >> COUNT_BITS
    }

    /// The lane must hold a leaf.
    #[inline(always)]
    pub(super) fn leaf(&self, lane: usize) -> Leaf {
        let (end, count) = (self.ends[lane], self.links[lane] % (1 << COUNT_BITS));
        Leaf { prim_indices: end.wrapping_sub(count)..end, payload: self.payload(lane) }
    }

    pub(super) fn set_leaf(&mut self, lane: usize, leaf: &Leaf, bounds: PrimRef) {
        self.link_leaf(lane, leaf.prim_indices.clone());
        self.set_payload(lane, leaf.payload);
        self.set_lane(lane, bounds);
    }

    pub(super) fn is_vacant(&self, lane: usize) -> bool {
        matches!(self.child(lane), Child::Leaf(prim_indices) if prim_indices.is_empty())
    }

    pub(super) fn vacate(&mut self, lane: usize) {
        self.set_leaf(lane, &Leaf { prim_indices: 0..0, payload: 0 }, PrimRef::EMPTY);
    }

    /// How many primitives are below a lane, if their prim indices are not one range.
    #[inline(always)]
    pub(super) fn scattered_count(&self, lane: usize) -> Option<u32> {
        self.ends[lane].checked_sub(SCATTERED)
    }

    pub(super) fn scatter(&mut self, lane: usize, count: u32) {
        self.ends[lane] = SCATTERED | count;
    }

    /// How much each lane's [area](PrimRef::area) would grow to hold a box.
    pub(super) fn growths(&self, item: PrimRef) -> [f32; WIDTH] {
        std::array::from_fn(|lane| self.lane(lane).union(item).area() - self.lane(lane).area())
    }

    /// Starts to fetch the children with these bits, so that the waits for them overlap.
    #[inline(always)]
    pub(super) fn fetch_children(&self, nodes: &[Self], lanes: u32, fetch_leaf: &impl Fn(Leaf)) {
        for lane in set_bits(lanes.into()) {
            let lane = lane as usize % WIDTH;
            match self.child(lane) {
                Child::Leaf(_) => fetch_leaf(self.leaf(lane)),
                Child::Node(index) => prefetch_whole(nodes.as_ptr().wrapping_add(index as usize)),
            }
        }
    }

    /// Starts to fetch every leaf with these bits, but only the first and the last inner node, since a ray seldom enters
    /// more. Those two take no branch, so they are on their way before the walk mispredicts how many there are.
    #[inline(always)]
    pub(super) fn fetch_few_children<S: Simd>(
        &self,
        simd: S,
        nodes: &[Self],
        lanes: u32,
        fetch_leaf: &impl Fn(Leaf),
    ) {
        let leaves =
            i32x8::load_array_ref(simd, bytemuck::cast_ref(&self.links)).simd_lt(0).to_bitmask() as u32;
        let inner = lanes & !leaves;
        for lane in [inner.trailing_zeros(), !inner.leading_zeros()] {
            let index = std::hint::select_unpredictable(inner == 0, 0, self.links[lane as usize % WIDTH]);
            prefetch_whole(nodes.as_ptr().wrapping_add(index as usize));
        }
        self.fetch_children(nodes, lanes & leaves, fetch_leaf);
    }

    pub(super) fn set_payload(&mut self, lane: usize, payload: u32) {
        self.links[lane] = LEAF | (payload << COUNT_BITS) | (self.links[lane] % (1 << COUNT_BITS));
    }

    #[inline(always)]
    pub(super) fn link_leaf(&mut self, lane: usize, prim_indices: Range<u32>) {
        (self.links[lane], self.ends[lane]) = (LEAF | prim_indices.len() as u32, prim_indices.end);
    }

    #[inline(always)]
    pub(super) fn link_node(&mut self, lane: usize, index: u32, end: u32) {
        (self.links[lane], self.ends[lane]) = (index, end);
    }

    /// The same node, for when it and its descendants move this far along the array.
    pub(super) fn shifted(mut self, offset: u32) -> Self {
        self.links = self.links.map(|link| if link & LEAF == 0 { link + offset } else { link });
        self
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> PrimRef {
        let plane = |index: usize| self.planes[index][lane];
        PrimRef::new([plane(0), plane(1), plane(2)], [plane(3), plane(4), plane(5)])
    }

    #[inline(always)]
    pub(super) fn set_lane(&mut self, lane: usize, bounds: PrimRef) {
        for axis in 0..3 {
            self.planes[axis][lane] = bounds.0[axis];
            self.planes[axis + 3][lane] = -bounds.0[axis + 4];
        }
    }

    pub(super) fn half_diagonals(&self) -> [f32; WIDTH] {
        std::array::from_fn(|lane| {
            let size =
                |axis: usize| f64::from((self.planes[axis + 3][lane] - self.planes[axis][lane]).max(0.0));
            (glam::DVec3::new(size(0), size(1), size(2)).length() / 2.0) as f32
        })
    }

    pub(super) fn bounds(&self) -> PrimRef {
        (0..WIDTH).map(|lane| self.lane(lane)).fold(PrimRef::EMPTY, PrimRef::union)
    }
}
