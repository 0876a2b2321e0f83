//! The second of the two walks: what is outside, partly inside or inside a volume.

use std::ops::{ControlFlow, Range};

use super::node::{COUNT_BITS, Child, Leaf, Node, WIDTH};
use super::{Bvh, MAX_DEPTH};
use crate::base::count_visits;
use crate::math::Overlap;

type NodeTest<'a> = dyn FnMut(&Node) -> [Overlap; WIDTH] + 'a;
type Visit<'a> = dyn FnMut(Leaf, bool) -> ControlFlow<()> + 'a;

impl Bvh {
    /// Visits runs of prim indices that are not outside, each with whether it is known to be inside, in the tree's order.
    /// They ascend, unless leaves have been [replaced](Self::replace_leaf).
    ///
    /// A node that is inside is one run unless it is scattered, and nothing below it is read. So a tree whose leaves hold
    /// prim ids must never be classified as inside.
    pub(crate) fn classify(
        &self,
        node_test: &mut NodeTest<'_>,
        visit: &mut dyn FnMut(Range<u32>, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.classify_leaves(node_test, &|_| {}, &mut |leaf, is_inside| visit(leaf.prim_indices, is_inside))
    }

    /// The same, with the payload of each run that is a leaf. `prefetch_leaf` hears early of each leaf that is partly inside.
    pub(crate) fn classify_leaves(
        &self,
        node_test: &mut NodeTest<'_>,
        prefetch_leaf: &dyn Fn(&Leaf),
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let nodes = &self.nodes;
        Classifier { nodes, nodes_left: nodes.len(), done: 0, node_test, prefetch_leaf, visit }
            .below(0, None, 0)
    }

    /// Visits the prim indices below a node, in runs.
    pub(crate) fn runs_below(&self, index: u32, visit: &mut dyn FnMut(Range<u32>)) {
        let (nodes, node_test) = (&self.nodes, &mut |_: &Node| [Overlap::Inside; WIDTH]);
        let visit = &mut |leaf: Leaf, _| {
            visit(leaf.prim_indices);
            ControlFlow::Continue(())
        };
        _ = Classifier { nodes, nodes_left: nodes.len(), done: 0, node_test, prefetch_leaf: &|_| {}, visit }
            .below(index, None, 0);
    }

    /// How many primitives are below a lane of one of its nodes.
    pub(crate) fn count_below(&self, node: &Node, lane: usize) -> u32 {
        count_below(&self.nodes, node, lane)
    }
}

pub(super) fn count_below(nodes: &[Node], node: &Node, lane: usize) -> u32 {
    node.scattered_count(lane).unwrap_or_else(|| node.ends[lane].saturating_sub(start_of(nodes, node, lane)))
}

/// The first prim index below a lane that is not scattered. Only a leaf knows where it starts.
fn start_of(nodes: &[Node], node: &Node, lane: usize) -> u32 {
    let mut child = node.child(lane);
    for _ in 0..MAX_DEPTH {
        match child {
            Child::Leaf(first) => return first.start,
            Child::Node(index) => child = nodes.get(index as usize).unwrap_or(&Node::EMPTY).child(0),
        }
    }
    u32::MAX
}

/// It takes linear time whatever a damaged file has put in the links and the ends.
struct Classifier<'a, 'j, 'v> {
    nodes: &'a [Node],
    nodes_left: usize,
    /// The end of the last node that was inside.
    done: u32,
    node_test: &'a mut NodeTest<'j>,
    prefetch_leaf: &'a dyn Fn(&Leaf),
    visit: &'a mut Visit<'v>,
}

impl Classifier<'_, '_, '_> {
    /// `start` is the first prim index below the node, if that is known and its lanes follow one another.
    fn below(&mut self, index: u32, mut start: Option<u32>, depth: usize) -> ControlFlow<()> {
        let node = self.nodes.get(index as usize).filter(|_| self.nodes_left > 0 && depth < MAX_DEPTH);
        let Some(node) = node else { return ControlFlow::Continue(()) };
        self.nodes_left -= 1;
        count_visits(1);
        let verdicts = (self.node_test)(node);
        let partly =
            (0..WIDTH).fold(0, |bits, lane| bits | u32::from(verdicts[lane] == Overlap::Partly) << lane);
        node.fetch_children(self.nodes, partly, &|leaf| (self.prefetch_leaf)(&leaf));
        for (lane, verdict) in verdicts.into_iter().enumerate() {
            match (verdict, node.child(lane)) {
                (Overlap::Outside, _) => {}
                (_, Child::Leaf(prim_indices)) if prim_indices.is_empty() => {}
                (_, Child::Leaf(prim_indices)) => (self.visit)(
                    Leaf { prim_indices, payload: node.payload(lane) },
                    verdict == Overlap::Inside,
                )?,
                (_, Child::Node(child)) if node.scattered_count(lane).is_some() => {
                    self.below(child, None, depth + 1)?
                }
                (_, Child::Node(child)) => {
                    let start = start.unwrap_or_else(|| start_of(self.nodes, node, lane));
                    match verdict {
                        Overlap::Inside => self.inside(start..node.ends[lane])?,
                        _ => self.below(child, Some(start), depth + 1)?,
                    }
                }
            }
            start = start.and(Some(node.ends[lane]));
        }
        ControlFlow::Continue(())
    }

    fn inside(&mut self, prim_indices: Range<u32>) -> ControlFlow<()> {
        let capacity = self.nodes.len().saturating_mul(WIDTH << COUNT_BITS);
        if prim_indices.is_empty() || prim_indices.start < self.done || prim_indices.end as usize > capacity {
            return ControlFlow::Continue(());
        }
        self.done = prim_indices.end;
        (self.visit)(Leaf { prim_indices, payload: 0 }, true)
    }
}
