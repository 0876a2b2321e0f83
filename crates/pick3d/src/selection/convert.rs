//! From one kind of target to another.

use super::sparse_set::SparseSet;
use super::{Mode, Selection, Target};
use crate::base::BitSet;
use crate::geometry::{Geometry, Mesh, NO_EDGE};
use crate::scene::{ObjectRef, Scene};

impl Selection {
    /// The same selection as objects, groups, faces, edges or vertices.
    ///
    /// A thing meets its own parts and whatever it is part of. [`Mode::Touch`] takes what meets something selected,
    /// and [`Mode::Enclose`] what also meets nothing unselected. So vertices enclose the faces whose corners are
    /// all selected, and faces enclose the vertices inside their outline. Equal positions are not welded.
    ///
    /// ```
    /// use pick3d::{Mesh, Mode, Object, Scene, Selection, Target};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let mut scene = Scene::new();
    /// let square = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?);
    /// let square = scene.add(Object::new(square))?;
    ///
    /// let mut faces = Selection::new(Target::Face);
    /// faces.insert(square, 1)?;
    /// let vertices = faces.converted(&scene, Target::Vertex, Mode::Touch);
    /// assert!(vertices.elements(square).eq([0, 2, 3]));
    /// assert_eq!(vertices.converted(&scene, Target::Face, Mode::Enclose), faces);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[must_use]
    pub fn converted(&self, scene: &Scene, target: Target, mode: Mode) -> Self {
        match (self.target, target) {
            (from, to) if from == to => self.existing(scene),
            (Target::Object, _) => {
                self.derived(scene, target, |_, geometry, _| Some(target.all_in(geometry)))
            }
            (from, Target::Object) => self.derived(scene, target, |_, geometry, set| {
                let count = from.dense(geometry, set).iter().count();
                (count > 0 && (mode == Mode::Touch || count == from.count_in(geometry)))
                    .then(SparseSet::default)
            }),
            (from, to) => self.mapped(scene, to, |ObjectSelection { geometry, selected, .. }| {
                let (mut touched, mut has_unselected) = (BitSet::default(), BitSet::default());
                for_each_incidence(geometry, [from, to], |source, element| {
                    if selected.contains(source) { &mut touched } else { &mut has_unselected }
                        .insert(element);
                });
                touched
                    .iter()
                    .filter(|&element| mode == Mode::Touch || !has_unselected.contains(element))
                    .collect()
            }),
        }
    }

    /// Makes new elements of each object's selected ones. Neither target may be objects.
    pub(super) fn mapped(
        &self,
        scene: &Scene,
        target: Target,
        map: impl Fn(ObjectSelection) -> BitSet,
    ) -> Self {
        self.derived(scene, target, |object, geometry, set| {
            let selected = self.target.dense(geometry, set);
            Some(target.sparse(geometry, &map(ObjectSelection { object, geometry, selected })))
        })
    }
}

/// One object's share of a selection.
pub(super) struct ObjectSelection<'a> {
    pub(super) object: ObjectRef<'a>,
    pub(super) geometry: &'a Geometry,
    /// Only elements that exist. Groups go by rank.
    pub(super) selected: BitSet,
}

/// Visits, at least once, each pair of elements of two kinds of which one is part of the other.
pub(super) fn for_each_incidence(geometry: &Geometry, kinds: [Target; 2], mut visit: impl FnMut(u32, u32)) {
    use Target::{Edge, Face, Group, Vertex};
    let is_upward = matches!(kinds, [Vertex, _] | [Edge, Face] | [_, Group]);
    let mut whole_and_parts = |whole: u32, parts: &[u32]| {
        for &part in parts.iter().filter(|&&part| part != NO_EDGE) {
            if is_upward { visit(part, whole) } else { visit(whole, part) }
        }
    };
    match (kinds, geometry.as_mesh()) {
        ([Vertex, Vertex], _) => {
            (0..geometry.vertex_count() as u32).for_each(|at| whole_and_parts(at, &[at]))
        }
        ([Edge, Vertex] | [Vertex, Edge], _) => {
            (0..).zip(geometry.edges()).for_each(|(edge, ends)| whole_and_parts(edge, ends));
        }
        (_, Some(mesh)) if kinds.iter().all(|kind| kind.is_in(geometry)) => {
            let [whole, part] = if is_upward { [kinds[1], kinds[0]] } else { kinds };
            for prim_index in 0..mesh.triangle_count() as u32 {
                let parts = elements_of(mesh, prim_index, part);
                whole_and_parts(elements_of(mesh, prim_index, whole)[0], &parts);
            }
        }
        _ => {}
    }
}

/// For each corner of a triangle: its vertex, the edge from it to the next, or the triangle's face or group's rank.
#[inline]
pub(super) fn elements_of(mesh: &Mesh, prim_index: u32, kind: Target) -> [u32; 3] {
    match kind {
        Target::Object => [0; 3],
        Target::Group => [mesh.group_table().map_or(0, |it| it.rank_of_face(mesh.face_at(prim_index))); 3],
        Target::Face => [mesh.face_at(prim_index); 3],
        Target::Edge => mesh.edge_numbers()[prim_index as usize],
        Target::Vertex => mesh.blas().indices_at(prim_index),
    }
}
