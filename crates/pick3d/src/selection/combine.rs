//! The algebra of selections.

use std::collections::btree_map::Entry;

use super::incidence::elements_of;
use super::sparse_set::SparseSet;
use super::{Selection, Target};
use crate::base::{BitSet, Error};
use crate::geometry::NO_EDGE;
use crate::scene::Scene;

/// How one selection changes another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Keeps only the other.
    #[default]
    Replace,
    /// Keeps what is in either.
    Add,
    /// Keeps what is not in the other.
    Subtract,
    /// Keeps what is in just one.
    Toggle,
    /// Keeps what is in both.
    Intersect,
}

/// The difference between two selections, from [`Selection::changes_since`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// What is only in the later.
    pub entered: Selection,
    /// What is only in the earlier.
    pub left: Selection,
}

impl Selection {
    /// Everything of one kind, in the objects that have geometry and are not hidden, but for their hidden groups.
    pub fn all(scene: &Scene, target: Target) -> Self {
        let objects = scene.objects().filter_map(|id| {
            let object =
                scene.object(id).ok().filter(|object| object.is_selectable() && !object.is_hidden())?;
            let geometry = scene.geometry(object.picked_geometry_id()?).ok()?;
            let hidden = |mesh| Some((mesh, object.object().extras().hidden_groups.prims_of(mesh)?));
            let Some((mesh, hidden)) = geometry.as_mesh().and_then(hidden) else {
                return Some((id, target.all_in(geometry)));
            };
            let shown = mesh.prim_indices().filter(|&prim_index| !hidden.contains(prim_index));
            let elements = shown.flat_map(|prim_index| elements_of(mesh, prim_index, target));
            let elements: BitSet = elements.filter(|&element| element != NO_EDGE).collect();
            match target {
                Target::Object => (!elements.is_empty()).then(|| (id, SparseSet::default())),
                _ => Some((id, target.numbers(geometry, &elements))),
            }
        });
        Self::of(scene, target, objects)
    }

    /// What is in [`all`](Self::all) and not in this.
    #[must_use]
    pub fn inverted(&self, scene: &Scene) -> Self {
        let mut inverted = Self::all(scene, self.target);
        inverted.merge(self, |ours, theirs| ours & !theirs);
        inverted.lost = self.stale_in(scene).collect();
        inverted.objects.retain(|object, _| !inverted.lost.contains(object));
        inverted
    }

    /// Changes this selection by another. If their targets differ, that is an error and nothing changes.
    ///
    /// So it is if one has missed an edit that the other has not, unless this one is replaced. Where it takes a scene to
    /// tell, the result is [stale](Self::check).
    ///
    /// ```
    /// use pick3d::{Object, Operation, Scene, Selection, Target};
    ///
    /// let object = Scene::new().add(Object::group())?;
    /// let (mut selected, mut clicked) = (Selection::new(Target::Object), Selection::new(Target::Object));
    /// clicked.insert_object(object)?;
    /// selected.combine(&clicked, Operation::Toggle)?;
    /// assert!(selected.contains_object(object));
    /// selected.combine(&clicked, Operation::Toggle)?;
    /// assert!(selected.is_empty());
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn combine(&mut self, other: &Self, operation: Operation) -> Result<(), Error> {
        self.check_target_of(other)?;
        if operation != Operation::Replace {
            self.check_agrees_with(other)?;
        }
        self.apply(other, operation);
        Ok(())
    }

    /// What entered and left since an earlier selection, so that a highlight can be updated and not redrawn.
    ///
    /// The two must have the same target, and have followed the same edits.
    pub fn changes_since(&self, earlier: &Self) -> Result<Changes, Error> {
        self.check_target_of(earlier)?;
        self.check_agrees_with(earlier)?;
        let entered = self.clone().with(earlier, Operation::Subtract);
        Ok(Changes { entered, left: earlier.clone().with(self, Operation::Subtract) })
    }

    fn check_target_of(&self, other: &Self) -> Result<(), Error> {
        Error::unless(self.target == other.target, "the two selections", "must have the same target")
    }

    fn with(mut self, other: &Self, operation: Operation) -> Self {
        self.apply(other, operation);
        self
    }

    /// The targets must be the same, and the stamps agree.
    fn apply(&mut self, other: &Self, operation: Operation) {
        match operation {
            Operation::Replace => return self.clone_from(other),
            Operation::Add => self.merge(other, |ours, theirs| ours | theirs),
            Operation::Subtract => self.merge(other, |ours, theirs| ours & !theirs),
            Operation::Toggle => self.merge(other, |ours, theirs| ours ^ theirs),
            Operation::Intersect => {
                let outside = self.clone().with(other, Operation::Subtract);
                self.apply(&outside, Operation::Subtract);
            }
        }
        for (object, theirs) in &other.objects {
            self.objects.get_mut(object).into_iter().for_each(|ours| ours.stamp.join(&theirs.stamp));
        }
    }

    /// Visits only what the other has, so a small change to a large selection is cheap.
    pub(super) fn merge(&mut self, other: &Self, merge: impl Fn(u64, u64) -> u64 + Copy) {
        for (&object, theirs) in &other.objects {
            match self.objects.entry(object) {
                Entry::Vacant(entry) if merge(0, 1) == 1 => _ = entry.insert(theirs.clone()),
                Entry::Vacant(_) => {}
                Entry::Occupied(mut entry) => {
                    entry.get_mut().set.merge(&theirs.set, merge);
                    let is_whole = self.target == Target::Object && merge(1, 1) == 1;
                    if entry.get().set.is_empty() && !is_whole {
                        entry.remove();
                    }
                }
            }
        }
    }
}
