//! The one path of a ray through a scene. Ray queries differ only in what they collect on the way.

use super::hit::Contact;
use super::options::Scope;
use super::{Accuracy, Cull, Outcome};
use crate::bvh::{Bvh, Growth, RayProbe, Visits};
use crate::intersect::Crossing;
use crate::intersect::triangle::{Passage, Spot};
use crate::math::memory::prefetch_whole;
use crate::math::simd::with_simd;
use crate::scene::{Index, Placed, Role};
use crate::{Geometry, Ray, Side};

pub(super) trait Collector<'a> {
    /// Whether it must hear only of objects whose bounds the ray passes.
    const TAKES_NOTES: bool = false;

    /// Returns the distance beyond which nothing more is wanted, or `STOP`.
    fn contact(&mut self, contact: &Contact<'a>) -> f64;

    /// The ray has got at least this far with an object.
    fn note(&mut self, _placed: &Placed, _outcome: Outcome) {}
}

impl<'a, F: FnMut(&Contact<'a>) -> f64> Collector<'a> for F {
    #[inline]
    fn contact(&mut self, contact: &Contact<'a>) -> f64 {
        self(contact)
    }
}

impl<'a> Scope<'a> {
    /// Offers the collector every contact within its cut-off, in no particular order, and perhaps some beyond.
    #[inline]
    pub(super) fn trace<C: Collector<'a>>(&self, ray: &Ray, collector: &mut C) -> Visits {
        let cutoff = if self.stops_at_walls { self.open_distance(ray, Role::WALL) } else { ray.length };
        let mut tracer = Tracer { scope: self, ray, collector, cutoff, visits: Visits::default() };
        for &slot in &self.index.unbounded {
            tracer.object(slot);
        }
        if let Some(slot) = self.index.lone.filter(|_| !C::TAKES_NOTES) {
            // The object's own tree rejects a miss just as soon.
            tracer.object(slot);
            return tracer.visits;
        }
        let nodes =
            walk(&self.index.tree, &self.index.placed, ray, tracer.cutoff, self.accuracy, &mut |slot| {
                tracer.object(slot);
                tracer.cutoff
            });
        Visits { nodes: tracer.visits.nodes + nodes, ..tracer.visits }
    }

    /// Visits the objects that the ray may pass, until `visit` returns a cut-off that leaves none.
    pub(super) fn objects_along(&self, ray: &Ray, cutoff: f64, visit: &mut dyn FnMut(u32) -> f64) {
        let Index { unbounded, lone, tree, .. } = self.index;
        if unbounded.iter().chain(lone).all(|&slot| visit(slot) >= 0.0) && lone.is_none() {
            walk(tree, &self.index.placed, ray, cutoff, Accuracy::Exact, visit);
        }
    }
}

/// Visits the objects whose bounds the ray passes, and returns how many nodes that took.
fn walk(
    tree: &Bvh,
    placed: &[Placed],
    ray: &Ray,
    cutoff: f64,
    accuracy: Accuracy,
    visit: &mut dyn FnMut(u32) -> f64,
) -> usize {
    let growth = match accuracy {
        Accuracy::Exact => None,
        Accuracy::BoundingBox => Some(Growth::Boxes),
        Accuracy::BoundingSphere => Some(Growth::Spheres),
    };
    with_simd!(simd => {
        let probe = RayProbe::new(simd, &tree.frame, ray);
        let visits = tree.nearest(
            probe.course.cutoff(cutoff),
            #[inline(always)]
            |node| match growth {
                None => probe.enter(node),
                Some(growth) => probe.enter_grown(node, growth),
            },
            #[inline(always)]
            |leaf| prefetch_whole(placed.as_ptr().wrapping_add(leaf.places.start as usize)),
            #[inline(always)]
            |leaf| probe.course.cutoff(visit(leaf.places.start)),
        );
        visits.nodes
    })
}

struct Tracer<'t, 'a, C> {
    scope: &'t Scope<'a>,
    ray: &'t Ray,
    collector: &'t mut C,
    cutoff: f64,
    visits: Visits,
}

impl<'a, C: Collector<'a>> Tracer<'_, 'a, C> {
    #[inline]
    fn object(&mut self, slot: u32) {
        let Scope { scene, index, accuracy, .. } = *self.scope;
        let placed = &index.placed[slot as usize];
        if !self.scope.sees(placed) {
            return self.collector.note(placed, Outcome::Filtered);
        }
        let Some(asset) = index.asset(scene, slot) else { return };
        let moved;
        let local = if placed.is_moved {
            moved = self.ray.in_space_of(&placed.placement);
            &moved
        } else {
            self.ray
        };
        if accuracy != Accuracy::Exact && asset.bounds.is_some() && asset.geometry.is_surface() {
            if let Some(crossing) = self.scope.cross_bounds(placed, asset, self.ray) {
                self.collect(&Contact { placed, triangle: None, passage: crossing.into() });
            }
            return;
        }
        self.collector.note(placed, Outcome::Missed);
        match &asset.geometry {
            Geometry::Mesh(mesh) => {
                let visits = mesh.elements().cross(local, self.cutoff, &mut |triangle, &passage| {
                    let triangle = mesh.has(&triangle).then_some(triangle);
                    self.offer(&Contact { placed, triangle, passage });
                    self.cutoff
                });
                self.visits += visits;
            }
            Geometry::Shape(shape) => {
                for crossing in shape.crossings(local).into_iter().flatten() {
                    self.offer(&Contact { placed, triangle: None, passage: crossing.into() });
                }
            }
            Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_) => {}
        }
    }

    /// Everything that can make a surface let a ray through is decided here.
    #[inline]
    fn offer(&mut self, contact: &Contact<'a>) {
        if self.scope.cull_of(contact.placed) == Cull::Back && contact.passage.side == Side::Back {
            self.collector.note(contact.placed, Outcome::Culled);
        } else if self.scope.may_have_holes(contact.placed)
            && contact.distance() <= self.cutoff
            && let Some(hole) = self.scope.hole_at(contact.placed, &contact.hit(self.ray))
        {
            self.collector.note(contact.placed, hole);
        } else {
            self.collect(contact);
        }
    }

    #[inline]
    fn collect(&mut self, contact: &Contact<'a>) {
        if contact.distance() <= self.cutoff {
            let wanted = self.collector.contact(contact);
            if wanted < self.cutoff {
                self.cutoff = wanted;
            }
        }
    }
}

impl From<Crossing> for Passage {
    fn from(Crossing { distance, normal, side, .. }: Crossing) -> Self {
        Self { distance, normal: normal.into(), side, weights: [0.0; 3], spot: Spot::Interior }
    }
}
