//! A whole meshlet against a probe at once, in f32, so that only the triangles that may be nearest get the exact test.

use fearless_simd::{f32x16, mask32x8, prelude::*};
use glam::{Affine3A, DMat3, DVec3, Vec3A};

use super::gather::{InterleavedVertices, load, permute};
use super::probe::Probe;
use super::triangle_bounds::{ERROR, advance, plane_towards};
use crate::base::set_bits;
use crate::bvh::{BvhFrame, PlacedFrame};
use crate::geometry::Meshlet;

/// The most triangles in a meshlet.
const TRIANGLES: usize = u32::BITS as usize;

/// In the probe's space, the probe starts at the origin, a ball moves along z, and the frame's size is about 1.
pub(super) struct ProbePrefilter {
    /// From the frame to the probe's space.
    transform: Affine3A,
    /// The error of a bound.
    slack: f32,
    /// The radius and the spread, of a ball.
    ball: Option<[f32; 2]>,
    /// How far a ball has travelled where it is taken to start.
    skipped: f64,
    unit: f64,
}

impl ProbePrefilter {
    #[inline]
    pub(super) fn new(placed: &PlacedFrame<'_>, probe: &Probe) -> Self {
        let (unit, mut skipped) = (placed.unit(), 0.0);
        let (mut matrix, mut offset) = (placed.to_world.matrix3 * unit, placed.to_world.translation);
        if let Some(ball) = &probe.ball {
            skipped = ball.free_travel(offset, placed.reach);
            let (x, y) = ball.dir.any_orthonormal_pair();
            let turn = DMat3::from_cols(x, y, ball.dir).transpose();
            (matrix, offset) = (turn * matrix, turn * (offset - ball.dir * skipped));
        }
        let (offset, radius) = (offset * unit, probe.ball.map_or(0.0, |ball| ball.radius_at(skipped) * unit));
        let size = (matrix.abs() * DVec3::splat(BvhFrame::REACH) + offset.abs()).length() + radius;
        Self {
            transform: Affine3A { matrix3: matrix.as_mat3().into(), translation: offset.as_vec3a() },
            slack: ERROR * size as f32 + (placed.slack * unit) as f32,
            ball: probe.ball.map(|ball| [radius as f32, ball.spread as f32]),
            skipped,
            unit,
        }
    }

    #[inline(always)]
    fn limit(&self, cutoff: f64) -> f32 {
        (((cutoff - self.skipped) * self.unit) as f32 * (1.0 + f32::EPSILON)).min(f32::MAX)
    }

    /// Gives `exact` the index of each kept triangle that may be within the cut-off, the nearest first. It returns the new
    /// cut-off.
    #[inline(always)]
    pub(super) fn visit<S: Simd>(
        &self,
        simd: S,
        meshlet: &Meshlet<'_>,
        kept: u32,
        mut cutoff: f64,
        mut exact: impl FnMut(usize) -> f64,
    ) {
        let (limit, count, mut left) = (self.limit(cutoff), meshlet.vertex_count(simd), kept & meshlet.all());
        if self.ball.is_none() && limit < f32::MAX && self.is_beyond(simd, meshlet, count, limit) {
            return;
        }
        let mut bounds = [f32::INFINITY; TRIANGLES];
        let least = if S::f32s::LEN == f32x16::<S>::LEN {
            self.bound(
                simd,
                left,
                limit,
                &mut bounds,
                #[inline(always)]
                |first| permute(simd, meshlet, &self.transform, count, first),
            )
        } else {
            let ([a, b, c], mut vertices) = (meshlet.corners(simd), InterleavedVertices::EMPTY);
            let local_indices = [a.to_array(), b.to_array(), c.to_array()];
            vertices.fill(simd, meshlet, &self.transform, count);
            self.bound(
                simd,
                left,
                limit,
                &mut bounds,
                #[inline(always)]
                |first| vertices.gather(simd, &local_indices, first),
            )
        };
        let within = std::convert::identity(
            #[inline(always)]
            |limit: f32| {
                let mut within = 0;
                for row in bounds.chunks_exact(S::f32s::LEN).rev() {
                    within = within << S::f32s::LEN
                        | S::f32s::from_slice(simd, row).simd_le(limit).to_bitmask() as u32;
                }
                within
            },
        );
        // Those that f32 cannot tell from the nearest mostly leave nothing else, and their tests need not wait for each other.
        let mut batch = within(limit.min(least + 4.0 * self.slack));
        while batch != 0 {
            left &= !batch;
            for index in set_bits(batch.into()) {
                if self.ball.is_none() || bounds[index as usize] <= self.limit(cutoff) {
                    cutoff = exact(index as usize);
                }
            }
            batch = left & within(self.limit(cutoff));
        }
    }

    /// Fills in the bounds of the kept triangles, and returns the least.
    #[inline(always)]
    fn bound<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        kept: u32,
        limit: f32,
        bounds: &mut [f32; TRIANGLES],
        corners_from: impl Fn(usize) -> [[V; 3]; 3],
    ) -> f32 {
        let (zero, never) = (V::splat(simd, 0.0), V::splat(simd, f32::INFINITY));
        let mut least = never;
        for (first, row) in (0..).step_by(V::LEN).zip(bounds.chunks_exact_mut(V::LEN)) {
            if kept >> first == 0 {
                break;
            }
            let (corners, is_kept) =
                (corners_from(first), V::Mask::from_bitmask(simd, (kept >> first).into()));
            let own = match self.ball {
                None => plane_towards(corners).1 - self.slack,
                Some(ball) => advance(corners, is_kept, ball, limit, self.slack),
            };
            // This makes a NaN zero too.
            let own = is_kept.select(own.simd_gt(0.0).select(own, zero), never);
            own.store_slice(row);
            least = least.min(own);
        }
        least.reduce_min()
    }

    /// Whether all of a meshlet is beyond the plane that faces its first vertex, at the limit from a point.
    #[inline(always)]
    fn is_beyond<S: Simd>(&self, simd: S, meshlet: &Meshlet<'_>, count: usize, limit: f32) -> bool {
        let [x, y, z] = &meshlet.all_rows()[0];
        let facing = self.transform.transform_point3a(Vec3A::new(x[0], y[0], z[0]));
        let normal = self.transform.matrix3.transpose() * facing;
        let length = (facing.length_squared() + f32::MIN_POSITIVE).sqrt();
        let reach = (limit + self.slack) * length - facing.dot(self.transform.translation);
        let mut is_beyond = mask32x8::splat(simd, true);
        for block in meshlet.rows(count) {
            let [x, y, z] = load(simd, block);
            is_beyond &= x.mul_add(normal.x, y.mul_add(normal.y, z * normal.z)).simd_gt(reach);
        }
        is_beyond.all_true()
    }
}
