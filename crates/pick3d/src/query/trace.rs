//! The one path of a ray through a scene. Ray queries differ only in what they collect on the way.

use fearless_simd::prelude::*;

use super::hit::Contact;
use super::options::Scope;
use super::{Accuracy, Cull, Outcome};
use crate::bvh::{RayProbe, Visits};
use crate::intersect::Crossing;
use crate::intersect::triangle::{Passage, Spot};
use crate::math::simd::with_simd;
use crate::scene::Placed;
use crate::{Geometry, Ray, Side, Triangle};

pub(super) trait Collector<'a> {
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
    pub(super) fn trace(&self, ray: &Ray, collector: &mut dyn Collector<'a>) -> Visits {
        let mut tracer =
            Tracer { scope: self, ray, collector, cutoff: ray.length, visits: Visits::default() };
        for &slot in &self.index.unbounded {
            tracer.object(slot);
        }
        let nodes = with_simd!(simd => tracer.walk(simd));
        Visits { nodes: tracer.visits.nodes + nodes, ..tracer.visits }
    }
}

struct Tracer<'t, 'a> {
    scope: &'t Scope<'a>,
    ray: &'t Ray,
    collector: &'t mut dyn Collector<'a>,
    cutoff: f64,
    visits: Visits,
}

impl<'a> Tracer<'_, 'a> {
    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S) -> usize {
        let tree = &self.scope.index.tree;
        let probe = RayProbe::new(simd, &tree.frame, self.ray);
        let spheres = self.scope.accuracy == Accuracy::BoundingSphere;
        let visits = tree.nearest(
            simd,
            probe.cutoff(self.cutoff),
            #[inline(always)]
            |node| if spheres { probe.enter_grown(node) } else { probe.enter(node) },
            #[inline(always)]
            |leaf| {
                self.object(leaf.start);
                probe.cutoff(self.cutoff)
            },
        );
        visits.nodes
    }

    #[inline]
    fn object(&mut self, slot: u32) {
        let Scope { scene, index, accuracy, .. } = *self.scope;
        let placed = &index.placed[slot as usize];
        if !self.scope.sees(placed) {
            return self.collector.note(placed, Outcome::Filtered);
        }
        self.collector.note(placed, Outcome::Missed);
        let Some(asset) = index.asset(scene, slot) else { return };
        let local = self.ray.in_space_of(&placed.placement);
        if accuracy != Accuracy::Exact && asset.bounds.is_some() && asset.geometry.is_surface() {
            if let Some(crossing) = self.scope.cross_bounds(slot, asset, self.ray, &local) {
                self.collect(&Contact { placed, triangle: None, passage: crossing.into() });
            }
            return;
        }
        match &asset.geometry {
            Geometry::Mesh(mesh) => {
                let elements = mesh.elements();
                let visits = elements.trace(&local, self.cutoff, &mut |place, passage| {
                    let place = place as usize;
                    let triangle =
                        Triangle { face: elements.numbers[place], vertices: elements.corners[place] };
                    let triangle = (mesh.face_count() > 0).then_some(triangle);
                    self.offer(&Contact { placed, triangle, passage: *passage });
                    self.cutoff
                });
                self.visits += visits;
            }
            Geometry::Shape(shape) => {
                for crossing in shape.crossings(&local).into_iter().flatten() {
                    self.offer(&Contact { placed, triangle: None, passage: crossing.into() });
                }
            }
            Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_) => {}
        }
    }

    /// Everything that can make a surface let a ray through is decided here.
    #[inline]
    fn offer(&mut self, contact: &Contact<'a>) {
        if self.scope.cull == Cull::Back && contact.passage.side == Side::Back {
            self.collector.note(contact.placed, Outcome::Culled);
        } else {
            self.collect(contact);
        }
    }

    #[inline]
    fn collect(&mut self, contact: &Contact<'a>) {
        if contact.distance() <= self.cutoff {
            self.cutoff = self.cutoff.min(self.collector.contact(contact));
        }
    }
}

impl From<Crossing> for Passage {
    fn from(Crossing { distance, normal, side, .. }: Crossing) -> Self {
        Self { distance, normal: normal.into(), side, weights: [0.0; 3], spot: Spot::Interior }
    }
}
