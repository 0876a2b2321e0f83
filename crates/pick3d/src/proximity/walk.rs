//! One tree, in the order in which a probe reaches its leaves.

use fearless_simd::prelude::*;
use glam::{DVec3, DVec4};

use super::probe::Probe;
use crate::base::with_simd;
use crate::bvh::{AffineNodeTest, BallNodeTest, Bvh, DistanceNodeTest, Leaf, PlacedFrame, PointNodeTest};
use crate::math::ROUNDING;
use crate::traverse::QueryContext;

/// Shows `visit` each leaf that may be within the cut-off and is not wholly cut away. It returns the new cut-off.
pub(super) fn walk(
    tree: &Bvh,
    placed: &PlacedFrame<'_>,
    sections: &[DVec4],
    probe: &Probe,
    cutoff: f64,
    visit: &mut dyn FnMut(&Leaf) -> f64,
) {
    let walk = Walk { tree, placed, sections, cutoff };
    with_simd!(simd => match &probe.ball {
        Some(ball) => walk.by(BallNodeTest::new(simd, placed, ball), visit),
        None => match PointNodeTest::new(simd, placed) {
            Some(node_test) => walk.by(node_test, visit),
            None => walk.by(AffineNodeTest::new(simd, placed), visit),
        },
    });
}

struct Walk<'a> {
    tree: &'a Bvh,
    placed: &'a PlacedFrame<'a>,
    sections: &'a [DVec4],
    cutoff: f64,
}

impl Walk<'_> {
    #[inline(always)]
    fn by<S: Simd>(&self, node_test: impl DistanceNodeTest<S>, visit: &mut dyn FnMut(&Leaf) -> f64) {
        self.tree.nearest_fetching(
            node_test.cutoff(self.cutoff),
            #[inline(always)]
            |node| node_test.enter(node),
            None::<fn(Leaf)>,
            #[inline(always)]
            |node, lane| !self.sections.iter().any(|&plane| self.placed.is_behind(node, lane, plane)),
            #[inline(always)]
            |leaf| node_test.cutoff(visit(&leaf)),
        );
    }
}

impl QueryContext<'_> {
    /// Visits the objects that a probe may reach, as [`enter`](Self::enter) does.
    pub(super) fn objects_near(&self, probe: &Probe, cutoff: f64, visit: impl FnMut(u32) -> f64) {
        self.enter(cutoff, false, visit, |tree, cutoff, visit| {
            let (origin, frame, to_world) = (probe.origin, &tree.bvh.frame, tree.to_world(DVec3::ZERO));
            let magnitude =
                to_world.matrix3.abs() * frame.anchor.abs() + to_world.translation.abs() + origin.abs();
            let error_bound = ROUNDING * magnitude.max_element();
            let placed =
                PlacedFrame::new(frame, (&tree.to_world(origin), tree.to_tree()), origin, error_bound);
            let sections = self.scene.sections().iter().map(|plane| {
                let (equation, rounding) = plane.over(origin);
                equation.with_w(equation.w + 8.0 * rounding)
            });
            walk(&tree.bvh, &placed, &sections.collect::<Vec<_>>(), probe, cutoff, &mut |leaf| {
                visit(leaf.prim_indices.start)
            });
        });
    }
}
