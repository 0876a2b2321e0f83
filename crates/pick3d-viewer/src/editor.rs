//! A document with its selection, and the history of both.

use glam::DVec3;
use pick3d::{Mode, ObjectId, Operation, Selection, SelectionHistory, Target};

use crate::camera::BoundingSphere;
use crate::document::{Document, corners};
use crate::heat::HeatMap;
use crate::result::Result;
use crate::settings::{Playback, Section};

pub(crate) type Transforms = Vec<(ObjectId, [[f64; 4]; 4])>;

enum UndoStep {
    /// The selection's own history knows what changed.
    Selection,
    /// What these objects had on the other side of the step.
    Move(Transforms),
}

pub(crate) struct Editor {
    pub(crate) document: Document,
    pub(crate) section: Section,
    pub(crate) playback: Playback,
    pub(crate) heat_map: HeatMap,
    selections: SelectionHistory,
    done: Vec<UndoStep>,
    undone: Vec<UndoStep>,
}

impl Editor {
    pub(crate) fn new(document: Document) -> Self {
        let mut selections = SelectionHistory::new(Selection::new(Target::Object));
        selections.set_depth(usize::MAX);
        let (section, playback, heat_map) = Default::default();
        Self { document, section, playback, heat_map, selections, done: Vec::new(), undone: Vec::new() }
    }

    pub(crate) fn selection(&self) -> &Selection {
        self.selections.current()
    }

    /// The selection, with whatever hangs from a selected object.
    pub(crate) fn selection_with_descendants(&self) -> Result<Selection> {
        let mut selection = self.selection().clone();
        if selection.target() == Target::Object {
            for id in self.document.scene().objects().filter(|&id| self.is_under_selection(id)) {
                selection.insert_object(id)?;
            }
        }
        Ok(selection)
    }

    /// Whether an object or one of its ancestors is selected.
    pub(crate) fn is_under_selection(&self, id: ObjectId) -> bool {
        self.document.self_and_ancestors(id).any(|id| self.selection().contains_object(id))
    }

    pub(crate) fn select(&mut self, selection: Selection) {
        if self.selections.record(selection) {
            self.record(UndoStep::Selection);
        }
    }

    pub(crate) fn combined(&self, other: &Selection, operation: Operation) -> Result<Selection> {
        let mut selection = self.selection().clone();
        selection.combine(other, operation)?;
        Ok(selection)
    }

    /// Faces, edges and vertices convert into each other. Whole objects would select every element, so do not.
    pub(crate) fn set_target(&mut self, target: Target) {
        let mode = match (self.selection().target(), target) {
            (from, to) if from == to => return,
            (Target::Object, _) => return self.select(Selection::new(target)),
            (Target::Vertex, Target::Edge | Target::Face) | (Target::Edge, Target::Face) => Mode::Enclose,
            _ => Mode::Touch,
        };
        self.select(self.selection().converted(self.document.scene(), target, mode));
    }

    /// Notes a move that has been made, given the transforms from before it.
    pub(crate) fn record_move(&mut self, before: Transforms) -> Result {
        if self.transforms_now(&before)? != before {
            self.record(UndoStep::Move(before));
        }
        Ok(())
    }

    fn record(&mut self, step: UndoStep) {
        self.done.push(step);
        self.undone.clear();
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(crate) fn undo(&mut self) -> Result {
        let Some(step) = self.done.pop() else { return Ok(()) };
        let step = self.apply_step(step, SelectionHistory::undo)?;
        self.undone.push(step);
        Ok(())
    }

    pub(crate) fn redo(&mut self) -> Result {
        let Some(step) = self.undone.pop() else { return Ok(()) };
        let step = self.apply_step(step, SelectionHistory::redo)?;
        self.done.push(step);
        Ok(())
    }

    /// Takes a step either way, and gives the one that leads back.
    fn apply_step(
        &mut self,
        step: UndoStep,
        move_history: fn(&mut SelectionHistory) -> bool,
    ) -> Result<UndoStep> {
        let UndoStep::Move(transforms) = step else {
            move_history(&mut self.selections);
            return Ok(step);
        };
        let back = self.transforms_now(&transforms)?;
        self.document.edit(|scene| scene.set_transforms(transforms))?;
        Ok(UndoStep::Move(back))
    }

    fn transforms_now(&self, of: &Transforms) -> Result<Transforms> {
        of.iter().map(|&(id, _)| Ok((id, self.document.scene().object(id)?.transform()))).collect()
    }

    /// Round the selected objects with their descendants, or round the selected elements.
    pub(crate) fn selection_bounding_sphere(&self) -> Option<BoundingSphere> {
        let (document, selection) = (&self.document, self.selection());
        if selection.target() == Target::Object {
            return BoundingSphere::around(
                document.objects().filter(|object| self.is_under_selection(object.id())).flat_map(corners),
            );
        }
        let vertices = &selection.converted(document.scene(), Target::Vertex, Mode::Touch);
        BoundingSphere::around(document.objects().flat_map(|object| {
            let to_world = glam::DMat4::from_cols_array_2d(&object.world_transform());
            let positions =
                vertices.elements(object.id()).filter_map(move |v| object.picked_geometry()?.position(v));
            positions.map(move |position| to_world.transform_point3(DVec3::from(position)))
        }))
    }
}
