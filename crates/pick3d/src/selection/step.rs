//! The steps of a history, and how they follow edits.

use std::collections::BTreeMap;
use std::mem::{replace, swap};
use std::ops::BitXor;

use super::Selection;
use super::sparse_set::SparseSet;
use super::stamp::Stamp;
use crate::scene::{MeshMapping, ObjectId};

/// A selection in a history, or the difference between two. An edit renumbers either in the same way.
#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) selection: Selection,
    /// The elements that edits removed, by the id of the numbering in which they last existed.
    removed: BTreeMap<u64, BTreeMap<ObjectId, SparseSet>>,
}

impl From<Selection> for State {
    fn from(selection: Selection) -> Self {
        Self { selection, removed: BTreeMap::new() }
    }
}

impl State {
    /// Whether it says anything about the numbering of an edited mesh.
    pub(super) fn is_stamped_in(&self, mapping: &MeshMapping) -> bool {
        let selection = &self.selection;
        selection
            .edited_objects(mapping)
            .iter()
            .any(|object| selection.objects[object].stamp != Stamp::default())
    }

    /// It must be of the mesh as it was before the edit.
    pub(super) fn follow(&mut self, mapping: &MeshMapping) {
        for (object, set) in self.selection.renumber(mapping) {
            self.toggle_removed(mapping.before.id, object, &set);
        }
        let Some(removed) = self.removed.get(&mapping.after.id) else { return };
        let back = removed.iter().filter(|(object, _)| mapping.objects.binary_search(object).is_ok());
        for (object, set) in back.map(|(&object, set)| (object, set.clone())).collect::<Vec<_>>() {
            self.toggle_removed(mapping.after.id, object, &set);
            let elements = self.selection.objects.entry(object).or_default();
            elements.set.merge(&set, u64::bitxor);
            elements.stamp = Stamp::of(self.selection.target, mapping.after);
            if elements.set.is_empty() {
                self.selection.objects.remove(&object);
            }
        }
    }

    fn toggle_removed(&mut self, numbering: u64, object: ObjectId, set: &SparseSet) {
        let objects = self.removed.entry(numbering).or_default();
        let ours = objects.entry(object).or_default();
        ours.merge(set, u64::bitxor);
        if ours.is_empty() {
            objects.remove(&object);
        }
        if objects.is_empty() {
            self.removed.remove(&numbering);
        }
    }
}

/// Taking a step a second time takes it back.
#[derive(Clone, Debug)]
pub(super) struct Step {
    /// The elements that change, with the stamps and lost objects of the selection that the step leads to. A set is
    /// empty where only the stamp changes.
    pub(super) state: State,
    /// The two selections then have nothing in common, and `state` is the whole of the other.
    changes_target: bool,
}

impl Step {
    /// The step from a selection that has just been recorded to the one before it.
    pub(super) fn between(from: &Selection, mut to: State) -> Self {
        let changes_target = from.target != to.selection.target;
        if !changes_target {
            let differing = to.selection.objects.iter().filter_map(|(object, elements)| {
                (from.objects.get(object)?.stamp != elements.stamp).then_some((*object, elements.stamp))
            });
            let differing: Vec<_> = differing.collect();
            to.selection.merge(from, u64::bitxor);
            for (object, stamp) in differing {
                to.selection.objects.entry(object).or_default().stamp = stamp;
            }
        }
        Self { state: to, changes_target }
    }

    pub(super) fn take(&mut self, current: &mut State) {
        if self.changes_target {
            return swap(current, &mut self.state);
        }
        for (&numbering, objects) in &self.state.removed {
            objects.iter().for_each(|(&object, set)| current.toggle_removed(numbering, object, set));
        }
        let (current, changed) = (&mut current.selection, &mut self.state.selection);
        swap(&mut current.lost, &mut changed.lost);
        let stamp_of =
            |object| current.objects.get(object).map(|elements| elements.stamp).unwrap_or_default();
        let left: Vec<_> = changed.objects.keys().map(stamp_of).collect();
        current.merge(changed, u64::bitxor);
        for ((object, change), left) in changed.objects.iter_mut().zip(left) {
            let reached = replace(&mut change.stamp, left);
            current.objects.get_mut(object).into_iter().for_each(|elements| elements.stamp = reached);
        }
    }
}
