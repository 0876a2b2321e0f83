//! Undo and redo.

use std::collections::VecDeque;
use std::mem::replace;

use super::Selection;
use super::combine::Operation;
use super::step::{State, Step};
use crate::base::Error;
use crate::scene::MeshMapping;

/// A selection that remembers how it came to be. Each step keeps only what it changed.
///
/// ```
/// use pick3d::{Object, Operation, Scene, Selection, SelectionHistory, Target};
///
/// let mut clicked = Selection::new(Target::Object);
/// clicked.insert_object(Scene::new().add(Object::group())?)?;
///
/// let mut history = SelectionHistory::new(Selection::new(Target::Object));
/// history.combine(&clicked, Operation::Add)?;
/// assert!(history.undo() && history.current().is_empty());
/// assert!(history.redo() && *history.current() == clicked);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SelectionHistory {
    current: State,
    /// The oldest is first. The first `done` can be undone, and the rest redone.
    steps: VecDeque<Step>,
    done: usize,
    depth: usize,
}

impl SelectionHistory {
    /// Starts from this selection, with a [depth](Self::set_depth) of 100.
    pub fn new(selection: Selection) -> Self {
        Self { current: selection.into(), steps: VecDeque::new(), done: 0, depth: 100 }
    }

    /// The selection as it is now.
    pub fn current(&self) -> &Selection {
        &self.current.selection
    }

    /// Makes this the current selection, whatever its target, and forgets what could be redone.
    ///
    /// Returns whether it differs from the last. If it does not, no step is made and nothing is forgotten.
    pub fn record(&mut self, selection: Selection) -> bool {
        if selection == *self.current() && selection.check_agrees_with(self.current()).is_ok() {
            self.current.selection = selection;
            return false;
        }
        let earlier = replace(&mut self.current, selection.into());
        self.steps.truncate(self.done);
        self.steps.push_back(Step::between(&self.current.selection, earlier));
        self.done += 1;
        self.set_depth(self.depth);
        true
    }

    /// [Records](Self::record) the current selection [combined](Selection::combine) with another.
    pub fn combine(&mut self, other: &Selection, operation: Operation) -> Result<bool, Error> {
        let mut combined = self.current().clone();
        combined.combine(other, operation)?;
        Ok(self.record(combined))
    }

    /// Has the current selection [follow](Selection::follow) an edit, and all that undo and redo lead to. It makes no
    /// step, and costs no more than following with each step's changes.
    ///
    /// Each of those selections remembers the elements that it lost, and has them again when the history follows the
    /// inverse edit. The steps that lead to a selection that had already missed an edit are forgotten. If that is the
    /// current one, or all that have elements of the mesh, it is [`Error::StaleSelection`] and nothing changes.
    ///
    /// ```
    /// use pick3d::{Mesh, MeshEdit, Object, Scene, Selection, SelectionHistory, Target};
    ///
    /// let mut scene = Scene::new();
    /// let mesh = scene.add_geometry(Mesh::unindexed(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])?);
    /// let sail = scene.add(Object::new(mesh))?;
    /// let mut history = SelectionHistory::new(Selection::all(&scene, Target::Face));
    ///
    /// let mut edit = MeshEdit::new(scene.geometry(mesh)?);
    /// edit.remove_face(0);
    /// let edited = scene.edit_mesh(mesh, &edit)?;
    /// history.follow(&edited.mapping)?;
    /// assert!(history.current().is_empty());
    ///
    /// history.follow(&scene.edit_mesh(mesh, &edited.inverse)?.mapping)?;
    /// assert!(history.current().contains(sail, 0));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn follow(&mut self, mapping: &MeshMapping) -> Result<(), Error> {
        if mapping.before == mapping.after {
            return Ok(());
        }
        self.current().check_precedes(mapping)?;
        let checks: Vec<_> =
            self.steps.iter().map(|step| step.state.selection.check_precedes(mapping)).collect();
        let fitting =
            self.steps.iter().zip(&checks).filter(|(_, check)| check.is_ok()).map(|(step, _)| &step.state);
        if !fitting.chain([&self.current]).any(|state| state.is_stamped_in(mapping)) {
            checks.iter().try_for_each(Result::clone)?;
        }
        let (undone, redone) = checks.split_at(self.done);
        let first = undone.iter().rposition(Result::is_err).map_or(0, |stale| stale + 1);
        self.steps.truncate(self.done + redone.iter().take_while(|check| check.is_ok()).count());
        self.steps.drain(..first);
        self.done -= first;
        self.current.follow(mapping);
        self.steps.iter_mut().for_each(|step| step.state.follow(mapping));
        Ok(())
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.done > 0
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.done < self.steps.len()
    }

    /// Goes back a step. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(last) = self.done.checked_sub(1) else { return false };
        self.steps[last].take(&mut self.current);
        self.done = last;
        true
    }

    /// Goes forward a step. Returns whether there was one.
    pub fn redo(&mut self) -> bool {
        let Some(next) = self.steps.get_mut(self.done) else { return false };
        next.take(&mut self.current);
        self.done += 1;
        true
    }

    /// Limits the steps that are kept, to undo and redo together. The oldest go first, and then the furthest ahead.
    pub fn set_depth(&mut self, depth: usize) {
        let oldest = self.steps.len().saturating_sub(depth).min(self.done);
        self.steps.drain(..oldest);
        self.steps.truncate(depth);
        self.done -= oldest;
        self.depth = depth;
    }
}
