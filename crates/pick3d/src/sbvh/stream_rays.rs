//! What the tests of boxes and leaves need of each ray of a stream. It is worked out as for [one ray](super::ray), but
//! for eight at a time.

use bytemuck::Zeroable;
use fearless_simd::{f32x8, f32x16, f64x8, i32x8, mask32x8, mask64x8, prelude::*};

use super::ray::{BOX_MARGIN, DEPTH_ERROR, LeafTest, RELATIVE_ERROR};
use super::{FARTHEST_ORIGIN, Node, Sbvh};
use crate::bvh::{SlabTest, inverse};
use crate::intersect::{Axis, Ray};

/// How many rays a stream has at most.
pub(crate) const STREAM_SIZE: usize = 256;

/// A number for each ray.
type Column<T = f32> = [T; STREAM_SIZE];
/// The x, y and z of eight vectors.
type Vectors<S> = [f64x8<S>; 3];

#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct StreamRays {
    /// The bits of f32s. It is negative for a ray that misses the tree's box, or starts too far away.
    pub(super) cutoffs: Column<i32>,
    octants: Column<i32>,
    inverses: [Column; 3],
    offsets: [[Column; 3]; 2],
    /// The one along which the ray moves fastest.
    axes: Column<i32>,
    slopes: [Column; 2],
    intercepts: [Column; 2],
    depths: Column,
    paces: Column,
    depth_errors: Column,
}

impl StreamRays {
    /// `is_near` says which rays start near enough for the tree to be of use.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, tree: &Sbvh, rays: &[Ray], is_near: &mut Column<bool>) {
        let Some(Node { planes, .. }) = tree.at(0) else { return };
        let (scale, mut bounds) = (tree.frame.scale, [[0.0; 2]; 3]);
        for (axis, [min, max]) in bounds.iter_mut().enumerate() {
            *min = f32x16::load_array_ref(simd, &planes[axis]).reduce_min();
            *max = f32x16::load_array_ref(simd, &planes[axis + 3]).reduce_max();
        }
        for ((at, rays), is_near) in rays.chunks(8).enumerate().zip(is_near.as_chunks_mut::<8>().0) {
            let [x, y, z, dir @ .., t_scale, length] = transposed(simd, rays);
            let anchor = tree.frame.anchor;
            let origin = [(x - anchor.x) * scale, (y - anchor.y) * scale, (z - anchor.z) * scale];
            let reach = narrow(origin[0].abs().max(origin[1].abs()).max(origin[2].abs()));
            let cutoff = narrow(length * scale) * (inverse(narrow(t_scale)) * (1.0 + RELATIVE_ERROR));
            let [near, far] = self.fill_slabs(at, origin, dir, &bounds);
            self.fill_leaf_tests(at, origin, dir);

            let starts_near = reach.simd_lt(FARTHEST_ORIGIN);
            let enters = starts_near & near.simd_le(far.min(cutoff));
            store(&mut self.cutoffs, at, enters.select(cutoff.bitcast(), i32x8::splat(simd, -1)).to_array());
            let bits = starts_near.to_bitmask();
            *is_near = std::array::from_fn(|lane| bits >> lane & 1 == 1);
        }
    }

    /// Gives the distances at which the rays enter and leave a box.
    #[inline(always)]
    fn fill_slabs<S: Simd>(
        &mut self,
        at: usize,
        origin: Vectors<S>,
        dir: Vectors<S>,
        bounds: &[[f32; 2]; 3],
    ) -> [f32x8<S>; 2] {
        let simd = origin[0].simd;
        let (mut near, mut far, mut octant) =
            (f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY), i32x8::splat(simd, 0));
        for (axis, &[min, max]) in bounds.iter().enumerate() {
            let (origin, dir) = (narrow(origin[axis]), narrow(dir[axis]));
            let (inverse, margin) =
                (inverse(dir), origin.abs().mul_add(RELATIVE_ERROR, BOX_MARGIN).copysign(dir));
            let offsets = [(-origin - margin) * inverse, (margin - origin) * inverse];
            let (goes_back, min, max) =
                (dir.bitcast::<i32x8<S>>().simd_lt(0), f32x8::splat(simd, min), f32x8::splat(simd, max));
            near = near.max(goes_back.select(max, min).mul_add(inverse, offsets[0]));
            far = far.min(goes_back.select(min, max).mul_add(inverse, offsets[1]));
            octant = goes_back.select(octant | 1 << axis, octant);
            store(&mut self.inverses[axis], at, inverse.to_array());
            store(&mut self.offsets[0][axis], at, offsets[0].to_array());
            store(&mut self.offsets[1][axis], at, offsets[1].to_array());
        }
        store(&mut self.octants, at, octant.to_array());
        [near, far]
    }

    #[inline(always)]
    fn fill_leaf_tests<S: Simd>(&mut self, at: usize, origin: Vectors<S>, dir @ [x, y, z]: Vectors<S>) {
        let (is_y, is_z) = (y.abs().simd_gt(x.abs()), z.abs().simd_gt(x.abs().max(y.abs())));
        let (origin, dir) = (permuted(origin, is_y, is_z), permuted(dir, is_y, is_z));
        let (pace, depth) = (dir[2].recip(), narrow(origin[2]));
        for nth in 0..2 {
            let slope = dir[nth] * -pace;
            store(&mut self.slopes[nth], at, narrow(slope).to_array());
            store(&mut self.intercepts[nth], at, narrow(origin[nth] + slope * origin[2]).to_array());
        }
        store(&mut self.depths, at, depth.to_array());
        store(&mut self.paces, at, narrow(pace).to_array());
        store(&mut self.depth_errors, at, depth.abs().mul_add(RELATIVE_ERROR, DEPTH_ERROR).to_array());
        let (y_bits, z_bits) = (is_y.to_bitmask(), is_z.to_bitmask());
        let [zero, one] = [i32x8::splat(x.simd, 0), i32x8::splat(x.simd, 1)];
        let axes = mask32x8::from_bitmask(x.simd, z_bits)
            .select(one + one, mask32x8::from_bitmask(x.simd, y_bits).select(one, zero));
        store(&mut self.axes, at, axes.to_array());
    }

    #[inline(always)]
    pub(super) fn slab_test<S: Simd>(&self, simd: S, ray: usize) -> SlabTest<f32x16<S>> {
        SlabTest::of(
            self.octants[ray] as usize,
            [spread(simd, &self.inverses, ray); 2],
            [spread(simd, &self.offsets[0], ray), spread(simd, &self.offsets[1], ray)],
        )
    }

    #[inline(always)]
    pub(super) fn leaf_test(&self, ray: usize) -> LeafTest {
        LeafTest {
            axes: *Axis::ending_in(self.axes[ray] as usize),
            slopes: [self.slopes[0][ray], self.slopes[1][ray]],
            intercepts: [self.intercepts[0][ray], self.intercepts[1][ray]],
            depth: self.depths[ray],
            pace: self.paces[ray],
            depth_error: self.depth_errors[ray],
        }
    }
}

/// The origins' three coordinates, the directions', the `t_scale`s and the lengths. The last ray fills the spare lanes.
#[inline(always)]
fn transposed<S: Simd>(simd: S, rays: &[Ray]) -> [f64x8<S>; 8] {
    let mut rows = [f64x8::splat(simd, 0.0); 8];
    for (nth, row) in rows.iter_mut().enumerate() {
        let Ray { origin, dir, t_scale, length } = rays[nth.min(rays.len() - 1)];
        *row = f64x8::load_array(simd, [origin.x, origin.y, origin.z, dir.x, dir.y, dir.z, t_scale, length]);
    }
    for _ in 0..3 {
        let before = rows;
        for nth in 0..4 {
            (rows[2 * nth], rows[2 * nth + 1]) = before[nth].interleave(before[nth + 4]);
        }
    }
    rows
}

#[inline(always)]
fn narrow<S: Simd>(numbers: f64x8<S>) -> f32x8<S> {
    numbers.simd.narrow_f64x8(numbers, numbers).split().0
}

#[inline(always)]
fn store<T>(column: &mut Column<T>, at: usize, numbers: [T; 8]) {
    column.as_chunks_mut().0[at] = numbers;
}

/// In the order of [`Axis::ending_in`] z, or else y, or else x.
#[inline(always)]
fn permuted<S: Simd>([x, y, z]: Vectors<S>, is_y: mask64x8<S>, is_z: mask64x8<S>) -> Vectors<S> {
    [is_z.select(x, is_y.select(z, y)), is_z.select(y, is_y.select(x, z)), is_z.select(z, is_y.select(y, x))]
}

#[inline(always)]
fn spread<S: Simd>(simd: S, [x, y, z]: &[Column; 3], ray: usize) -> [f32x16<S>; 3] {
    [f32x16::splat(simd, x[ray]), f32x16::splat(simd, y[ray]), f32x16::splat(simd, z[ray])]
}
