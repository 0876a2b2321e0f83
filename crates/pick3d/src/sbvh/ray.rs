//! A ray against sixteen triangles at once: the watertight test in f32, with a bound on each error.
//!
//! Distances are counted in lengths of the ray's direction, in the frame. No coordinate there reaches 2.
//! [`stream_rays`](super::stream_rays) sets up the same tests for many rays, and must change with this.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use glam::DVec3;

use super::candidates::{Candidate, ExactTest};
use super::{Corners, FARTHEST_ORIGIN, Node, Planes, Sbvh, VERTEX_ERROR, WIDTH};
use crate::base::{bitmask, opaque, prefetch, set_bits};
use crate::bvh::{SlabTest, TraversalStack, inverse, narrow, widen};
use crate::intersect::{Axis, Ray, ShearedRay, Uncertain};

const EPSILON: f32 = f32::EPSILON;
/// How far a corner can be off across the ray: two of its coordinates, a slope of up to 1, its product, the sum, and an
/// intercept of up to 4.
const FLAT_ERROR: f32 = 2.0 * VERTEX_ERROR + 6.0 * EPSILON;
/// The relative error of a few roundings. Times the origin's coordinate, it is added to [`BOX_MARGIN`] and [`DEPTH_ERROR`].
pub(super) const RELATIVE_ERROR: f32 = 4.0 * EPSILON;
/// The slab test rounds six times, each by at most half an epsilon of the way from the origin to a plane.
pub(super) const BOX_MARGIN: f32 = 7.0 * EPSILON + VERTEX_ERROR;
/// How far a distance would be off with exact weights.
pub(super) const DEPTH_ERROR: f32 = 24.0 * EPSILON + VERTEX_ERROR;

impl Sbvh {
    /// Offers each triangle that the ray may hit first, or that may tie with the first, or all if they are wanted. It
    /// gives up when there are more than a stack holds.
    #[inline(always)]
    pub(crate) fn candidates_along<'a, S: Simd, E: ExactTest<'a>>(
        &'a self,
        simd: S,
        ray: &Ray,
        exact: &mut E,
    ) -> Result<(), Uncertain> {
        let scale = self.frame.scale;
        let start = (widen(simd, ray.origin, ray.dir.x) - widen(simd, self.frame.anchor, scale)) * scale;
        let (origin, dir) = (narrow(start), narrow(widen(simd, ray.dir, ray.t_scale)));
        if origin.abs().simd_lt(FARTHEST_ORIGIN).to_bitmask() & 0b111 != 0b111 {
            return Err(Uncertain);
        }
        let slabs = SlabTest::new([origin, dir], origin.abs().mul_add(RELATIVE_ERROR, BOX_MARGIN), 1.0);
        let cutoff = (ray.length * scale) as f32 * (inverse(dir)[3] * (1.0 + RELATIVE_ERROR));
        let at_root = enter(&slabs, &self.at::<Node>(0).ok_or(Uncertain)?.planes, cutoff.to_bits() as i32);
        // Many rays miss, and need no test of leaves.
        if bitmask(at_root.1) == 0 {
            return Ok(());
        }
        let leaf_test = LeafTest::new(ray, start.to_array());
        let (mut storage, mut limit) = (TraversalStack::storage(), cutoff.to_bits() as i32);
        let mut waiting = TraversalStack::new(&mut storage);
        self.walk(
            cutoff,
            Some(at_root),
            exact,
            #[inline(always)]
            |planes, limit| enter(&slabs, planes, limit),
            #[inline(always)]
            |leaf, exact| {
                let mut projected = ProjectedLeaf::zeroed();
                for lane in set_bits(leaf_test.project(simd, &leaf.corners, &mut projected).into()) {
                    let candidate = Candidate { leaf, lane: lane as usize };
                    prefetch(candidate.triangle());
                    exact.prefetch(candidate.triangle());
                    let DistanceBounds { is_behind, lower, upper } = leaf_test.bounds(&projected, candidate);
                    if !is_behind {
                        waiting.try_push((candidate, lower))?;
                        limit = if E::WANTS_ALL { limit } else { limit.min(upper) };
                    }
                }
                Some(limit)
            },
        )?;
        // The last cut-off drops most of them.
        while let Some((candidate, lower)) = waiting.pop() {
            if lower <= limit {
                exact.offer(candidate)?;
            }
        }
        Ok(())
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
            depth_error: depth.abs() * RELATIVE_ERROR + DEPTH_ERROR,
        }
    }

    /// Fills `projected`, and gives a bit for each triangle that the ray's line may pass through.
    #[inline(always)]
    pub(super) fn project<S: Simd>(&self, simd: S, corners: &Corners, projected: &mut ProjectedLeaf) -> u32 {
        let mut lanes = 0;
        // One register's lanes at a time, since AVX2 has too few registers for all at once.
        for part in 0..WIDTH / S::f32s::LEN {
            let first = part * S::f32s::LEN;
            let z = self.rows(simd, corners, 2, first);
            let (x, y) = (self.across(simd, corners, 0, first, z), self.across(simd, corners, 1, first, z));
            let edges @ [a, b, c] = [
                x[1].mul_sub(y[2], x[2] * y[1]),
                x[2].mul_sub(y[0], x[0] * y[2]),
                x[0].mul_sub(y[1], x[1] * y[0]),
            ];
            let spread =
                x[0].abs().max(y[0].abs()).max(x[1].abs().max(y[1].abs())).max(x[2].abs().max(y[2].abs()));
            // An edge function multiplies four errors by the spread, and rounds by 4 epsilons of its square.
            let error = spread
                .mul_add(spread.mul_add(4.5 * EPSILON, 4.0 * FLAT_ERROR), 2.0 * FLAT_ERROR * FLAT_ERROR);
            let margin = a.min(b).min(c).max(-a.max(b).max(c));
            lanes |= opaque(margin.simd_ge(-error).to_bitmask() as u32) << first;
            let own = first..first + S::f32s::LEN;
            for (edge, row) in edges.into_iter().zip(&mut projected.edges) {
                edge.store_slice(&mut row[own.clone()]);
            }
            margin.store_slice(&mut projected.margins[own.clone()]);
            error.store_slice(&mut projected.errors[own]);
        }
        lanes
    }

    /// Each corner's coordinates along one of the ray's axes, from the lane `first` on.
    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, corners: &Corners, nth: usize, first: usize) -> [S::f32s; 3] {
        let mut rows = [S::f32s::splat(simd, 0.0); 3];
        for (row, all) in rows.iter_mut().zip(&corners[self.axes[nth] as usize]) {
            *row = S::f32s::from_slice(simd, &all[first..][..S::f32s::LEN]);
        }
        rows
    }

    /// The same, measured from the ray.
    #[inline(always)]
    fn across<S: Simd>(
        &self,
        simd: S,
        corners: &Corners,
        nth: usize,
        first: usize,
        depths: [S::f32s; 3],
    ) -> [S::f32s; 3] {
        let mut rows = self.rows(simd, corners, nth, first);
        for (row, depth) in rows.iter_mut().zip(depths) {
            *row = depth.mul_add(self.slopes[nth], *row) - self.intercepts[nth];
        }
        rows
    }

    /// One triangle at a time, since a leaf seldom has two that the ray may hit.
    #[inline(always)]
    pub(super) fn bounds(&self, projected: &ProjectedLeaf, candidate: Candidate<'_>) -> DistanceBounds {
        let (lane, ProjectedLeaf { edges: [a, b, c], margins, errors }) = (candidate.lane % WIDTH, projected);
        let (a, b, c, error) = (a[lane], b[lane], c[lane], errors[lane]);
        let z = &candidate.leaf.corners[self.axes[2] as usize];
        let spans = [(z[1][lane] - z[0][lane]) * self.pace, (z[2][lane] - z[0][lane]) * self.pace];
        let per_area = (a + b + c).recip();
        let distance = (b * spans[0] + c * spans[1]) * per_area + (z[0][lane] - self.depth) * self.pace;
        // A weight is off by its own edge function's error, and by those of all three in the area.
        let tolerance = (spans[0].abs() + spans[1].abs()) * 5.0 * error * per_area.abs() + self.depth_error;
        // With no area these are NaN, which rules nothing out.
        let (lower, upper) = (distance - tolerance, distance + tolerance);
        let is_hit = (margins[lane] > error) & (lower > 0.0);
        DistanceBounds {
            is_behind: upper < 0.0,
            lower: if lower > 0.0 { lower } else { 0.0 }.to_bits() as i32,
            upper: select_unpredictable(is_hit, upper.to_bits() as i32, i32::MAX),
        }
    }
}

/// A leaf's triangles as a ray sees them.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct ProjectedLeaf {
    /// The edge function across from each corner.
    edges: [[f32; WIDTH]; 3],
    /// How far those are from differing in sign.
    margins: [f32; WIDTH],
    /// How far each may be off.
    errors: [f32; WIDTH],
}

/// Where along a ray its line meets one triangle. Distances are the bits of f32s.
pub(super) struct DistanceBounds {
    pub(super) is_behind: bool,
    pub(super) lower: i32,
    /// `i32::MAX` unless the ray surely hits.
    pub(super) upper: i32,
}
