//! A whole meshlet against a probe at once, in f32, so that only the triangles that may be nearest get the exact test.

use fearless_simd::{f32x16, prelude::*};
use glam::{Affine3A, DMat3, DVec3};

use super::probe::Probe;
use super::probe_vertices::{InterleavedVertices, ProbeVertices};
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
    /// No vertex is farther from the origin.
    size: f32,
    /// From farther than this, a leaf is mostly closest at a vertex, or all behind one plane.
    far: f32,
    /// The radius and the spread, of a ball.
    ball: Option<[f32; 2]>,
    /// How far a ball has travelled where it is taken to start.
    skipped: f64,
    unit: f64,
}

impl ProbePrefilter {
    #[inline(always)]
    pub(super) fn new(placed: &PlacedFrame<'_>, probe: &Probe, triangles: u32) -> Self {
        // A leaf's width goes as one over the root of the number of triangles. This is about a leaf's width.
        const FAR: f32 = 18.0;
        let (unit, mut skipped) = (placed.unit, 0.0);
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
            size: size as f32,
            far: FAR / (triangles as f32).sqrt(),
            ball: probe.ball.map(|ball| [radius as f32, ball.spread as f32]),
            skipped,
            unit,
        }
    }

    #[inline(always)]
    fn limit(&self, cutoff: f64) -> f32 {
        (((cutoff - self.skipped) * self.unit) as f32 * (1.0 + f32::EPSILON)).min(f32::MAX)
    }

    /// For a far point, about the nearest vertex, and a bit for each that may be before the plane which faces that one,
    /// at its own distance or at the cut-off.
    ///
    /// A triangle with no such corner is farther than either. One whose only such corner is the nearest is closest there.
    #[inline(always)]
    pub(super) fn front_vertices<S: Simd>(
        &self,
        simd: S,
        meshlet: &Meshlet<'_>,
        cutoff: f64,
    ) -> Option<(usize, u128)> {
        let limit = self.limit(cutoff);
        // Until something is found, the distance from the frame stands in.
        let distance =
            if limit < f32::MAX { limit } else { self.transform.translation.abs().max_element() - 1.0 };
        (self.ball.is_none() && distance > self.far).then_some(())?;
        let vertices = ProbeVertices::new(simd, meshlet, &self.transform);
        let (nearest, normal) = vertices.nearest();
        let squared = normal.length_squared();
        // The slack moves both ends of a side, and tilts the plane over all of the frame.
        let at_vertex = squared + 4.0 * self.slack * self.size;
        let at_cutoff = (limit + self.slack) * (squared + f32::MIN_POSITIVE).sqrt();
        Some((nearest, vertices.before(normal, if at_cutoff < squared { at_cutoff } else { at_vertex })))
    }

    /// Gives `exact` the index of each kept triangle that may be within the cut-off, the nearest first. `exact` returns
    /// the new cut-off.
    #[inline(always)]
    pub(super) fn visit<S: Simd>(
        &self,
        simd: S,
        meshlet: &Meshlet<'_>,
        kept: u32,
        mut cutoff: f64,
        mut exact: impl FnMut(usize) -> f64,
    ) {
        let (limit, mut left, vertices) =
            (self.limit(cutoff), kept, ProbeVertices::new(simd, meshlet, &self.transform));
        let mut bounds = [f32::INFINITY; TRIANGLES];
        let least = if S::f32s::LEN == f32x16::<S>::LEN {
            self.bound(
                simd,
                left,
                limit,
                &mut bounds,
                #[inline(always)]
                |first| vertices.permute(first),
            )
        } else {
            let [a, b, c] = meshlet.corners(simd);
            let (local_indices, mut points) =
                ([a.to_array(), b.to_array(), c.to_array()], InterleavedVertices::EMPTY);
            points.fill(&vertices);
            self.bound(
                simd,
                left,
                limit,
                &mut bounds,
                #[inline(always)]
                |first| points.gather(simd, &local_indices, first),
            )
        };
        // Those that f32 cannot tell from the nearest mostly leave nothing else. A point tests them all, unchecked,
        // so that no test waits for the last.
        let mut batch = within(simd, &bounds, limit.min(least + 4.0 * self.slack));
        while batch != 0 {
            left &= !batch;
            for index in set_bits(batch.into()) {
                if self.ball.is_none() || bounds[index as usize] <= self.limit(cutoff) {
                    cutoff = exact(index as usize);
                }
            }
            batch = left & within(simd, &bounds, self.limit(cutoff));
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
}

/// A bit for each bound that is no more than the limit.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn within<S: Simd>(simd: S, bounds: &[f32; TRIANGLES], limit: f32) -> u32 {
    let mut within = 0;
    for row in bounds.chunks_exact(S::f32s::LEN).rev() {
        within = within << S::f32s::LEN | S::f32s::from_slice(simd, row).simd_le(limit).to_bitmask() as u32;
    }
    within
}
