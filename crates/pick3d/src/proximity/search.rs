//! The one path of a probe through a scene. Its queries differ only in what they collect on the way.

use glam::DVec3;

use super::collector::{Collector, Reached};
use super::element::{Element, is_sound};
use super::hit::{ProximityHit, Site, Spot};
use super::leaf::PlainTriangle;
use super::prefilter::ProbePrefilter;
use super::probe::Probe;
use super::refine::reach;
use super::walk::walk;
use crate::base::{count_visits, with_simd};
use crate::bvh::{Leaf, PlacedFrame, STOP};
use crate::geometry::{PrimCorners, Primitives};
use crate::intersect::{Ray, Shape, Side};
use crate::math::MovingBall;
use crate::scene::Role;
use crate::traverse::{Cull, Cuts, Instance, QueryContext};

impl QueryContext<'_> {
    #[inline]
    pub(crate) fn nearest(&self, point: DVec3, limit: f64) -> Option<ProximityHit> {
        match self.sbvh() {
            Some(sbvh) => self.nearest_by_sbvh(sbvh, point, limit),
            None => self.first_reached(&Probe::point(point), limit),
        }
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
            self.search(&probe, limit, &mut collector, &mut None);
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

    #[inline]
    pub(super) fn first_reached(&self, probe: &Probe, limit: f64) -> Option<ProximityHit> {
        let mut collector = Collector::First { first: None, stops_at_zero: probe.ball.is_some() };
        let mut hit = None;
        self.search(probe, limit, &mut collector, &mut hit);
        hit
    }

    fn describe(&self, probe: &Probe, reached: &Reached) -> Option<ProximityHit> {
        Some(reached.spot.hit(&self.instance(reached.rank.1, probe.origin)?, probe.origin, reached.distance))
    }

    /// Offers the collector all that is within its cut-off. Its first is described in `hit` while the instance is at hand.
    fn search(
        &self,
        probe: &Probe,
        mut cutoff: f64,
        collector: &mut Collector,
        hit: &mut Option<ProximityHit>,
    ) {
        self.objects_near(probe, cutoff, |slot| {
            if let Some(instance) = &self.instance(slot, probe.origin)
                && collector.takes(&instance.bounded.geometry)
            {
                let mut search =
                    InstanceSearch { context: self, probe, instance, cutoff, plain: None, collector };
                search.run();
                cutoff = search.cutoff;
                if let Collector::First { first: Some(first), .. } = search.collector
                    && let Reached { distance, rank: (_, own_slot, [_, index]), spot } = first
                    && *own_slot == slot
                {
                    let corners = search.plain.as_ref().filter(|it| it.index == *index).map(|it| &it.corners);
                    spot.describe(instance, probe.origin, *distance, corners, hit);
                }
            }
            cutoff
        });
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

pub(super) struct InstanceSearch<'a> {
    context: &'a QueryContext<'a>,
    pub(super) probe: &'a Probe,
    pub(super) instance: &'a Instance<'a>,
    pub(super) cutoff: f64,
    pub(super) plain: Option<PlainTriangle>,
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
        walk(tree, &placed, &instance.sections, probe, self.cutoff, &mut |leaf| {
            match primitives.as_mesh() {
                Some(mesh) => with_simd!(simd => {
                    let prefilter = match &prefilter {
                        Some(known) => known,
                        None => prefilter.insert(ProbePrefilter::new(&placed, probe, primitives.len())),
                    };
                    self.triangles(simd, mesh.blas(), prefilter, leaf)
                }),
                None => self.points_or_lines(primitives, leaf),
            }
            self.cutoff
        });
    }

    fn points_or_lines(&mut self, primitives: Primitives<'_>, leaf: &Leaf) {
        for index in leaf.prim_indices.clone().filter(|&index| self.instance.keeps(index)) {
            self.primitive(index, primitives.prim_corners(index));
        }
    }

    /// The corners are in the geometry's space.
    #[inline(never)]
    pub(super) fn primitive(&mut self, index: u32, local: PrimCorners) {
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
            self.keep(distance, spot, spot.rank(instance));
        }
    }

    /// `rank` is the spot's own.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn keep(&mut self, distance: f64, spot: Spot, rank: [u32; 2]) {
        if distance.is_finite() {
            let rank = (self.instance.record.id, self.instance.slot(), rank);
            self.cutoff = self.collector.add(Reached { distance, rank, spot });
        }
    }
}
