//! The second of the two walks: what is outside, partly inside or inside a volume.

use std::ops::{ControlFlow, Range};

use super::node::{COUNT_BITS, Child};
use super::{Bvh, Leaf, MAX_DEPTH, Node, WIDTH};
use crate::math::Overlap;

type Judge<'a> = dyn FnMut(&Node) -> [Overlap; WIDTH] + 'a;
type Visit<'a> = dyn FnMut(Leaf, bool) -> ControlFlow<()> + 'a;

impl Bvh {
    /// Visits runs of places that are not outside, each with whether it is known to be inside, in the tree's order.
    ///
    /// A node that is inside is one run, and nothing below it is read. So a tree whose leaves are numbered must
    /// never be judged inside.
    pub(crate) fn classify(
        &self,
        judge: &mut Judge<'_>,
        visit: &mut dyn FnMut(Range<u32>, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.classify_leaves(judge, &|_| {}, &mut |leaf, is_inside| visit(leaf.places, is_inside))
    }

    /// The same, with the label of each run that is a leaf. `ahead` hears early of each leaf that is partly inside.
    pub(crate) fn classify_leaves(
        &self,
        judge: &mut Judge<'_>,
        ahead: &dyn Fn(&Leaf),
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let nodes = &self.nodes;
        Classifier { nodes, nodes_left: nodes.len(), done: 0, judge, ahead, visit }.below(0, 0, 0)
    }
}

/// It takes linear time whatever a damaged file has put in the links and the ends.
struct Classifier<'a, 'j, 'v> {
    nodes: &'a [Node],
    nodes_left: usize,
    /// The end of the last node that was inside.
    done: u32,
    judge: &'a mut Judge<'j>,
    ahead: &'a dyn Fn(&Leaf),
    visit: &'a mut Visit<'v>,
}

impl Classifier<'_, '_, '_> {
    fn below(&mut self, index: u32, mut start: u32, depth: usize) -> ControlFlow<()> {
        let node = self.nodes.get(index as usize).filter(|_| self.nodes_left > 0 && depth < MAX_DEPTH);
        let Some(node) = node else { return ControlFlow::Continue(()) };
        self.nodes_left -= 1;
        let verdicts = (self.judge)(node);
        let partly =
            (0..WIDTH).fold(0, |bits, lane| bits | u32::from(verdicts[lane] == Overlap::Partly) << lane);
        node.fetch_children(self.nodes, partly, &|leaf| (self.ahead)(&leaf));
        for (lane, verdict) in verdicts.into_iter().enumerate() {
            match (verdict, node.child(lane)) {
                (Overlap::Outside, _) => {}
                (_, Child::Leaf(places)) if places.is_empty() => {}
                (_, Child::Leaf(places)) => {
                    (self.visit)(Leaf { places, label: node.label(lane) }, verdict == Overlap::Inside)?
                }
                (Overlap::Inside, Child::Node(_)) => self.inside(start..node.ends[lane])?,
                (Overlap::Partly, Child::Node(child)) => self.below(child, start, depth + 1)?,
            }
            start = node.ends[lane];
        }
        ControlFlow::Continue(())
    }

    fn inside(&mut self, places: Range<u32>) -> ControlFlow<()> {
        let room = self.nodes.len().saturating_mul(WIDTH << COUNT_BITS);
        if places.is_empty() || places.start < self.done || places.end as usize > room {
            return ControlFlow::Continue(());
        }
        self.done = places.end;
        (self.visit)(Leaf { places, label: 0 }, true)
    }
}
