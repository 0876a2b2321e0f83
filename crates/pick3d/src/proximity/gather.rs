//! The corners of a meshlet's triangles, one triangle to a lane.

use fearless_simd::{f32x4, f32x8, f32x16, prelude::*, u8x64, u32x16};
use glam::Affine3A;

use crate::base::{interleave, transpose};
use crate::geometry::{MAX_MESHLET_VERTICES, Meshlet};

/// Sixteen triangles from `first` on, by AVX-512's choice among 32 vertices. Lanes past the last hold anything.
#[inline(always)]
pub(super) fn permute<S: Simd>(
    simd: S,
    meshlet: &Meshlet<'_>,
    transform: &Affine3A,
    vertex_count: usize,
    first: usize,
) -> [[f32x16<S>; 3]; 3] {
    const EACH_BYTE: u32 = 0x0101_0101;
    let triangles = u8x64::from_fn(simd, |byte| byte as u8 / 4) + first as u8;
    let mut corners = [[f32x16::splat(simd, 0.0); 3]; 3];
    for (group, [a, b, c, d]) in meshlet.all_rows().as_chunks().0[..3].iter().enumerate() {
        if group > 0 && 32 * group >= vertex_count {
            break;
        }
        let (low, high) =
            (transformed(transform, pair(simd, a, b)), transformed(transform, pair(simd, c, d)));
        for (corner, row) in corners.iter_mut().zip(meshlet.corners(simd)) {
            let local_indices: u32x16<S> = row.combine(row).swizzle_dyn(triangles).bitcast();
            let bytes: u8x64<S> = ((local_indices & (31 * EACH_BYTE)) << 2 | 0x0302_0100).bitcast();
            let is_reached = local_indices.simd_ge(32 * group as u32 * EACH_BYTE);
            for axis in 0..3 {
                corner[axis] =
                    is_reached.select(low[axis].concat_swizzle_dyn(high[axis], bytes), corner[axis]);
            }
        }
    }
    corners
}

/// The x, y and z of each vertex side by side, so that one load fetches a corner.
pub(super) struct InterleavedVertices([[f32; 4]; MAX_MESHLET_VERTICES]);

impl InterleavedVertices {
    pub(super) const EMPTY: Self = Self([[0.0; 4]; _]);

    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        meshlet: &Meshlet<'_>,
        transform: &Affine3A,
        vertex_count: usize,
    ) {
        for (points, block) in self.0.as_chunks_mut::<8>().0.iter_mut().zip(meshlet.rows(vertex_count)) {
            for (lane, pair) in interleave(transformed(transform, load(simd, block))).into_iter().enumerate()
            {
                let (low, high) = pair.split();
                (points[lane], points[lane + 4]) = (low.to_array(), high.to_array());
            }
        }
    }

    /// Eight triangles from `first` on. Lanes past the last hold anything.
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
pub(super) fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; 8]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn pair<S: Simd>(simd: S, low: &[[f32; 8]; 3], high: &[[f32; 8]; 3]) -> [f32x16<S>; 3] {
    let (low, high) = (load(simd, low), load(simd, high));
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2])]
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
