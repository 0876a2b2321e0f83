//! A document with its selection, and the history of both.

mod omitting;

use std::path::{Path, PathBuf};

use glam::DVec3;
use pick3d::{Mode, ObjectId, Operation, Selection, SelectionHistory, Target};

use crate::camera::BoundingSphere;
use crate::document::{Document, corners, is_marker};
use crate::heat::HeatMap;
use crate::result::Result;
use crate::settings::{Playback, Section};
use crate::subset::{Subset, retained};

pub(crate) type Transforms = Vec<(ObjectId, [[f64; 4]; 4])>;

struct UndoStep {
    /// The selection's own history knows how.
    changes_selection: bool,
    change: Option<Change>,
    /// The editor's version once the step is taken.
    version: u64,
}

/// What the document had on the other side of a step.
enum Change {
    Move(Transforms),
    /// What was hidden, and what was deleted.
    Omit(Box<[Subset; 2]>),
}

pub(crate) struct Editor {
    pub(crate) document: Document,
    pub(crate) section: Section,
    pub(crate) playback: Playback,
    pub(crate) heat_map: HeatMap,
    /// For the status bar, until the next command or selection.
    pub(crate) notice: Option<String>,
    /// Where it was last saved.
    pub(crate) saved_path: Option<PathBuf>,
    selections: SelectionHistory,
    /// The elements that were selected when object mode was entered.
    last_elements: Option<Selection>,
    done: Vec<UndoStep>,
    undone: Vec<UndoStep>,
    last_version: u64,
    saved_version: u64,
}

impl Editor {
    pub(crate) fn new(document: Document) -> Self {
        // A scan is one object, and it is the points that are wanted.
        let target = if document.has_only_points() { Target::Vertex } else { Target::Object };
        let mut selections = SelectionHistory::new(Selection::new(target));
        selections.set_depth(usize::MAX);
        Self {
            document,
            section: Section::default(),
            playback: Playback::default(),
            heat_map: HeatMap::default(),
            notice: None,
            saved_path: None,
            selections,
            last_elements: None,
            done: Vec::new(),
            undone: Vec::new(),
            last_version: 0,
            saved_version: 0,
        }
    }

    /// The file that it was last saved to, or else opened from.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.saved_path.as_deref().or(self.document.path())
    }

    pub(crate) fn title(&self) -> String {
        let name = self.path().and_then(Path::file_name);
        name.map_or("Built-in scene".into(), |name| name.to_string_lossy().replace(char::is_control, " "))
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
        self.document.is_under(id, self.selection())
    }

    /// What is hidden or deleted is never selected.
    pub(crate) fn select(&mut self, selection: Selection) {
        self.notice = None;
        if self.selections.record(self.document.shown(selection)) {
            self.record(true, None, false);
        }
    }

    pub(crate) fn combined(&self, other: &Selection, operation: Operation) -> Result<Selection> {
        let mut selection = self.selection().clone();
        selection.combine(other, operation)?;
        Ok(selection)
    }

    /// Faces, edges and vertices convert into each other. Objects get back the elements that they last had selected.
    pub(crate) fn set_target(&mut self, target: Target) {
        let current = self.selection().clone();
        let selection = match (current.target(), target) {
            (from, to) if from == to => return,
            (Target::Object, _) => {
                let elements = self.last_elements.clone().unwrap_or(Selection::new(target));
                retained(elements, |id| current.contains_object(id))
            }
            (_, Target::Object) => self.last_elements.insert(current).clone(),
            _ => current,
        };
        let mode = match (selection.target(), target) {
            (Target::Vertex, Target::Edge | Target::Face) | (Target::Edge, Target::Face) => Mode::Enclose,
            _ => Mode::Touch,
        };
        self.select(selection.converted(self.document.scene(), target, mode));
    }

    /// Notes a move that has been made, given the transforms from before it.
    pub(crate) fn record_move(&mut self, before: Transforms) -> Result {
        if self.transforms_now(&before)? != before {
            self.record(false, Some(Change::Move(before)), true);
        }
        Ok(())
    }

    /// An edit is what a saved file would show: a move or a deletion.
    fn record(&mut self, changes_selection: bool, change: Option<Change>, is_edit: bool) {
        self.last_version += u64::from(is_edit);
        let version = if is_edit { self.last_version } else { self.version() };
        self.done.push(UndoStep { changes_selection, change, version });
        self.undone.clear();
    }

    /// Differs after each edit, and comes back when that is undone.
    pub(crate) fn version(&self) -> u64 {
        self.done.last().map_or(0, |step| step.version)
    }

    pub(crate) fn has_unsaved_changes(&self) -> bool {
        self.version() != self.saved_version
    }

    pub(crate) fn mark_saved(&mut self, path: &Path) {
        (self.saved_version, self.saved_path) = (self.version(), Some(path.into()));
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
        if step.changes_selection {
            move_history(&mut self.selections);
        }
        let change = match step.change {
            Some(Change::Move(transforms)) => {
                let back = self.transforms_now(&transforms)?;
                self.document.edit(|scene| scene.set_transforms(transforms))?;
                Some(Change::Move(back))
            }
            Some(Change::Omit(subsets)) => Some(Change::Omit(Box::new(self.document.omit(*subsets)?))),
            None => None,
        };
        Ok(UndoStep { change, ..step })
    }

    pub(crate) fn transforms_now(&self, of: &Transforms) -> Result<Transforms> {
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
        self.sphere_around(&selection.converted(document.scene(), Target::Vertex, Mode::Touch))
    }

    /// Round all that is shown, which is much less than was loaded once a scan's strays are gone.
    pub(crate) fn shown_bounding_sphere(&self) -> BoundingSphere {
        let (document, scene) = (&self.document, self.document.scene());
        if document.omissions().both().is_empty() {
            return document.bounding_sphere;
        }
        let vertices = document.shown(Selection::all(scene, Target::Vertex));
        let vertices = retained(vertices, |id| !scene.object(id).is_ok_and(is_marker));
        self.sphere_around(&vertices).unwrap_or(document.bounding_sphere)
    }

    fn sphere_around(&self, vertices: &Selection) -> Option<BoundingSphere> {
        BoundingSphere::around(self.document.objects().flat_map(|object| {
            let to_world = glam::DMat4::from_cols_array_2d(&object.world_transform());
            let positions =
                vertices.elements(object.id()).filter_map(move |v| object.picked_geometry()?.position(v));
            positions.map(move |position| to_world.transform_point3(DVec3::from(position)))
        }))
    }
}
