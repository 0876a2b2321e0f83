//! The first hit of a ray.
//!
//! Most rays meet plain meshes, with no filter, section or hidden group. Those are tested in code of their own, which
//! checks for none of these at each hit. Every other query and object takes [the full path](super::ray).

use fearless_simd::Simd;

use super::context::{Cuts, QueryContext};
use super::hit::{Hit, PotentialHit};
use super::options::{Accuracy, Cull};
use super::ray::Collector;
use super::ties::tie_limit;
use crate::base::{out_of_line, with_simd};
use crate::bvh::{RayNodeTest, TraversalStats};
use crate::intersect::{Ray, Side};
use crate::scene::InstanceRecord;

/// Keeps the nearest potential hit.
struct ClosestHit<'a> {
    ray: &'a Ray,
    nearest: Option<PotentialHit<'a>>,
    distance: f64,
    cutoff: f64,
    is_tied: bool,
}

impl<'a> ClosestHit<'a> {
    #[inline(always)]
    fn of(ray: &'a Ray) -> Self {
        Self { ray, nearest: None, distance: f64::INFINITY, cutoff: ray.length, is_tied: false }
    }
}

impl<'a> Collector<'a> for ClosestHit<'a> {
    #[inline(always)]
    fn add_hit(&mut self, potential: &PotentialHit<'a>) -> f64 {
        let limit = tie_limit(self.ray, potential.distance());
        self.is_tied = self.distance <= limit;
        if potential.distance() < self.distance {
            (self.distance, self.nearest) = (potential.distance(), Some(*potential));
            self.cutoff = if limit < self.cutoff { limit } else { self.cutoff };
        }
        self.cutoff
    }
}

impl<'a> QueryContext<'a> {
    /// The nearest hit, and of several that tie, the first in rank.
    pub(crate) fn first_hit(&self, ray: &Ray) -> Option<Hit> {
        match self.sbvh() {
            Some(sbvh) => self.first_hit_by_sbvh(sbvh, ray),
            None => self.first_hit_by_object(ray),
        }
    }

    #[inline(never)]
    pub(super) fn first_hit_by_object(&self, ray: &Ray) -> Option<Hit> {
        if !self.is_plain() {
            return self.first_hit_counting(ray, &mut TraversalStats::default());
        }
        with_simd!(simd => {
            let mut closest = ClosestHit::of(ray);
            if let Some(slot) = self.tlas.lone {
                self.visit(simd, slot, &mut closest);
            } else {
                let tree = &self.tlas.main_tree.bvh;
                let ray_test = RayNodeTest::new(simd, &tree.frame, ray);
                tree.nearest_along(
                    ray_test.traversal_ray.cutoff(ray.length),
                    #[inline(always)]
                    |node| ray_test.enter(node),
                    #[inline(always)]
                    |leaf| self.tlas.fetch(leaf.prim_indices.start),
                    #[inline(always)]
                    |leaf| {
                        self.visit(simd, leaf.prim_indices.start, &mut closest);
                        ray_test.traversal_ray.cutoff(closest.cutoff)
                    },
                );
            }
            self.hit_of(&closest, &mut TraversalStats::default())
        })
    }

    /// The same by the full path, which counts its work.
    pub(crate) fn first_hit_counting(&self, ray: &Ray, stats: &mut TraversalStats) -> Option<Hit> {
        let mut closest = ClosestHit::of(ray);
        *stats += self.trace(ray, &mut closest);
        self.hit_of(&closest, stats)
    }

    /// Whether all objects are in the main tree, and only their roles, layers and own settings can let a ray by.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        // Every field is named, so that a new setting cannot be overlooked.
        let Self {
            scene,
            tlas,
            sets,
            root,
            filter,
            accept,
            element_filter,
            stops_at_locked,
            cuts,
            accuracy,
            layers: _,
            roles: _,
            cull: _,
            progress: _,
        } = self;
        (sets.is_none() & root.is_none() & filter.is_none() & accept.is_none() & element_filter.is_none())
            & (!stops_at_locked & (*cuts == Cuts::None) & (*accuracy == Accuracy::Exact))
            & (scene.sections().is_empty() & tlas.unbounded.is_empty() & (tlas.moved_trees().len() == 0))
    }

    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, slot: u32, closest: &mut ClosestHit<'a>) {
        // The full path decides about the others, such as an object in no layer.
        let is_surely_seen =
            |record: &InstanceRecord| record.role.is_among(self.roles) && record.layers & self.layers != 0;
        let Some((record, mesh)) =
            self.tlas.plain_mesh(self.scene, slot).filter(|(record, _)| is_surely_seen(record))
        else {
            return self.trace_object(slot, closest.ray, closest.cutoff, closest);
        };
        let culls = self.cull_of(record) == Cull::Back;
        out_of_line(
            simd,
            #[inline(always)]
            move || {
                let local = &if record.is_transformed() {
                    closest.ray.in_space_of(&record.world_to_object)
                } else {
                    *closest.ray
                };
                mesh.intersect(
                    simd,
                    local,
                    closest.cutoff,
                    #[inline(always)]
                    move |_, triangle, &local_hit| {
                        if local_hit.distance > closest.cutoff || culls && local_hit.side == Side::Back {
                            return closest.cutoff;
                        }
                        closest.add_hit(&PotentialHit { record, triangle: Some((mesh, triangle)), local_hit })
                    },
                );
            },
        )
    }

    #[inline(always)]
    fn hit_of(&self, closest: &ClosestHit<'a>, stats: &mut TraversalStats) -> Option<Hit> {
        if closest.is_tied {
            return self.first_tied(closest.ray, closest.distance, stats);
        }
        Some(closest.nearest.as_ref()?.hit(closest.ray))
    }

    /// Only at the end is it known which potential hits tie with the nearest. That is rare, so they are found again.
    #[cold]
    fn first_tied(&self, ray: &Ray, distance: f64, stats: &mut TraversalStats) -> Option<Hit> {
        let (limit, mut best) = (tie_limit(ray, distance), None::<PotentialHit<'a>>);
        *stats += self.trace(ray, &mut |potential: &PotentialHit<'a>| {
            if potential.distance() <= limit
                && best.is_none_or(|best| potential.rank(self.scene) < best.rank(self.scene))
            {
                best = Some(*potential);
            }
            limit
        });
        best.as_mut()?.local_hit.distance = distance;
        Some(best?.hit(ray))
    }
}
