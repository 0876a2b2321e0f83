//! What a click means.

use std::collections::HashSet;

use glam::DVec3;

use super::search::SnapSearch;
use super::{Snap, Snapped};
use crate::geometry::Geometry;
use crate::traverse::{Hit, QueryOptions};

impl SnapSearch<'_> {
    pub(crate) fn click(&self) -> Option<Snapped> {
        self.under_cursor(self.first_hit().as_slice()).into_iter().next().or_else(|| self.click_nearby())
    }

    /// What a click takes when nothing is under the cursor.
    pub(crate) fn click_nearby(&self) -> Option<Snapped> {
        let (point, line) = (self.best(Snap::VERTEX, &is_points), self.best(Snap::EDGE, &is_lines));
        let near_miss = || self.options.takes_near_misses.then(|| self.best(Snap::FACE, &|_| true))?;
        point.into_iter().chain(line).min_by(by_nearness).or_else(near_miss)
    }

    pub(crate) fn click_all(&self) -> Vec<Snapped> {
        let hits = self.view.ray_in_viewport(self.cursor).map(|ray| self.context.all_hits(&ray));
        let mut candidates = self.under_cursor(&hits.unwrap_or_default());
        let mut lines = self.all(Snap::EDGE, &is_lines).into_iter().peekable();
        for point in self.all(Snap::VERTEX, &is_points) {
            candidates.extend(std::iter::from_fn(|| lines.next_if(|line| by_nearness(line, &point).is_lt())));
            candidates.push(point);
        }
        candidates.extend(lines);
        if self.options.takes_near_misses {
            candidates.extend(self.all(Snap::FACE, &|_| true));
        }
        let mut known = HashSet::new();
        candidates.retain(|candidate| known.insert(candidate.object));
        candidates
    }

    /// The hits and the markers that cover the cursor, from near to far. A marker wins a tie, as it is drawn on top.
    fn under_cursor(&self, hits: &[Hit]) -> Vec<Snapped> {
        let Self { context, view, cursor, .. } = *self;
        let (scene, tlas) = (context.scene, context.tlas);
        let mut found = Vec::new();
        if let Some(radius) = scene.widest_marker.filter(|_| view.viewport.contains(cursor)) {
            let markers =
                Self { radius, options: QueryOptions { visible_only: Some(false), ..self.options }, ..*self };
            found = markers.all(Snap::VERTEX, &|geometry| geometry.as_marker().is_some());
            found.retain(|found| {
                let geometry = tlas.bounded(scene, found.object.0.slot).map(|bounded| &bounded.geometry);
                geometry.and_then(Geometry::as_marker).is_some_and(|marker| found.pixels <= marker.radius())
            });
        }
        found.extend(hits.iter().map(|hit| Snapped::of_hit(hit, cursor)));
        let depth = |found: &Snapped| view.forward.dot(DVec3::from(found.point) - view.eye);
        found.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        found
    }
}

fn is_points(geometry: &Geometry) -> bool {
    geometry.dimension() == 0
}

fn is_lines(geometry: &Geometry) -> bool {
    geometry.dimension() == 1
}

fn by_nearness(a: &Snapped, b: &Snapped) -> std::cmp::Ordering {
    a.pixels.total_cmp(&b.pixels).then(a.distance.total_cmp(&b.distance))
}
