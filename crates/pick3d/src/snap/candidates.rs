//! Finding the vertices, edges and faces of one object that appear near the cursor.

use std::cell::{LazyCell, RefCell};
use std::ops::ControlFlow;

use super::collector::SnapCollector;
use super::search::SnapSearch;
use super::{Feature, Snap};
use crate::bvh::Leaf;
use crate::geometry::{Geometry, Primitives, RunCache};
use crate::screen::{NodeProjector, ProjectedVertices, Screen};
use crate::traverse::{ConeTraversal, Cull, Instance, ProjectedMeshlet, break_if};

impl SnapSearch<'_> {
    /// `narrow` is called after each leaf, to pass on to the traversal what the collector has learnt.
    pub(super) fn offer_object(
        &self,
        instance: &Instance<'_>,
        screen: &Screen<'_>,
        traversal: &ConeTraversal<'_, '_>,
        collector: &RefCell<SnapCollector<'_>>,
        narrow: &mut dyn FnMut(),
    ) {
        // With fewer primitives than this, a first look along the cursor's own ray saves nothing.
        const MANY: u32 = 2000;
        let Some(primitives) = instance.primitives() else {
            collector.borrow_mut().offer_shape(instance);
            return narrow();
        };
        let kind = collector.borrow().kind;
        let angle = self.options.feature_angle.filter(|_| kind == Snap::EDGE || kind == Snap::MIDPOINT);
        let mesh = primitives.as_mesh();
        if let Some(index) =
            mesh.zip(angle).and_then(|(mesh, angle)| mesh.feature_index(angle, &instance.transform.matrix3))
        {
            _ = traversal.leaves(instance, &index.segments.tree, &|_| {}, &mut |leaf| {
                for edge in index.edges_in(&leaf) {
                    collector.borrow_mut().offer_side(
                        instance,
                        primitives,
                        edge.prim_index,
                        edge.ends,
                        &mut || Some(edge.run),
                    );
                }
                narrow();
                ControlFlow::Continue(())
            });
            return;
        }
        let projector = LazyCell::new(|| {
            NodeProjector::new(screen, &primitives.tree().frame, &instance.transform, &instance.sections)
        });
        let mut source = CandidateSource { instance, primitives, angle, runs: RunCache::default() };
        let mut room = None;
        let mut visit = |leaf: Leaf| {
            let projected = mesh.and_then(|_| {
                ProjectedMeshlet::of(instance, &projector, &leaf, room.get_or_insert(ProjectedVertices::NONE))
            });
            source.offer_leaf(&mut collector.borrow_mut(), &leaf, projected);
            narrow();
        };
        if primitives.len() > MANY && collector.borrow().wants_seed() && angle.is_none() {
            // What lies right under the cursor is mostly visible, and then leaves little to search.
            let mut leaves = 0;
            _ = ConeTraversal::new(&self.context, screen, self.cursor, 0.0).leaves(
                instance,
                primitives.tree(),
                &|leaf| primitives.fetch(leaf),
                &mut |leaf| {
                    visit(leaf);
                    leaves += 1;
                    break_if(leaves == 2 || !collector.borrow().wants_seed())
                },
            );
        }
        _ = traversal.leaves(instance, primitives.tree(), &|leaf| primitives.fetch(leaf), &mut |leaf| {
            visit(leaf);
            ControlFlow::Continue(())
        });
    }
}

struct CandidateSource<'s> {
    instance: &'s Instance<'s>,
    primitives: Primitives<'s>,
    /// Of feature edges, if only those count.
    angle: Option<f64>,
    runs: RunCache,
}

impl CandidateSource<'_> {
    fn offer_leaf(
        &mut self,
        collector: &mut SnapCollector<'_>,
        leaf: &Leaf,
        projected: Option<ProjectedMeshlet<'_>>,
    ) {
        let (instance, primitives, cursor) = (self.instance, self.primitives, collector.cursor);
        let Some(projected) = projected else {
            return leaf.prim_indices.clone().for_each(|prim_index| self.offer_prim(collector, prim_index));
        };
        let nearby = projected.nearby(cursor, collector.radius);
        // Where faces are culled, filtered or cut out, a vertex must be tried in each of its faces.
        if collector.kind == Snap::VERTEX
            && instance.cull == Cull::None
            && !instance.has_cutouts
            && !instance.filters_prims()
        {
            projected.nearest_vertices(nearby.vertices, cursor, collector.radius, |local_index| {
                let (vertex, point) = (
                    projected.meshlet.vertex(local_index),
                    projected.meshlet.point(local_index, primitives.positions()),
                );
                collector.offer_point(instance, u32::MAX, Feature::Vertex(vertex), point);
                collector.radius
            });
        } else {
            projected.nearest_triangles(nearby.triangles, cursor, collector.radius, |index| {
                self.offer_prim(collector, leaf.prim_indices.start + index as u32);
                collector.radius
            });
        }
    }

    fn offer_prim(&mut self, collector: &mut SnapCollector<'_>, prim_index: u32) {
        let Self { instance, primitives, angle, .. } = *self;
        let vertices = primitives.vertices(prim_index..prim_index + 1);
        if collector.kind == Snap::FACE {
            if let Some(corners) = instance.prim_corners(primitives, prim_index) {
                collector.offer_triangle(instance, Some(prim_index), &corners);
            }
        } else if collector.kind == Snap::VERTEX {
            if collector.is_pickable(instance, primitives, prim_index) {
                for &vertex in vertices {
                    let feature = instance
                        .bounded
                        .geometry
                        .as_marker()
                        .map_or(Feature::Vertex(vertex), |_| Feature::Marker);
                    collector.offer_point(instance, prim_index, feature, primitives.positions().get(vertex));
                }
            }
        } else if !vertices.is_empty() {
            for side in primitives.sides(prim_index).map(usize::from) {
                let [a, b] = [vertices[side], vertices[(side + 1) % vertices.len()]];
                // In one order, so that both its faces measure the very same distance.
                let ends = [a.min(b), a.max(b)];
                collector.offer_side(instance, primitives, prim_index, ends, &mut || match (
                    angle,
                    &instance.bounded.geometry,
                ) {
                    (None, _) => Some(ends),
                    (Some(angle), Geometry::Mesh(mesh)) => {
                        mesh.feature_run(prim_index, side, angle, &instance.transform.matrix3, &mut self.runs)
                    }
                    (Some(_), Geometry::Polylines(lines)) => Some(lines.run(prim_index, &mut self.runs)),
                    (Some(_), Geometry::Shape(_) | Geometry::PointCloud(_) | Geometry::Marker(_)) => None,
                });
            }
        }
    }
}
