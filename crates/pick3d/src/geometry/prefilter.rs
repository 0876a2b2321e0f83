//! A whole meshlet against a ray at once, in f32, to reject the triangles that it surely misses.
//!
//! Each vertex gets its angle round the ray, in a byte. The three sides of a triangle that is hit subtend a whole turn,
//! and those of any other subtend less. Any measure of angle will do in which opposite directions are half a turn apart,
//! so it is the diamond angle, which needs only a division.

use fearless_simd::{f32x8, f32x16, i8x32, i32x16, prelude::*, u8x32};
use glam::DVec3;

use super::meshlets::{GROUP, LANES, Meshlet, VertexBlock};
use crate::bvh::RayNodeTest;
use crate::intersect::{Ray, ShearedRay};

/// Angles are counted in steps, 256 to a turn.
const QUARTER_TURN: f32 = 64.0;

pub(super) struct RayPrefilter<'a> {
    pub(super) shear: ShearedRay<'a>,
    /// Two planes that meet in the ray, each parallel to an axis.
    slopes: [f32; 2],
    offsets: [f32; 2],
    /// Farther from the ray than this, rounding moves an angle by less than a quarter of a step.
    min_radius: f32,
}

impl<'a> RayPrefilter<'a> {
    #[inline(always)]
    pub(super) fn new<S: Simd>(ray: &'a Ray, ray_test: &RayNodeTest<S>) -> Self {
        let (shear, origin) = (ShearedRay::of(ray), ray_test.origin.to_array());
        let (origin, dir) = (DVec3::from_array(shear.axes.map(|axis| origin[axis as usize])), shear.dir);
        let slopes = dir.truncate() / -dir.z;
        let offsets = origin.truncate() + slopes * origin.z;
        // No coordinate reaches 2 and no slope passes 1, so a distance from a plane is off by less than this.
        let error = 5.0 * f32::EPSILON + 3.0 * ray_test.traversal_ray.slack;
        Self {
            shear,
            slopes: slopes.as_vec2().into(),
            offsets: offsets.as_vec2().into(),
            min_radius: (4.0 * QUARTER_TURN + 4.0) * error,
        }
    }

    /// A bit for each triangle that the ray may hit.
    #[inline(always)]
    pub(super) fn survivors<S: Simd>(&self, simd: S, meshlet: &Meshlet) -> u32 {
        const GROUP_VERTICES: u8 = (GROUP * LANES) as u8;
        let (all, [a, b, c]) = (meshlet.all(), meshlet.corners(simd));
        let (groups, highest) = (meshlet.blocks.as_chunks().0, a.max(b).max(c));
        let (mut angles, mut near) = self.angles(simd, &groups[0], [a, b, c]);
        for (group, first) in groups[1..].iter().zip([GROUP_VERTICES, 2 * GROUP_VERTICES]) {
            if highest.simd_ge(first).to_bitmask() as u32 & all == 0 {
                break;
            }
            let (later, more) = self.angles(simd, group, [a - first, b - first, c - first]);
            near |= more << first;
            for ((angles, later), corners) in angles.iter_mut().zip(later).zip([a, b, c]) {
                *angles = corners.simd_ge(first).select(later, *angles);
            }
        }
        let [a, b, c] = angles;
        let turn = subtended(a, b).saturating_add(subtended(b, c)).saturating_add(subtended(c, a));
        // A sum below a whole turn is twice its largest term. That is off by at most a step, since an angle is off by less
        // than one: a half to be an integer, and a quarter each from its position and the approximate reciprocal.
        let survivors = turn.simd_ge(u8::MAX - 1).to_bitmask() as u32 & all;
        if near == 0 {
            return survivors;
        }
        let [a, b, c] = meshlet.corners_among(simd, near);
        survivors | a | b | c
    }

    /// The angles of some of a group's vertices, and a bit for each vertex that is too near the ray to have one.
    #[inline(always)]
    fn angles<S: Simd>(
        &self,
        simd: S,
        group: &[VertexBlock; GROUP],
        [a, b, c]: [u8x32<S>; 3],
    ) -> ([u8x32<S>; 3], u128) {
        let (first, first_near) = self.polar(simd, [&group[0], &group[1]]);
        let (second, second_near) = self.polar(simd, [&group[2], &group[3]]);
        let table = [first, second];
        (
            [low_bytes(table, a), low_bytes(table, b), low_bytes(table, c)],
            (first_near | second_near << (2 * LANES)).into(),
        )
    }

    /// Numbers whose lowest bytes are the angles of two blocks' vertices, and a bit for each that is too near the ray.
    #[inline(always)]
    fn polar<S: Simd>(&self, simd: S, blocks: [&VertexBlock; 2]) -> (i32x16<S>, u64) {
        let along = self.row(simd, blocks, 2);
        let u = along.mul_add(self.slopes[0], self.row(simd, blocks, 0) - self.offsets[0]);
        let v = along.mul_add(self.slopes[1], self.row(simd, blocks, 1) - self.offsets[1]);
        let radius = u.abs() + v.abs();
        // Adding it leaves the nearest integer in an f32's lowest bits, sooner than a conversion would.
        const TO_INTEGER: f32 = (3 << 22) as f32;
        let quarter = f32x16::splat(simd, QUARTER_TURN).copysign(v);
        let angle = (-u * quarter).mul_add(radius.approximate_recip(), quarter + TO_INTEGER);
        (angle.bitcast(), radius.simd_le(self.min_radius).to_bitmask())
    }

    /// The coordinates along one of the ray's axes.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, [first, second]: [&VertexBlock; 2], nth: usize) -> f32x16<S> {
        let axis = self.shear.axes[nth] as usize;
        f32x8::load_array_ref(simd, &first.0[axis]).combine(f32x8::load_array_ref(simd, &second.0[axis]))
    }
}

/// The lowest byte of the number at each index.
#[inline(always)]
fn low_bytes<S: Simd>([first, second]: [i32x16<S>; 2], indices: u8x32<S>) -> u8x32<S> {
    let simd = indices.simd;
    // With vectors this wide it is one instruction.
    if size_of::<S::u8s>() == size_of::<i32x16<S>>() {
        let starts = (indices + indices) + (indices + indices);
        return simd
            .concat_swizzle_dyn_u8x64(first.bitcast(), second.bitcast(), starts.combine(starts))
            .split()
            .0;
    }
    let (first, second) = simd.narrow_i32x16(first, second).split();
    simd.narrow_i16x16(first, second).bitcast::<u8x32<S>>().swizzle_dyn(indices)
}

/// The smaller angle between two.
#[inline(always)]
fn subtended<S: Simd>(from: u8x32<S>, to: u8x32<S>) -> u8x32<S> {
    (to - from).bitcast::<i8x32<S>>().abs().bitcast()
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::{Random, meshes};

    use super::*;
    use crate::base::simd::at_every_level;
    use crate::geometry::Mesh;

    #[test]
    fn a_ray_at_any_distance_from_a_corner_or_a_side_loses_no_triangle() {
        at_every_level(check_rays_near_borders);
    }

    fn check_rays_near_borders() {
        let mut random = Random::new(3);
        let (ball, soup) = (meshes::bumpy_ball(4, 1), meshes::soup(90, 0.3, &mut random));
        let meshes =
            [Mesh::new(&ball.positions_f32(), &ball.indices), Mesh::new(&soup.positions, &soup.indices)];
        for mesh in meshes.map(Result::unwrap) {
            let (blas, mut survivors, mut hits) = (mesh.blas(), 0, 0);
            let all = 0..blas.indices.len() as u32;
            for step in 0..3000 {
                let [a, b, _] = blas.points(random.below(all.len()) as u32);
                let on_border = if step % 2 == 0 { a } else { a.lerp(b, random.between(0.0, 1.0)) };
                let target = on_border + random.point(1.0) * 10_f64.powf(random.between(-9.0, -1.0));
                let origin = random.direction() * 10_f64.powf(random.between(0.5, 6.0));
                let (ray, mut kept) = (Ray::along(origin, target - origin), Vec::new());
                blas.trace(&ray, f64::INFINITY, &mut |prim_index, _| {
                    kept.push(prim_index);
                    f64::INFINITY
                });
                for hit in
                    all.clone().filter(|&at| ShearedRay::of(&ray).intersect(&blas.points(at)).is_some())
                {
                    assert!(kept.contains(&hit), "{ray:?} loses {hit}");
                    hits += 1;
                }
                survivors += kept.len();
            }
            assert!(hits > 1000 && survivors < 4 * hits, "{survivors} survive, and {hits} are hit");
        }
    }
}
