//! From a lead to the visible point of it that is nearest to the cursor.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::batch::Lead;
use super::search::Search;
use super::{Feature, Snap, Snapped};
use crate::geometry::{Part, Simplices};
use crate::intersect::Shape;
use crate::math::magnitude::{length, unit};
use crate::query::instance::Instance;
use crate::query::sight::{Sight, Stage, Stroke, Subject};
use crate::view::{Facet, Footprint, Screen};
use crate::{Geometry, Hit};

pub(super) struct Resolver<'a> {
    search: &'a Search<'a>,
    screen: &'a Screen<'a>,
    sight: Sight<'a>,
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

impl<'a> Resolver<'a> {
    pub(super) fn new(search: &'a Search<'a>, screen: &'a Screen<'a>, stage: &'a Stage<'a>) -> Self {
        let sight = if search.is_visible_only() { Sight::new(stage) } else { Sight::x_ray(stage) };
        Self { search, screen, sight, runs: Vec::new() }
    }

    /// Whether the point of a hit is visible.
    pub(super) fn shows(&mut self, snapped: &Snapped) -> bool {
        let eye = self.screen.view.eye;
        self.search.query.scope.instance(snapped.object.0.slot, eye).is_some_and(|instance| {
            let subject =
                Subject { instance: &instance, place: None, corners: &[DVec3::from(snapped.point) - eye] };
            self.sight.shows_point(&subject, snapped.position.into())
        })
    }

    pub(super) fn resolve(&mut self, lead: &Lead, kind: Snap, radius: f64) -> Option<Snapped> {
        let instance = &self.search.query.scope.instance(lead.slot, self.screen.view.eye)?;
        let (geometry, place) = (&instance.asset.geometry, Some(lead.place));
        let simplices = instance.simplices()?;
        let vertex = |vertex: u32| simplices.positions().get(vertex);
        let from_eye = |point| instance.transform.transform_point3(point);
        let (feature, point) = match lead.part {
            Part::Whole => {
                let corners = &instance.simplex(simplices, lead.place)?;
                let face = Some(lead.name[0]).filter(|_| geometry.face_count() > 0);
                return self.on_triangle(&Subject { instance, place, corners }, face, radius);
            }
            Part::Corner(_) if matches!(geometry, Geometry::Marker(_)) => (Feature::Marker, vertex(0)),
            Part::Corner(_) => (Feature::Vertex(lead.name[0]), vertex(lead.name[0])),
            Part::Side(side) => {
                let ends = self.whole_edge(instance, simplices, lead, side)?;
                let [a, b] = ends.map(vertex);
                if kind == Snap::EDGE {
                    let subject = &Subject { instance, place, corners: &[from_eye(a), from_eye(b)] };
                    let stroke = Stroke::new(self.screen, subject)?;
                    let fraction =
                        self.sight.nearest_on_stroke(subject, &stroke, self.search.cursor, radius)?;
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
        let is_shown = self.sight.shows_point(&Subject { instance, place, corners }, position);
        is_shown.then(|| self.snapped(instance, feature, corners[0], Some(point)))
    }

    /// The lead's own ends or, among feature edges, those of its run if that is new.
    fn whole_edge(
        &mut self,
        instance: &Instance<'_>,
        simplices: Simplices<'_>,
        lead: &Lead,
        side: u8,
    ) -> Option<[u32; 2]> {
        let Some(angle) = self.search.query.manner.feature_angle else { return Some(lead.name) };
        let points = |ends: [u32; 2]| ends.map(|vertex| simplices.positions().get(vertex));
        // Following a run takes as long as it is, so it is not done again for each of its edges.
        let is_on = |[a, b]: [DVec3; 2], point: DVec3| {
            let reach = a.abs().max(b.abs()).max_element();
            let share = unit(b - a).map_or(0.0, |along| (point - a).dot(along) / length(b - a));
            length(a.lerp(b, share.clamp(0.0, 1.0)) - point) <= reach * simplices.positions().epsilon()
        };
        let own = points(lead.name);
        if self.runs.iter().any(|&(slot, run)| slot == lead.slot && is_on(run, own[0]) && is_on(run, own[1]))
        {
            return None;
        }
        let ends = match &instance.asset.geometry {
            Geometry::Mesh(mesh) => {
                mesh.feature_run(lead.place, side.into(), angle, &instance.transform.matrix3)?
            }
            Geometry::Polylines(lines) => lines.run(lead.place),
            _ => return None,
        };
        let run = (lead.slot, points(ends));
        (!self.runs.contains(&run)).then(|| {
            self.runs.push(run);
            ends
        })
    }

    fn on_triangle(&mut self, subject: &Subject<'_>, face: Option<u32>, radius: f64) -> Option<Snapped> {
        let Subject { instance, corners, .. } = *subject;
        let facet =
            Facet::new(self.screen, corners.try_into().ok()?).filter(|facet| !instance.culls_facet(facet))?;
        let position = self.screen.with_outline(corners, &instance.sections, |outline, _| {
            self.sight.nearest_in_area(subject, outline, self.search.cursor, radius)
        })?;
        let feature = Feature::Surface { face, normal: instance.front_normal(&facet).into() };
        Some(self.snapped(instance, feature, facet.point(facet.weights_inside(position)), None))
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
        let rank = |footprint: &Footprint| footprint.gap(cursor);
        let _ = instance.ranked_tiles(&planes, self.screen, shape, true, rank, |tile| {
            let is_near =
                tile.footprint.gap(self.search.cursor) <= radius && !self.sight.hides(&tile.footprint);
            for corners in tile.triangles().iter().filter(|_| is_near && tile.is_fine) {
                let is_better = |found: &Snapped| {
                    best.is_none_or(|best| (found.pixels, found.distance) < (best.pixels, best.distance))
                };
                if let Some(found) = self
                    .on_triangle(&Subject { instance, place: None, corners }, None, radius)
                    .filter(is_better)
                {
                    (best, radius) = (Some(found), found.pixels + self.screen.grain);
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
        let to_world = self.search.query.scope.index.asset_to_world(instance.slot());
        Snapped {
            object: instance.placed.id,
            tag: instance.placed.tag,
            feature,
            point: local.map_or(view.eye + from_eye, |point| to_world.transform_point3(point)).into(),
            position: position.into(),
            pixels: position.distance(self.search.cursor),
            distance: self.screen.distance(from_eye),
        }
    }
}
