//! A ray through a mesh: boxes, then eight triangles at once in f32, then the exact test on those that are left.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};

use super::elements::Elements;
use super::positions::{Coordinate, with_coordinates};
use crate::Ray;
use crate::bvh::{Frame, RayProbe, Visits, WIDTH};
use crate::intersect::triangle::{Passage, Shear};
use crate::math::simd::{transpose, with_simd};

impl Elements<3> {
    /// Reports each triangle that the ray passes, by its place. `report` returns the distance beyond which no more
    /// are wanted, though some may still come.
    pub(crate) fn trace(
        &self,
        ray: &Ray,
        cutoff: f64,
        report: &mut dyn FnMut(u32, &Passage) -> f64,
    ) -> Visits {
        with_coordinates!(&self.positions, coordinates => {
            with_simd!(simd => self.trace_with(simd, coordinates, ray, cutoff, report))
        })
    }

    #[inline(always)]
    fn trace_with<S: Simd, C: Coordinate>(
        &self,
        simd: S,
        coordinates: &[C],
        ray: &Ray,
        mut cutoff: f64,
        report: &mut dyn FnMut(u32, &Passage) -> f64,
    ) -> Visits {
        let frame = &self.tree.frame;
        let probe = RayProbe::new(simd, frame, ray);
        let shear = Shear::of(ray);
        let sieve = Sieve::new(&probe, &shear);
        let mut limit = probe.cutoff(cutoff);
        self.tree.nearest(
            simd,
            limit,
            #[inline(always)]
            |node| probe.enter(node),
            #[inline(always)]
            |places: Range<u32>| {
                let leaf = self.corners.get(places.start as usize..places.end as usize).unwrap_or_default();
                let mut left = sieve.survivors(simd, coordinates, leaf, frame);
                while left != 0 && cutoff >= 0.0 {
                    let lane = left.trailing_zeros();
                    left &= left - 1;
                    let [a, b, c] = leaf[lane as usize];
                    let points =
                        [C::point(coordinates, a), C::point(coordinates, b), C::point(coordinates, c)];
                    if let Some(passage) = shear.cross(&points) {
                        cutoff = report(places.start + lane, &passage);
                        limit = probe.cutoff(cutoff);
                    }
                }
                limit
            },
        )
    }
}

/// The edge functions of [`Shear`] in f32, trusted only where they are far from zero.
struct Sieve {
    origin: [f32; 3],
    /// Two directions square to the ray.
    across: [[f32; 3]; 2],
    /// A flat coordinate is off by at most 4 of these.
    rounding: f32,
}

impl Sieve {
    #[inline(always)]
    fn new<S: Simd>(probe: &RayProbe<S>, shear: &Shear<'_>) -> Self {
        let mut across = [[0.0; 3]; 2];
        for (index, direction) in across.iter_mut().enumerate() {
            direction[shear.axes[index]] = 1.0;
            direction[shear.axes[2]] = (-shear.heading[index] / shear.heading.z) as f32;
        }
        let reach = probe.origin.abs().max_element() + Frame::REACH as f32;
        Self { origin: probe.origin.into(), across, rounding: f32::EPSILON * reach + probe.slack }
    }

    /// A bit for each triangle of a leaf that the ray may hit.
    #[inline(always)]
    fn survivors<S: Simd, C: Coordinate>(
        &self,
        simd: S,
        coordinates: &[C],
        leaf: &[[u32; 3]],
        frame: &Frame,
    ) -> u32 {
        let Some(last) = leaf.last() else { return 0 };
        let mut triangles = [last; WIDTH];
        for (lane, triangle) in triangles.iter_mut().enumerate() {
            *triangle = &leaf[lane.min(leaf.len() - 1)];
        }
        let [ax, ay] = self.flatten(gather(simd, coordinates, &triangles, 0, frame));
        let [bx, by] = self.flatten(gather(simd, coordinates, &triangles, 1, frame));
        let [cx, cy] = self.flatten(gather(simd, coordinates, &triangles, 2, frame));
        let edges = [bx.mul_sub(cy, by * cx), cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx)];
        let spread = ax.abs().max(ay.abs()).max(bx.abs().max(by.abs())).max(cx.abs().max(cy.abs()));
        // Four coordinates' errors times `spread`, their products with each other, and the products' own rounding.
        let error = (spread + 2.0 * self.rounding) * (24.0 * self.rounding);
        let missed = edges[0].min(edges[1]).min(edges[2]).simd_lt(-error)
            & edges[0].max(edges[1]).max(edges[2]).simd_gt(error);
        !(missed.to_bitmask() as u32) & ((1 << leaf.len().min(WIDTH)) - 1)
    }

    #[inline(always)]
    fn flatten<S: Simd>(&self, [x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 2] {
        let (x, y, z) = (x - self.origin[0], y - self.origin[1], z - self.origin[2]);
        let [u, v] = self.across;
        [x.mul_add(u[0], y.mul_add(u[1], z * u[2])), x.mul_add(v[0], y.mul_add(v[1], z * v[2]))]
    }
}

/// The x, y and z of one corner of eight triangles.
#[inline(always)]
fn gather<S: Simd, C: Coordinate>(
    simd: S,
    coordinates: &[C],
    triangles: &[&[u32; 3]; WIDTH],
    corner: usize,
    frame: &Frame,
) -> [f32x8<S>; 3] {
    transpose([
        C::pair(simd, coordinates, [triangles[0][corner], triangles[1][corner]], frame),
        C::pair(simd, coordinates, [triangles[2][corner], triangles[3][corner]], frame),
        C::pair(simd, coordinates, [triangles[4][corner], triangles[5][corner]], frame),
        C::pair(simd, coordinates, [triangles[6][corner], triangles[7][corner]], frame),
    ])
}
