//! A whole meshlet against a ray at once, in f32, to reject the triangles that it surely misses.
//!
//! Each vertex gets its angle round the ray, in a byte. The three sides of a triangle that is hit subtend a whole turn,
//! and those of any other subtend less. Any measure of angle will do in which opposite directions are half a turn apart,
//! so it is the diamond angle, which needs only a division.

use fearless_simd::{f32x8, i8x32, i32x8, prelude::*, u8x32};
use glam::DVec4;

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
    /// Farther from the ray than this, rounding moves an angle by less than half a step.
    min_radius: f32,
}

impl<'a> RayPrefilter<'a> {
    #[inline(always)]
    pub(super) fn new<S: Simd>(ray: &'a Ray, ray_test: &RayNodeTest<S>) -> Self {
        let (shear, origin) = (ShearedRay::of(ray), DVec4::from(ray_test.origin.to_array()).truncate());
        let (origin, dir) = (shear.permuted(&origin), shear.permuted(&ray.dir));
        let slopes = dir.truncate() / -dir.z;
        let offsets = origin.truncate() + slopes * origin.z;
        // No coordinate reaches 2 and no slope passes 1, so a distance from a plane is off by less than this.
        let error = 5.0 * f32::EPSILON + 3.0 * ray_test.traversal_ray.slack;
        Self {
            shear,
            slopes: slopes.as_vec2().into(),
            offsets: offsets.as_vec2().into(),
            min_radius: (2.0 * QUARTER_TURN + 1.0) * error,
        }
    }

    /// A bit for each triangle that the ray may hit.
    #[inline(always)]
    pub(super) fn survivors<S: Simd>(&self, simd: S, meshlet: &Meshlet) -> u32 {
        const GROUP_VERTICES: u8 = (GROUP * LANES) as u8;
        let (all, [a, b, c]) = (meshlet.all(), meshlet.corners(simd));
        let (groups, highest) = (meshlet.blocks.as_chunks().0, a.max(b).max(c));
        let (table, mut near) = self.angles(simd, &groups[0]);
        let mut angles = [table.swizzle_dyn(a), table.swizzle_dyn(b), table.swizzle_dyn(c)];
        for (group, first) in groups[1..].iter().zip([GROUP_VERTICES, 2 * GROUP_VERTICES]) {
            if highest.simd_ge(first).to_bitmask() as u32 & all == 0 {
                break;
            }
            let (table, more) = self.angles(simd, group);
            near |= more << first;
            for (angles, corners) in angles.iter_mut().zip([a, b, c]) {
                *angles = corners.simd_ge(first).select(table.swizzle_dyn(corners - first), *angles);
            }
        }
        let [a, b, c] = angles;
        let turn = subtended(a, b).saturating_add(subtended(b, c)).saturating_add(subtended(c, a));
        // A sum below a whole turn is twice its largest term, which is off by at most a step.
        let survivors = turn.simd_ge(u8::MAX - 1).to_bitmask() as u32 & all;
        if near == 0 {
            return survivors;
        }
        let [a, b, c] = meshlet.corners_among(simd, near);
        survivors | a | b | c
    }

    /// The angle of each vertex, and a bit for each that is too near the ray to have one.
    #[inline(always)]
    fn angles<S: Simd>(&self, simd: S, [a, b, c, d]: &[VertexBlock; GROUP]) -> (u8x32<S>, u128) {
        let [a, b, c, d] =
            [self.polar(simd, a), self.polar(simd, b), self.polar(simd, c), self.polar(simd, d)];
        let angles = simd.saturating_narrow_i16x16(
            simd.saturating_narrow_i32x8(a.0, b.0),
            simd.saturating_narrow_i32x8(c.0, d.0),
        );
        let near = a.1 | b.1 << LANES | c.1 << (2 * LANES) | d.1 << (3 * LANES);
        (angles.bitcast(), near.into())
    }

    #[inline(always)]
    fn polar<S: Simd>(&self, simd: S, block: &VertexBlock) -> (i32x8<S>, u64) {
        let (u, v) = (self.distance(simd, block, 0), self.distance(simd, block, 1));
        let radius = u.abs() + v.abs();
        let angle: i32x8<S> = (u / radius).mul_add(-QUARTER_TURN, QUARTER_TURN).to_int();
        // Flipping the bits of an angle that was rounded down gives its negative, rounded down.
        (angle ^ v.bitcast::<i32x8<S>>() >> 31, radius.simd_le(self.min_radius).to_bitmask())
    }

    #[inline(always)]
    fn distance<S: Simd>(&self, simd: S, VertexBlock(rows): &VertexBlock, plane: usize) -> f32x8<S> {
        let along = f32x8::load_array_ref(simd, &rows[self.shear.axes[2] as usize]);
        let across = f32x8::load_array_ref(simd, &rows[self.shear.axes[plane] as usize]);
        along.mul_add(self.slopes[plane], across - self.offsets[plane])
    }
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
    use crate::geometry::Mesh;

    #[test]
    fn a_ray_at_any_distance_from_a_corner_or_a_side_loses_no_triangle() {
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
