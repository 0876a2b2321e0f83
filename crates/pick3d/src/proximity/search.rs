//! The one path of a probe through a scene. Its queries differ only in what they collect on the way.

use fearless_simd::prelude::*;
use glam::{DAffine3, DVec3};

use super::collector::{Collector, Reached};
use super::element::{Element, is_sound};
use super::hit::{ProximityHit, Site, Spot};
use super::prefilter::ProbePrefilter;
use super::probe::Probe;
use super::refine::reach;
use super::walk::walk;
use crate::base::{count_visits, with_simd};
use crate::bvh::{Leaf, PlacedFrame, STOP};
use crate::geometry::{Mesh, PrimCorners, Primitives};
use crate::intersect::{Ray, Shape, Side};
use crate::math::{MovingBall, closest_to_origin, corner_lanes};
use crate::scene::Role;
use crate::traverse::{Cull, Cuts, Instance, QueryContext};

impl QueryContext<'_> {
    pub(crate) fn nearest(&self, point: DVec3, limit: f64) -> Option<ProximityHit> {
        self.first_reached(&Probe::point(point), limit)
    }

    pub(crate) fn contains(&self, point: DVec3) -> bool {
        let mut is_inside = false;
        Self { cuts: Cuts::None, ..*self }.objects_near(&Probe::point(point), 0.0, |slot| {
            is_inside = self.object_contains(slot, point);
            if is_inside { STOP } else { 0.0 }
        });
        is_inside
    }

    pub(crate) fn signed_distance(&self, point: DVec3, limit: f64) -> Option<ProximityHit> {
        // From inside, every face is seen from behind.
        let hit = Self { cull: Cull::None, ..*self }.nearest(point, limit)?;
        let is_inside = hit.distance > 0.0 && self.contains(point);
        Some(ProximityHit { distance: if is_inside { -hit.distance } else { hit.distance }, ..hit })
    }

    /// Among clouds and markers, nearest first.
    pub(crate) fn nearest_points(&self, point: DVec3, count: usize, limit: f64) -> Vec<ProximityHit> {
        let (probe, mut collector) =
            (Probe::point(point), Collector::Points { found: Vec::new(), count, cutoff: limit });
        if count > 0 {
            self.search(&probe, limit, &mut collector);
        }
        let Collector::Points { mut found, .. } = collector else { return Vec::new() };
        found.sort_unstable_by(Reached::order);
        found.iter().take(count).filter_map(|reached| self.describe(&probe, reached)).collect()
    }

    pub(crate) fn sweep(&self, ray: &Ray, radius: f64, spread: f64) -> Option<ProximityHit> {
        let probe = Probe::moving(ray.origin, MovingBall { dir: ray.velocity(), radius, spread });
        let wall = self.stops_at_locked.then(|| self.among(Role::LOCKED).first_reached(&probe, ray.length));
        // What rests on the wall is not behind it.
        let to_wall = wall.flatten().map_or(f64::INFINITY, |wall| wall.distance * (1.0 + 1e-12));
        let hit = self.first_reached(&probe, ray.length.min(to_wall))?;
        if hit.distance > 0.0 {
            return Some(hit);
        }
        // All that the ball overlaps at its start ties, so the nearest to its centre is taken.
        let nearest = self.first_reached(&Probe { ball: None, ..probe }, f64::INFINITY);
        Some(ProximityHit { distance: 0.0, ..nearest.unwrap_or(hit) })
    }

    fn first_reached(&self, probe: &Probe, limit: f64) -> Option<ProximityHit> {
        let mut collector = Collector::First { first: None, stops_at_zero: probe.ball.is_some() };
        let last = self.search(probe, limit, &mut collector);
        let Collector::First { first: Some(first), .. } = &collector else { return None };
        match &last {
            Some(last) if last.slot() == first.rank.1 => {
                Some(first.spot.hit(last, probe.origin, first.distance))
            }
            _ => self.describe(probe, first),
        }
    }

    fn describe(&self, probe: &Probe, reached: &Reached) -> Option<ProximityHit> {
        Some(reached.spot.hit(&self.instance(reached.rank.1, probe.origin)?, probe.origin, reached.distance))
    }

    /// Offers the collector all that is within its cut-off. Returns the last instance that brought that down.
    #[inline]
    fn search(&self, probe: &Probe, limit: f64, collector: &mut Collector) -> Option<Instance<'_>> {
        let (mut cutoff, mut last) = (limit, None);
        self.objects_near(probe, limit, |slot| {
            let found = self.instance(slot, probe.origin);
            if let Some(instance) = found.as_ref().filter(|it| collector.takes(&it.bounded.geometry)) {
                let mut search =
                    InstanceSearch { context: self, probe, instance, cutoff, face: u32::MAX, collector };
                search.run();
                if search.cutoff < cutoff {
                    (cutoff, last) = (search.cutoff, found);
                }
            }
            cutoff
        });
        last
    }

    /// Whether the caller's test of hits lets a query stop at a spot.
    pub(super) fn accepts(
        &self,
        hit: impl FnOnce() -> ProximityHit,
        side: impl FnOnce(DVec3) -> Side,
    ) -> bool {
        self.accept.is_none_or(|accepts| hit().as_ray_hit(side).is_none_or(|hit| accepts(&hit)))
    }
}

struct InstanceSearch<'a> {
    context: &'a QueryContext<'a>,
    probe: &'a Probe,
    instance: &'a Instance<'a>,
    cutoff: f64,
    /// The last plain one that was kept. No higher one wins a tie.
    face: u32,
    collector: &'a mut Collector,
}

impl InstanceSearch<'_> {
    fn run(&mut self) {
        let Self { instance, probe, .. } = *self;
        let Some(primitives) = instance.primitives() else {
            return instance.bounded.geometry.as_shape().into_iter().for_each(|shape| self.shape(shape));
        };
        let tree = primitives.tree();
        let to_world = (&instance.transform, &instance.record.world_to_object);
        let placed = PlacedFrame::new(&tree.frame, to_world, probe.origin, instance.error_bound);
        let mut prefilter = None;
        walk(tree, &placed, &instance.sections, probe, self.cutoff, &mut |leaf| match primitives.as_mesh() {
            Some(mesh) => self.triangles(
                mesh,
                leaf,
                prefilter.get_or_insert_with(|| ProbePrefilter::new(&placed, probe)),
            ),
            None => self.points_or_lines(primitives, leaf),
        });
    }

    #[inline]
    fn triangles(&mut self, mesh: &Mesh, leaf: &Leaf, prefilter: &ProbePrefilter) -> f64 {
        let (Self { instance, probe, .. }, blas) = (&*self, mesh.blas());
        let kept = instance.kept_prims(leaf.prim_indices.clone());
        let Some(meshlet) = blas.meshlet(leaf).filter(|_| kept != 0) else { return self.cutoff };
        let is_plain = probe.ball.is_none()
            && instance.sections.is_empty()
            && !instance.has_cutouts
            && instance.cull == Cull::None;
        with_simd!(simd => prefilter.visit(simd, &meshlet, kept, self.cutoff, #[inline(always)] |at| {
            let ([a, b, c], positions) = (meshlet.local_indices_of(at), &blas.positions);
            let local = [meshlet.point(a, positions), meshlet.point(b, positions), meshlet.point(c, positions)];
            let index = leaf.prim_indices.start.wrapping_add(at as u32);
            if is_plain { self.plain_triangle(simd, index, blas.prim_ids.get(index as usize).copied().unwrap_or(0), local) } else { self.primitive(index, PrimCorners::new(local)) }
        }));
        self.cutoff
    }

    /// What [`primitive`](Self::primitive) does for a point, and a triangle that nothing can filter.
    #[inline(always)]
    fn plain_triangle<S: Simd>(&mut self, simd: S, index: u32, face: u32, local: [DVec3; 3]) -> f64 {
        count_visits(1);
        let (DAffine3 { matrix3, translation }, [x, y, z]) =
            (&self.instance.transform, corner_lanes(simd, local));
        let mut corners = [x; 3];
        for (axis, row) in corners.iter_mut().enumerate() {
            let factors = matrix3.row(axis);
            *row = x * factors.x + y * factors.y + z * factors.z + translation[axis];
        }
        let point = closest_to_origin(corners);
        let distance = point.length();
        if ((distance < self.cutoff) | (distance == self.cutoff) & (face <= self.face)) && is_sound(&local) {
            self.face = face;
            self.keep(distance, Spot { point, site: Site::Primitive(index) });
        }
        self.cutoff
    }

    fn points_or_lines(&mut self, primitives: Primitives<'_>, leaf: &Leaf) -> f64 {
        for index in leaf.prim_indices.clone().filter(|&index| self.instance.keeps(index)) {
            self.primitive(index, primitives.prim_corners(index));
        }
        self.cutoff
    }

    /// The corners are in the geometry's space. Returns the cut-off.
    #[inline(never)]
    fn primitive(&mut self, index: u32, local: PrimCorners) -> f64 {
        count_visits(1);
        let Self { context, probe, instance, .. } = *self;
        let corners = local.transformed(&instance.transform);
        let is_culled = instance.cull == Cull::Back
            && matches!(corners[..], [a, b, c] if probe.is_behind(a, instance.front_normal([a, b, c])));
        if !is_culled
            && let Some(reached) =
                reach(probe, &Element::primitive(context, instance, index, &corners), self.cutoff)
            && is_sound(&local)
        {
            self.offer(reached);
        }
        self.cutoff
    }

    fn shape(&mut self, shape: &Shape) {
        let Self { probe, instance, .. } = *self;
        let Some((distance, spot)) =
            reach(probe, &Element::shape(instance, shape, probe.origin), self.cutoff)
        else {
            return;
        };
        // From outside a whole solid only its front can be met, whichever of two faces an edge is taken for.
        let is_outside = || {
            let origin = instance.record.world_to_object.point_to_object(probe.origin);
            shape.is_solid()
                && !instance.bounded.geometry.contains(origin, &|_| false)
                && instance.is_kept_by(&instance.sections, shape)
        };
        let is_culled = instance.cull == Cull::Back
            && matches!(spot.site, Site::Shape { normal } if probe.is_behind(spot.point, normal))
            && !is_outside();
        if !is_culled {
            self.offer((distance, spot));
        }
    }

    fn offer(&mut self, (distance, spot): (f64, Spot)) {
        let Self { context, probe, instance, .. } = *self;
        let side = |normal| if probe.is_behind(spot.point, normal) { Side::Back } else { Side::Front };
        if context.accepts(|| spot.hit(instance, probe.origin, distance), side) {
            self.keep(distance, spot);
        }
    }

    #[inline(always)]
    fn keep(&mut self, distance: f64, spot: Spot) {
        if distance.is_finite() {
            let rank = (self.instance.record.id, self.instance.slot(), spot.rank(self.instance));
            self.cutoff = self.collector.add(Reached { distance, rank, spot });
        }
    }
}
