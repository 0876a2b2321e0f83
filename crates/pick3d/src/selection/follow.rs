//! Carrying a selection over an edit of a mesh.

use super::sparse_set::SparseSet;
use super::stamp::{Stamp, refuse_any};
use super::{Selection, Target};
use crate::base::{Error, count_visits};
use crate::geometry::Renumbering;
use crate::scene::{MeshMapping, ObjectId};

impl Selection {
    /// Carries the selection over an [edit](crate::Scene::edit_mesh), in every object that has the mesh. What the edit
    /// removed is deselected, and what it renumbered stays selected. The time is at most that of reading the mapping
    /// for each such object.
    ///
    /// Follow each edit once, in order. Anything else is [`Error::StaleSelection`], and changes nothing. Objects and
    /// groups keep their numbers, as everything does when vertices only move, and need not follow.
    ///
    /// ```
    /// use pick3d::{Mesh, MeshEdit, Object, Scene, Selection, Target};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let mut scene = Scene::new();
    /// let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?);
    /// let square = scene.add(Object::new(mesh))?;
    /// let mut faces = Selection::new(Target::Face);
    /// faces.insert(square, 1)?;
    ///
    /// let mut edit = MeshEdit::new(scene.geometry(mesh)?);
    /// edit.remove_face(0);
    /// let edited = scene.edit_mesh(mesh, &edit)?;
    /// assert!(faces.check(&scene).is_err());
    /// faces.follow(&edited.mapping)?;
    /// assert!(faces.elements(square).eq([0]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("remap", "carry over"))]
    pub fn follow(&mut self, mapping: &MeshMapping) -> Result<(), Error> {
        if mapping.before != mapping.after {
            self.check_precedes(mapping)?;
            self.renumber(mapping);
        }
        Ok(())
    }

    /// Refuses a selection that is not of the mesh as it was just before an edit.
    pub(super) fn check_precedes(&self, mapping: &MeshMapping) -> Result<(), Error> {
        let lost = self.lost.iter().copied().filter(|object| mapping.objects.binary_search(object).is_ok());
        let edited = self.edited_objects(mapping).into_iter();
        let unfit =
            edited.filter(|object| !self.objects[object].stamp.precedes(mapping.before, mapping.after));
        refuse_any(lost.chain(unfit))
    }

    /// Those of its objects whose elements the edit may have renumbered, found from the shorter of the two lists.
    pub(super) fn edited_objects(&self, mapping: &MeshMapping) -> Vec<ObjectId> {
        let edited = if self.target.is_renumbered() { &mapping.objects[..] } else { &[] };
        count_visits(edited.len().min(self.objects.len()));
        match self.objects.len() < edited.len() {
            true => self.objects().filter(|object| edited.binary_search(object).is_ok()).collect(),
            false => edited.iter().copied().filter(|&object| self.contains_object(object)).collect(),
        }
    }

    /// Follows an edit unchecked. Returns the old numbers of the selected elements that it removed.
    pub(super) fn renumber(&mut self, mapping: &MeshMapping) -> Vec<(ObjectId, SparseSet)> {
        let renumbering = match self.target {
            Target::Face => &mapping.faces,
            Target::Edge => &mapping.edges,
            Target::Vertex => &mapping.vertices,
            Target::Object | Target::Group => return Vec::new(),
        };
        let mut removed = Vec::new();
        for object in self.edited_objects(mapping) {
            let elements = self.objects.entry(object).or_default();
            elements.stamp = Stamp::of(self.target, mapping.after);
            removed.push((object, renumber(&mut elements.set, renumbering)));
            if elements.set.is_empty() {
                self.objects.remove(&object);
            }
        }
        removed.retain(|(_, set)| !set.is_empty());
        removed
    }
}

/// Returns the members that were removed. It reads the set or the renumbering, whichever is shorter.
fn renumber(set: &mut SparseSet, renumbering: &Renumbering) -> SparseSet {
    let (removed, moved) = (renumbering.removed(), renumbering.renumbered());
    let added = renumbering.old_count() as u32..(renumbering.old_count() + renumbering.added().len()) as u32;
    let listed_count = removed.len() + moved.len() + added.len();
    let mut changed: Vec<u32> = set.iter().take(listed_count).collect();
    count_visits(changed.len());
    if changed.len() < listed_count {
        changed.retain(|&old| old < added.end);
    } else {
        changed = removed.iter().copied().chain(moved.iter().map(|&[old, _]| old)).chain(added).collect();
    }
    changed.retain(|&old| set.remove(old));
    changed.retain(|&old| renumbering.get(old).map(|new| set.insert(new)).is_none());
    changed.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::meshes::grid;

    use super::*;
    use crate::base::visits::visits_of;
    use crate::geometry::{Mesh, MeshEdit};
    use crate::scene::{Object, Scene};

    #[test]
    fn following_costs_the_lesser_of_the_edit_and_the_selection() -> Result<(), Error> {
        let (mut scene, grid) = (Scene::new(), grid(50));
        let mesh = scene.add_geometry(Mesh::new(&grid.positions, &grid.indices)?);
        let object = scene.add(Object::new(mesh))?;
        for (selected, removed) in [(5000, 3), (3, 2000)] {
            let mut faces = Selection::new(Target::Face);
            (0..selected).try_for_each(|face| faces.insert(object, face).map(drop))?;
            let mut edit = MeshEdit::new(scene.geometry(mesh)?);
            (1..=removed).for_each(|face| edit.remove_face(face));
            let mapping = scene.edit_mesh(mesh, &edit)?.mapping;
            assert!(visits_of(|| faces.follow(&mapping).unwrap()) < 20);
            assert_eq!(faces.len() as u32, selected.saturating_sub(removed).max(1));
        }
        Ok(())
    }
}
