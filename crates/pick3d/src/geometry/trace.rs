//! A ray through a mesh: boxes, then a patch of triangles at once in f32, then the exact test on those that are left.

use fearless_simd::prelude::*;

use super::elements::Elements;
use super::patches::{PATCH_SIZE, Patch};
use super::sieve::Sieve;
use crate::bvh::{Leaf, RayProbe, Visits};
use crate::intersect::triangle::{Axis, Passage, Shear};
use crate::math::memory::prefetch_bytes;
use crate::math::simd::with_simd;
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
        with_simd!(simd => {
            let shear = Shear::of(ray);
            self.sift(
                simd,
                ray,
                shear.axes,
                cutoff,
                #[inline(always)]
                |place, patch, index| {
                    let (vertices, rows) = patch.triangle(simd, index, &self.positions);
                    let passage = shear.cross_rows(&rows)?;
                    Some(report(Triangle { face: *self.numbers.get(place as usize)?, vertices }, &passage))
                },
            )
        })
    }

    /// The same with no exact test: the place of each triangle that the ray passes or touches, and of a few others.
    pub(crate) fn trace(&self, ray: &Ray, cutoff: f64, report: &mut dyn FnMut(u32) -> f64) -> Visits {
        with_simd!(simd => self.sift(simd, ray, Shear::of(ray).axes, cutoff, |place, _, _| Some(report(place))))
    }

    /// `survivor` gets a triangle's place, patch and index in the patch, and may return a new cut-off.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        axes: [Axis; 3],
        cutoff: f64,
        mut survivor: impl FnMut(u32, &Patch, usize) -> Option<f64>,
    ) -> Visits {
        let probe = RayProbe::new(simd, &self.tree.frame, ray);
        let sieve = Sieve::new(&probe, axes);
        let mut limit = probe.cutoff(cutoff);
        self.tree.nearest(
            simd,
            limit,
            #[inline(always)]
            |node| probe.enter(node),
            #[inline(always)]
            |leaf| self.patches.fetch(&leaf),
            #[inline(always)]
            |leaf: Leaf| {
                let Some(patch) = self.patches.get(&leaf) else { return limit };
                let first = leaf.places.start;
                prefetch_bytes(
                    self.numbers.as_ptr().wrapping_add(first as usize),
                    size_of::<[u32; PATCH_SIZE]>(),
                );
                let mut left = sieve.survivors(simd, &patch);
                while left != 0 && limit >= 0.0 {
                    let index = left.trailing_zeros();
                    left &= left - 1;
                    if let Some(cutoff) = survivor(first + index, &patch, index as usize) {
                        limit = probe.cutoff(cutoff);
                    }
                }
                limit
            },
        )
    }
}
