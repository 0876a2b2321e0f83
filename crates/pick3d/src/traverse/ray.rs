//! The path of a ray through any scene. Ray queries differ only in what they collect on the way.

use super::context::QueryContext;
use super::hit::PotentialHit;
use super::hit_filter::Outcome;
use super::options::{Accuracy, Cull};
use crate::base::with_simd;
use crate::bvh::{BoundsInflation, RayNodeTest, TraversalStats};
use crate::geometry::{Geometry, Mesh, Triangle};
use crate::intersect::{Crossing, HitLocation, LocalHit, Ray, Side};
use crate::scene::{InstanceRecord, Motion, ObjectTree, Role, Tlas};

pub(crate) trait Collector<'a> {
    /// Whether it must hear only of objects whose bounds the ray passes.
    fn wants_outcomes(&self) -> bool {
        false
    }

    /// Returns the distance beyond which nothing more is wanted, or `STOP`.
    fn add_hit(&mut self, potential: &PotentialHit<'a>) -> f64;

    /// The ray has got at least this far with an object.
    fn note(&mut self, _record: &InstanceRecord, _outcome: Outcome) {}
}

impl<'a, F: FnMut(&PotentialHit<'a>) -> f64> Collector<'a> for F {
    #[inline]
    fn add_hit(&mut self, potential: &PotentialHit<'a>) -> f64 {
        self(potential)
    }
}

impl<'a> QueryContext<'a> {
    /// Offers the collector every potential hit within its cut-off, in no particular order, and perhaps some beyond.
    pub(crate) fn trace(&self, ray: &Ray, collector: &mut dyn Collector<'a>) -> TraversalStats {
        let cutoff =
            if self.stops_at_locked { self.unoccluded_distance(ray, Role::LOCKED) } else { ray.length };
        let tests_bounds = collector.wants_outcomes();
        let mut traversal =
            RayTraversal { context: self, ray, collector, cutoff, stats: TraversalStats::default() };
        let nodes = self.objects_along(ray, cutoff, tests_bounds, |slot| {
            traversal.object(slot);
            traversal.cutoff
        });
        TraversalStats { nodes: traversal.stats.nodes + nodes, ..traversal.stats }
    }

    /// The same for one object.
    pub(super) fn trace_object(&self, slot: u32, ray: &Ray, cutoff: f64, collector: &mut dyn Collector<'a>) {
        let mut traversal =
            RayTraversal { context: self, ray, collector, cutoff, stats: TraversalStats::default() };
        traversal.object(slot);
    }

    /// Visits the objects that the ray may pass, as [`enter`](Self::enter) does. Returns how many nodes that took.
    #[inline(always)]
    pub(crate) fn objects_along(
        &self,
        ray: &Ray,
        cutoff: f64,
        tests_bounds: bool,
        visit: impl FnMut(u32) -> f64,
    ) -> usize {
        let mut nodes = 0;
        self.enter(cutoff, tests_bounds, visit, |tree, cutoff, visit| {
            nodes += walk(tree, self.tlas, ray, cutoff, self.accuracy, visit);
        });
        nodes
    }
}

/// Visits the objects whose bounds the ray passes, and returns how many nodes that took.
fn walk(
    tree: &ObjectTree,
    tlas: &Tlas,
    ray: &Ray,
    cutoff: f64,
    accuracy: Accuracy,
    visit: &mut dyn FnMut(u32) -> f64,
) -> usize {
    let inflation = match (accuracy, &tree.motion) {
        (Accuracy::Exact, _) => None,
        (Accuracy::BoundingBox, None) => Some(BoundsInflation::Boxes),
        (Accuracy::BoundingSphere, None) => Some(BoundsInflation::Spheres(1.0)),
        (_, Some(motion)) => {
            Some(BoundsInflation::Spheres((Motion::BOUNDS_GROWTH * motion.distortion) as f32))
        }
    };
    let moved;
    let (ray, error) = match tree.motion.as_deref() {
        None => (ray, 0.0),
        Some(Motion { to_tree, distortion, .. }) => {
            moved = ray.in_space_of(to_tree);
            (&moved, distortion * to_tree.rounding_at(ray.origin, tree.reach_from(ray.origin)).max_element())
        }
    };
    with_simd!(simd => {
        let ray_test = RayNodeTest::thick(simd, &tree.bvh.frame, ray, error);
        let stats = tree.bvh.nearest_along(
            ray_test.traversal_ray.cutoff(cutoff),
            #[inline(always)]
            |node| match inflation {
                None => ray_test.enter(node),
                Some(inflation) => ray_test.enter_inflated(node, inflation),
            },
            #[inline(always)]
            |leaf| tlas.fetch(leaf.prim_indices.start),
            #[inline(always)]
            |leaf| ray_test.traversal_ray.cutoff(visit(leaf.prim_indices.start)),
        );
        stats.nodes
    })
}

struct RayTraversal<'t, 'a> {
    context: &'t QueryContext<'a>,
    ray: &'t Ray,
    collector: &'t mut dyn Collector<'a>,
    cutoff: f64,
    stats: TraversalStats,
}

impl<'a> RayTraversal<'_, 'a> {
    fn object(&mut self, slot: u32) {
        let QueryContext { scene, tlas, accuracy, .. } = *self.context;
        let record = tlas.record(scene, slot);
        if !self.context.sees(record) {
            return self.collector.note(record, Outcome::Filtered);
        }
        let Some(bounded) = tlas.bounded_of(scene, slot, record) else { return };
        let moved;
        let local = if record.is_transformed() {
            moved = self.ray.in_space_of(&record.world_to_object);
            &moved
        } else {
            self.ray
        };
        if accuracy != Accuracy::Exact && bounded.bounds.is_some() && bounded.geometry.is_surface() {
            if let Some(crossing) = self.context.intersect_bounds(record, bounded, self.ray) {
                self.collect(&PotentialHit { record, triangle: None, local_hit: crossing.into() });
            }
            return;
        }
        self.collector.note(record, Outcome::Missed);
        match &bounded.geometry {
            Geometry::Mesh(mesh) => {
                let stats = mesh.intersect_dyn(local, self.cutoff, &mut |prim_index, triangle, hit| {
                    self.triangle(record, mesh, prim_index, triangle, hit)
                });
                self.stats += stats;
            }
            Geometry::Shape(shape) => {
                for crossing in shape.crossings(local).into_iter().flatten() {
                    self.offer(&PotentialHit { record, triangle: None, local_hit: crossing.into() });
                }
            }
            Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_) => {}
        }
    }

    /// Returns the cut-off.
    #[inline(always)]
    fn triangle(
        &mut self,
        record: &'a InstanceRecord,
        mesh: &'a Mesh,
        prim_index: u32,
        triangle: Triangle,
        &local_hit: &LocalHit,
    ) -> f64 {
        if self.context.hides_prim(record, prim_index) {
            self.collector.note(record, Outcome::Filtered);
        } else {
            self.offer(&PotentialHit { record, triangle: Some((mesh, triangle)), local_hit });
        }
        self.cutoff
    }

    /// Collects a hit, unless culling or the hit filter lets the ray through.
    fn offer(&mut self, potential: &PotentialHit<'a>) {
        if self.context.cull_of(potential.record) == Cull::Back && potential.local_hit.side == Side::Back {
            self.collector.note(potential.record, Outcome::Culled);
        } else if self.context.may_filter_hits(potential.record)
            && potential.distance() <= self.cutoff
            && let Some(rejection) = self.context.rejection(potential.record, &potential.hit(self.ray))
        {
            self.collector.note(potential.record, rejection);
        } else {
            self.collect(potential);
        }
    }

    #[inline(always)]
    fn collect(&mut self, potential: &PotentialHit<'a>) {
        if potential.distance() <= self.cutoff {
            let wanted = self.collector.add_hit(potential);
            if wanted < self.cutoff {
                self.cutoff = wanted;
            }
        }
    }
}

impl From<Crossing> for LocalHit {
    fn from(Crossing { distance, normal, side, .. }: Crossing) -> Self {
        Self { distance, normal: normal.into(), side, weights: [0.0; 3], location: HitLocation::Interior }
    }
}
