//! Candidates in order of their distance on the screen, a few at a time, until one is visible.

use glam::DVec2;

use super::batch::Batch;
use super::resolve::Resolver;
use super::{Feature, Snap, Snapped};
use crate::Geometry;
use crate::query::Query;
use crate::query::outward::Outward;
use crate::query::sight::{Progress, Stage};
use crate::scene::Role;
use crate::view::{Footprint, Screen};

pub(super) type Wanted<'w> = &'w dyn Fn(&Geometry) -> bool;

#[derive(Clone, Copy)]
pub(in crate::query) struct Search<'a> {
    pub(in crate::query) query: Query<'a>,
    pub(in crate::query) cursor: DVec2,
    pub(in crate::query) radius: f64,
}

impl Search<'_> {
    pub(in crate::query) fn best(&self, kind: Snap, wanted: Wanted<'_>) -> Option<Snapped> {
        let under_cursor = (kind == Snap::FACE).then(|| self.surfaces_under_cursor(false).pop()).flatten();
        under_cursor.or_else(|| self.near_cursor(kind, wanted, &[], false).into_iter().next())
    }

    pub(in crate::query) fn all(&self, kind: Snap, wanted: Wanted<'_>) -> Vec<Snapped> {
        let mut found = if kind == Snap::FACE { self.surfaces_under_cursor(true) } else { Vec::new() };
        found.extend(self.near_cursor(kind, wanted, &found, true));
        let mut known = std::collections::HashSet::new();
        found.retain(|snapped| {
            let name = match snapped.feature {
                Feature::Surface { face, .. } => face.map(|face| [face; 2]),
                Feature::Vertex(vertex) => Some([vertex; 2]),
                Feature::Midpoint(ends) | Feature::Edge(ends) => Some(ends),
                Feature::Marker => None,
            };
            known.insert((snapped.object, name))
        });
        found
    }

    /// These come from the ray, so that a snap agrees with a pick, and is exact on a shape.
    fn surfaces_under_cursor(&self, all: bool) -> Vec<Snapped> {
        let Some(ray) = self.query.ray_at(self.cursor) else { return Vec::new() };
        let query = self.query.accuracy(crate::Accuracy::Exact);
        let mut hits = if all { query.cast_all(&ray) } else { query.cast(&ray).into_iter().collect() };
        if self.is_visible_only() && hits.len() > 1 {
            let open = query.scope.open_distance(&ray, Role::OCCLUDING);
            hits.retain(|hit| hit.distance <= open);
        }
        let mut found: Vec<Snapped> = hits.iter().map(|hit| Snapped::of_hit(hit, self.cursor)).collect();
        if self.query.manner.point_size > 0.0 {
            self.with_resolver(|_, resolver| found.retain(|snapped| resolver.shows(snapped)));
        }
        found
    }

    pub(super) fn is_visible_only(&self) -> bool {
        self.query.manner.visible_only != Some(false)
    }

    fn with_resolver<R>(&self, work: impl FnOnce(&Screen<'_>, &mut Resolver<'_>) -> R) -> Option<R> {
        let screen =
            Screen::of(self.query.view).narrowed([self.cursor - self.radius, self.cursor + self.radius])?;
        let progress = Progress::new(None);
        let stage = Stage::new(&self.query.scope, screen, self.query.manner.point_size, &progress);
        Some(work(&screen, &mut Resolver::new(self, &screen, &stage)))
    }

    /// In order. Unless `all` are asked for, only the first is sure to be in its place. A shape that is `known` is
    /// left out.
    fn near_cursor(&self, kind: Snap, wanted: Wanted<'_>, known: &[Snapped], all: bool) -> Vec<Snapped> {
        const FIRST_BATCH: usize = 3;
        // Within the nearest corner of the face under the cursor, each layer has so few leads that one batch had better
        // take them all. Past this many pixels, something fine may lie beside that face.
        const CLOSE: f64 = 16.0;
        let search = |screen: &Screen<'_>, resolver: &mut Resolver<'_>| {
            let (mut found, mut radius) = (Vec::new(), self.radius + screen.grain);
            let guess = (kind == Snap::VERTEX && !all).then(|| self.likely_vertex(screen, wanted)).flatten();
            if let Some(snapped) = guess.and_then(|guess| resolver.resolve(&guess, kind, radius)) {
                radius = radius.min(snapped.pixels + screen.grain);
                found.push(snapped);
            }
            let size = if all || guess.is_some() && radius < CLOSE { usize::MAX } else { FIRST_BATCH };
            let mut batch = Batch::new(size, radius);
            loop {
                self.fill(&mut batch, screen, kind, wanted);
                for lead in &batch.leads {
                    if lead.pixels <= radius
                        && guess.is_none_or(|guess| (guess.slot, guess.name) != (lead.slot, lead.name))
                        && let Some(snapped) = resolver.resolve(lead, kind, radius)
                    {
                        radius = if all { radius } else { radius.min(snapped.pixels + screen.grain) };
                        found.push(snapped);
                    }
                }
                if batch.leads.len() < batch.size || batch.limit > radius {
                    break;
                }
                batch.move_on(radius);
            }
            // Shapes are not leads, as their place in the order is not known until they are resolved.
            if kind == Snap::FACE {
                let gap = |footprint: &Footprint| Some(footprint.gap(self.cursor));
                Outward::by_pixels(&self.query.scope, screen, self.cursor, radius).objects(
                    &gap,
                    &mut |instance| {
                        if let Geometry::Shape(shape) = &instance.asset.geometry
                            && wanted(&instance.asset.geometry)
                            && known.iter().all(|known| known.object != instance.placed.id)
                        {
                            found.extend(resolver.on_shape(instance, shape, radius));
                        }
                    },
                );
            }
            ordered(found, screen.grain)
        };
        self.with_resolver(search).unwrap_or_default()
    }
}

/// By pixels; those that only rounding tells apart go by depth, and then stay in the order of their leads' names.
fn ordered(mut found: Vec<Snapped>, grain: f64) -> Vec<Snapped> {
    found.sort_by(|a, b| a.pixels.total_cmp(&b.pixels));
    let mut rest = &mut found[..];
    while let Some(first) = rest.first() {
        let limit = first.pixels + grain;
        let tied;
        (tied, rest) = rest.split_at_mut(rest.partition_point(|snapped| snapped.pixels <= limit).max(1));
        tied.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.object.cmp(&b.object)));
    }
    found
}
