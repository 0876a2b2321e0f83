//! An eight-wide bounding volume hierarchy. It knows boxes, and nothing of what is in them.

mod baked;
mod build;
mod classify;
mod cone_test;
mod distance_test;
mod frame;
mod front_to_back;
mod mend;
mod nearest;
mod node;
mod ray_test;
mod refit;
mod slab_test;
mod split;
mod stack;
mod update;

use std::ops::Range;

use glam::DVec3;

use crate::base::Buffer;
use crate::math::Bounds;

pub(crate) use cone_test::{Cone, ConeNodeTest};
pub(crate) use distance_test::{AffineNodeTest, BallNodeTest, DistanceNodeTest, PlacedFrame, PointNodeTest};
pub(crate) use frame::BvhFrame;
pub(crate) use front_to_back::{Opened, front_to_back};
pub(crate) use mend::{LeafLinks, divide_into_leaves};
pub(crate) use nearest::{STOP, TraversalStats};
pub(crate) use node::{Child, Leaf, Node, PAYLOAD_BITS, PrimRef, WIDTH};
pub(crate) use ray_test::{BoundsInflation, RayNodeTest};
pub(crate) use refit::OverlapCost;
pub(crate) use slab_test::{SlabTest, inverse, narrow, widen};
pub(crate) use split::by_area;
pub(crate) use stack::TraversalStack;
pub(crate) use update::ParentLinks;

/// No path from the root has more nodes than this, so a walk needs only a small, fixed stack.
pub(crate) const MAX_DEPTH: usize = 20;

#[derive(Clone, Debug)]
pub(crate) struct Bvh {
    /// The root is first, and is there even in an empty tree.
    nodes: Buffer<Node>,
    pub(crate) frame: BvhFrame,
}

impl Bvh {
    /// Every tree has a root. It is an `Option` so that a walk needs no code to panic.
    #[inline(always)]
    pub(crate) fn root(&self) -> Option<&Node> {
        self.nodes.first()
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// What is in each used lane of a node, with its bounds and how many primitives it has. The root is node 0.
    pub(crate) fn children(&self, index: u32) -> impl Iterator<Item = (Child, Bounds, u32)> {
        let node = self.nodes.get(index as usize).unwrap_or(&Node::EMPTY);
        let lanes = (0..WIDTH).map(move |lane| {
            (node.child(lane), self.frame.bounds_of(node.lane(lane)), self.count_below(node, lane))
        });
        lanes.filter(|&(_, bounds, count)| bounds.is_proper() && count > 0)
    }

    /// Makes each leaf of one element carry that element's own number, and not its position in the order.
    pub(crate) fn link_leaves_to_ids(&mut self, order: &[PrimRef]) {
        for node in self.nodes.make_mut() {
            for lane in 0..WIDTH {
                if let node::Child::Leaf(range) = node.child(lane)
                    && !range.is_empty()
                {
                    let prim_id = order[range.start as usize].prim_id();
                    node.link_leaf(lane, prim_id..prim_id + 1);
                }
            }
        }
    }

    /// Gives each leaf a number of up to [`PAYLOAD_BITS`] bits, in the order of their prim indices.
    pub(crate) fn set_leaf_payloads(&mut self, payload: &mut dyn FnMut(Range<u32>) -> u32) {
        fn below(nodes: &mut [Node], index: usize, payload: &mut dyn FnMut(Range<u32>) -> u32) {
            for lane in 0..WIDTH {
                match nodes[index].child(lane) {
                    node::Child::Node(child) => below(nodes, child as usize, payload),
                    node::Child::Leaf(prim_indices) if prim_indices.is_empty() => {}
                    node::Child::Leaf(prim_indices) => nodes[index].set_payload(lane, payload(prim_indices)),
                }
            }
        }
        below(self.nodes.make_mut(), 0, payload);
    }

    /// The root's box times a scale, unless it is empty or damaged.
    pub(crate) fn root_bounds(&self, scale: f64) -> Option<Bounds> {
        let [a, b, c, _, d, e, f, _] = self.nodes[0].bounds().0.map(|side| f64::from(side) * scale);
        let (min, max) = (DVec3::new(a, b, c), -DVec3::new(d, e, f));
        (min.cmple(max).all() && (max - min).is_finite()).then_some(Bounds { min, max })
    }

    /// The union of the elements' exact bounds, asking only for those that may lie on its surface.
    pub(crate) fn tight_bounds(&self, element: impl Fn(u32) -> Bounds) -> Bounds {
        let root = self.nodes[0].bounds();
        let mut bounds = Bounds::EMPTY;
        let mut pending = vec![0];
        // The count ends a walk through the links of a damaged file.
        for _ in 0..self.nodes.len() {
            let Some(node) = pending.pop().and_then(|index: u32| self.nodes.get(index as usize)) else {
                break;
            };
            for lane in (0..WIDTH).filter(|&lane| node.lane(lane).shares_a_side_with(&root)) {
                match node.child(lane) {
                    node::Child::Node(child) => pending.push(child),
                    node::Child::Leaf(prim_indices) => {
                        bounds = prim_indices.map(&element).fold(bounds, Bounds::union)
                    }
                }
            }
        }
        bounds
    }

    /// Panics unless every box holds those below it and every range is right. Returns the depth.
    #[cfg(test)]
    pub(crate) fn validate(&self, item_at: &dyn Fn(u32) -> PrimRef) -> usize {
        fn check(nodes: &[Node], node: &Node, item_at: &dyn Fn(u32) -> PrimRef) -> usize {
            let depths = (0..WIDTH).map(|lane| {
                let (inner, depth) = match node.child(lane) {
                    node::Child::Leaf(range) => (range.map(item_at).fold(PrimRef::EMPTY, PrimRef::union), 0),
                    node::Child::Node(index) => {
                        let child = &nodes[index as usize];
                        let counts = (0..WIDTH).map(|lane| classify::count_below(nodes, child, lane));
                        assert_eq!(counts.sum::<u32>(), classify::count_below(nodes, node, lane));
                        (child.bounds(), check(nodes, child, item_at))
                    }
                };
                assert_eq!(node.lane(lane).union(inner), node.lane(lane));
                depth
            });
            1 + depths.max().unwrap()
        }
        let depth = check(&self.nodes, &self.nodes[0], item_at);
        assert!(depth <= MAX_DEPTH);
        depth
    }
}
