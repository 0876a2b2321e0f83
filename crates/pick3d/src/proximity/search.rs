//! The one path of a probe through a scene. Its queries differ only in what they collect on the way.

use glam::DVec3;

use super::element::{Element, is_sound};
use super::hit::{ProximityHit, Site, Spot};
use super::prefilter::{ProbePrefilter, ProbeVertices};
use super::probe::Probe;
use super::refine::reach;
use super::walk::walk;
use crate::base::{count_visits, with_simd};
use crate::bvh::{Leaf, PlacedFrame, STOP};
use crate::geometry::{PrimCorners, Primitives};
use crate::intersect::{Ray, Shape, Side};
use crate::math::MovingBall;
use crate::scene::{ObjectId, Role};
use crate::traverse::{Cull, Cuts, Instance, QueryContext};

/// A spot that a probe reaches.
#[derive(Clone, Copy)]
struct Reached {
    distance: f64,
    /// Orders those at one distance: by object, then by slot, which tells its caps apart, and then by element.
    rank: (ObjectId, u32, [u32; 2]),
    spot: Spot,
}

impl Reached {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.rank.cmp(&other.rank))
    }
}

impl QueryContext<'_> {
    pub(crate) fn nearest(&self, point: DVec3, limit: f64) -> Option<ProximityHit> {
        self.first_reached(&Probe::point(point), limit)
    }

    pub(crate) fn contains(&self, point: DVec3) -> bool {
        let mut is_inside = false;
        Self { cuts: Cuts::None, ..*self }.objects_near(&Probe::point(point), 0.0, |slot| {
            is_inside = self.solid_at(slot, point).is_some();
            if is_inside { STOP } else { 0.0 }
        });
        is_inside
    }

    pub(crate) fn signed_distance(&self, point: DVec3) -> Option<ProximityHit> {
        // From inside, every face is seen from behind.
        let hit = Self { cull: Cull::None, ..*self }.nearest(point, f64::INFINITY)?;
        let is_inside = hit.distance > 0.0 && self.contains(point);
        Some(ProximityHit { distance: if is_inside { -hit.distance } else { hit.distance }, ..hit })
    }

    /// Among clouds and markers, nearest first.
    pub(crate) fn nearest_points(&self, point: DVec3, count: usize, limit: f64) -> Vec<ProximityHit> {
        let (probe, mut found) = (Probe::point(point), Vec::new());
        let Some(last) = count.checked_sub(1) else { return Vec::new() };
        let mut cutoff = limit;
        self.search(&probe, limit, 0, &mut |reached| {
            found.push(reached);
            // Half are dropped at a time, which costs a constant for each.
            if found.len() == count || found.len() / 2 >= count {
                cutoff = found.select_nth_unstable_by(last, Reached::order).1.distance;
                found.truncate(count);
            }
            cutoff
        });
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
        let mut first: Option<Reached> = None;
        self.search(probe, limit, 2, &mut |reached| {
            if first.is_none_or(|first| reached.order(&first).is_lt()) {
                first = Some(reached);
            }
            if probe.ball.is_some() && reached.distance == 0.0 { STOP } else { reached.distance }
        });
        self.describe(probe, &first?)
    }

    fn describe(&self, probe: &Probe, reached: &Reached) -> Option<ProximityHit> {
        Some(reached.spot.hit(&self.instance(reached.rank.1, probe.origin)?, probe.origin, reached.distance))
    }

    /// Offers `collect` all that is within the cut-off, which it returns, on geometry of up to this dimension.
    fn search(&self, probe: &Probe, limit: f64, dimension: u8, collect: &mut dyn FnMut(Reached) -> f64) {
        let (mut cutoff, mut vertices) = (limit, None);
        self.objects_near(probe, limit, |slot| {
            let instance = self.instance(slot, probe.origin);
            if let Some(instance) =
                instance.as_ref().filter(|it| it.bounded.geometry.dimension() <= dimension)
            {
                let mut search = InstanceSearch { context: self, probe, instance, cutoff, collect };
                search.run(&mut vertices);
                cutoff = search.cutoff;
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

struct InstanceSearch<'a> {
    context: &'a QueryContext<'a>,
    probe: &'a Probe,
    instance: &'a Instance<'a>,
    cutoff: f64,
    collect: &'a mut dyn FnMut(Reached) -> f64,
}

impl InstanceSearch<'_> {
    fn run(&mut self, vertices: &mut Option<ProbeVertices>) {
        let Self { instance, probe, .. } = *self;
        let Some(primitives) = instance.primitives() else {
            return instance.bounded.geometry.as_shape().into_iter().for_each(|shape| self.shape(shape));
        };
        let tree = primitives.tree();
        let to_world = (&instance.transform, &instance.record.world_to_object);
        let placed = PlacedFrame::new(&tree.frame, to_world, probe.origin, instance.error_bound);
        let mut prefilter = None;
        walk(tree, &placed, &instance.sections, probe, self.cutoff, &mut |leaf| {
            let Some(blas) = primitives.as_mesh().map(|mesh| mesh.blas()) else {
                return self.points_or_lines(primitives, leaf);
            };
            let kept = instance.kept_prims(leaf.prim_indices.clone());
            let Some(meshlet) = blas.meshlet(leaf).filter(|_| kept != 0) else { return self.cutoff };
            let prefilter = prefilter.get_or_insert_with(|| ProbePrefilter::new(&placed, probe));
            let (vertices, cutoff) = (vertices.get_or_insert_with(ProbeVertices::new), self.cutoff);
            let exact: &mut dyn FnMut(usize) -> f64 = &mut |index| {
                let corners = meshlet.local_indices_of(index).map(|at| meshlet.point(at, &blas.positions));
                self.primitive(leaf.prim_indices.start.wrapping_add(index as u32), PrimCorners::new(corners))
            };
            with_simd!(simd => prefilter.visit(simd, &meshlet, kept, vertices, cutoff, exact));
            self.cutoff
        });
    }

    fn points_or_lines(&mut self, primitives: Primitives<'_>, leaf: &Leaf) -> f64 {
        for index in leaf.prim_indices.clone().filter(|&index| self.instance.keeps(index)) {
            self.primitive(index, primitives.prim_corners(index));
        }
        self.cutoff
    }

    /// The corners are in the geometry's space. Returns the cut-off.
    #[inline]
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
                && instance.bounded.geometry.solid_at(origin, &|_| false).is_none()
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
        if distance.is_finite() && context.accepts(|| spot.hit(instance, probe.origin, distance), side) {
            let rank = (instance.record.id, instance.slot(), spot.rank(instance));
            self.cutoff = (self.collect)(Reached { distance, rank, spot });
        }
    }
}
