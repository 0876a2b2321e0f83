//! New boxes for a tree whose elements have moved, and a measure of what that did to it.

use glam::{DVec3, Vec3};

use super::classify::count_below;
use super::frame::BvhFrame;
use super::node::{Child, Leaf, Node, PrimRef, WIDTH};
use super::{Bvh, MAX_DEPTH};
use crate::base::set_bits;
use crate::math::Bounds;

/// How much the boxes of siblings overlap: about the binary logarithm of the number of leaves that a ray enters.
///
/// Each node is compared only with its own children, so neither a change of scale nor one far vertex affects it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OverlapCost {
    pub(crate) before: f64,
    pub(crate) after: f64,
}

impl Bvh {
    /// Asks again for the boxes of the leaves that hold these ascending prim indices, or of all. Returns the share of the
    /// overlap cost that is due to the nodes above them. Only a tree that is in order can find prim indices.
    pub(crate) fn refit(
        &mut self,
        prim_indices: Option<&[u32]>,
        leaf: &mut dyn FnMut(Leaf) -> PrimRef,
    ) -> OverlapCost {
        self.refit_lanes(prim_indices, None, leaf)
    }

    pub(super) fn refit_lanes(
        &mut self,
        prim_indices: Option<&[u32]>,
        marks: Option<&mut [u8]>,
        leaf: &mut dyn FnMut(Leaf) -> PrimRef,
    ) -> OverlapCost {
        let nodes = self.nodes.make_mut();
        let lanes =
            nodes.first().into_iter().flat_map(|root| (0..WIDTH).map(|lane| count_below(nodes, root, lane)));
        let count = lanes.fold(0, u32::saturating_add);
        let share = 1.0 / f64::from(count.max(1));
        let mut refit =
            Refit { visits_left: nodes.len(), nodes, marks, leaf, share, cost: OverlapCost::default() };
        refit.below(0, count, prim_indices, MAX_DEPTH);
        refit.cost
    }

    /// A box round every element, a few roundings larger than it need be. It reads only the root.
    pub(crate) fn loose_bounds(&self) -> Bounds {
        let PrimRef([x, y, z, _, far_x, far_y, far_z, _]) =
            self.nodes.first().map_or(PrimRef::EMPTY, Node::bounds);
        if x > -far_x {
            return Bounds::EMPTY;
        }
        let BvhFrame { anchor, scale } = self.frame;
        let underflow = f64::from(f32::MIN_POSITIVE);
        let min = (Vec3::new(x, y, z).as_dvec3() - underflow) / scale;
        let max = (underflow - Vec3::new(far_x, far_y, far_z).as_dvec3()) / scale;
        let rounding = |corner: DVec3| (corner.abs() + anchor.abs()) * (2.0 * f64::EPSILON);
        Bounds { min: anchor + min - rounding(min), max: anchor + max + rounding(max) }
    }

    /// How many times smaller than its frame the tree is, as a power of 256.
    pub(crate) fn shrinkage(&self) -> u32 {
        let size = span(&self.nodes.first().map_or(PrimRef::EMPTY, Node::bounds));
        (-size.log2() / 8.0) as u32
    }
}

struct Refit<'a> {
    nodes: &'a mut [Node],
    /// By node, a bit for each lane that is wanted. They are cleared on the way.
    marks: Option<&'a mut [u8]>,
    leaf: &'a mut dyn FnMut(Leaf) -> PrimRef,
    /// Of one element in the whole.
    share: f64,
    cost: OverlapCost,
    /// Only a damaged tree can use these up, or the levels.
    visits_left: usize,
}

impl Refit<'_> {
    /// Returns the bounds of a node, which is over `count` elements.
    fn below(&mut self, index: usize, count: u32, mut wanted: Option<&[u32]>, levels: usize) -> PrimRef {
        let Some(&(mut node)) = self.nodes.get(index).filter(|_| levels > 0 && self.visits_left > 0) else {
            return PrimRef::EMPTY;
        };
        self.visits_left -= 1;
        let weight = f64::from(count) * self.share;
        self.cost.before += weight * overlap(&node);
        let marks = self.marks.as_mut().map_or(u8::MAX, |marks| std::mem::take(&mut marks[index]));
        for lane in set_bits(marks.into()).map(|lane| lane as usize % WIDTH) {
            let end = node.ends[lane];
            let here =
                wanted.as_mut().and_then(|rest| rest.split_off(..rest.partition_point(|&at| at < end)));
            if !node.is_vacant(lane) && here.is_none_or(|prim_indices| !prim_indices.is_empty()) {
                let bounds = match node.child(lane) {
                    Child::Leaf(_) => (self.leaf)(node.leaf(lane)),
                    Child::Node(child) => {
                        self.below(child as usize, count_below(self.nodes, &node, lane), here, levels - 1)
                    }
                };
                node.set_lane(lane, bounds);
            }
        }
        self.cost.after += weight * overlap(&node);
        self.nodes[index] = node;
        node.bounds()
    }
}

/// The logarithm of how many of its children a ray through a node enters, or zero if that is less than one.
fn overlap(node: &Node) -> f64 {
    let whole = span(&node.bounds());
    let entered: f32 = (0..WIDTH).map(|lane| span(&node.lane(lane)) / whole).map(|share| share * share).sum();
    // Not `ln`, whose last digit varies between platforms. The bits of a float rise nearly as its logarithm does.
    let bits = entered.max(1.0).to_bits() - 1_f32.to_bits();
    f64::from(bits) / f64::from(1 << (f32::MANTISSA_DIGITS - 1))
}

/// The sum of a box's sides. Unlike its area, this tells apart boxes along one line.
fn span(PrimRef(lanes): &PrimRef) -> f32 {
    (0..3).map(|axis| (-lanes[axis + 4] - lanes[axis]).max(0.0)).sum()
}
