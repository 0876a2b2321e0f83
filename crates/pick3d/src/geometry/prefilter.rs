//! A whole meshlet against a ray at once, in f32, to reject the triangles that it surely misses.
//!
//! Four planes meet in the ray. Each vertex gets a bit for each side of a plane on which it surely lies, and a
//! triangle whose corners share a bit is missed.

use fearless_simd::{f32x8, i8x32, i16x16, i32x8, prelude::*, u8x32};
use glam::{Vec3A, Vec3Swizzles};

use super::meshlets::{GROUP, LANES, Meshlet, VertexBlock};
use crate::bvh::{BvhFrame, TraversalRay};
use crate::intersect::Axis;

pub(super) struct RayPrefilter {
    /// The ray moves fastest along the last.
    axes: [Axis; 3],
    /// Distances from the planes are scaled by this, so that their error is less than 1.
    scale: f32,
    /// Two of the planes, each parallel to an axis. The others are their sum and difference.
    slopes: [f32; 2],
    offsets: [f32; 2],
}

impl RayPrefilter {
    #[inline(always)]
    pub(super) fn new<S: Simd>(traversal_ray: &TraversalRay<S>, axes: [Axis; 3]) -> Self {
        let (origin, dir) = (traversal_ray.origin.to_array(), traversal_ray.dir.to_array());
        let [first, second, fastest] = [axes[0] as usize, axes[1] as usize, axes[2] as usize];
        let slopes = [dir[first] / -dir[fastest], dir[second] / -dir[fastest]];
        let offsets =
            [origin[first] + slopes[0] * origin[fastest], origin[second] + slopes[1] * origin[fastest]];
        // A distance is off by at most 7 epsilons of the reach and twice the slack, and a sum of two by 16 and 4.
        let reach = traversal_ray.origin.abs().reduce_max() + BvhFrame::REACH as f32;
        let scale = 1.0 / (20.0 * f32::EPSILON * reach + 5.0 * traversal_ray.slack);
        Self {
            axes,
            scale,
            slopes: [slopes[0] * scale, slopes[1] * scale],
            offsets: [offsets[0] * scale, offsets[1] * scale],
        }
    }

    /// A bit for each triangle that the ray may hit.
    #[inline(always)]
    pub(super) fn survivors<S: Simd>(&self, simd: S, meshlet: &Meshlet) -> u32 {
        const GROUP_VERTICES: u8 = (GROUP * LANES) as u8;
        let (all, [a, b, c]) = (meshlet.all(), meshlet.corners(simd));
        let groups = meshlet.blocks.as_chunks().0;
        let mut sides = look_up(self.sides(simd, &groups[0]), [a, b, c], 0);
        let highest = a.max(b).max(c);
        if highest.simd_ge(GROUP_VERTICES).to_bitmask() as u32 & all != 0 {
            for (group, first) in groups[1..].iter().zip([GROUP_VERTICES, 2 * GROUP_VERTICES]) {
                let more = look_up(self.sides(simd, group), [a, b, c], first);
                sides = [sides[0] | more[0], sides[1] | more[1], sides[2] | more[2]];
            }
        }
        (sides[0] & sides[1] & sides[2]).simd_eq(0).to_bitmask() as u32 & all
    }

    /// Whether the ray surely passes on the left of one of a triangle's sides, and on the right of another. That
    /// rejects the slanted slivers which reach across all four planes.
    #[inline(always)]
    pub(super) fn passes_beside(&self, meshlet: &Meshlet, triangle: usize) -> bool {
        let [a, b, c] = meshlet.local_indices_of(triangle);
        let row = |axis: Axis| {
            let of = |at: usize| meshlet.blocks[at / LANES].0[axis as usize][at % LANES];
            Vec3A::new(of(a), of(b), of(c))
        };
        let along = row(self.axes[2]);
        let distance = |plane: usize| {
            row(self.axes[plane]) * self.scale + (along * self.slopes[plane] - self.offsets[plane])
        };
        let (u, v) = (distance(0), distance(1));
        let size = u.abs() + v.abs() + 1.0;
        let (areas, error) = (u * v.yzx() - v * u.yzx(), 2.0 * (size + size.yzx()));
        areas.cmpgt(error).any() & areas.cmplt(-error).any()
    }

    /// The bits of each vertex.
    #[inline(always)]
    fn sides<S: Simd>(&self, simd: S, [a, b, c, d]: &[VertexBlock; GROUP]) -> u8x32<S> {
        let (first, second) = (self.distances(simd, a, b), self.distances(simd, c, d));
        let mut sides = i8x32::splat(simd, 0);
        for plane in 0..4 {
            let distances = simd.saturating_narrow_i16x16(first[plane], second[plane]);
            let (none, bit) = (i8x32::splat(simd, 0), i8x32::splat(simd, 1 << plane));
            sides |= distances.simd_gt(1).select(bit, none) | distances.simd_lt(-1).select(bit << 4, none);
        }
        sides.bitcast()
    }

    /// Of two blocks from each plane. Rounding and saturation take them at most 1 to the wrong side of zero.
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, a: &VertexBlock, b: &VertexBlock) -> [i16x16<S>; 4] {
        let u = simd.saturating_narrow_i32x8(self.distance(simd, a, 0), self.distance(simd, b, 0));
        let v = simd.saturating_narrow_i32x8(self.distance(simd, a, 1), self.distance(simd, b, 1));
        [u, v, u.saturating_add(v), u.saturating_sub(v)]
    }

    #[inline(always)]
    fn distance<S: Simd>(&self, simd: S, VertexBlock(rows): &VertexBlock, plane: usize) -> i32x8<S> {
        let along = f32x8::load_array_ref(simd, &rows[self.axes[2] as usize]);
        let across = f32x8::load_array_ref(simd, &rows[self.axes[plane] as usize]);
        across.mul_add(self.scale, along.mul_sub(self.slopes[plane], self.offsets[plane])).to_int()
    }
}

/// The entries of a table whose first local index is `first`, and zero for local indices outside it.
#[inline(always)]
fn look_up<S: Simd>(table: u8x32<S>, [a, b, c]: [u8x32<S>; 3], first: u8) -> [u8x32<S>; 3] {
    [
        table.swizzle_dyn_precise(a - first),
        table.swizzle_dyn_precise(b - first),
        table.swizzle_dyn_precise(c - first),
    ]
}
