//! The slab test of a ray against as many boxes as a vector has lanes.

use fearless_simd::{f32x4, f64x4, i32x4, prelude::*};
use glam::DVec3;

/// Stands in for a zero in the direction, where 0 × infinity would lose a ray in the plane of a box's face.
const SLOWEST: f32 = 1e-24;

/// A row of a node's planes, as an index that needs no bounds check.
#[derive(Clone, Copy)]
#[repr(usize)]
enum Row {
    MinX,
    MinY,
    MinZ,
    MaxX,
    MaxY,
    MaxZ,
}

/// For each octant of directions and each axis, the row that a ray meets first, and the other. A spare axis makes
/// an octant fill a cache line.
static ROWS: [[[Row; 2]; 4]; 8] = {
    use Row::{MaxX, MaxY, MaxZ, MinX, MinY, MinZ};
    let (mut rows, mut at) = ([[[MinX, MaxX], [MinY, MaxY], [MinZ, MaxZ], [MinX; 2]]; 8], 0);
    while at < 8 * 3 {
        if (at / 3) >> (at % 3) & 1 == 1 {
            let [min, max] = rows[at / 3][at % 3];
            rows[at / 3][at % 3] = [max, min];
        }
        at += 1;
    }
    rows
};

pub(crate) struct SlabTest<V> {
    rows: &'static [[Row; 2]; 4],
    /// For the planes that the ray meets first and, stretched, for the others.
    inverses: [[V; 3]; 2],
    /// Minus the origin, times each of the inverses.
    offsets: [[V; 3]; 2],
}

impl<V> SlabTest<V> {
    /// Each box grows by the margin, and the distance at which the ray leaves it is multiplied by `stretch`.
    #[inline(always)]
    pub(crate) fn new<S: Simd>([origin, dir]: [f32x4<S>; 2], margin: f32x4<S>, stretch: f32) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        let (inverse, margin) = (inverse(dir), margin.copysign(dir));
        let stretched = inverse * stretch;
        Self::of(
            dir.bitcast::<i32x4<S>>().simd_lt(0).to_bitmask() as usize,
            [spread(inverse), spread(stretched)],
            [spread((-origin - margin) * inverse), spread((margin - origin) * stretched)],
        )
    }

    /// The octant has a bit for each axis along which the ray goes back.
    #[inline(always)]
    pub(crate) fn of(octant: usize, inverses: [[V; 3]; 2], offsets: [[V; 3]; 2]) -> Self {
        Self { rows: &ROWS[octant % 8], inverses, offsets }
    }

    /// The bits of the distances at which the ray enters and leaves each box. The rows are the minimum x, y and z, and
    /// then the maximum.
    #[inline(always)]
    pub(crate) fn enter<S: Simd, I: SimdInt<S, Element = i32, ByteVector = V::ByteVector>>(
        &self,
        planes: &[V::Array; 6],
    ) -> [I; 2]
    where
        V: SimdFloat<S, Element = f32>,
    {
        // Written out, since WebAssembly is compiled for size and would keep a loop.
        let near: [I; 3] = [self.reach(planes, 0, 0), self.reach(planes, 0, 1), self.reach(planes, 0, 2)];
        let far: [I; 3] = [self.reach(planes, 1, 0), self.reach(planes, 1, 1), self.reach(planes, 1, 2)];
        // As integers, positive floats keep their order and negative ones stay negative, and that is quicker.
        [near[0].max(0).max(near[1].max(near[2])), far[0].min(far[1]).min(far[2])]
    }

    /// The bits of the distances to the planes that the ray meets first along an axis, or with `end` 1 to the others.
    #[inline(always)]
    fn reach<S: Simd, I: SimdInt<S, Element = i32, ByteVector = V::ByteVector>>(
        &self,
        planes: &[V::Array; 6],
        end: usize,
        axis: usize,
    ) -> I
    where
        V: SimdFloat<S, Element = f32>,
    {
        let inverse = self.inverses[end][axis];
        let row = V::load_array_ref(inverse.token(), &planes[self.rows[axis][end] as usize]);
        row.mul_add(inverse, self.offsets[end][axis]).bitcast()
    }
}

#[inline(always)]
pub(crate) fn inverse<S: Simd, V: SimdFloat<S, Element = f32>>(dir: V) -> V {
    dir.abs().max(SLOWEST).copysign(dir).recip()
}

/// Given the field that follows the vector as `last`, this is one load.
#[inline(always)]
pub(crate) fn widen<S: Simd>(simd: S, vector: DVec3, last: f64) -> f64x4<S> {
    f64x4::load_array(simd, vector.extend(last).into())
}

#[inline(always)]
pub(crate) fn narrow<S: Simd>(vector: f64x4<S>) -> f32x4<S> {
    vector.simd.narrow_f64x4(vector, vector).split().0
}

#[inline(always)]
fn spread<S: Simd, V: SimdFloat<S, Element = f32>>(vector: f32x4<S>) -> [V; 3] {
    [V::splat(vector.simd, vector[0]), V::splat(vector.simd, vector[1]), V::splat(vector.simd, vector[2])]
}
