//! From one kind of target to another.

use super::incidence::{Kind, exposed, incident};
use super::paged_set::PagedSet;
use super::sparse_set::SparseSet;
use super::{Mode, Selection, Target};
use crate::geometry::Geometry;
use crate::scene::{ObjectRef, Scene};

impl Selection {
    /// The same selection as objects, groups, faces, edges or vertices.
    ///
    /// A thing meets its own parts and whatever it is part of. [`Mode::Touch`] takes what meets something selected,
    /// and [`Mode::Enclose`] what also meets nothing unselected. So vertices enclose the faces whose corners are
    /// all selected, and faces enclose the vertices inside their outline. Equal positions are not welded.
    /// Once the tables are built, the cost follows the two selections.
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
                let count = from.paged(geometry, set).len();
                (count > 0 && (mode == Mode::Touch || count == from.count_in(geometry)))
                    .then(SparseSet::default)
            }),
            (from, to) => self.mapped(scene, to, |ObjectSelection { geometry, selected, .. }| {
                let [from, to] = [from, to].map(Kind::Element);
                let touched = incident(geometry, [from, to], &selected);
                match mode {
                    Mode::Touch => touched,
                    Mode::Enclose => {
                        touched.clone().without(&exposed(geometry, [to, from], &touched, &selected))
                    }
                }
            }),
        }
    }

    /// Makes new elements of each object's selected ones. Neither target may be objects.
    pub(super) fn mapped(
        &self,
        scene: &Scene,
        target: Target,
        mut map: impl FnMut(ObjectSelection) -> PagedSet,
    ) -> Self {
        self.derived(scene, target, |object, geometry, set| {
            let selected = self.target.paged(geometry, set);
            Some(target.numbers(geometry, &map(ObjectSelection { object, geometry, selected })))
        })
    }
}

/// One object's share of a selection.
pub(super) struct ObjectSelection<'a> {
    pub(super) object: ObjectRef<'a>,
    pub(super) geometry: &'a Geometry,
    /// Only elements that exist. Groups go by rank.
    pub(super) selected: PagedSet,
}
