//! A ray through a mesh: boxes, then a patch of triangles at once in f32, then the exact test on those that are left.

use fearless_simd::prelude::*;
use glam::DVec3;

use super::elements::Elements;
use super::patches::Patch;
use super::sieve::Sieve;
use crate::bvh::{Course, Leaf, RayProbe, Visits};
use crate::intersect::triangle::{Passage, Shear};
use crate::math::simd::{apart, with_simd};
use crate::{Ray, Triangle};

impl Elements<3> {
    /// Reports each triangle that the ray crosses. `report` returns the distance beyond which no more are wanted,
    /// though some may still come.
    #[inline]
    pub(crate) fn cross(
        &self,
        ray: &Ray,
        cutoff: f64,
        report: &mut dyn FnMut(Triangle, &Passage) -> f64,
    ) -> Visits {
        with_simd!(simd => self.sift(
            simd,
            ray,
            cutoff,
            #[inline(always)]
            |place, patch, index, shear| {
                let (vertices, rows) = patch.triangle(simd, index, &self.positions);
                let passage = shear.cross_rows(&rows)?;
                Some(report(Triangle { face: *self.numbers.get(place as usize)?, vertices }, &passage))
            },
        ))
    }

    /// The same with no exact test: the place and corners of each triangle that the ray passes or touches, and of a
    /// few others.
    pub(crate) fn trace(
        &self,
        ray: &Ray,
        cutoff: f64,
        report: &mut dyn FnMut(u32, [DVec3; 3]) -> f64,
    ) -> Visits {
        with_simd!(simd => self.sift(simd, ray, cutoff, |place, patch, index, _| {
            let ([a, b, c], point) = (patch.slots_of(index), |slot| patch.point(slot, &self.positions));
            Some(report(place, [point(a), point(b), point(c)]))
        }))
    }

    /// `survivor` gets a triangle's place, patch and index in the patch, and may return a new cut-off.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        cutoff: f64,
        survivor: impl FnMut(u32, &Patch, usize, &Shear) -> Option<f64>,
    ) -> Visits {
        let probe = RayProbe::new(simd, &self.tree.frame, ray);
        let limit = probe.course.cutoff(cutoff);
        let mut sifter = Sifter { elements: self, ray, course: probe.course, limit, tests: None, survivor };
        self.tree.nearest(
            limit,
            #[inline(always)]
            |node| probe.enter(node),
            #[inline(always)]
            |leaf| self.fetch(&leaf),
            #[inline(always)]
            |leaf| {
                apart(
                    simd,
                    #[inline(always)]
                    || sifter.visit(simd, leaf),
                )
            },
        )
    }
}

/// What a ray needs only once it reaches a leaf.
struct Sifter<'a, S: Simd, F> {
    elements: &'a Elements<3>,
    ray: &'a Ray,
    course: Course<S>,
    limit: f32,
    /// Made while the first patch is on its way from memory.
    tests: Option<(Shear<'a>, Sieve)>,
    survivor: F,
}

impl<S: Simd, F: FnMut(u32, &Patch, usize, &Shear) -> Option<f64>> Sifter<'_, S, F> {
    #[inline(always)]
    fn visit(&mut self, simd: S, leaf: Leaf) -> f32 {
        let Some(patch) = self.elements.patches.get(&leaf) else { return self.limit };
        let (shear, sieve) = match &self.tests {
            Some(tests) => tests,
            None => {
                let shear = Shear::of(self.ray);
                let sieve = Sieve::new(&self.course, shear.axes);
                self.tests.insert((shear, sieve))
            }
        };
        let mut left = sieve.survivors(simd, &patch);
        while left != 0 && self.limit >= 0.0 {
            let index = left.trailing_zeros();
            left &= left - 1;
            if let Some(cutoff) = (self.survivor)(leaf.places.start + index, &patch, index as usize, shear) {
                self.limit = self.course.cutoff(cutoff);
            }
        }
        self.limit
    }
}
