//! Candidates in order of their distance on the screen, a few at a time, until one is visible.

use glam::DVec2;

use super::batch::CandidateBatch;
use super::resolve::CandidateResolver;
use super::{Feature, Snap, Snapped};
use crate::base::Progress;
use crate::bvh::TraversalStats;
use crate::camera::View;
use crate::geometry::Geometry;
use crate::scene::Role;
use crate::screen::{Screen, ScreenBounds};
use crate::traverse::{Accuracy, Hit, QueryContext, QueryOptions, ScreenTraversal};
use crate::visibility::VisibilityContext;

pub(super) type GeometryFilter<'w> = &'w dyn Fn(&Geometry) -> bool;

#[derive(Clone, Copy)]
pub(crate) struct SnapSearch<'a> {
    pub(crate) context: QueryContext<'a>,
    pub(crate) view: &'a View,
    pub(crate) options: QueryOptions,
    pub(crate) cursor: DVec2,
    pub(crate) radius: f64,
}

impl SnapSearch<'_> {
    pub(crate) fn best(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Option<Snapped> {
        let under_cursor = (kind == Snap::FACE).then(|| self.surfaces_under_cursor(false).pop()).flatten();
        under_cursor.or_else(|| self.near_cursor(kind, wanted, &[], false).into_iter().next())
    }

    pub(crate) fn all(&self, kind: Snap, wanted: GeometryFilter<'_>) -> Vec<Snapped> {
        let mut found = if kind == Snap::FACE { self.surfaces_under_cursor(true) } else { Vec::new() };
        found.extend(self.near_cursor(kind, wanted, &found, true));
        let mut known = std::collections::HashSet::new();
        found.retain(|snapped| {
            let ids = match snapped.feature {
                Feature::Surface { face, .. } => face.map(|face| [face; 2]),
                Feature::Vertex(vertex) => Some([vertex; 2]),
                Feature::Midpoint(ends) | Feature::Edge(ends) => Some(ends),
                Feature::Marker => None,
            };
            known.insert((snapped.object, ids))
        });
        found
    }

    /// These come from the ray, so that a snap agrees with a pick, and is exact on a shape.
    fn surfaces_under_cursor(&self, all: bool) -> Vec<Snapped> {
        let Some(ray) = self.view.ray_in_viewport(self.cursor) else { return Vec::new() };
        let context = QueryContext { accuracy: Accuracy::Exact, ..self.context };
        let mut hits = if all {
            context.all_hits(&ray)
        } else {
            context.first_hit(&ray, &mut TraversalStats::default()).into_iter().collect()
        };
        if self.is_visible_only() && hits.len() > 1 {
            let open = context.unoccluded_distance(&ray, Role::OCCLUDING);
            hits.retain(|hit| hit.distance <= open);
        }
        let mut found: Vec<Snapped> = hits.iter().map(|hit| Snapped::of_hit(hit, self.cursor)).collect();
        if self.options.point_size > 0.0 {
            self.with_resolver(|_, resolver| found.retain(|snapped| resolver.shows(snapped)));
        }
        found
    }

    pub(super) fn first_hit(&self) -> Option<Hit> {
        self.context.first_hit(&self.view.ray_in_viewport(self.cursor)?, &mut TraversalStats::default())
    }

    pub(super) fn is_visible_only(&self) -> bool {
        self.options.visible_only != Some(false)
    }

    fn with_resolver<R>(&self, work: impl FnOnce(&Screen<'_>, &mut CandidateResolver<'_>) -> R) -> Option<R> {
        let screen =
            Screen::of(self.view).narrowed([self.cursor - self.radius, self.cursor + self.radius])?;
        let progress = Progress::new(None);
        let shared = VisibilityContext::new(&self.context, screen, self.options.point_size, &progress);
        Some(work(&screen, &mut CandidateResolver::new(self, &screen, &shared)))
    }

    /// In order. Unless `all` are asked for, only the first is sure to be in its place. A shape that is `known` is
    /// left out.
    fn near_cursor(
        &self,
        kind: Snap,
        wanted: GeometryFilter<'_>,
        known: &[Snapped],
        all: bool,
    ) -> Vec<Snapped> {
        const FIRST_BATCH: usize = 3;
        // Within the nearest corner of the face under the cursor, each layer has so few candidates that one batch had better
        // take them all. Past this many pixels, something fine may lie beside that face.
        const CLOSE: f64 = 16.0;
        let search = |screen: &Screen<'_>, resolver: &mut CandidateResolver<'_>| {
            let (mut found, mut radius) = (Vec::new(), self.radius + screen.epsilon);
            let guess = (kind == Snap::VERTEX && !all).then(|| self.likely_vertex(screen, wanted)).flatten();
            if let Some(snapped) = guess.and_then(|guess| resolver.resolve(&guess, kind, radius)) {
                radius = radius.min(snapped.pixels + screen.epsilon);
                found.push(snapped);
            }
            let size = if all || guess.is_some() && radius < CLOSE { usize::MAX } else { FIRST_BATCH };
            let mut batch = CandidateBatch::new(size, radius);
            loop {
                self.fill(&mut batch, screen, kind, wanted);
                for candidate in &batch.candidates {
                    if candidate.pixels <= radius
                        && guess
                            .is_none_or(|guess| (guess.slot, guess.ids) != (candidate.slot, candidate.ids))
                        && let Some(snapped) = resolver.resolve(candidate, kind, radius)
                    {
                        radius = if all { radius } else { radius.min(snapped.pixels + screen.epsilon) };
                        found.push(snapped);
                    }
                }
                if batch.candidates.len() < batch.size || batch.limit > radius {
                    break;
                }
                batch.move_on(radius);
            }
            // Shapes are not candidates, as their place in the order is not known until they are resolved.
            if kind == Snap::FACE {
                let gap = |screen_bounds: &ScreenBounds| Some(screen_bounds.gap(self.cursor));
                ScreenTraversal::by_pixels(&self.context, screen, self.cursor, radius).objects(
                    &gap,
                    &mut |instance| {
                        if let Some(shape) = instance.bounded.geometry.as_shape()
                            && wanted(&instance.bounded.geometry)
                            && known.iter().all(|known| known.object != instance.record.id)
                        {
                            found.extend(resolver.on_shape(instance, shape, radius));
                        }
                    },
                );
            }
            ordered(found, screen.epsilon)
        };
        self.with_resolver(search).unwrap_or_default()
    }
}

/// By pixels; those that only rounding tells apart go by depth, and then stay in the order of their candidates' names.
fn ordered(mut found: Vec<Snapped>, epsilon: f64) -> Vec<Snapped> {
    found.sort_by(|a, b| a.pixels.total_cmp(&b.pixels));
    let mut rest = &mut found[..];
    while let Some(first) = rest.first() {
        let limit = first.pixels + epsilon;
        let tied;
        (tied, rest) = rest.split_at_mut(rest.partition_point(|snapped| snapped.pixels <= limit).max(1));
        tied.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.object.cmp(&b.object)));
    }
    found
}
