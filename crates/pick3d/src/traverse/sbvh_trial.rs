//! Builds a scene's SBVH, and keeps it only if sample rays visit clearly less with it.
//!
//! It loses on slivers that lie along their own object's axes and are slanted in the world, and on fine detail in a
//! scene so large that `f32` blurs it.

use glam::DVec3;

use super::context::QueryContext;
use crate::base::{mix, with_simd};
use crate::bvh::TraversalStats;
use crate::intersect::{Ray, Uncertain};
use crate::sbvh::{Candidate, ExactTest};
use crate::scene::SceneSbvh;

/// In visits to a node.
const EXACT_TEST_COST: usize = 2;
/// So many triangles of a meshlet cost as much as a node.
const TRIANGLES_PER_NODE: usize = 12;

impl QueryContext<'_> {
    /// Notes that work worth this many rays is about to be done, and builds the SBVH if it is time.
    #[inline(always)]
    pub(crate) fn count_rays(&self, count: usize) {
        if self.scene.sbvh.is_pending()
            && self.may_use_sbvh()
            && self.scene.sbvh.is_due_after(self.scene, count)
        {
            self.build_sbvh();
        }
    }

    pub(crate) fn build_sbvh(&self) {
        self.scene.sbvh.fill(|| {
            let (sbvh, targets) = SceneSbvh::of(self.may_use_sbvh().then_some(self.scene)?)?;
            let (mut with, mut without) = (0, 0);
            for (target, number) in targets.into_iter().zip(1..) {
                let away = DVec3::from_array([0, 1, 2].map(|axis| mix(3 * number + axis) as i64 as f64))
                    .normalize_or(DVec3::X);
                let ray = Ray::along(target + away * (4.0 / sbvh.tree.frame.scale), -away);
                let (mut stats, mut cost) = (TraversalStats::default(), Cost(0));
                self.first_hit_counting(&ray, &mut stats);
                let by_object = stats.nodes + stats.elements.div_ceil(TRIANGLES_PER_NODE) + EXACT_TEST_COST;
                let walked = with_simd!(simd => sbvh.tree.candidates_along(simd, &ray, &mut cost));
                with += cost.0 + if walked.is_ok() { 0 } else { by_object };
                without += by_object;
            }
            // Its visits miss the cache more often, so it must save a good part of them.
            (10 * with < 7 * without).then_some(sbvh)
        });
    }
}

/// In visits to a node.
struct Cost(usize);

impl ExactTest<'_> for Cost {
    fn count_visit(&mut self) {
        self.0 += 1;
    }

    fn offer(&mut self, _: Candidate<'_>) -> Result<(), Uncertain> {
        self.0 += EXACT_TEST_COST;
        Ok(())
    }
}
