//! Finding the vertices, edges and faces that appear near the cursor.

use std::ops::Range;

use glam::DVec3;

use super::Snap;
use super::batch::{CandidateBatch, SnapCandidate};
use super::coverage_proof::CoverageProof;
use super::search::{GeometryFilter, SnapSearch};
use crate::geometry::{Meshlet, PrimFeature, Primitives};
use crate::math::nearest_point;
use crate::scene::Role;
use crate::screen::{ProjectedVertices, Screen};
use crate::traverse::{Cull, Instance, ProjectedMeshlet, ScreenTraversal};

impl SnapSearch<'_> {
    /// The nearest corner of the triangle under the cursor. It is mostly visible, and then leaves little to search.
    pub(super) fn likely_vertex(
        &self,
        screen: &Screen<'_>,
        wanted: GeometryFilter<'_>,
    ) -> Option<SnapCandidate> {
        let hit = self.first_hit()?;
        let (slot, vertices, weights) = (hit.object.0.slot, hit.vertices?, DVec3::from(hit.barycentric?));
        let instance = self.context.instance(slot, screen.view.eye)?;
        (wanted(&instance.bounded.geometry) && !instance.has_cutouts)
            .then(|| SnapCandidate::vertex(0.0, slot, vertices[weights.max_position()]))
    }

    pub(super) fn fill(
        &self,
        batch: &mut CandidateBatch,
        screen: &Screen<'_>,
        kind: Snap,
        wanted: GeometryFilter<'_>,
    ) {
        // A batch that takes all keeps its limit. It goes by depth then, and ends where its reach is covered.
        let (context, reach, by_depth) = (&self.context, batch.limit, batch.size == usize::MAX);
        let traversal = if by_depth {
            ScreenTraversal::by_depth_at(context, screen, self.cursor, reach)
        } else {
            ScreenTraversal::by_pixels(context, screen, self.cursor, reach)
        };
        let (mut vertices, mut proof) = (ProjectedVertices::NONE, CoverageProof::over(self.cursor, reach));
        traversal.walk(
            &|screen_bounds| {
                let gap = screen_bounds.gap(self.cursor);
                (gap <= reach).then_some(if by_depth { screen_bounds.depth } else { gap })
            },
            &|instance| kind.is_offered_by(&instance.bounded.geometry) && wanted(&instance.bounded.geometry),
            &mut |instance, leaf, projector| {
                let Some(projected) = ProjectedMeshlet::of(instance, projector, &leaf, &mut vertices) else {
                    self.offer_prims(batch, screen, kind, instance, leaf.prim_indices);
                    return if by_depth { f64::INFINITY } else { batch.tightened_limit() };
                };
                let nearby = projected.nearby(self.cursor, batch.limit);
                // Where faces are culled or have cut-outs, a vertex must be tried in each of its faces.
                let is_plain = instance.cull == Cull::None && !instance.has_cutouts;
                if kind == Snap::VERTEX && is_plain {
                    projected.nearest_vertices(nearby.vertices, self.cursor, batch.limit, |slot| {
                        self.offer_vertex(batch, screen, instance, &projected.meshlet, slot);
                        batch.tightened_limit()
                    });
                } else {
                    projected.nearest_triangles(nearby.triangles, self.cursor, batch.limit, |index| {
                        let prim_index = leaf.prim_indices.start + index as u32;
                        self.offer_prims(batch, screen, kind, instance, prim_index..prim_index + 1);
                        batch.tightened_limit()
                    });
                }
                if !by_depth {
                    return batch.limit;
                }
                let hides =
                    is_plain && self.is_visible_only() && instance.record.role.is_among(Role::OCCLUDING);
                let covered = hides.then(|| proof.add(instance, &projected, nearby.triangles)).flatten();
                covered.map_or(f64::INFINITY, |depth| depth + 2.0 * instance.error_bound)
            },
        );
        batch.sort();
    }

    fn offer_vertex(
        &self,
        batch: &mut CandidateBatch,
        screen: &Screen<'_>,
        instance: &Instance<'_>,
        meshlet: &Meshlet<'_>,
        slot: usize,
    ) {
        let Some(primitives) = instance.primitives() else { return };
        let point = instance.transform.transform_point3(meshlet.point(slot, primitives.positions()));
        if let Some(position) = screen.shown(point, &instance.sections) {
            batch.offer(SnapCandidate::vertex(
                position.distance(self.cursor),
                instance.slot(),
                meshlet.vertex(slot),
            ));
        }
    }

    fn offer_prims(
        &self,
        batch: &mut CandidateBatch,
        screen: &Screen<'_>,
        kind: Snap,
        instance: &Instance<'_>,
        prim_indices: Range<u32>,
    ) {
        let (slot, sections, has_cutouts) = (instance.slot(), &instance.sections[..], instance.has_cutouts);
        let Some(primitives) = instance.primitives() else { return };
        let gap = |corners: &[_]| {
            screen.with_outline(corners, sections, |outline, _| {
                nearest_point(outline, self.cursor).distance(self.cursor)
            })
        };
        let gap_to_point =
            |point| screen.shown(point, sections).map_or(f64::NAN, |at| at.distance(self.cursor));
        for prim_index in prim_indices {
            let Some(prim_corners) = instance
                .prim_corners(primitives, prim_index)
                .filter(|prim_corners| !instance.culls(screen, prim_corners))
            else {
                continue;
            };
            let vertices = primitives.vertices(prim_index..prim_index + 1);
            let mut offer = |pixels, ids, part| {
                batch.offer(SnapCandidate { pixels, slot, ids, prim_index, part, has_cutouts })
            };
            if let (Snap::FACE, Primitives::Triangles(mesh)) = (kind, primitives) {
                offer(gap(&prim_corners), [mesh.face_at(prim_index), prim_index], PrimFeature::Whole);
            } else if kind == Snap::VERTEX {
                for ((&point, &vertex), corner) in prim_corners.iter().zip(vertices).zip(0..) {
                    offer(gap_to_point(point), [vertex; 2], PrimFeature::Corner(corner));
                }
            } else {
                for side in primitives.sides(prim_index) {
                    let [a, b] = [usize::from(side), (usize::from(side) + 1) % vertices.len()];
                    // In one order, so that both its faces measure the very same distance.
                    let [a, b] = if vertices[a] < vertices[b] { [a, b] } else { [b, a] };
                    let is_own_midpoint = kind == Snap::MIDPOINT && self.options.feature_angle.is_none();
                    let pixels = if is_own_midpoint {
                        gap_to_point(prim_corners[a].midpoint(prim_corners[b]))
                    } else {
                        gap(&[prim_corners[a], prim_corners[b]])
                    };
                    if vertices[a] != vertices[b] {
                        offer(pixels, [vertices[a], vertices[b]], PrimFeature::Side(side));
                    }
                }
            }
        }
    }
}
