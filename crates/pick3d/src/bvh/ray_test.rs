//! A ray against eight boxes at once, in f32, never missing one that the f64 ray touches.
//!
//! Rounding in the slab test is covered by stretching each interval (Ize 2013), and rounding of the origin by
//! moving it forward for the near planes and back for the far ones.

use fearless_simd::{f32x8, f64x4, i32x8, prelude::*};
use glam::DVec3;

use super::frame::BvhFrame;
use super::node::Node;
use super::slab_test::{SlabTest, narrow, widen};
use crate::intersect::Ray;

/// An origin farther than this from the frame is moved up the ray, or f32 would round it past small boxes.
const FARTHEST_ORIGIN: f64 = 8.0 * BvhFrame::REACH;
/// The direction, its inverse, the product and the difference each round by half an epsilon, on both ends.
const STRETCH: f32 = 4.0 * f32::EPSILON;
/// Divided by the least part that the slab test gives a direction, this is still an f32.
const OUT_OF_SIGHT: f64 = 1e12;

pub(crate) struct RayNodeTest<S: Simd> {
    slabs: SlabTest<f32x8<S>>,
    /// Where the ray is taken to start, in the frame.
    pub(crate) origin: f64x4<S>,
    pub(crate) traversal_ray: TraversalRay,
}

/// The bounding volumes that may stick out of an object's box in the tree.
#[derive(Clone, Copy)]
pub(crate) enum BoundsInflation {
    Boxes,
    /// With radii of up to this many times half the box's diagonal.
    Spheres(f32),
}

/// How a ray's distances are measured in a tree's frame.
#[derive(Clone, Copy)]
pub(crate) struct TraversalRay {
    /// How far the origin can be from the true ray through f64 rounding alone.
    pub(crate) slack: f32,
    /// The distance at which the ray is taken to start.
    skipped: f64,
    steps_per_distance: f64,
}

impl TraversalRay {
    /// A distance along the ray as a cut-off for [`Bvh::nearest_along`](super::Bvh::nearest_along).
    #[inline(always)]
    pub(crate) fn cutoff(&self, distance: f64) -> f32 {
        let stretched = self.steps_per_distance * f64::from(1.0 + 2.0 * STRETCH);
        ((distance - self.skipped) * stretched + f64::from(self.slack)) as f32
    }
}

impl<S: Simd> RayNodeTest<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, frame: &BvhFrame, ray: &Ray) -> Self {
        Self::thick(simd, frame, ray, 0.0)
    }

    /// Also enters the boxes that the ray comes within `radius` of.
    #[inline(always)]
    pub(crate) fn thick(simd: S, frame: &BvhFrame, ray: &Ray, radius: f64) -> Self {
        // The scale's zero keeps the unused fourth lane out of the test for a far origin.
        let scale = widen(simd, DVec3::splat(frame.scale), 0.0);
        let mut origin =
            (widen(simd, ray.origin, ray.dir.x) - widen(simd, frame.anchor, frame.scale)) * scale;
        let dir = widen(simd, ray.dir, ray.t_scale);
        let steps_per_distance = frame.scale / ray.t_scale;
        let (mut magnitude, mut skipped) = (FARTHEST_ORIGIN, 0.0);
        if origin.abs().simd_gt(FARTHEST_ORIGIN).any_true() {
            magnitude = origin.abs().reduce_max();
            // The direction is at least 1 long, so these steps from the closest approach are outside every box.
            let steps = -sum(origin * dir) / sum(dir * dir) - FARTHEST_ORIGIN / 2.0;
            let steps = if steps > 0.0 { steps } else { 0.0 };
            origin = (origin + dir * steps).max(-OUT_OF_SIGHT).min(OUT_OF_SIGHT);
            skipped = steps / steps_per_distance;
        }
        let slack = 64.0 * f64::EPSILON * (magnitude + frame.anchor.abs().element_sum() * frame.scale);
        let slack =
            if radius > 0.0 { slack + radius * frame.scale * (1.0 + f64::from(STRETCH)) } else { slack };
        let slack = if slack < 2.0 * OUT_OF_SIGHT { slack } else { 2.0 * OUT_OF_SIGHT } as f32;

        let start = narrow(origin);
        Self {
            slabs: SlabTest::new(
                [start, narrow(dir)],
                start.abs().mul_add(STRETCH, slack),
                1.0 + 2.0 * STRETCH,
            ),
            origin,
            traversal_ray: TraversalRay { slack, skipped, steps_per_distance },
        }
    }

    /// The bits of the distances at which the ray enters and leaves each of a node's boxes.
    #[inline(always)]
    pub(crate) fn enter(&self, node: &Node) -> [i32x8<S>; 2] {
        self.slabs.enter(&node.planes)
    }

    /// The same, with each box grown to hold the bounding volumes of the objects in it.
    #[inline(always)]
    pub(crate) fn enter_inflated(&self, node: &Node, inflation: BoundsInflation) -> [i32x8<S>; 2] {
        self.slabs.enter(&grown(node, inflation))
    }

    /// Whether it enters any of a node's boxes.
    #[inline(always)]
    pub(crate) fn enters_any(&self, node: &Node) -> bool {
        let [near, far] = self.enter(node);
        near.simd_le(far).any_true()
    }
}

#[cold]
fn grown(node: &Node, inflation: BoundsInflation) -> [[f32; 8]; 6] {
    // A little more than (√3 - 1) / 2.
    const CORNERS: f32 = 0.37;
    let side = |axis: usize, lane: usize| (node.planes[axis + 3][lane] - node.planes[axis][lane]).max(0.0);
    let margins = match inflation {
        BoundsInflation::Boxes => {
            [0, 1, 2].map(|axis| std::array::from_fn(|lane| side(axis, lane) * CORNERS))
        }
        BoundsInflation::Spheres(growth) => {
            [node.half_diagonals().map(|radius| radius * growth * (1.0 + STRETCH)); 3]
        }
    };
    std::array::from_fn(|row| {
        std::array::from_fn(|lane| {
            let (plane, margin) = (node.planes[row][lane], margins[row % 3][lane]);
            if row < 3 { (plane - margin).next_down() } else { (plane + margin).next_up() }
        })
    })
}

#[inline(always)]
fn sum<S: Simd>(vector: f64x4<S>) -> f64 {
    vector[0] + vector[1] + vector[2]
}
