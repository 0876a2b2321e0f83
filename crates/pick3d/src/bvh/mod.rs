//! An eight-wide bounding volume hierarchy. It knows boxes, and nothing of what is in them.

mod baked;
mod build;
mod classify;
mod frame;
mod nearest;
mod node;
mod ray_probe;
mod refit;
mod seats;
mod split;
mod stack;

use std::ops::Range;

use crate::math::{Bounds, Buffer};
pub(crate) use frame::Frame;
pub(crate) use nearest::{STOP, Visits};
pub(crate) use node::{Item, LABEL_BITS, Leaf, Node, WIDTH};
pub(crate) use ray_probe::{Course, Growth, RayProbe};
pub(crate) use refit::Crowding;
pub(crate) use seats::Seats;

/// No path from the root has more nodes than this, so a walk needs only a small, fixed stack.
const MAX_DEPTH: usize = 20;

/// The most elements that one tree can number.
pub(crate) const MAX_ELEMENTS: usize = (1 << 31) - 1;

#[derive(Clone, Debug)]
pub(crate) struct Bvh {
    /// The root is first, and is there even in an empty tree.
    nodes: Buffer<Node>,
    pub(crate) frame: Frame,
}

impl Bvh {
    /// Makes each leaf of one element carry that element's own number, and not its place in the order.
    pub(crate) fn number_leaves(&mut self, order: &[Item]) {
        for node in self.nodes.make_mut() {
            for lane in 0..WIDTH {
                if let node::Child::Leaf(range) = node.child(lane)
                    && !range.is_empty()
                {
                    let number = order[range.start as usize].number();
                    node.link_leaf(lane, number..number + 1);
                }
            }
        }
    }

    /// Gives each leaf a number of up to [`LABEL_BITS`] bits, in the order of their places.
    pub(crate) fn label_leaves(&mut self, label: &mut dyn FnMut(Range<u32>) -> u32) {
        fn below(nodes: &mut [Node], index: usize, label: &mut dyn FnMut(Range<u32>) -> u32) {
            for lane in 0..WIDTH {
                match nodes[index].child(lane) {
                    node::Child::Node(child) => below(nodes, child as usize, label),
                    node::Child::Leaf(places) if places.is_empty() => {}
                    node::Child::Leaf(places) => nodes[index].set_label(lane, label(places)),
                }
            }
        }
        below(self.nodes.make_mut(), 0, label);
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
                    node::Child::Leaf(places) => bounds = places.map(&element).fold(bounds, Bounds::union),
                }
            }
        }
        bounds
    }

    /// Panics unless every box holds those below it and every range is right. Returns the depth.
    #[cfg(test)]
    pub(crate) fn validate(&self, item_at: &dyn Fn(u32) -> Item) -> usize {
        fn check(nodes: &[Node], node: &Node, item_at: &dyn Fn(u32) -> Item) -> usize {
            let depths = (0..WIDTH).map(|lane| {
                let (inner, depth) = match node.child(lane) {
                    node::Child::Leaf(range) => (range.map(item_at).fold(Item::EMPTY, Item::union), 0),
                    node::Child::Node(index) => {
                        let child = &nodes[index as usize];
                        assert_eq!(child.ends.into_iter().max(), Some(node.ends[lane]));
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
