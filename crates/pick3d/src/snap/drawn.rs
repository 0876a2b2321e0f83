//! The markers, wide lines and sized points that are drawn at the cursor or near it.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::order::{by_depth, by_nearness};
use super::search::SnapSearch;
use super::{Feature, SnapSource, Snapped};
use crate::base::{Progress, count_visits, sort_indirectly};
use crate::geometry::{Geometry, RunCache};
use crate::screen::Screen;
use crate::traverse::{Billboard, ConeTraversal, Instance};
use crate::visibility::{Occludee, ProjectedSegment, VisibilityTester};

/// A point of one primitive.
#[derive(Clone, Copy)]
struct DrawnPoint {
    prim_index: u32,
    /// How far along a segment it is.
    fraction: f64,
    depth: f64,
    pixels: f64,
}

impl SnapSearch<'_> {
    /// One for each object that covers the cursor, hidden or not. The nearest to the cursor come first.
    pub(super) fn drawn_under_cursor(&self) -> Vec<Snapped> {
        let (Self { context, cursor, .. }, index) = (self, &self.context.scene.click_index);
        if index.markers.slots.is_empty() && index.lines_and_points.slots.is_empty()
            || !self.view.viewport.contains(*cursor)
        {
            return Vec::new();
        }
        let screen = &Screen::of(self.view);
        let near = |objects| context.drawn_near(objects, screen, *cursor, 0.0);
        let markers = near(&index.markers).filter_map(|it| self.marker_under_cursor(screen, &it));
        let others = near(&index.lines_and_points).filter_map(|it| self.front_element(screen, &it));
        let mut found: Vec<Snapped> = markers.chain(others).collect();
        sort_indirectly(&mut found, |a, b| by_nearness(a, b).then_with(|| by_depth(a, b)));
        found
    }

    /// The rectangular markers whose nearest point is within the radius and visible, the nearest first.
    pub(super) fn billboards_near(&self) -> impl Iterator<Item = Snapped> {
        let (Self { context, cursor, .. }, index) = (self, &self.context.scene.click_index);
        let (screen, mut found) = (Screen::of(self.view), Vec::new());
        if index.has_rectangles {
            let radius = self
                .radius
                .min(cursor.distance(screen.window[0]) + screen.window[0].distance(screen.window[1]));
            for marker in context.drawn_near(&index.markers, &screen, *cursor, radius) {
                let Some(billboard) = marker.billboard(&screen) else { continue };
                let ([min, max], [low, high]) = (billboard.rectangle, screen.window);
                let [min, max] = [min.max(low), max.min(high)];
                let nearest = cursor.max(min).min(max);
                let gap = nearest.distance(*cursor);
                if gap <= radius && min.cmple(max).all() && self.admits(marker.record.id) {
                    found.push((self.anchor(&screen, &marker, Some(gap)), billboard, nearest));
                }
            }
        }
        sort_indirectly(&mut found, |(a, ..), (b, ..)| by_nearness(a, b).then_with(|| by_depth(a, b)));
        let shown = found.into_iter().filter(move |(found, billboard, at)| {
            self.shows(screen, billboard, *at) && !self.is_drawn_over(found, *at)
        });
        shown.map(|it| it.0)
    }

    fn shows(&self, screen: Screen<'_>, Billboard { instance, .. }: &Billboard<'_>, position: DVec2) -> bool {
        let (context, progress) = (self.context.hiding(instance.record), Progress::new(None));
        let corners = &[screen.point(position, screen.depth(instance.transform.translation))];
        VisibilityTester::new(&context, screen, &self.options, &progress)
            .is_point_visible(&Occludee { instance, prim_index: None, corners }, position)
    }

    fn marker_under_cursor(&self, screen: &Screen<'_>, instance: &Instance<'_>) -> Option<Snapped> {
        let (marker, anchor) = (instance.bounded.geometry.as_marker()?, instance.transform.translation);
        let (covers, gap) = match marker.rectangle_at(screen.uncut(anchor, &instance.sections)?) {
            Some([min, max]) => ((min.cmple(self.cursor) & max.cmpge(self.cursor)).all(), Some(0.0)),
            None => (screen.shown(anchor, &[])?.distance(self.cursor) <= marker.radius(), None),
        };
        (covers && instance.keeps(0)).then(|| self.anchor(screen, instance, gap))
    }

    fn anchor(&self, screen: &Screen<'_>, marker: &Instance<'_>, gap: Option<f64>) -> Snapped {
        self.snapped(
            screen,
            marker,
            Feature::Marker,
            DVec3::ZERO,
            SnapSource { gap, ..SnapSource::default() },
        )
    }

    /// Of the points or segments that cover the cursor, the one in front, and then the nearest on the screen.
    fn front_element(&self, screen: &Screen<'_>, instance: &Instance<'_>) -> Option<Snapped> {
        let (geometry, primitives) = (&instance.bounded.geometry, instance.primitives()?);
        let radius = self.context.scene.drawn_size(instance.slot(), geometry) / 2.0;
        let traversal = ConeTraversal::new(&self.context, screen, self.cursor, radius + screen.epsilon);
        let (tie, mut best) = (instance.precision.element_sum() + instance.error_bound, None::<DrawnPoint>);
        _ = traversal.leaves(instance, primitives.tree(), &|leaf| primitives.fetch(leaf), &mut |leaf| {
            count_visits(leaf.prim_indices.len() / 2);
            for point in leaf.prim_indices.filter_map(|at| self.nearest_point(screen, instance, at)) {
                let beats = |best: DrawnPoint| {
                    point.depth < best.depth - tie
                        || point.depth <= best.depth + tie && point.pixels < best.pixels
                };
                if point.pixels <= radius && best.is_none_or(beats) {
                    traversal.farthest.set(traversal.farthest.get().min(point.depth + tie));
                    best = Some(point);
                }
            }
            ControlFlow::Continue(())
        });
        let DrawnPoint { prim_index, fraction, .. } = best?;
        let mut source = SnapSource { feature_angle: self.options.feature_angle, ..SnapSource::default() };
        let position = |vertex| primitives.positions().get(vertex);
        let (feature, local) = match (geometry, primitives.vertices(prim_index..prim_index + 1)) {
            (Geometry::Polylines(lines), &[a, b]) => {
                source.sides[0] = [a, b];
                let run = source.feature_angle.map(|_| lines.run(prim_index, &mut RunCache::default()));
                (Feature::Edge(run.unwrap_or([a, b])), position(a).lerp(position(b), fraction))
            }
            (_, vertices) => (Feature::Vertex(*vertices.first()?), position(vertices[0])),
        };
        Some(self.snapped(screen, instance, feature, local, source))
    }

    /// The point of a primitive that appears nearest to the cursor, unless none of it is shown.
    #[inline]
    fn nearest_point(
        &self,
        screen: &Screen<'_>,
        instance: &Instance<'_>,
        prim_index: u32,
    ) -> Option<DrawnPoint> {
        let corners = &instance.prim_corners(instance.primitives()?, prim_index)?;
        let (fraction, point, position) = if let [a, b] = **corners {
            (!instance.only_meets_a_section(corners)).then_some(())?;
            let segment = ProjectedSegment::new(screen, &Occludee { instance, prim_index: None, corners })?;
            let fraction = segment.nearest(segment.shown, self.cursor);
            (fraction, a.lerp(b, fraction), segment.position(fraction))
        } else {
            (0.0, corners[0], screen.shown(corners[0], &instance.sections)?)
        };
        Some(DrawnPoint {
            prim_index,
            fraction,
            depth: screen.depth(point),
            pixels: position.distance(self.cursor),
        })
    }

    fn snapped(
        &self,
        screen: &Screen<'_>,
        instance: &Instance<'_>,
        feature: Feature,
        local: DVec3,
        source: SnapSource,
    ) -> Snapped {
        let from_eye = instance.transform.transform_point3(local);
        Snapped {
            source,
            ..Snapped::at(&self.context, screen, self.cursor, instance, feature, from_eye, Some(local))
        }
    }
}
