//! A ray against sixteen triangles at once: the watertight test in f32, with a bound on each error.
//!
//! Distances are counted in lengths of the ray's direction, in the frame. No coordinate there reaches 2.
//! [`stream_rays`](super::stream_rays) sets up the same tests for many rays, and must change with this.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use glam::DVec3;

use super::candidates::{ExactTest, LeafBounds};
use super::{Corners, FARTHEST_ORIGIN, Node, Planes, Sbvh, VERTEX_ERROR};
use crate::bvh::{SlabTest, inverse, narrow, widen};
use crate::intersect::{Axis, Ray, ShearedRay, Uncertain};

const EPSILON: f32 = f32::EPSILON;
/// How far a corner can be off across the ray: two of its coordinates, a slope of up to 1, its product, the sum, and an
/// intercept of up to 4.
const FLAT_ERROR: f32 = 2.0 * VERTEX_ERROR + 6.0 * EPSILON;
/// The relative error of a few roundings. The next two grow by it for each unit of the origin's coordinate.
pub(super) const PER_SIZE: f32 = 4.0 * EPSILON;
/// The slab test rounds six times, each by at most half an epsilon of the way from the origin to a plane.
pub(super) const BOX_MARGIN: f32 = 7.0 * EPSILON + VERTEX_ERROR;
/// How far a distance would be off with exact weights.
pub(super) const DEPTH_ERROR: f32 = 24.0 * EPSILON + VERTEX_ERROR;

impl Sbvh {
    /// Offers each triangle that the ray may hit first, or that may tie with the first, or all if they are wanted.
    #[inline(always)]
    pub(crate) fn candidates_along<'a, S: Simd>(
        &'a self,
        simd: S,
        ray: &Ray,
        exact: &mut impl ExactTest<'a>,
    ) -> Result<(), Uncertain> {
        let scale = self.frame.scale;
        let start = (widen(simd, ray.origin, ray.dir.x) - widen(simd, self.frame.anchor, scale)) * scale;
        let (origin, dir) = (narrow(start), narrow(widen(simd, ray.dir, ray.t_scale)));
        if origin.abs().simd_lt(FARTHEST_ORIGIN).to_bitmask() & 0b111 != 0b111 {
            return Err(Uncertain);
        }
        let slabs = SlabTest::new([origin, dir], origin.abs().mul_add(PER_SIZE, BOX_MARGIN), 1.0);
        let cutoff = (ray.length * scale) as f32 * (inverse(dir)[3] * (1.0 + PER_SIZE));
        let at_root = enter(&slabs, &self.at::<Node>(0).ok_or(Uncertain)?.planes, cutoff.to_bits() as i32);
        // Many rays miss, and need no test of leaves.
        if !at_root.1.any_true() {
            return Ok(());
        }
        let leaf_test = LeafTest::new(ray, start.to_array());
        self.candidates(
            cutoff,
            Some(at_root),
            #[inline(always)]
            |planes, limit| enter(&slabs, planes, limit),
            #[inline(always)]
            |corners, _| {
                let projected = leaf_test.project(simd, corners);
                if projected.may_hit.any_true() { Some(projected.bounds()) } else { None }
            },
            exact,
        )
    }
}

#[inline(always)]
pub(super) fn enter<S: Simd>(
    slabs: &SlabTest<f32x16<S>>,
    planes: &Planes,
    limit: i32,
) -> (i32x16<S>, mask32x16<S>) {
    let [near, far]: [i32x16<S>; 2] = slabs.enter(planes);
    (near, near.simd_le(far.min(limit)))
}

pub(super) struct LeafTest {
    pub(super) axes: [Axis; 3],
    /// Two planes that meet in the ray, each parallel to an axis.
    pub(super) slopes: [f32; 2],
    pub(super) intercepts: [f32; 2],
    /// Of the origin, along the last axis.
    pub(super) depth: f32,
    /// The distance for each unit of depth, which is at most 1.
    pub(super) pace: f32,
    pub(super) depth_error: f32,
}

impl LeafTest {
    #[inline(always)]
    fn new(ray: &Ray, origin: [f64; 4]) -> Self {
        let ShearedRay { axes: &axes @ [x, y, z], dir, .. } = ShearedRay::of(ray);
        let origin = DVec3::new(origin[x as usize], origin[y as usize], origin[z as usize]);
        let (depth, pace) = (origin.z as f32, dir.z.recip());
        let slopes = dir.truncate() * -pace;
        Self {
            axes,
            slopes: slopes.as_vec2().into(),
            intercepts: (origin.truncate() + slopes * origin.z).as_vec2().into(),
            depth,
            pace: pace as f32,
            depth_error: depth.abs() * PER_SIZE + DEPTH_ERROR,
        }
    }

    #[inline(always)]
    pub(super) fn project<S: Simd>(&self, simd: S, corners: &Corners) -> ProjectedLeaf<'_, S> {
        let z = self.rows(simd, corners, 2);
        let (x, y) = (self.across(corners, 0, z), self.across(corners, 1, z));
        let [a, b, c] = [
            x[1].mul_sub(y[2], x[2] * y[1]),
            x[2].mul_sub(y[0], x[0] * y[2]),
            x[0].mul_sub(y[1], x[1] * y[0]),
        ];
        let spread =
            x[0].abs().max(y[0].abs()).max(x[1].abs().max(y[1].abs())).max(x[2].abs().max(y[2].abs()));
        // An edge function multiplies four errors by the spread, and rounds by 4 epsilons of its square.
        let error =
            spread.mul_add(spread.mul_add(4.5 * EPSILON, 4.0 * FLAT_ERROR), 2.0 * FLAT_ERROR * FLAT_ERROR);
        let margin = a.min(b).min(c).max(-a.max(b).max(c));
        ProjectedLeaf {
            test: self,
            depths: z,
            edges: [a, b, c],
            margin,
            error,
            may_hit: margin.simd_ge(-error),
        }
    }

    /// Each corner's coordinates along one of the ray's axes.
    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, corners: &Corners, nth: usize) -> [f32x16<S>; 3] {
        let [a, b, c] = &corners[self.axes[nth] as usize];
        [f32x16::load_array_ref(simd, a), f32x16::load_array_ref(simd, b), f32x16::load_array_ref(simd, c)]
    }

    /// The same, measured from the ray.
    #[inline(always)]
    fn across<S: Simd>(&self, corners: &Corners, nth: usize, depths: [f32x16<S>; 3]) -> [f32x16<S>; 3] {
        let mut rows = self.rows(depths[0].simd, corners, nth);
        for (row, depth) in rows.iter_mut().zip(depths) {
            *row = depth.mul_add(self.slopes[nth], *row) - self.intercepts[nth];
        }
        rows
    }
}

/// A leaf's triangles as a ray sees them.
pub(super) struct ProjectedLeaf<'a, S: Simd> {
    test: &'a LeafTest,
    depths: [f32x16<S>; 3],
    /// The edge function across from each corner.
    edges: [f32x16<S>; 3],
    /// How far those are from differing in sign.
    margin: f32x16<S>,
    /// How far each may be off.
    error: f32x16<S>,
    may_hit: mask32x16<S>,
}

impl<S: Simd> ProjectedLeaf<'_, S> {
    #[inline(always)]
    pub(super) fn bounds(self) -> LeafBounds<S> {
        let Self { test, depths: z, edges: [a, b, c], margin, error, may_hit } = self;
        let simd = margin.simd;
        let (per_area, depth_spans) =
            ((a + b + c).recip(), [(z[1] - z[0]) * test.pace, (z[2] - z[0]) * test.pace]);
        let distance =
            b.mul_add(depth_spans[0], c * depth_spans[1]).mul_add(per_area, (z[0] - test.depth) * test.pace);
        // A weight is off by its own edge function's error, and by those of all three in the area.
        let tolerance = ((depth_spans[0].abs() + depth_spans[1].abs()) * 5.0 * error)
            .mul_add(per_area.abs(), test.depth_error);
        // With no area these are NaN, which rules nothing out.
        let (lower, upper) = (distance - tolerance, distance + tolerance);
        let is_ahead = lower.simd_gt(0.0);
        LeafBounds {
            lanes: (may_hit & !upper.simd_lt(0.0)).to_bitmask() as u32,
            lower: is_ahead.select(lower.bitcast(), i32x16::splat(simd, 0)),
            upper: (margin.simd_gt(error) & is_ahead).select(upper.bitcast(), i32x16::splat(simd, i32::MAX)),
        }
    }
}
