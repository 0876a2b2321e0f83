//! A meshlet's vertices in a probe's space, and from them the corners of its triangles, one triangle to a lane.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, f32x16, i32x16, prelude::*, u8x64, u32x16};
use glam::{Affine3A, Vec3A};

use super::triangle_bounds::dot;
use crate::base::{interleave, transpose};
use crate::geometry::{MAX_MESHLET_VERTICES, Meshlet};

const LANES: usize = 16;
const EACH_BYTE: u32 = 0x0101_0101;

/// They are transformed whenever they are read, which costs less than keeping them.
pub(super) struct ProbeVertices<'a, S: Simd> {
    simd: S,
    meshlet: &'a Meshlet<'a>,
    transform: &'a Affine3A,
    count: usize,
}

/// The same with the x, y and z of each side by side, so that one load fetches a corner.
pub(super) struct InterleavedVertices([[f32; 4]; MAX_MESHLET_VERTICES]);

impl<'a, S: Simd> ProbeVertices<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, meshlet: &'a Meshlet<'a>, transform: &'a Affine3A) -> Self {
        Self { simd, meshlet, transform, count: meshlet.vertex_count(simd) }
    }

    /// The local index of the one that is about the nearest to the origin, and where it is.
    #[inline(always)]
    pub(super) fn nearest(&self) -> (usize, Vec3A) {
        const INDEX_BITS: i32 = MAX_MESHLET_VERTICES as i32 - 1;
        let mut nearest = i32x16::splat(self.simd, i32::MAX);
        for block in self.blocks() {
            let points = transformed(self.transform, self.block(block));
            let indices = i32x16::from_fn(self.simd, |lane| lane as i32) + (block * LANES) as i32;
            let keys = dot(points, points).bitcast::<i32x16<S>>() & (i32::MAX & !INDEX_BITS) | indices;
            nearest = indices.simd_lt(self.count as i32).select(nearest.min(keys), nearest);
        }
        let at = (nearest.reduce_min() & INDEX_BITS) as usize;
        let [x, y, z] = &self.meshlet.all_rows()[at / 8];
        (at, self.transform.transform_point3a(Vec3A::new(x[at % 8], y[at % 8], z[at % 8])))
    }

    /// A bit for each whose product with a normal may be no more than `reach`.
    #[inline(always)]
    pub(super) fn before(&self, normal: Vec3A, reach: f32) -> u128 {
        let (rates, reach) =
            (self.transform.matrix3.transpose() * normal, reach - normal.dot(self.transform.translation));
        let mut beyond = 0;
        for block in self.blocks().rev() {
            let [x, y, z] = self.block(block);
            let bits = x.mul_add(rates.x, y.mul_add(rates.y, z * rates.z)).simd_gt(reach).to_bitmask();
            beyond = beyond << LANES | u128::from(bits);
        }
        !beyond & u128::MAX >> (MAX_MESHLET_VERTICES - self.count)
    }

    /// Sixteen triangles from `first` on, by AVX-512's choice among two blocks.
    #[inline(always)]
    pub(super) fn permute(&self, first: usize) -> [[f32x16<S>; 3]; 3] {
        let simd = self.simd;
        let triangles = u8x64::from_fn(simd, |byte| byte as u8 / 4) + first as u8;
        let [a, b, c] = self.meshlet.corners(simd);
        let indices: [u8x64<S>; 3] = [
            a.combine(a).swizzle_dyn(triangles),
            b.combine(b).swizzle_dyn(triangles),
            c.combine(c).swizzle_dyn(triangles),
        ];
        let mut corners = self.among_two_blocks(0, indices);
        for block in (2..self.count.div_ceil(LANES)).step_by(2) {
            let later = self.among_two_blocks(block, indices);
            for corner in 0..3 {
                let is_reached =
                    indices[corner].bitcast::<u32x16<S>>().simd_ge((block * LANES) as u32 * EACH_BYTE);
                for axis in 0..3 {
                    corners[corner][axis] = is_reached.select(later[corner][axis], corners[corner][axis]);
                }
            }
        }
        corners
    }

    /// Each lane of the indices has a local index in every byte.
    #[inline(always)]
    fn among_two_blocks(&self, block: usize, indices: [u8x64<S>; 3]) -> [[f32x16<S>; 3]; 3] {
        let low = transformed(self.transform, self.block(block));
        let (high, mut corners) = (transformed(self.transform, self.block(block + 1)), [low; 3]);
        for (corner, indices) in corners.iter_mut().zip(indices) {
            let bytes: u8x64<S> =
                ((indices.bitcast::<u32x16<S>>() & (31 * EACH_BYTE)) << 2 | 0x0302_0100).bitcast();
            for axis in 0..3 {
                corner[axis] = low[axis].concat_swizzle_dyn(high[axis], bytes);
            }
        }
        corners
    }

    /// An even number, so that the count seldom decides a branch.
    #[inline(always)]
    fn blocks(&self) -> Range<usize> {
        0..self.count.div_ceil(2 * LANES) * 2
    }

    /// In the tree's frame.
    #[inline(always)]
    fn block(&self, block: usize) -> [f32x16<S>; 3] {
        let [low, high] = &self.meshlet.all_rows().as_chunks().0[block % (MAX_MESHLET_VERTICES / LANES)];
        let (low, high) = (load(self.simd, low), load(self.simd, high));
        [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2])]
    }
}

impl InterleavedVertices {
    pub(super) const EMPTY: Self = Self([[0.0; _]; _]);

    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        &ProbeVertices { simd, meshlet, transform, count }: &ProbeVertices<'_, S>,
    ) {
        for (points, rows) in self.0.as_chunks_mut::<8>().0.iter_mut().zip(meshlet.rows(count)) {
            for (lane, pair) in interleave(transformed(transform, load(simd, rows))).into_iter().enumerate() {
                let (low, high) = pair.split();
                (points[lane], points[lane + 4]) = (low.to_array(), high.to_array());
            }
        }
    }

    /// Eight triangles from `first` on.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &self,
        simd: S,
        local_indices: &[[u8; 32]; 3],
        first: usize,
    ) -> [[f32x8<S>; 3]; 3] {
        let mut corners = [[f32x8::splat(simd, 0.0); 3]; 3];
        for (corner, row) in corners.iter_mut().zip(local_indices) {
            let point =
                |lane: usize| &self.0[usize::from(row[first / 8 % 4 * 8 + lane]) % MAX_MESHLET_VERTICES];
            let mut pairs = [corner[0]; 4];
            for (lane, pair) in pairs.iter_mut().enumerate() {
                *pair = f32x4::load_array_ref(simd, point(lane))
                    .combine(f32x4::load_array_ref(simd, point(lane + 4)));
            }
            *corner = transpose(pairs);
        }
        corners
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; 8]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn transformed<S: Simd, V: SimdFloat<S, Element = f32>>(transform: &Affine3A, [x, y, z]: [V; 3]) -> [V; 3] {
    let (a, b, c, offset) = (transform.x_axis, transform.y_axis, transform.z_axis, transform.translation);
    [
        x.mul_add(a.x, y.mul_add(b.x, z.mul_add(c.x, offset.x))),
        x.mul_add(a.y, y.mul_add(b.y, z.mul_add(c.y, offset.y))),
        x.mul_add(a.z, y.mul_add(b.z, z.mul_add(c.z, offset.z))),
    ]
}
