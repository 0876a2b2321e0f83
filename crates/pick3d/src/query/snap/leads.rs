//! Finding the vertices, edges and faces that appear near the cursor.

use std::ops::Range;

use glam::DVec3;

use super::Snap;
use super::batch::{Batch, Lead};
use super::lid::Lid;
use super::search::{Search, Wanted};
use crate::Cull;
use crate::geometry::{Part, Patch, Simplices};
use crate::math::convex::nearest_point;
use crate::query::instance::Instance;
use crate::query::leaf_sieve::LeafSieve;
use crate::query::outward::Outward;
use crate::scene::Role;
use crate::view::{Dots, Screen};

impl Search<'_> {
    /// The nearest corner of the triangle under the cursor. It is mostly visible, and then leaves little to search.
    pub(super) fn likely_vertex(&self, screen: &Screen<'_>, wanted: Wanted<'_>) -> Option<Lead> {
        let hit = self.query.cast(&self.query.ray_at(self.cursor)?)?;
        let (slot, vertices, weights) = (hit.object.0.slot, hit.vertices?, DVec3::from(hit.barycentric?));
        let instance = self.query.scope.instance(slot, screen.view.eye)?;
        (wanted(&instance.asset.geometry) && !instance.is_textured)
            .then(|| Lead::vertex(0.0, slot, vertices[weights.max_position()]))
    }

    pub(super) fn fill(&self, batch: &mut Batch, screen: &Screen<'_>, kind: Snap, wanted: Wanted<'_>) {
        // A batch that takes all keeps its limit. It goes by depth then, and ends where its reach is covered.
        let (scope, reach, by_depth) = (&self.query.scope, batch.limit, batch.size == usize::MAX);
        let outward = if by_depth {
            Outward::by_depth_at(scope, screen, self.cursor, reach)
        } else {
            Outward::by_pixels(scope, screen, self.cursor, reach)
        };
        let (mut dots, mut lid) = (Dots::NONE, Lid::over(self.cursor, reach));
        outward.walk(
            &|footprint| {
                let gap = footprint.gap(self.cursor);
                (gap <= reach).then_some(if by_depth { footprint.depth } else { gap })
            },
            &|instance| kind.is_offered_by(&instance.asset.geometry) && wanted(&instance.asset.geometry),
            &mut |instance, leaf, probe| {
                let Some(sieve) = LeafSieve::of(instance, probe, &leaf, &mut dots) else {
                    self.offer_places(batch, screen, kind, instance, leaf.places);
                    return if by_depth { f64::INFINITY } else { batch.tightened_limit() };
                };
                let nearby = sieve.nearby(self.cursor, batch.limit);
                // Where faces are culled or have holes, a vertex must be tried in each of its faces.
                let is_plain = instance.cull == Cull::None && !instance.is_textured;
                if kind == Snap::VERTEX && is_plain {
                    sieve.nearest_dots(nearby.dots, self.cursor, batch.limit, |slot| {
                        self.offer_vertex(batch, screen, instance, &sieve.patch, slot);
                        batch.tightened_limit()
                    });
                } else {
                    sieve.nearest_triangles(nearby.triangles, self.cursor, batch.limit, |index| {
                        let place = leaf.places.start + index as u32;
                        self.offer_places(batch, screen, kind, instance, place..place + 1);
                        batch.tightened_limit()
                    });
                }
                if !by_depth {
                    return batch.limit;
                }
                let hides =
                    is_plain && self.is_visible_only() && instance.placed.role.is_among(Role::OCCLUDING);
                let covered = hides.then(|| lid.add(instance, &sieve, nearby.triangles)).flatten();
                covered.map_or(f64::INFINITY, |depth| depth + 2.0 * instance.blur)
            },
        );
        batch.settle();
    }

    fn offer_vertex(
        &self,
        batch: &mut Batch,
        screen: &Screen<'_>,
        instance: &Instance<'_>,
        patch: &Patch<'_>,
        slot: usize,
    ) {
        let Some(simplices) = instance.simplices() else { return };
        let point = instance.transform.transform_point3(patch.point(slot, simplices.positions()));
        if let Some(position) = screen.shown(point, &instance.sections) {
            batch.offer(Lead::vertex(position.distance(self.cursor), instance.slot(), patch.vertex(slot)));
        }
    }

    fn offer_places(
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
