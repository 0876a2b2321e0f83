//! From a candidate to the visible point of it that is nearest to the cursor.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::batch::SnapCandidate;
use super::search::SnapSearch;
use super::{Feature, Snap, Snapped};
use crate::geometry::{Geometry, PrimFeature, Primitives};
use crate::intersect::Shape;
use crate::math::{length, unit};
use crate::screen::{Screen, ScreenBounds, ScreenTriangle};
use crate::traverse::{Hit, Instance};
use crate::visibility::{Occludee, ProjectedSegment, VisibilityContext, VisibilityTester};

pub(super) struct CandidateResolver<'a> {
    search: &'a SnapSearch<'a>,
    screen: &'a Screen<'a>,
    tester: VisibilityTester<'a>,
    /// The runs of feature edges that were tried: each one's object and ends.
    runs: Vec<(u32, [DVec3; 2])>,
}

impl Snapped {
    pub(crate) fn of_hit(hit: &Hit, cursor: DVec2) -> Self {
        let Hit { object, tag, distance, point, normal, face, .. } = *hit;
        Self {
            object,
            tag,
            feature: Feature::Surface { face, normal },
            point,
            position: cursor.into(),
            pixels: 0.0,
            distance,
        }
    }
}

impl<'a> CandidateResolver<'a> {
    pub(super) fn new(
        search: &'a SnapSearch<'a>,
        screen: &'a Screen<'a>,
        shared: &'a VisibilityContext<'a>,
    ) -> Self {
        let tester = if search.is_visible_only() {
            VisibilityTester::new(shared)
        } else {
            VisibilityTester::x_ray(shared)
        };
        Self { search, screen, tester, runs: Vec::new() }
    }

    /// Whether the point of a hit is visible.
    pub(super) fn shows(&mut self, snapped: &Snapped) -> bool {
        let eye = self.screen.view.eye;
        self.search.context.instance(snapped.object.0.slot, eye).is_some_and(|instance| {
            let occludee = Occludee {
                instance: &instance,
                prim_index: None,
                corners: &[DVec3::from(snapped.point) - eye],
            };
            self.tester.is_point_visible(&occludee, snapped.position.into())
        })
    }

    pub(super) fn resolve(&mut self, candidate: &SnapCandidate, kind: Snap, radius: f64) -> Option<Snapped> {
        let instance = &self.search.context.instance(candidate.slot, self.screen.view.eye)?;
        let (geometry, prim_index) = (&instance.bounded.geometry, Some(candidate.prim_index));
        let primitives = instance.primitives()?;
        let vertex = |vertex: u32| primitives.positions().get(vertex);
        let from_eye = |point| instance.transform.transform_point3(point);
        let (feature, point) = match candidate.part {
            PrimFeature::Whole => {
                let corners = &instance.prim_corners(primitives, candidate.prim_index)?;
                let face = Some(candidate.ids[0]).filter(|_| geometry.face_count() > 0);
                return self.on_triangle(&Occludee { instance, prim_index, corners }, face, radius);
            }
            PrimFeature::Corner(_) if geometry.as_marker().is_some() => (Feature::Marker, vertex(0)),
            PrimFeature::Corner(_) => (Feature::Vertex(candidate.ids[0]), vertex(candidate.ids[0])),
            PrimFeature::Side(side) => {
                let ends = self.whole_edge(instance, primitives, candidate, side)?;
                let [a, b] = ends.map(vertex);
                if kind == Snap::EDGE {
                    let occludee = &Occludee { instance, prim_index, corners: &[from_eye(a), from_eye(b)] };
                    let segment = ProjectedSegment::new(self.screen, occludee)?;
                    let fraction =
                        self.tester.nearest_on_segment(occludee, &segment, self.search.cursor, radius)?;
                    let point = a.lerp(b, fraction);
                    return Some(self.snapped(instance, Feature::Edge(ends), from_eye(point), Some(point)));
                }
                (Feature::Midpoint(ends), a.midpoint(b))
            }
        };
        let corners = &[from_eye(point)];
        let position = self
            .screen
            .shown(corners[0], &instance.sections)
            .filter(|at| at.distance(self.search.cursor) <= radius)?;
        let is_shown = self.tester.is_point_visible(&Occludee { instance, prim_index, corners }, position);
        is_shown.then(|| self.snapped(instance, feature, corners[0], Some(point)))
    }

    /// The candidate's own ends or, among feature edges, those of its run if that is new.
    fn whole_edge(
        &mut self,
        instance: &Instance<'_>,
        primitives: Primitives<'_>,
        candidate: &SnapCandidate,
        side: u8,
    ) -> Option<[u32; 2]> {
        let Some(angle) = self.search.options.feature_angle else { return Some(candidate.ids) };
        let points = |ends: [u32; 2]| ends.map(|vertex| primitives.positions().get(vertex));
        // Following a run takes as long as it is, so it is not done again for each of its edges.
        let is_on = |[a, b]: [DVec3; 2], point: DVec3| {
            let reach = a.abs().max(b.abs()).max_element();
            let share = unit(b - a).map_or(0.0, |along| (point - a).dot(along) / length(b - a));
            length(a.lerp(b, share.clamp(0.0, 1.0)) - point) <= reach * primitives.positions().epsilon()
        };
        let own = points(candidate.ids);
        if self
            .runs
            .iter()
            .any(|&(slot, run)| slot == candidate.slot && is_on(run, own[0]) && is_on(run, own[1]))
        {
            return None;
        }
        let ends = match &instance.bounded.geometry {
            Geometry::Mesh(mesh) => {
                mesh.feature_run(candidate.prim_index, side.into(), angle, &instance.transform.matrix3)?
            }
            Geometry::Polylines(lines) => lines.run(candidate.prim_index),
            Geometry::Shape(_) | Geometry::PointCloud(_) | Geometry::Marker(_) => return None,
        };
        let run = (candidate.slot, points(ends));
        (!self.runs.contains(&run)).then(|| {
            self.runs.push(run);
            ends
        })
    }

    fn on_triangle(&mut self, occludee: &Occludee<'_>, face: Option<u32>, radius: f64) -> Option<Snapped> {
        let Occludee { instance, corners, .. } = *occludee;
        let screen_triangle = ScreenTriangle::new(self.screen, corners.try_into().ok()?)
            .filter(|screen_triangle| !instance.culls_triangle(screen_triangle))?;
        let position = self.screen.with_outline(corners, &instance.sections, |outline, _| {
            self.tester.nearest_in_area(occludee, outline, self.search.cursor, radius)
        })?;
        let feature = Feature::Surface { face, normal: instance.front_normal(&screen_triangle).into() };
        Some(self.snapped(
            instance,
            feature,
            screen_triangle.point(screen_triangle.weights_inside(position)),
            None,
        ))
    }

    pub(super) fn on_shape(
        &mut self,
        instance: &Instance<'_>,
        shape: &Shape,
        mut radius: f64,
    ) -> Option<Snapped> {
        let mut best: Option<Snapped> = None;
        let (planes, cursor): (Vec<_>, _) =
            (self.screen.limits(&instance.sections).collect(), self.search.cursor);
        // The nearest first, so that the radius soon rules out the rest.
        let rank = |screen_bounds: &ScreenBounds| screen_bounds.gap(cursor);
        let _ = instance.tessellate_ranked(&planes, self.screen, shape, true, rank, |patch| {
            let is_near = patch.screen_bounds.gap(self.search.cursor) <= radius
                && !self.tester.hides(&patch.screen_bounds);
            for corners in patch.triangles().iter().filter(|_| is_near && patch.is_fine) {
                let is_better = |found: &Snapped| {
                    best.is_none_or(|best| (found.pixels, found.distance) < (best.pixels, best.distance))
                };
                if let Some(found) = self
                    .on_triangle(&Occludee { instance, prim_index: None, corners }, None, radius)
                    .filter(is_better)
                {
                    (best, radius) = (Some(found), found.pixels + self.screen.epsilon);
                }
            }
            ControlFlow::Continue(is_near)
        });
        best
    }

    /// A point that is known in the object's space goes straight to the world, so a vertex comes back unrounded.
    fn snapped(
        &self,
        instance: &Instance<'_>,
        feature: Feature,
        from_eye: DVec3,
        local: Option<DVec3>,
    ) -> Snapped {
        let (view, position) = (self.screen.view, self.screen.position(from_eye));
        let to_world = self.search.context.tlas.geometry_to_world(instance.slot());
        Snapped {
            object: instance.record.id,
            tag: instance.record.tag,
            feature,
            point: local.map_or(view.eye + from_eye, |point| to_world.transform_point3(point)).into(),
            position: position.into(),
            pixels: position.distance(self.search.cursor),
            distance: self.screen.distance(from_eye),
        }
    }
}
