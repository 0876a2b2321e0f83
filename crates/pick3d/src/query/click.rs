//! What a click means.

use std::collections::HashSet;

use super::snap::Search;
use super::{Query, Snap, Snapped};
use crate::math::Scalar;
use crate::{Error, Geometry, Hit};

impl Query<'_> {
    /// The surface or marker drawn under the cursor; failing that, the nearest visible point of a cloud, a marker or a
    /// polyline within `radius` pixels. A [`Cycler`](crate::Cycler) reaches what is behind.
    pub fn click<S: Scalar>(&self, cursor: impl Into<[S; 2]>, radius: f64) -> Result<Option<Snapped>, Error> {
        let search = self.search(cursor, radius)?;
        let under = search.under_cursor(self.pick(search.cursor)?.as_slice()).into_iter().next();
        under.map_or_else(|| self.click_nearby(search.cursor, radius), |under| Ok(Some(under)))
    }

    /// What a click takes when nothing is under the cursor.
    pub(crate) fn click_nearby(&self, cursor: glam::DVec2, radius: f64) -> Result<Option<Snapped>, Error> {
        let search = self.search(cursor, radius)?;
        let (point, line) = (search.best(Snap::VERTEX, &is_points), search.best(Snap::EDGE, &is_lines));
        Ok(point.into_iter().chain(line).min_by(by_nearness))
    }

    /// What repeated clicks reach, each object once: all that is under the cursor from near to far, and then the points
    /// within the radius.
    pub fn click_all<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Vec<Snapped>, Error> {
        let search = self.search(cursor, radius)?;
        let mut candidates = search.under_cursor(&self.pick_all(search.cursor)?);
        let mut lines = search.all(Snap::EDGE, &is_lines).into_iter().peekable();
        for point in search.all(Snap::VERTEX, &is_points) {
            candidates.extend(std::iter::from_fn(|| lines.next_if(|line| by_nearness(line, &point).is_lt())));
            candidates.push(point);
        }
        candidates.extend(lines);
        let mut known = HashSet::new();
        candidates.retain(|candidate| known.insert(candidate.object));
        Ok(candidates)
    }
}

impl Search<'_> {
    /// The hits and the markers that cover the cursor, from near to far. A marker wins a tie, as it is drawn on top.
    fn under_cursor(&self, hits: &[Hit]) -> Vec<Snapped> {
        let Self { query, cursor, .. } = *self;
        let (scene, index) = (query.scope.scene, query.scope.index);
        let mut found = Vec::new();
        if let Some(radius) = scene.widest_marker.filter(|_| query.view.viewport.contains(cursor)) {
            let markers = Search { query: query.x_ray(), cursor, radius };
            found = markers.all(Snap::VERTEX, &|geometry| matches!(geometry, Geometry::Marker(_)));
            found.retain(|found| {
                let geometry = index.asset(scene, found.object.0.slot).map(|asset| &asset.geometry);
                matches!(geometry, Some(Geometry::Marker(marker)) if found.pixels <= marker.radius())
            });
        }
        found.extend(hits.iter().map(|hit| Snapped::of_hit(hit, cursor)));
        let depth = |found: &Snapped| query.view.forward.dot(glam::DVec3::from(found.point) - query.view.eye);
        found.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        found
    }
}

fn is_points(geometry: &Geometry) -> bool {
    matches!(geometry, Geometry::PointCloud(_) | Geometry::Marker(_))
}

fn is_lines(geometry: &Geometry) -> bool {
    matches!(geometry, Geometry::Polylines(_))
}

fn by_nearness(a: &Snapped, b: &Snapped) -> std::cmp::Ordering {
    a.pixels.total_cmp(&b.pixels).then(a.distance.total_cmp(&b.distance))
}
