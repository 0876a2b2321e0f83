//! A ray against eight boxes at once, in f32, never missing one that the f64 ray touches.
//!
//! Rounding in the slab test is covered by stretching each interval (Ize 2013), and rounding of the origin by
//! moving it back for the near planes and forward for the far ones.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{DVec3, Vec3};

use super::{Frame, Node};
use crate::Ray;

/// An origin farther than this from the frame is moved up the ray, or f32 would round it past small boxes.
const FARTHEST_ORIGIN: f64 = 8.0 * Frame::REACH;
/// The direction, its inverse, the difference and the product each round by half an epsilon, on both ends.
const STRETCH: f32 = 4.0 * f32::EPSILON;
/// Stands in for a zero in the direction, where 0 × infinity would lose a ray in the plane of a box's face.
const SLOWEST: f32 = 1e-24;

pub(crate) struct RayProbe<S: Simd> {
    /// For each axis, the row of a node's planes that the ray meets first, and the other.
    rows: [[usize; 2]; 3],
    origins: [[f32x8<S>; 2]; 3],
    inverses: [[f32x8<S>; 2]; 3],
    /// Where the ray is taken to start, in the frame.
    pub(crate) origin: Vec3,
    /// How far that can be from the true ray through f64 rounding alone.
    pub(crate) slack: f32,
    /// The distance at which the ray is taken to start.
    skipped: f64,
    steps_per_distance: f64,
}

impl<S: Simd> RayProbe<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, frame: &Frame, ray: &Ray) -> Self {
        let mut origin = frame.local(ray.origin);
        let magnitude = origin.abs().max_element();
        let slack =
            32.0 * f64::EPSILON * (magnitude + Frame::REACH + frame.anchor.abs().max_element() * frame.scale);
        let steps_per_distance = frame.scale / ray.speed;
        let mut skipped = 0.0;
        if magnitude > FARTHEST_ORIGIN {
            // The heading is at least 1 long, so these steps from the closest approach are outside every box.
            let steps =
                (-origin.dot(ray.heading) / ray.heading.length_squared() - FARTHEST_ORIGIN / 2.0).max(0.0);
            origin = (origin + ray.heading * steps).clamp(DVec3::splat(-1e30), DVec3::splat(1e30));
            skipped = steps / steps_per_distance;
        }

        let (origin, heading, slack) = (origin.as_vec3(), ray.heading.as_vec3(), slack.min(1e30) as f32);
        let margin = (origin.abs() * (2.0 * f32::EPSILON) + slack).copysign(heading);
        let inverse = heading.abs().max(Vec3::splat(SLOWEST)).copysign(heading).recip();
        let zero = [[f32x8::splat(simd, 0.0); 2]; 3];
        let mut probe = Self {
            rows: [[0; 2]; 3],
            origins: zero,
            inverses: zero,
            origin,
            slack,
            skipped,
            steps_per_distance,
        };
        for axis in 0..3 {
            let backward = 3 * usize::from(heading[axis].is_sign_negative());
            probe.rows[axis] = [axis + backward, axis + 3 - backward];
            probe.origins[axis] = [
                f32x8::splat(simd, origin[axis] + margin[axis]),
                f32x8::splat(simd, origin[axis] - margin[axis]),
            ];
            probe.inverses[axis] = [
                f32x8::splat(simd, inverse[axis] * (1.0 - STRETCH)),
                f32x8::splat(simd, inverse[axis] * (1.0 + STRETCH)),
            ];
        }
        probe
    }

    /// A distance along the ray as a cut-off for [`Bvh::nearest`](super::Bvh::nearest).
    #[inline(always)]
    pub(crate) fn cutoff(&self, distance: f64) -> f32 {
        ((distance - self.skipped) * self.steps_per_distance) as f32 * (1.0 + STRETCH) + self.slack
    }

    /// Where the ray enters each of a node's boxes, and whether it does.
    #[inline(always)]
    pub(crate) fn enter(&self, node: &Node) -> (f32x8<S>, mask32x8<S>) {
        self.enter_planes(&node.planes)
    }

    /// The same, with each box grown by half its diagonal, which makes it hold the bounding spheres inside it.
    #[inline(always)]
    pub(crate) fn enter_grown(&self, node: &Node) -> (f32x8<S>, mask32x8<S>) {
        let radii = node.half_diagonals();
        let planes = std::array::from_fn(|row| {
            std::array::from_fn(|lane| {
                let (plane, radius) = (node.planes[row][lane], radii[lane] * (1.0 + STRETCH));
                if row < 3 { (plane - radius).next_down() } else { (plane + radius).next_up() }
            })
        });
        self.enter_planes(&planes)
    }

    #[inline(always)]
    fn enter_planes(&self, planes: &[[f32; 8]; 6]) -> (f32x8<S>, mask32x8<S>) {
        let near =
            self.reach(planes, 0, 0).max(self.reach(planes, 1, 0)).max(self.reach(planes, 2, 0).max(0.0));
        let far = self.reach(planes, 0, 1).min(self.reach(planes, 1, 1)).min(self.reach(planes, 2, 1));
        (near, near.simd_le(far))
    }

    #[inline(always)]
    fn reach(&self, planes: &[[f32; 8]; 6], axis: usize, end: usize) -> f32x8<S> {
        let origin = self.origins[axis][end];
        (f32x8::load_array_ref(origin.simd, &planes[self.rows[axis][end]]) - origin)
            * self.inverses[axis][end]
    }
}
