//! Collecting the candidates that are found on curves.

use glam::{DVec2, DVec3};

use super::{ANY_FACE, SnapCollector};
use crate::geometry::{PrimSide, Span};
use crate::snap::instance_curves::{InstanceCurves, SHORT_ARC_EDGE};
use crate::snap::{Feature, SnapSource, Snapped};
use crate::traverse::Instance;
use crate::visibility::Occludee;

impl SnapCollector<'_> {
    /// A point in the object's space, which is on each of these edges. `other` is the side that crosses there, if any.
    pub(in crate::snap) fn offer_on_edges(
        &mut self,
        placed: &InstanceCurves<'_>,
        edges: impl IntoIterator<Item = u32>,
        feature: Feature,
        local: DVec3,
        other: [u32; 2],
    ) {
        let screen = self.screen;
        for side in placed.pickable_sides(&screen, edges) {
            self.offer_point(&placed.instance, side.prim_index, [side.ends, other], feature, local);
        }
    }

    /// Tests a point that is no candidate. Where candidates are rare, that finds the occluders that end the search.
    pub(in crate::snap) fn probe(&mut self, instance: &Instance<'_>, point: DVec3) {
        let position = self.screen.position(point);
        if self.probe_budget > 0 && !self.tester.sees_through && position.distance(self.cursor) <= self.radius
        {
            self.tester.is_point_visible(
                &Occludee { instance, prim_index: Some(ANY_FACE), corners: &[point] },
                position,
            );
            self.probe_budget = self.probe_budget.saturating_sub(self.tester.last_work + 8);
        }
    }

    /// A side along one of these edges, of which something is visible within some pixels of a position.
    pub(in crate::snap) fn visible_side(
        &mut self,
        placed: &InstanceCurves<'_>,
        edges: impl IntoIterator<Item = u32>,
        position: DVec2,
        radius: f64,
    ) -> Option<PrimSide> {
        let found = edges.into_iter().find_map(|edge| {
            placed.nearest_visible(&mut self.tester, &self.screen, edge, (position, radius), 0.0)
        });
        found.map(|(side, _)| side)
    }

    /// The centre of an arc, for one of its edges that is `pixels` from the cursor.
    pub(in crate::snap) fn offer_arc(
        &mut self,
        placed: &InstanceCurves<'_>,
        arc: &Span,
        edge: u32,
        pixels: f64,
    ) {
        if !placed.stands_for_arc(&self.screen, arc, edge) {
            return;
        }
        let corners = &placed.curves.edge_ends(edge).map(|vertex| placed.point(vertex));
        self.offer(&placed.instance, corners, pixels, |this, radius| {
            let (side, point) = placed.nearest_visible(
                &mut this.tester,
                &this.screen,
                edge,
                (this.cursor, radius),
                SHORT_ARC_EDGE,
            )?;
            this.centre(placed, arc, side, point)
        });
    }

    /// The centre of an arc, which is itself `pixels` from the cursor.
    pub(in crate::snap) fn offer_centre(
        &mut self,
        placed: &InstanceCurves<'_>,
        arc: &Span,
        pixels: f64,
        visible_side: impl Fn() -> Option<PrimSide>,
    ) {
        self.offer(&placed.instance, &[], pixels, |this, _| {
            this.centre(placed, arc, visible_side()?, placed.circle(arc)?.center.into())
        });
    }

    /// Until [`moved_to_centre`](Self::moved_to_centre), it is ranked as the point that the cursor is near.
    fn centre(
        &self,
        placed: &InstanceCurves<'_>,
        arc: &Span,
        side: PrimSide,
        near: DVec3,
    ) -> Option<Snapped> {
        let (circle, instance) = (placed.circle(arc)?, &placed.instance);
        let (normal, (_, away)) =
            (DVec3::from(circle.normal), self.screen.view_ray(self.screen.position(near)));
        let normal = if normal.dot(away) > 0.0 { 0.0 - normal } else { normal };
        let feature = Feature::Center { radius: circle.radius, normal: normal.into() };
        Some(self.snapped(instance, feature, near, Some(arc.circle?.centre)).on([side.ends, [0; 2]]))
    }

    /// A centre that is behind the eye appears nowhere, and keeps the position of its arc.
    pub(super) fn moved_to_centre(&self, found: Snapped) -> Snapped {
        let centre = DVec3::from(found.point) - self.screen.view.eye;
        if self.screen.homogeneous(centre).z <= 0.0 {
            return found;
        }
        let (position, distance) = (self.screen.position(centre), self.screen.distance(centre));
        let source = SnapSource { gap: Some(found.pixels), ..found.source };
        Snapped {
            position: position.into(),
            pixels: position.distance(self.cursor),
            distance,
            source,
            ..found
        }
    }
}
