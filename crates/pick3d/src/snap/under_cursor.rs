//! The order in depth of the surfaces and the drawn things under the cursor, and which of them are hidden.

use glam::{DVec2, DVec3};

use super::instance_curves::instance_of;
use super::search::SnapSearch;
use super::{Feature, Snapped};
use crate::base::sort_indirectly;
use crate::geometry::Geometry;
use crate::math::{ROUNDING, length};
use crate::scene::Role;
use crate::traverse::{Hit, QueryContext};

/// Something under the cursor, with what decides whether it is behind a surface.
pub(super) struct DepthSample {
    found: Snapped,
    is_on_top: bool,
    depth: f64,
    /// Along each axis, how far its point may be from where it was meant to be.
    precision: DVec3,
}

/// The first surface in some roles under the cursor: of those on top, and of all.
pub(super) struct FirstSurfaces<'s>(&'s SnapSearch<'s>, [Option<DepthSample>; 2]);

impl FirstSurfaces<'_> {
    pub(super) fn hides(&self, found: &Snapped) -> bool {
        let (sample, Self(search, [on_top, any])) = (self.0.sample(*found, None), self);
        let is_behind =
            |surface: &Option<DepthSample>| surface.as_ref().is_some_and(|it| search.is_behind(&sample, it));
        if sample.is_on_top { is_behind(on_top) } else { on_top.is_some() || is_behind(any) }
    }
}

impl SnapSearch<'_> {
    /// The hits, which are in order, and all that is drawn among them. A drawn thing wins a tie.
    pub(super) fn under_cursor(&self, hits: &[Hit]) -> Vec<Snapped> {
        let mut drawn = self.drawn_under_cursor();
        if drawn.is_empty() {
            return hits.iter().map(|hit| Snapped::of_hit(hit, self.cursor)).collect();
        }
        if self.context.stops_at_locked {
            let walls = self.first_surfaces(Role::LOCKED);
            drawn.retain(|found| !walls.hides(found));
        }
        let surfaces: Vec<DepthSample> = hits.iter().map(|hit| self.sample_of_hit(hit)).collect();
        let lifted = drawn.into_iter().map(|found| {
            let sample = self.sample(found, None);
            let alike = surfaces.iter().filter(|surface| surface.is_on_top == sample.is_on_top);
            let ground =
                alike.take_while(|it| it.depth < sample.depth).find(|it| !self.is_behind(&sample, it));
            DepthSample { depth: ground.map_or(sample.depth, |it| it.depth), ..sample }
        });
        let mut all: Vec<DepthSample> = lifted.collect();
        all.extend(surfaces);
        sort_indirectly(&mut all, |a, b| b.is_on_top.cmp(&a.is_on_top).then(a.depth.total_cmp(&b.depth)));
        all.into_iter().map(|sample| sample.found).collect()
    }

    pub(super) fn first_surfaces(&self, roles: Role) -> FirstSurfaces<'_> {
        let (context, ray) = (self.context.among(roles), self.view.ray_in_viewport(self.cursor));
        let first =
            |context: Option<QueryContext<'_>>| Some(self.sample_of_hit(&context?.first_hit(ray.as_ref()?)?));
        FirstSurfaces(self, [context.on_top(), Some(context)].map(first))
    }

    /// Whether something that is on top is drawn over a candidate at a position, whichever is nearer.
    pub(super) fn is_drawn_over(&self, found: &Snapped, position: DVec2) -> bool {
        let may_hide = self.options.visible_only != Some(false) && !self.is_on_top(found);
        let on_top = self.context.among(Role::OCCLUDING).on_top().filter(|_| may_hide);
        on_top.is_some_and(|context| {
            let ray = self.view.ray_in_viewport(position);
            ray.and_then(|ray| context.first_hit(&ray)).is_some()
        })
    }

    /// A line or a point that lies in the surface's plane is not, so all its width can be clicked on a slanted wall.
    /// A marker faces the eye, and goes by depth alone.
    fn is_behind(&self, sample: &DepthSample, surface: &DepthSample) -> bool {
        let normal = match (sample.found.feature, surface.found.feature) {
            (Feature::Vertex(_) | Feature::Edge(_), Feature::Surface { normal, .. }) => normal.into(),
            _ => self.view.forward,
        };
        let offset = DVec3::from(sample.found.point) - DVec3::from(surface.found.point);
        sample.depth > surface.depth
            && normal.dot(offset).abs() > normal.abs().dot(sample.precision + surface.precision)
    }

    fn is_on_top(&self, found: &Snapped) -> bool {
        self.context.record(found.object.0.slot).role.is_among(Role::ON_TOP)
    }

    fn sample_of_hit(&self, hit: &Hit) -> DepthSample {
        self.sample(Snapped::of_hit(hit, self.cursor), hit.vertices)
    }

    fn sample(&self, found: Snapped, triangle: Option<[u32; 3]>) -> DepthSample {
        let (context, point) = (self.context.among(Role::EITHER), DVec3::from(found.point) - self.view.eye);
        let instance =
            instance_of(&context, (found.object, found.section), Geometry::is_surface, self.view.eye);
        let precision = instance.map_or(DVec3::ZERO, |it| {
            // One vast face makes all of its mesh seem coarse.
            let corners = triangle.zip(it.bounded.geometry.positions());
            let reach = corners.map(|(vertices, all)| vertices.map(|vertex| all.get(vertex).abs()));
            reach.map_or(it.precision, |[a, b, c]| it.precision_within(a.max(b).max(c))) + it.error_bound
        });
        DepthSample {
            found,
            is_on_top: self.is_on_top(&found),
            depth: self.view.forward.dot(point),
            precision: precision + ROUNDING * length(point),
        }
    }
}
