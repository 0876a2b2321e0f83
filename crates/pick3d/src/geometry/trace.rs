//! A ray through a mesh: boxes, then a meshlet of triangles at once in f32, then the exact test on those that are left.

use fearless_simd::prelude::*;
use glam::DVec3;

use super::blas::Blas;
use super::mesh::Triangle;
use super::meshlets::Meshlet;
use super::positions::Positions;
use super::prefilter::RayPrefilter;
use crate::base::with_simd;
use crate::bvh::{RayNodeTest, TraversalStats};
use crate::intersect::{LocalHit, Ray, ShearedRay, Uncertain};

impl Blas<3> {
    /// Reports each triangle that the ray crosses, with its prim index. `report` returns the distance beyond which no
    /// more are wanted, though some may still come. No cut-off may be beyond the ray's end.
    #[inline(always)]
    pub(crate) fn intersect<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        cutoff: f64,
        mut report: impl FnMut(u32, Triangle, &LocalHit) -> f64,
    ) -> TraversalStats {
        self.intersect_leaves(
            simd,
            ray,
            cutoff,
            #[inline(always)]
            |prim_index, meshlet, index, shear, cutoff| {
                let corners @ [a, b, c] = meshlet.local_indices_of(index);
                let vertices = || [meshlet.vertex(a), meshlet.vertex(b), meshlet.vertex(c)];
                let hit = match (self.meshlets.unscale(), &self.positions) {
                    (Some(unscale), _) => shear.scaled(self.tree.frame.scale, unscale).try_intersect(
                        cutoff,
                        #[inline(always)]
                        |corner, axis| meshlet.coordinate(corners[corner], axis),
                    ),
                    (None, Positions::F64(all)) => {
                        let point = |vertex: u32| all.as_chunks::<3>().0.get(vertex as usize);
                        let [a, b, c] = vertices();
                        let points = [point(a)?, point(b)?, point(c)?];
                        shear.try_intersect(
                            cutoff,
                            #[inline(always)]
                            |corner, axis| points[corner][axis],
                        )
                    }
                    _ => Err(Uncertain),
                };
                let Ok(hit) = hit else { return self.intersect_exactly(ray, prim_index, &mut report) };
                let (hit, face) = (hit?, *self.prim_ids.get(prim_index as usize)?);
                Some(report(prim_index, Triangle { face, vertices: vertices() }, &hit))
            },
        )
    }

    /// Tests a triangle that `try_intersect` could not decide. It is out of line, so that the usual hit never
    /// passes through memory.
    #[cold]
    #[inline(never)]
    fn intersect_exactly(
        &self,
        ray: &Ray,
        prim_index: u32,
        report: &mut dyn FnMut(u32, Triangle, &LocalHit) -> f64,
    ) -> Option<f64> {
        let hit = ShearedRay::of(ray).intersect(&self.points(prim_index))?;
        let at = prim_index as usize;
        Some(report(
            prim_index,
            Triangle { face: *self.prim_ids.get(at)?, vertices: *self.indices.get(at)? },
            &hit,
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
        with_simd!(simd => self.intersect_leaves(simd, ray, cutoff, |prim_index, meshlet, index, _, _| {
            let ([a, b, c], point) = (meshlet.local_indices_of(index), |local_index| meshlet.point(local_index, &self.positions));
            Some(report(prim_index, [point(a), point(b), point(c)]))
        }))
    }

    /// `survivor` gets a triangle's prim index, meshlet and index in the meshlet, the ray and the cut-off. It may return a new
    /// cut-off.
    #[inline(always)]
    fn intersect_leaves<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        mut cutoff: f64,
        mut survivor: impl FnMut(u32, &Meshlet, usize, &ShearedRay, f64) -> Option<f64>,
    ) -> TraversalStats {
        let ray_test = RayNodeTest::new(simd, &self.tree.frame, ray);
        let mut limit = ray_test.traversal_ray.cutoff(cutoff);
        // Many rays miss, and need no prefilter.
        if !self.tree.root().is_some_and(
            #[inline(always)]
            |root| ray_test.enters_any(root),
        ) {
            return TraversalStats { nodes: 1, elements: 0 };
        }
        let prefilter = RayPrefilter::new(ray, &ray_test);
        self.tree.nearest_along(
            limit,
            #[inline(always)]
            |node| ray_test.enter(node),
            #[inline(always)]
            |leaf| self.fetch(&leaf),
            #[inline(always)]
            |leaf| {
                let Some(meshlet) = self.meshlets.get(&leaf) else { return limit };
                let mut left = prefilter.survivors(simd, &meshlet);
                while left != 0 {
                    let index = left.trailing_zeros();
                    left &= left - 1;
                    if let Some(nearer) = survivor(
                        leaf.prim_indices.start + index,
                        &meshlet,
                        index as usize,
                        &prefilter.shear,
                        cutoff,
                    ) {
                        (cutoff, limit) = (nearer, ray_test.traversal_ray.cutoff(nearer));
                        if nearer < 0.0 {
                            break;
                        }
                    }
                }
                limit
            },
        )
    }
}
