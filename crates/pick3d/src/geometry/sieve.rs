//! Eight triangles against a ray at once, in f32, to reject those that it surely misses.

use fearless_simd::{f32x8, prelude::*, u32x8};

use super::positions::Coordinate;
use crate::bvh::{Frame, RayProbe, WIDTH};
use crate::math::simd::transpose;

/// The edge functions of [`Shear`](crate::intersect::triangle::Shear), trusted only where they are far from zero.
pub(super) struct Sieve {
    /// Two planes that meet in the ray.
    planes: [[f32; 4]; 2],
    /// A distance from one of them is off by at most 4 of these.
    rounding: f32,
}

impl Sieve {
    #[inline(always)]
    pub(super) fn new<S: Simd>(probe: &RayProbe<S>) -> Self {
        let (origin, speeds) = (probe.origin.to_array(), probe.heading.abs());
        let fastest = speeds.simd_eq(speeds.reduce_max()).to_bitmask().trailing_zeros() as usize & 3;
        let slopes = (probe.heading / -probe.heading.to_array()[fastest]).to_array();
        let mut planes = [[0.0; 4]; 2];
        for (plane, axis) in planes.iter_mut().zip([usize::from(fastest == 0), 2 - fastest / 2]) {
            plane[axis] = 1.0;
            plane[fastest] = slopes[axis];
            plane[3] = origin[axis] + slopes[axis] * origin[fastest];
        }
        let reach = probe.origin.abs().reduce_max() + Frame::REACH as f32;
        Self { planes, rounding: 2.0 * f32::EPSILON * reach + probe.slack }
    }

    /// A bit for each of the first `count` triangles that the ray may hit.
    #[inline(always)]
    pub(super) fn survivors<S: Simd, C: Coordinate>(
        &self,
        simd: S,
        coordinates: &[C],
        triangles: &[[u32; 3]],
        count: usize,
        frame: &Frame,
    ) -> u32 {
        let all = (1 << count.min(triangles.len()).min(WIDTH)) - 1;
        let Some(corners) = triangles.first_chunk().and_then(|eight| Corners::new(simd, coordinates, eight))
        else {
            return all;
        };
        // Through memory, so that the walk does not spread these over registers for a leaf that it may never reach.
        let Self { planes, rounding } = std::hint::black_box(self);
        let [ax, ay] = flatten(planes, corners.gather(simd, 0, frame));
        let [bx, by] = flatten(planes, corners.gather(simd, 1, frame));
        let [cx, cy] = flatten(planes, corners.gather(simd, 2, frame));
        let edges = [bx.mul_sub(cy, by * cx), cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx)];
        let spread = ax.abs().max(ay.abs()).max(bx.abs().max(by.abs())).max(cx.abs().max(cy.abs()));
        // Four coordinates' errors times `spread`, their products with each other, and the products' own rounding.
        let error = (spread + 2.0 * rounding) * (24.0 * rounding);
        let missed = edges[0].min(edges[1]).min(edges[2]).simd_lt(-error)
            & edges[0].max(edges[1]).max(edges[2]).simd_gt(error);
        all & !(missed.to_bitmask() as u32)
    }
}

#[inline(always)]
fn flatten<S: Simd>([u, v]: &[[f32; 4]; 2], [x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 2] {
    [
        x.mul_add(u[0], y.mul_add(u[1], z.mul_sub(u[2], u[3]))),
        x.mul_add(v[0], y.mul_add(v[1], z.mul_sub(v[2], v[3]))),
    ]
}

/// Eight triangles whose vertices are known to exist. One check serves for all, which halves the cost of a leaf.
struct Corners<'a, C> {
    coordinates: &'a [C],
    triangles: &'a [[u32; 3]; WIDTH],
}

impl<'a, C: Coordinate> Corners<'a, C> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, coordinates: &'a [C], triangles: &'a [[u32; 3]; WIDTH]) -> Option<Self> {
        let last = u32::try_from(coordinates.len().checked_sub(4)? / 3).ok()?;
        let mut highest = u32x8::splat(simd, last);
        for vertices in triangles.as_flattened().as_chunks().0 {
            highest = highest.max(u32x8::load_array_ref(simd, vertices));
        }
        highest.simd_eq(last).all_true().then_some(Self { coordinates, triangles })
    }

    /// The x, y and z of one corner of each.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, corner: usize, frame: &Frame) -> [f32x8<S>; 3] {
        transpose([
            C::pair(simd, [self.lanes(0, corner), self.lanes(4, corner)], frame),
            C::pair(simd, [self.lanes(1, corner), self.lanes(5, corner)], frame),
            C::pair(simd, [self.lanes(2, corner), self.lanes(6, corner)], frame),
            C::pair(simd, [self.lanes(3, corner), self.lanes(7, corner)], frame),
        ])
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn lanes(&self, triangle: usize, corner: usize) -> &'a [C; 4] {
        // SAFETY: `new` found that four coordinates follow the start of the highest vertex.
        unsafe { &*self.coordinates.as_ptr().add(3 * self.triangles[triangle][corner] as usize).cast() }
    }
}
