//! A ray through a mesh: boxes, then a meshlet of triangles at once in f32, then the exact test on those that are left.

use fearless_simd::prelude::*;
use glam::DVec3;

use super::blas::Blas;
use super::mesh::Triangle;
use super::meshlets::Meshlet;
use super::prefilter::RayPrefilter;
use crate::base::{out_of_line, with_simd};
use crate::bvh::{Leaf, RayNodeTest, TraversalRay, TraversalStats};
use crate::intersect::{LocalHit, Ray, ShearedRay};

impl Blas<3> {
    /// Reports each triangle that the ray crosses, with its prim index. `report` returns the distance beyond which no
    /// more are wanted, though some may still come.
    #[inline]
    pub(crate) fn intersect(
        &self,
        ray: &Ray,
        cutoff: f64,
        mut report: impl FnMut(u32, Triangle, &LocalHit) -> f64,
    ) -> TraversalStats {
        with_simd!(simd => self.intersect_leaves(
            simd,
            ray,
            cutoff,
            #[inline(always)]
            |prim_index, meshlet, index, shear| {
                let (vertices, rows) = meshlet.triangle(simd, index, &self.positions);
                let local_hit = shear.intersect_soa(&rows)?;
                let face = *self.prim_ids.get(prim_index as usize)?;
                Some(report(prim_index, Triangle { face, vertices }, &local_hit))
            },
        ))
    }

    /// The same with no exact test: the prim index and corners of each triangle that the ray passes or touches, and of a
    /// few others.
    pub(crate) fn trace(
        &self,
        ray: &Ray,
        cutoff: f64,
        report: &mut dyn FnMut(u32, [DVec3; 3]) -> f64,
    ) -> TraversalStats {
        with_simd!(simd => self.intersect_leaves(simd, ray, cutoff, |prim_index, meshlet, index, _| {
            let ([a, b, c], point) = (meshlet.local_indices_of(index), |local_index| meshlet.point(local_index, &self.positions));
            Some(report(prim_index, [point(a), point(b), point(c)]))
        }))
    }

    /// `survivor` gets a triangle's prim index, meshlet and index in the meshlet, and may return a new cut-off.
    #[inline(always)]
    fn intersect_leaves<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        cutoff: f64,
        survivor: impl FnMut(u32, &Meshlet, usize, &ShearedRay) -> Option<f64>,
    ) -> TraversalStats {
        let ray_test = RayNodeTest::new(simd, &self.tree.frame, ray);
        let (traversal_ray, prefilter) = (ray_test.traversal_ray, RayPrefilter::new(ray, &ray_test));
        let limit = traversal_ray.cutoff(cutoff);
        let mut intersector = LeafIntersector { blas: self, traversal_ray, prefilter, limit, survivor };
        self.tree.nearest(
            limit,
            #[inline(always)]
            |node| ray_test.enter(node),
            #[inline(always)]
            |leaf| self.fetch(&leaf),
            |_, _| true,
            #[inline(always)]
            |leaf| {
                out_of_line(
                    simd,
                    #[inline(always)]
                    || intersector.visit(simd, leaf),
                )
            },
        )
    }
}

/// What a ray needs in a leaf.
struct LeafIntersector<'a, F> {
    blas: &'a Blas<3>,
    traversal_ray: TraversalRay,
    prefilter: RayPrefilter<'a>,
    limit: f32,
    survivor: F,
}

impl<F: FnMut(u32, &Meshlet, usize, &ShearedRay) -> Option<f64>> LeafIntersector<'_, F> {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, leaf: Leaf) -> f32 {
        let Some(meshlet) = self.blas.meshlets.get(&leaf) else { return self.limit };
        let mut left = self.prefilter.survivors(simd, &meshlet);
        while left != 0 && self.limit >= 0.0 {
            let index = left.trailing_zeros();
            left &= left - 1;
            if let Some(cutoff) = (self.survivor)(
                leaf.prim_indices.start + index,
                &meshlet,
                index as usize,
                &self.prefilter.shear,
            ) {
                self.limit = self.traversal_ray.cutoff(cutoff);
            }
        }
        self.limit
    }
}
