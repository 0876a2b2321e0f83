//! Undo and redo.

use std::collections::VecDeque;
use std::mem::{replace, swap};

use super::Selection;
use super::combine::Operation;
use crate::base::Error;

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
    current: Selection,
    /// The oldest is first. The first `done` can be undone, and the rest redone.
    steps: VecDeque<Step>,
    done: usize,
    depth: usize,
}

/// Taking a step a second time takes it back.
#[derive(Clone, Debug)]
enum Step {
    /// The elements that change, with the stamps and lost objects of the selection that the step leads to. A set may be
    /// empty, where only the stamp changes.
    Toggle(Selection),
    /// A change of target, where the two selections have nothing in common.
    Swap(Selection),
}

impl Step {
    /// The step that leads from one selection to another.
    fn between(from: &Selection, to: Selection) -> Self {
        if from.target != to.target {
            return Self::Swap(to);
        }
        let restamped = to.objects.iter().filter(|(object, elements)| {
            from.objects.get(object).is_some_and(|other| other.stamp != elements.stamp)
        });
        let restamped: Vec<_> = restamped.map(|(&object, elements)| (object, elements.stamp)).collect();
        let mut changed = to;
        changed.merge(from, |ours, theirs| ours ^ theirs);
        restamped
            .into_iter()
            .for_each(|(object, stamp)| changed.objects.entry(object).or_default().stamp = stamp);
        Self::Toggle(changed)
    }

    fn take(&mut self, current: &mut Selection) {
        match self {
            Self::Toggle(changed) => {
                swap(&mut current.lost, &mut changed.lost);
                let stamp_of = |object| current.objects.get(object).map(|elements| elements.stamp);
                let left: Vec<_> = changed.objects.keys().map(stamp_of).collect();
                current.merge(changed, |ours, theirs| ours ^ theirs);
                for ((object, step), left) in changed.objects.iter_mut().zip(left) {
                    let reached = replace(&mut step.stamp, left.unwrap_or_default());
                    current.objects.get_mut(object).into_iter().for_each(|elements| elements.stamp = reached);
                }
            }
            Self::Swap(other) => swap(current, other),
        }
    }
}

impl SelectionHistory {
    /// Starts from this selection, with a [depth](Self::set_depth) of 100.
    pub fn new(selection: Selection) -> Self {
        Self { current: selection, steps: VecDeque::new(), done: 0, depth: 100 }
    }

    /// The selection as it is now.
    pub fn current(&self) -> &Selection {
        &self.current
    }

    /// Makes this the current selection, whatever its target, and forgets what could be redone.
    ///
    /// Returns whether it differs from the last. If it does not, no step is made and nothing is forgotten.
    pub fn record(&mut self, selection: Selection) -> bool {
        let earlier = replace(&mut self.current, selection);
        if earlier == self.current && earlier.check_agrees_with(&self.current).is_ok() {
            return false;
        }
        self.steps.truncate(self.done);
        self.steps.push_back(Step::between(&self.current, earlier));
        self.done += 1;
        self.set_depth(self.depth);
        true
    }

    /// [Records](Self::record) the current selection [combined](Selection::combine) with another.
    pub fn combine(&mut self, other: &Selection, operation: Operation) -> Result<bool, Error> {
        let mut combined = self.current.clone();
        combined.combine(other, operation)?;
        Ok(self.record(combined))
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
