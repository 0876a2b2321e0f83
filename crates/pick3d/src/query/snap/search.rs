//! Candidates in order of their distance on the screen, a few at a time, until one is visible.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::resolve::Resolver;
use super::{Feature, Snap, Snapped};
use crate::geometry::{Part, Simplices};
use crate::math::convex::nearest_point;
use crate::query::Query;
use crate::query::instance::Instance;
use crate::query::leaf_sieve::LeafSieve;
use crate::query::outward::Outward;
use crate::query::sight::{Progress, Stage};
use crate::scene::Role;
use crate::view::{Footprint, Screen};
use crate::{Cull, Geometry};

type Wanted<'w> = &'w dyn Fn(&Geometry) -> bool;

#[derive(Clone, Copy)]
pub(in crate::query) struct Search<'a> {
    pub(in crate::query) query: Query<'a>,
    pub(in crate::query) cursor: DVec2,
    pub(in crate::query) radius: f64,
}

/// Something that may be snapped to, if it is visible.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    /// None of it is nearer to the cursor.
    pixels: f64,
    pub(super) slot: u32,
    /// The same for a vertex or an edge in whichever element it is met.
    pub(super) name: [u32; 2],
    pub(super) place: u32,
    pub(super) part: Part,
    /// It may then be in a hole of one face and not of the next, so each is tried.
    is_textured: bool,
}

impl Lead {
    fn key(&self) -> (u64, u32, [u32; 2], u32) {
        (self.pixels.to_bits(), self.slot, self.name, if self.is_textured { self.place } else { 0 })
    }
}

/// The nearest leads after the last that was tried.
struct Batch {
    leads: Vec<Lead>,
    size: usize,
    after: Option<Lead>,
    /// No farther lead can be among them.
    limit: f64,
}

impl Batch {
    #[inline]
    fn offer(&mut self, lead: Lead) {
        if lead.pixels <= self.limit && self.after.is_none_or(|after| lead.key() > after.key()) {
            // Among the last few is where a vertex mostly comes again.
            if !self.leads.iter().rev().take(4).any(|known| known.key() == lead.key()) {
                self.leads.push(lead);
            }
        }
    }

    fn settle(&mut self) {
        self.leads.sort_unstable_by_key(Lead::key);
        self.leads.dedup_by_key(|lead| lead.key());
        self.leads.truncate(self.size);
        if self.leads.len() == self.size {
            self.limit = self.leads[self.size - 1].pixels;
        }
    }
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
        // So few leads are within this many pixels that one batch had better take them all.
        const CLOSE: f64 = 2.0;
        let search = |screen: &Screen<'_>, resolver: &mut Resolver<'_>| {
            let (mut found, mut radius) = (Vec::new(), self.radius + screen.grain);
            let guess = (kind == Snap::VERTEX && !all).then(|| self.likely_vertex(screen, wanted)).flatten();
            if let Some(snapped) = guess.and_then(|guess| resolver.resolve(&guess, kind, radius)) {
                radius = radius.min(snapped.pixels + screen.grain);
                found.push(snapped);
            }
            let mut batch = Batch {
                leads: Vec::with_capacity(32),
                size: if all || !found.is_empty() && radius < CLOSE { usize::MAX } else { FIRST_BATCH },
                after: None,
                limit: radius,
            };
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
                (batch.after, batch.size, batch.limit) =
                    (batch.leads.pop(), batch.size.saturating_mul(4), radius);
                batch.leads.clear();
            }
            // Shapes are not leads, as their place in the order is not known until they are resolved.
            if kind == Snap::FACE {
                let gap = |footprint: &Footprint| Some(footprint.gap(self.cursor));
                Outward::by_pixels(&self.query.scope, screen, radius).objects(&gap, &mut |instance| {
                    if let Geometry::Shape(shape) = &instance.asset.geometry
                        && wanted(&instance.asset.geometry)
                        && known.iter().all(|known| known.object != instance.placed.id)
                    {
                        found.extend(resolver.on_shape(instance, shape, radius));
                    }
                });
            }
            ordered(found, screen.grain)
        };
        self.with_resolver(search).unwrap_or_default()
    }

    /// The nearest corner of the triangle under the cursor. It is mostly visible, and then leaves little to search.
    fn likely_vertex(&self, screen: &Screen<'_>, wanted: Wanted<'_>) -> Option<Lead> {
        let hit = self.query.cast(&self.query.ray_at(self.cursor)?)?;
        let (slot, vertices, weights) = (hit.object.0.slot, hit.vertices?, DVec3::from(hit.barycentric?));
        let instance = self.query.scope.instance(slot, screen.view.eye)?;
        let name = [vertices[weights.max_position()]; 2];
        (wanted(&instance.asset.geometry) && !instance.is_textured).then_some(Lead {
            pixels: 0.0,
            slot,
            name,
            place: u32::MAX,
            part: Part::Corner(0),
            is_textured: false,
        })
    }

    fn fill(&self, batch: &mut Batch, screen: &Screen<'_>, kind: Snap, wanted: Wanted<'_>) {
        let mut settled = 0;
        // A batch that takes all keeps its limit. It goes by depth then, and ends at a leaf that covers all its reach.
        let (scope, reach, by_depth) = (&self.query.scope, batch.limit, batch.size == usize::MAX);
        let outward = if by_depth {
            Outward::by_depth_at(scope, screen, self.cursor, reach)
        } else {
            Outward::by_pixels(scope, screen, reach)
        };
        outward.walk(
            &|footprint| {
                let gap = footprint.gap(self.cursor);
                (gap <= reach).then_some(if by_depth { footprint.depth } else { gap })
            },
            &|instance| kind.is_offered_by(&instance.asset.geometry) && wanted(&instance.asset.geometry),
            &mut |instance, leaf, probe| {
                // Where faces are culled or have holes, a vertex must be tried in each of its faces.
                let is_plain = instance.cull == Cull::None && !instance.is_textured;
                let (by_corners, limit) = (kind == Snap::VERTEX && is_plain, batch.limit);
                let mut offer = |places| {
                    self.offer_leaf(batch, screen, kind, instance, places);
                    if batch.leads.len() >= batch.size && batch.leads.len() > settled + settled / 2 {
                        batch.settle();
                        settled = batch.leads.len();
                    }
                    batch.limit
                };
                let sieve = LeafSieve::of(instance, probe, &leaf);
                match &sieve {
                    Some(sieve) => sieve.nearest(self.cursor, by_corners, limit, |index| {
                        offer(leaf.places.start + index..leaf.places.start + index + 1)
                    }),
                    None => _ = offer(leaf.places),
                }
                if !by_depth {
                    return batch.limit;
                }
                let hides =
                    is_plain && self.is_visible_only() && instance.placed.role.is_among(Role::OCCLUDING);
                let covering = sieve
                    .as_ref()
                    .filter(|_| hides)
                    .and_then(|sieve| sieve.depth_covering(self.cursor, reach));
                covering.map_or(f64::INFINITY, |depth| depth + 2.0 * instance.blur)
            },
        );
        batch.settle();
    }

    fn offer_leaf(
        &self,
        batch: &mut Batch,
        screen: &Screen<'_>,
        kind: Snap,
        instance: &Instance<'_>,
        places: Range<u32>,
    ) {
        let (slot, sections, is_textured) = (instance.slot(), &instance.sections[..], instance.is_textured);
        let Some(simplices) = instance.simplices() else { return };
        let gap = |corners: &[_]| {
            screen.with_outline(corners, sections, |outline, _| {
                nearest_point(outline, self.cursor).distance(self.cursor)
            })
        };
        let gap_to_point =
            |point| screen.shown(point, sections).map_or(f64::NAN, |at| at.distance(self.cursor));
        for place in places {
            let Some(simplex) =
                instance.simplex(simplices, place).filter(|simplex| !instance.culls(screen, simplex))
            else {
                continue;
            };
            let vertices = simplices.vertices(place..place + 1);
            let mut offer =
                |pixels, name, part| batch.offer(Lead { pixels, slot, name, place, part, is_textured });
            if let (Snap::FACE, Simplices::Triangles(mesh)) = (kind, simplices) {
                offer(gap(&simplex), [mesh.face_at(place), place], Part::Whole);
            } else if kind == Snap::VERTEX {
                for ((&point, &vertex), corner) in simplex.iter().zip(vertices).zip(0..) {
                    offer(gap_to_point(point), [vertex; 2], Part::Corner(corner));
                }
            } else {
                for side in simplices.sides(place) {
                    let [a, b] = [usize::from(side), (usize::from(side) + 1) % vertices.len()];
                    // In one order, so that both its faces measure the very same distance.
                    let [a, b] = if vertices[a] < vertices[b] { [a, b] } else { [b, a] };
                    let is_own_midpoint = kind == Snap::MIDPOINT && self.query.manner.feature_angle.is_none();
                    let pixels = if is_own_midpoint {
                        gap_to_point(simplex[a].midpoint(simplex[b]))
                    } else {
                        gap(&[simplex[a], simplex[b]])
                    };
                    if vertices[a] != vertices[b] {
                        offer(pixels, [vertices[a], vertices[b]], Part::Side(side));
                    }
                }
            }
        }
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
