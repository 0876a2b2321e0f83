//! A ray through a mesh: boxes, then eight triangles at once in f32, then the exact test on those that are left.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::elements::Elements;
use super::positions::{Coordinate, with_coordinates};
use super::sieve::Sieve;
use crate::Ray;
use crate::bvh::{RayProbe, Visits};
use crate::math::memory::prefetch;
use crate::math::simd::with_simd;

impl Elements<3> {
    /// Reports the place of each triangle that the ray may pass, and of few others. `report` returns the distance
    /// beyond which no more are wanted, though some may still come.
    #[inline]
    pub(crate) fn trace(&self, ray: &Ray, cutoff: f64, report: &mut dyn FnMut(u32) -> f64) -> Visits {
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
        cutoff: f64,
        report: &mut dyn FnMut(u32) -> f64,
    ) -> Visits {
        let frame = &self.tree.frame;
        let probe = RayProbe::new(simd, frame, ray);
        let sieve = Sieve::new(&probe);
        let mut limit = probe.cutoff(cutoff);
        self.tree.nearest(
            simd,
            limit,
            #[inline(always)]
            |node| probe.enter(node),
            #[inline(always)]
            |places| self.fetch_corners(places),
            #[inline(always)]
            |places: Range<u32>| {
                let from_here = self.corners.get(places.start as usize..).unwrap_or_default();
                let mut left = sieve.survivors(simd, coordinates, from_here, places.len(), frame);
                prefetch(self.numbers.as_ptr().wrapping_add((places.start + left.trailing_zeros()) as usize));
                while left != 0 && limit >= 0.0 {
                    limit = probe.cutoff(report(places.start + left.trailing_zeros()));
                    left &= left - 1;
                }
                limit
            },
        )
    }
}
