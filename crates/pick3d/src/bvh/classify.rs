//! The second of the two walks: what is outside, partly inside or inside a volume.

use std::ops::{ControlFlow, Range};

use super::node::Child;
use super::{Bvh, Leaf, Node, WIDTH};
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
        self.classify_leaves(judge, &mut |leaf, is_inside| visit(leaf.places, is_inside))
    }

    /// The same, with the label of each run that is a leaf.
    pub(crate) fn classify_leaves(&self, judge: &mut Judge<'_>, visit: &mut Visit<'_>) -> ControlFlow<()> {
        self.classify_below(0, 0, judge, visit)
    }

    fn classify_below(
        &self,
        index: u32,
        mut start: u32,
        judge: &mut Judge<'_>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let node = &self.nodes[index as usize];
        for (lane, verdict) in judge(node).into_iter().enumerate() {
            match (verdict, node.child(lane)) {
                (Overlap::Outside, _) => {}
                (_, Child::Leaf(places)) if places.is_empty() => {}
                (_, Child::Leaf(places)) => {
                    visit(Leaf { places, label: node.label(lane) }, verdict == Overlap::Inside)?
                }
                (Overlap::Inside, Child::Node(_)) => {
                    visit(Leaf { places: start..node.ends[lane], label: 0 }, true)?
                }
                (Overlap::Partly, Child::Node(child)) => self.classify_below(child, start, judge, visit)?,
            }
            start = node.ends[lane];
        }
        ControlFlow::Continue(())
    }
}
