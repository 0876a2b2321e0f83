//! The objects, faces, edges and vertices in a zone. Screen regions and volumes differ only in their tests.

use std::cell::LazyCell;
use std::ops::{ControlFlow, Range};

use glam::{DAffine3, DVec3, DVec4};

use super::instance::Instance;
use super::leaf_sieve::Sifted;
use super::options::Scope;
use crate::bvh::{Frame, Leaf, Node, WIDTH};
use crate::geometry::{Part, Simplex, Simplices};
use crate::intersect::Shape;
use crate::math::Overlap;
use crate::selection::BitSet;
use crate::{Geometry, Mode, Selection, Target};

/// A part of the world. Points, transforms and planes are all measured from its origin.
///
/// What an instance's sections cut away is neither inside nor outside. A thing is enclosed if it touches, and none
/// of it spills.
pub(crate) trait Zone {
    fn origin(&self) -> DVec3;

    /// Judges the boxes of a tree. One that is inside must be wholly kept by the sections.
    fn judge(
        &self,
        frame: &Frame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH];

    /// Whether some of one to three corners' hull is inside.
    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool;

    /// Whether some of it is outside.
    fn spills(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool;

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool;

    fn spills_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool;

    /// Sorts all the elements of a leaf at once, where it can. With `by_touch`, one that touches counts as inside.
    fn sifter(&self, _instance: &Instance<'_>, _by_touch: bool) -> impl FnMut(&Leaf) -> Option<Sifted> {
        |_| None
    }

    /// Whether [`ignores`](Self::ignores) can be true for this instance.
    fn is_choosy(&self, _instance: &Instance<'_>) -> bool {
        false
    }

    /// Whether an element, with its sides and corners, cannot touch wherever it is.
    fn ignores(&self, _instance: &Instance<'_>, _corners: &[DVec3]) -> bool {
        false
    }
}

/// A face, an edge or a vertex, and where to find it.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) number: u32,
    pub(super) place: u32,
    pub(super) part: Part,
}

impl<'a> Scope<'a> {
    /// Everything in the zone.
    pub(super) fn gather(&self, zone: &impl Zone, target: Target, mode: Mode) -> Selection {
        let mut selection = Selection::new(target);
        self.instances_in(zone, &mut |instance| {
            let sweep = Sweep { zone, instance: &instance, mode };
            if target != Target::Object {
                selection.put(instance.placed.id, sweep.elements(target, None));
            } else if sweep.holds_object() {
                selection.put(instance.placed.id, BitSet::default());
            }
        });
        selection
    }

    /// Visits the objects whose bounds may be in the zone.
    pub(crate) fn instances_in(&self, zone: &impl Zone, visit: &mut dyn FnMut(Instance<'a>)) {
        let mut visit_slot = |slot| self.instance(slot, zone.origin()).map(&mut *visit);
        self.index.unbounded.iter().for_each(|&slot| _ = visit_slot(slot));
        let tree = &self.index.tree;
        let transform = DAffine3::from_translation(-zone.origin());
        let mut judge = zone.judge(&tree.frame, &transform, &[]);
        let _ = tree.classify(&mut |node| judge(node).map(Overlap::doubted), &mut |leaf, _| {
            visit_slot(leaf.start);
            ControlFlow::Continue(())
        });
    }
}

/// One object against a zone.
pub(super) struct Sweep<'s, Z> {
    pub(super) zone: &'s Z,
    pub(super) instance: &'s Instance<'s>,
    pub(super) mode: Mode,
}

impl<Z: Zone> Sweep<'_, Z> {
    fn holds_object(&self) -> bool {
        let Self { zone, instance, .. } = *self;
        let touches = match &instance.asset.geometry {
            Geometry::Shape(shape) => zone.touches_shape(instance, shape),
            _ => self.any(&mut |_, simplex| zone.touches(instance, simplex)),
        };
        touches && self.fits_object()
    }

    /// Whether the mode allows the object, if it touches.
    pub(super) fn fits_object(&self) -> bool {
        let Self { zone, instance, mode } = *self;
        match (&instance.asset.geometry, instance.simplices()) {
            _ if mode == Mode::Touch => true,
            (Geometry::Shape(shape), _) => !zone.spills_shape(instance, shape),
            (_, None) => false,
            (_, Some(simplices)) => {
                let tree = simplices.tree();
                let mut judge = zone.judge(&tree.frame, &instance.transform, &instance.sections);
                let doubtful =
                    |verdict| if verdict == Overlap::Inside { Overlap::Outside } else { Overlap::Partly };
                let search = tree.classify(&mut |node| judge(node).map(doubtful), &mut |mut places, _| {
                    stop_if(places.any(|place| self.spills_at(simplices, place)))
                });
                search.is_continue()
            }
        }
    }

    /// Whether any element near the zone, given with its place, passes a test.
    pub(super) fn any(&self, test: &mut dyn FnMut(u32, &Simplex) -> bool) -> bool {
        let Some(simplices) = self.instance.simplices() else { return false };
        let search = self.runs(simplices, true, &mut |mut places, _| {
            stop_if(
                places
                    .any(|place| self.simplex(simplices, place).is_some_and(|simplex| test(place, &simplex))),
            )
        });
        search.is_break()
    }

    /// The numbers of the faces, edges or vertices in the zone. `list` gets each once, but a polygon once for each of
    /// its triangles there.
    pub(super) fn elements(&self, target: Target, mut list: Option<&mut Vec<Found>>) -> BitSet {
        let mut set = BitSet::default();
        let Some(simplices) = self.instance.simplices() else { return set };
        let has_target = match simplices {
            Simplices::Points(_) => target == Target::Vertex,
            Simplices::Lines(_) => target != Target::Face,
            // The outline of a flattened shape has nothing to name.
            Simplices::Triangles(mesh) => mesh.face_count() > 0,
        };
        if !has_target {
            return set;
        }
        let is_plain = !self.zone.is_choosy(self.instance) && self.instance.asset.is_finite();
        // Neither a diagonal's `NO_EDGE` nor a wild number from a damaged file names anything.
        let count = LazyCell::new(|| target.count_in(&self.instance.asset.geometry) as u32);
        let mut spilt = BitSet::default();
        let by_touch = target == Target::Face && self.mode == Mode::Touch;
        let _ = self.runs(simplices, by_touch, &mut |places, inside| {
            let count = *count;
            let is_partial = target == Target::Face && self.mode == Mode::Enclose && has_polygons(simplices);
            if inside && is_plain && list.is_none() && !is_partial {
                set.insert_below(count, numbers_in(simplices, places, target));
                return ControlFlow::Continue(());
            }
            for place in places {
                let Some(simplex) = self.simplex(simplices, place) else { continue };
                for (&number, index) in numbers_in(simplices, place..place + 1, target).iter().zip(0..) {
                    // What is in a hole of one face may not be in the next one's.
                    let is_known = set.contains(number) && !(self.instance.is_textured && list.is_some());
                    let part = match target {
                        _ if number >= count => continue,
                        Target::Vertex if !is_known => Part::Corner(index),
                        Target::Edge if !is_known => Part::Side(index),
                        Target::Face if !spilt.contains(number) => Part::Whole,
                        _ => continue,
                    };
                    if !(inside || self.holds(&simplex.part(part))) {
                        continue;
                    } else if is_partial && !is_known && self.face_spills(simplices, number) {
                        spilt.insert(number);
                        continue;
                    }
                    set.insert(number);
                    if let Some(list) = &mut list {
                        list.push(Found { number, place, part });
                    }
                }
            }
            ControlFlow::Continue(())
        });
        set
    }

    fn runs(
        &self,
        simplices: Simplices<'_>,
        by_touch: bool,
        visit: &mut dyn FnMut(Range<u32>, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (tree, instance) = (simplices.tree(), self.instance);
        let (mut judge, mut sift) = (
            self.zone.judge(&tree.frame, &instance.transform, &instance.sections),
            self.zone.sifter(instance, by_touch),
        );
        tree.classify_leaves(&mut judge, &|leaf| simplices.fetch(leaf), &mut |leaf, is_inside| {
            let Some(sifted) = (!is_inside).then(|| sift(&leaf)).flatten() else {
                return visit(leaf.places, is_inside);
            };
            for (mut bits, is_inside) in [(u64::from(sifted.inside), true), (sifted.doubtful.into(), false)] {
                while bits != 0 {
                    let start = bits.trailing_zeros();
                    let end = start + (bits >> start).trailing_ones();
                    visit(leaf.places.start + start..leaf.places.start + end, is_inside)?;
                    bits &= u64::MAX << end;
                }
            }
            ControlFlow::Continue(())
        })
    }

    #[inline]
    fn simplex(&self, simplices: Simplices<'_>, place: u32) -> Option<Simplex> {
        self.instance.simplex(simplices, place).filter(|simplex| !self.zone.ignores(self.instance, simplex))
    }

    #[inline]
    fn holds(&self, corners: &[DVec3]) -> bool {
        let is_cut_off =
            || self.mode == Mode::Enclose && corners.len() > 1 && self.zone.spills(self.instance, corners);
        self.zone.touches(self.instance, corners) && !is_cut_off()
    }

    fn spills_at(&self, simplices: Simplices<'_>, place: u32) -> bool {
        self.instance
            .simplex(simplices, place)
            .is_some_and(|simplex| self.zone.spills(self.instance, &simplex))
    }

    fn face_spills(&self, simplices: Simplices<'_>, face: u32) -> bool {
        matches!(simplices, Simplices::Triangles(mesh)
            if mesh.places_of(face).iter().any(|&place| self.spills_at(simplices, place)))
    }
}

fn has_polygons(simplices: Simplices<'_>) -> bool {
    matches!(simplices, Simplices::Triangles(mesh) if mesh.face_count() != mesh.triangle_count())
}

/// For each element, its own number, or one for each of its corners or sides.
#[inline]
fn numbers_in(simplices: Simplices<'_>, places: Range<u32>, target: Target) -> &[u32] {
    match (target, simplices) {
        (Target::Vertex, _) => simplices.vertices(places),
        (Target::Edge, Simplices::Triangles(mesh)) => mesh
            .edge_numbers()
            .get(places.start as usize..places.end as usize)
            .unwrap_or_default()
            .as_flattened(),
        _ => simplices.numbers(places),
    }
}

pub(super) fn stop_if(found: bool) -> ControlFlow<()> {
    if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
