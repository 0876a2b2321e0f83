//! A tree in a baked file.

use super::frame::BvhFrame;
use super::node::{Child, Node, WIDTH};
use super::{Bvh, MAX_DEPTH};
use crate::format::{ArrayItem, stored_fields};

impl ArrayItem for Node {
    const NUMBER_SIZE: usize = size_of::<u32>();
}

stored_fields!(BvhFrame { anchor, scale } if |frame| frame.scale > 0.0, else "a tree has no scale");
stored_fields!(Bvh { frame, nodes } if |tree| !tree.nodes.is_empty(), else "a tree has no root");

impl Bvh {
    /// Whether it is sound, and its leaves carry these ascending prim ids, once each.
    pub(crate) fn has_prim_ids(&self, prim_ids: impl Iterator<Item = u32>) -> bool {
        self.checked_leaves().is_some_and(|mut leaves| {
            leaves.sort_unstable();
            leaves.into_iter().eq(prim_ids)
        })
    }

    /// The prim indices or prim ids in the leaves. `None` unless the nodes make one tree, root first, that is not too deep.
    fn checked_leaves(&self) -> Option<Vec<u32>> {
        fn below(nodes: &[Node], next: &mut usize, depth: usize, leaves: &mut Vec<u32>) -> Option<()> {
            let node = nodes.get(*next).filter(|_| depth < MAX_DEPTH)?;
            *next += 1;
            (0..WIDTH).try_for_each(|lane| match node.child(lane) {
                Child::Leaf(prim_indices) => {
                    leaves.extend(prim_indices);
                    Some(())
                }
                Child::Node(child) if child as usize == *next => below(nodes, next, depth + 1, leaves),
                Child::Node(_) => None,
            })
        }
        let (mut next, mut leaves) = (0, Vec::new());
        below(&self.nodes, &mut next, 0, &mut leaves)?;
        (next == self.nodes.len()).then_some(leaves)
    }
}
