//! What an export leaves out of its selection.

use pick3d::{Geometry, ObjectId, ObjectRef, Selection, Target};

use super::Export;

const TARGETS: [Target; 5] = [Target::Object, Target::Group, Target::Face, Target::Edge, Target::Vertex];

/// At most one selection of each of the [`TARGETS`].
pub(super) type Omitted<'s> = [Option<&'s Selection>; TARGETS.len()];

impl<'s> Export<'_, 's> {
    /// Leaves some of the selection out of the geometry that is saved, such as what an editor has deleted.
    ///
    /// A vertex takes its faces and line segments with it. Edges leave out line segments only. The export holds one
    /// such selection of each [`Target`], so faces of meshes and points of clouds can be left out together.
    ///
    /// ```no_run
    /// # use pick3d::{Selection, Target};
    /// # let (deleted_faces, deleted_points) = (Selection::new(Target::Face), Selection::new(Target::Vertex));
    /// let model = pick3d_io::load("site.glb")?;
    /// let all = Selection::all(model.scene(), Target::Object);
    /// pick3d_io::Export::new(&model, &all).without(&deleted_faces).without(&deleted_points).save("clean.glb")?;
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    #[must_use]
    pub fn without(mut self, omitted: &'s Selection) -> Self {
        if let Some(slot) = slot(omitted.target()) {
            self.omitted[slot] = Some(omitted);
        }
        self
    }

    /// Fails if the selection, or one that is left out of it, is stale.
    pub(super) fn check(&self) -> Result<(), pick3d::Error> {
        self.omitted.into_iter().flatten().chain([self.selection]).try_for_each(|it| it.check(self.scene))
    }

    /// Whether it is neither hidden nor left out whole.
    pub(super) fn keeps_object(&self, object: ObjectRef) -> bool {
        let is_omitted = |id| self.omitted(Target::Object).is_some_and(|it| it.contains_object(id));
        !(object.is_hidden() || is_omitted(object.id()) || is_omitted(self.owner(object.id())))
    }

    /// Whether an element of an object that is [kept](Self::keeps_object) is not left out for itself.
    pub(super) fn keeps(&self, object: ObjectId, target: Target, element: u32) -> bool {
        self.omitted(target).is_none_or(|omitted| !omitted.contains(object, element))
    }

    /// The same for a face, which also goes with its group.
    pub(super) fn keeps_face(&self, object: ObjectRef, geometry: &Geometry, face: u32) -> bool {
        let group = if let Geometry::Mesh(mesh) = geometry { mesh.group_of(face) } else { None };
        self.keeps(object.id(), Target::Face, face)
            && group
                .is_none_or(|it| !object.is_group_hidden(it) && self.keeps(object.id(), Target::Group, it))
    }

    /// Whether none of its elements is hidden or left out.
    pub(super) fn keeps_all_of(&self, object: ObjectRef) -> bool {
        object.hidden_groups().next().is_none()
            && self.omitted.iter().flatten().all(|omitted| !omitted.contains_object(object.id()))
    }

    fn omitted(&self, target: Target) -> Option<&'s Selection> {
        self.omitted[slot(target)?]
    }
}

fn slot(target: Target) -> Option<usize> {
    TARGETS.iter().position(|&other| other == target)
}
