//! The objects, groups, faces, edges and vertices in a shape. Screen regions and volumes differ only in their tests.

use std::cell::{Cell, LazyCell};
use std::ops::{ControlFlow, Range};

use glam::{DAffine3, DVec3, DVec4};

use super::context::{Cuts, QueryContext};
use super::instance::Instance;
use super::projected_meshlet::LeafOverlap;
use crate::base::{BitSet, Progress};
use crate::bvh::{BvhFrame, Leaf, Node, WIDTH};
use crate::geometry::{Geometry, Mesh, PrimCorners, PrimFeature, Primitives, Triangle};
use crate::intersect::Shape;
use crate::math::Overlap;
use crate::selection::{Mode, Selection, Target};

/// A part of the world. Points, transforms and planes are all measured from its origin.
///
/// What an instance's sections cut away is neither inside nor outside. A thing is enclosed if it touches, and none
/// of it protrudes.
pub(crate) trait OverlapShape {
    fn origin(&self) -> DVec3;

    /// Classifies the boxes of a tree. One that is inside must be wholly kept by the sections.
    fn node_test(
        &self,
        frame: &BvhFrame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH];

    /// Whether some of one to three corners' hull is inside.
    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool;

    /// Whether some of it is outside.
    fn protrudes(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool;

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool;

    fn shape_protrudes(&self, instance: &Instance<'_>, shape: &Shape) -> bool;

    /// Sorts all the elements of a leaf at once, where it can. With `by_touch`, one that touches counts as inside.
    fn leaf_test(
        &self,
        _instance: &Instance<'_>,
        _by_touch: bool,
    ) -> impl FnMut(&Leaf) -> Option<LeafOverlap> {
        |_| None
    }

    /// Whether [`ignores`](Self::ignores) can be true for this instance.
    fn may_ignore_prims(&self, _instance: &Instance<'_>) -> bool {
        false
    }

    /// Whether an element, with its sides and corners, cannot touch wherever it is.
    fn ignores(&self, _instance: &Instance<'_>, _corners: &[DVec3]) -> bool {
        false
    }
}

impl<'a> QueryContext<'a> {
    /// Everything in the shape, or some of it if the query is cancelled.
    pub(crate) fn select_overlapping<Z: OverlapShape>(
        &self,
        shape: &Z,
        target: Target,
        mode: Mode,
        progress: &Progress<'_>,
    ) -> Selection {
        let (mut selection, mut slots) = (Selection::new(target), Vec::new());
        Self { cuts: Cuts::None, ..*self }.slots_in(shape, &mut |slot| slots.push(slot));
        let weight = |slot: u32| {
            self.tlas
                .unposed(self.scene, slot)
                .and_then(Geometry::primitives)
                .map_or(1, |it| it.len() as usize)
        };
        progress.expect(slots.iter().map(|&slot| weight(slot)).sum());
        let mut previous: Option<(u32, Option<BitSet>)> = None;
        for slot in slots.into_iter().take_while(|_| !progress.is_cancelled()) {
            let Some(instance) = &self.instance(slot, shape.origin()) else { continue };
            let query = OverlapQuery { shape, instance, mode, progress, reported: Cell::new(0) };
            if previous.as_ref().is_none_or(|&(previous, _)| !self.is_copy(slot, previous)) {
                // A cap has no elements to name, but is part of its object and its group.
                let has_caps = matches!(target, Target::Object | Target::Group);
                let caps = has_caps.then(|| self.cuts_of(slot)).into_iter().flatten();
                let caps: Vec<_> = caps.filter_map(|slot| self.instance(slot, shape.origin())).collect();
                let caps: Vec<_> = caps
                    .iter()
                    .map(|instance| OverlapQuery { instance, reported: Cell::new(usize::MAX), ..query })
                    .collect();
                let pieces = || std::iter::once(&query).chain(&caps);
                let found = match target {
                    _ if caps.is_empty() && query.holds_packed_mesh(target) => {
                        Some(query.packed_elements(target))
                    }
                    Target::Object => (pieces().any(OverlapQuery::touches_object)
                        && pieces().all(OverlapQuery::fits_object))
                    .then(BitSet::default),
                    Target::Group => Some(OverlapQuery::groups(pieces())),
                    Target::Face | Target::Edge | Target::Vertex => Some(query.elements(target)),
                };
                previous = Some((slot, found));
            }
            if let Some((_, Some(elements))) = &previous {
                selection.put(instance.record.id, &instance.bounded.geometry, elements);
            }
            progress.advance(weight(slot).saturating_sub(query.reported.get()));
        }
        selection
    }

    /// Visits the objects whose bounds may be in the shape.
    pub(crate) fn instances_in(&self, shape: &impl OverlapShape, visit: &mut dyn FnMut(Instance<'a>)) {
        self.slots_in(shape, &mut |slot| _ = self.instance(slot, shape.origin()).map(&mut *visit));
    }

    fn slots_in(&self, shape: &impl OverlapShape, visit: &mut dyn FnMut(u32)) {
        let visit_slot = |slot| {
            visit(slot);
            f64::INFINITY
        };
        self.enter(f64::INFINITY, true, visit_slot, |tree, _, visit_slot| {
            let transform = tree.to_world(shape.origin());
            let mut node_test = shape.node_test(&tree.bvh.frame, &transform, &[]);
            let _ = tree.bvh.classify(
                &mut |node| node_test(node).map(Overlap::at_most_partly),
                &mut |leaf, _| {
                    visit_slot(leaf.start);
                    ControlFlow::Continue(())
                },
            );
        });
    }
}

/// One object against a shape.
pub(crate) struct OverlapQuery<'s, Z> {
    pub(crate) shape: &'s Z,
    pub(crate) instance: &'s Instance<'s>,
    pub(crate) mode: Mode,
    pub(crate) progress: &'s Progress<'s>,
    /// The prim index up to which progress has been reported.
    pub(crate) reported: Cell<usize>,
}

impl<Z: OverlapShape> OverlapQuery<'_, Z> {
    /// Whether the object is a packed mesh that is all inside, and need not be unpacked to list these elements.
    fn holds_packed_mesh(&self, target: Target) -> bool {
        let Self { shape, instance, .. } = *self;
        let is_listed = matches!(target, Target::Object | Target::Face | Target::Vertex);
        let is_packed = instance.bounded.geometry.as_mesh().is_some_and(Mesh::is_packed);
        let may_hold = is_listed && is_packed && self.is_plain() && !instance.filters_prims();
        instance.bounded.bounds.filter(|bounds| may_hold && bounds.is_proper()).is_some_and(|bounds| {
            let frame = BvhFrame::new(&bounds, bounds.centre());
            let mut node_test = shape.node_test(&frame, &instance.transform, &instance.sections);
            node_test(&Node::over(frame.enclose(&bounds)))[0] == Overlap::Inside
        })
    }

    fn packed_elements(&self, target: Target) -> BitSet {
        let mesh = self.instance.bounded.geometry.as_mesh().filter(|_| target != Target::Object);
        let mut set = BitSet::default();
        for Triangle { face, vertices } in mesh.into_iter().flat_map(Mesh::triangles) {
            let numbers = if target == Target::Face { &[face][..] } else { &vertices };
            numbers.iter().for_each(|&number| _ = set.insert(number));
        }
        set
    }

    fn touches_object(&self) -> bool {
        let Self { shape, instance, .. } = *self;
        match instance.bounded.geometry.as_shape() {
            Some(analytic) => shape.touches_shape(instance, analytic),
            None => self.any(&mut |_, prim_corners| shape.touches(instance, prim_corners)),
        }
    }

    /// Whether the mode allows the object, if it touches.
    pub(crate) fn fits_object(&self) -> bool {
        let Self { shape, instance, mode, .. } = *self;
        match (instance.bounded.geometry.as_shape(), instance.primitives()) {
            _ if mode == Mode::Touch => true,
            (Some(analytic), _) => !shape.shape_protrudes(instance, analytic),
            (_, None) => false,
            (_, Some(primitives)) => {
                let tree = primitives.tree();
                let mut node_test = shape.node_test(&tree.frame, &instance.transform, &instance.sections);
                let undecided =
                    |verdict| if verdict == Overlap::Inside { Overlap::Outside } else { Overlap::Partly };
                let search =
                    tree.classify(&mut |node| node_test(node).map(undecided), &mut |mut prim_indices, _| {
                        self.reach(prim_indices.start)?;
                        break_if(prim_indices.any(|prim_index| self.prim_protrudes(primitives, prim_index)))
                    });
                search.is_continue()
            }
        }
    }

    /// Whether any element near the shape, given with its prim index, passes a test.
    pub(crate) fn any(&self, test: &mut dyn FnMut(u32, &PrimCorners) -> bool) -> bool {
        let Some(primitives) = self.instance.primitives() else { return false };
        let search = self.runs(primitives, true, &mut |mut prim_indices, _| {
            break_if(prim_indices.any(|prim_index| {
                self.prim_corners(primitives, prim_index)
                    .is_some_and(|prim_corners| test(prim_index, &prim_corners))
            }))
        });
        search.is_break()
    }

    /// Reports that the traversal has come this far, and breaks if it is cancelled.
    #[inline]
    fn reach(&self, prim_index: u32) -> ControlFlow<()> {
        const PRIMS_BETWEEN_REPORTS: usize = 2048;
        let advance = (prim_index as usize).saturating_sub(self.reported.get());
        // A leaf that an edit has moved to the end says nothing of how much is left.
        if advance >= PRIMS_BETWEEN_REPORTS
            && self.instance.primitives().is_some_and(|it| !it.is_in_page(prim_index))
        {
            self.reported.set(prim_index as usize);
            self.progress.advance(advance);
        }
        break_if(self.progress.is_cancelled())
    }

    /// The numbers of the faces, edges or vertices in the shape.
    pub(crate) fn elements(&self, target: Target) -> BitSet {
        let mut set = BitSet::default();
        let Some(primitives) =
            self.instance.primitives().filter(|_| target.is_in(&self.instance.bounded.geometry))
        else {
            return set;
        };
        let is_plain = self.is_plain();
        // Neither a diagonal's `NO_EDGE` nor a wild number from a damaged file names anything.
        let count = LazyCell::new(|| target.count_in(&self.instance.bounded.geometry) as u32);
        let mut protruding = BitSet::default();
        let by_touch = target == Target::Face && self.mode == Mode::Touch;
        let _ = self.runs(primitives, by_touch, &mut |prim_indices, inside| {
            let count = *count;
            let is_partial = target == Target::Face && self.mode == Mode::Enclose && has_polygons(primitives);
            if inside && is_plain && !is_partial {
                for shown in self.instance.shown_ranges(prim_indices) {
                    set.insert_below(count, element_ids(primitives, shown, target));
                }
                return ControlFlow::Continue(());
            }
            for prim_index in prim_indices {
                let Some(prim_corners) = self.prim_corners(primitives, prim_index) else { continue };
                for (&number, index) in
                    element_ids(primitives, prim_index..prim_index + 1, target).iter().zip(0..)
                {
                    let is_known = set.contains(number);
                    let part = match target {
                        _ if number >= count => continue,
                        Target::Vertex if !is_known => PrimFeature::Corner(index),
                        Target::Edge if !is_known => PrimFeature::Side(index),
                        Target::Face if !protruding.contains(number) => PrimFeature::Whole,
                        _ => continue,
                    };
                    if !(inside || self.holds(&prim_corners.part(part))) {
                        continue;
                    } else if is_partial && !is_known && self.face_protrudes(primitives, number) {
                        protruding.insert(number);
                        continue;
                    }
                    set.insert(number);
                }
            }
            ControlFlow::Continue(())
        });
        set
    }

    /// Whether every element that is inside counts, unless its group is hidden.
    pub(super) fn is_plain(&self) -> bool {
        !self.instance.calls_filter()
            && !self.shape.may_ignore_prims(self.instance)
            && self.instance.bounded.is_finite()
    }

    pub(super) fn runs(
        &self,
        primitives: Primitives<'_>,
        by_touch: bool,
        visit: &mut dyn FnMut(Range<u32>, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        const RUN: u32 = 1 << 14;
        let (tree, instance) = (primitives.tree(), self.instance);
        let (mut node_test, mut test_leaf) = (
            self.shape.node_test(&tree.frame, &instance.transform, &instance.sections),
            self.shape.leaf_test(instance, by_touch),
        );
        // Neighbours that are inside are joined, since each visit costs as much as some tens of elements.
        let mut joined = 0..0;
        let mut join = |run: Range<u32>, is_inside: bool| {
            if !is_inside {
                return visit(run, false);
            } else if run.start == joined.end && joined.len() < RUN as usize / 16 && !run.is_empty() {
                joined.end = run.end;
                return ControlFlow::Continue(());
            }
            let done = std::mem::replace(&mut joined, run);
            if done.is_empty() { ControlFlow::Continue(()) } else { visit(done, true) }
        };
        tree.classify_leaves(&mut node_test, &|leaf| primitives.fetch(leaf), &mut |leaf, is_inside| {
            let Some(overlap) = (!is_inside).then(|| test_leaf(&leaf)).flatten() else {
                // A run that is inside may be the whole mesh.
                let (start, end) = (leaf.prim_indices.start, leaf.prim_indices.end);
                return (start..end).step_by(RUN as usize).try_for_each(|start| {
                    self.reach(start)?;
                    join(start..end.min(start.saturating_add(RUN)), is_inside)
                });
            };
            self.reach(leaf.prim_indices.start)?;
            for (mut bits, is_inside) in
                [(u64::from(overlap.inside), true), (overlap.undecided.into(), false)]
            {
                while bits != 0 {
                    let start = bits.trailing_zeros();
                    let end = start + (bits >> start).trailing_ones();
                    join(leaf.prim_indices.start + start..leaf.prim_indices.start + end, is_inside)?;
                    bits &= u64::MAX << end;
                }
            }
            ControlFlow::Continue(())
        })?;
        join(0..0, true)
    }

    #[inline]
    pub(super) fn prim_corners(&self, primitives: Primitives<'_>, prim_index: u32) -> Option<PrimCorners> {
        self.instance
            .prim_corners(primitives, prim_index)
            .filter(|prim_corners| !self.shape.ignores(self.instance, prim_corners))
    }

    #[inline]
    fn holds(&self, corners: &[DVec3]) -> bool {
        let is_cut_off = || {
            self.mode == Mode::Enclose && corners.len() > 1 && self.shape.protrudes(self.instance, corners)
        };
        self.shape.touches(self.instance, corners) && !is_cut_off()
    }

    pub(super) fn prim_protrudes(&self, primitives: Primitives<'_>, prim_index: u32) -> bool {
        self.instance
            .prim_corners(primitives, prim_index)
            .is_some_and(|prim_corners| self.shape.protrudes(self.instance, &prim_corners))
    }

    fn face_protrudes(&self, primitives: Primitives<'_>, face: u32) -> bool {
        let prims = primitives.as_mesh().map_or(&[][..], |mesh| mesh.prims_of_face(face));
        prims.iter().any(|&prim_index| self.prim_protrudes(primitives, prim_index))
    }
}

fn has_polygons(primitives: Primitives<'_>) -> bool {
    primitives.as_mesh().is_some_and(|mesh| mesh.face_count() != mesh.triangle_count())
}

/// For each element, its own number, or one for each of its corners or sides.
#[inline]
pub(crate) fn element_ids(primitives: Primitives<'_>, prim_indices: Range<u32>, target: Target) -> &[u32] {
    match (target, primitives) {
        (Target::Vertex, _) => primitives.vertices(prim_indices),
        (Target::Edge, Primitives::Triangles(mesh)) => mesh
            .edge_numbers()
            .get(prim_indices.start as usize..prim_indices.end as usize)
            .unwrap_or_default()
            .as_flattened(),
        _ => primitives.prim_ids(prim_indices),
    }
}

pub(crate) fn break_if(found: bool) -> ControlFlow<()> {
    if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
