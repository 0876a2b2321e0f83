//! Finding the vertices, edges and faces of one object that appear near the cursor.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use super::Snap;
use super::candidate_source::{CandidateSource, Pending};
use super::collector::SnapCollector;
use super::coverage::Coverage;
use super::search::SnapSearch;
use crate::bvh::Leaf;
use crate::geometry::FeatureIndex;
use crate::screen::Screen;
use crate::traverse::{ConeTraversal, Cull, Instance, MeshletCuller, break_if};

impl SnapSearch<'_> {
    /// `narrow` passes on to the traversal what the collector has learnt. Breaks if the collector gives up.
    pub(super) fn offer_object(
        &self,
        instance: &Instance<'_>,
        screen: &Screen<'_>,
        traversal: &ConeTraversal<'_, '_>,
        collector: &RefCell<SnapCollector<'_>>,
        narrow: &dyn Fn(&SnapCollector<'_>),
        pending: &mut Pending,
    ) -> ControlFlow<()> {
        // With fewer primitives than this, a first look along the cursor's own ray saves nothing.
        const MANY: u32 = 2000;
        let Some(primitives) = instance.primitives() else {
            let collector = &mut *collector.borrow_mut();
            collector.offer_shape(instance);
            return break_if(collector.gives_up());
        };
        let kind = collector.borrow().kind;
        if kind == Snap::FACE && instance.is_edge_on(screen) {
            return ControlFlow::Continue(());
        }
        let angle = self.options.feature_angle.filter(|_| kind == Snap::EDGE || kind == Snap::MIDPOINT);
        let mesh = primitives.as_mesh();
        let index =
            mesh.zip(angle).and_then(|(mesh, angle)| mesh.feature_index(angle, &instance.transform.matrix3));
        let mut source = CandidateSource::new(&collector.borrow(), instance, primitives, angle, pending);
        let mut culler = None;
        // The first prim index of each leaf, of up to two, that the look along the cursor's ray has gathered.
        let gathered = Cell::new([None; 2]);
        // The leaf is of the index's tree, if one is given.
        let mut visit = |leaf: Leaf, index: Option<&FeatureIndex>, coverage: Option<&mut Coverage>| {
            let collector = &mut *collector.borrow_mut();
            if let Some(index) = index {
                source.add_feature_edges(collector, index, &leaf);
            } else if let Some(meshlet) = mesh.and_then(|mesh| mesh.blas().meshlet(&leaf)) {
                let frame = &primitives.tree().frame;
                let culler =
                    culler.get_or_insert_with(|| MeshletCuller::new(screen, instance, frame, self.cursor));
                let is_whole = has_every_face(instance, &leaf);
                if !gathered.get().contains(&Some(leaf.prim_indices.start)) {
                    source.add_meshlet(collector, culler, &meshlet, &leaf, is_whole);
                }
                if let Some(depth) = coverage
                    .filter(|_| is_whole)
                    .and_then(|it| it.add(screen, instance, culler, &meshlet, primitives.positions()))
                {
                    traversal.farthest.set(traversal.farthest.get().min(depth));
                }
            } else {
                source.add_primitives(collector, leaf);
            }
            if source.is_full() {
                source.resolve(collector);
            }
            narrow(collector);
            break_if(collector.gives_up())
        };
        let fetch = |leaf: &Leaf| {
            if index.is_none() {
                primitives.fetch(leaf)
            }
        };
        let mut coverage = None;
        if primitives.len() > MANY && collector.borrow().wants_seed() && angle.is_none() {
            // What lies right under the cursor is mostly visible, and then leaves little to search.
            traversal.radius.set(0.0);
            _ = traversal.leaves(instance, primitives.tree(), &fetch, &mut |leaf| {
                let (start, [last, _]) = (leaf.prim_indices.start, gathered.get());
                let flow = visit(leaf, None, None);
                gathered.set([Some(start), last]);
                break_if(flow.is_break() || last.is_some() || !collector.borrow().wants_seed())
            });
            let collector = &collector.borrow();
            narrow(collector);
            let may_cover = collector.has_visible_best() && instance.occludes();
            coverage = may_cover.then(|| Coverage::new(collector.radius));
        }
        let index = index.as_deref();
        let tree = index.map_or(primitives.tree(), FeatureIndex::tree);
        traversal.leaves(instance, tree, &fetch, &mut |leaf| visit(leaf, index, coverage.as_mut()))?;
        if let Some(changed) = index.and_then(FeatureIndex::changed) {
            traversal.leaves(instance, primitives.tree(), &fetch, &mut |leaf| {
                let is_unchanged =
                    changed.gaps(leaf.prim_indices.clone()).next().as_ref() == Some(&leaf.prim_indices);
                if is_unchanged { ControlFlow::Continue(()) } else { visit(leaf, None, None) }
            })?;
        }
        let collector = &mut *collector.borrow_mut();
        source.resolve(collector);
        break_if(collector.gives_up())
    }
}

#[inline]
fn has_every_face(instance: &Instance<'_>, leaf: &Leaf) -> bool {
    instance.cull == Cull::None
        && !instance.has_cutouts
        && (!instance.filters_prims() || instance.keeps_all(leaf.prim_indices.clone()))
}
