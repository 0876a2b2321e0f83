//! A selection as a file: its numbers as JSON, its faces as a mesh, or its points as a cloud.

mod faces;
mod formats;
mod glb;
mod kept;
mod listing;
mod losses;
mod mtl;
mod obj;
mod ply;
mod points;
mod save;
mod shading;
mod side_files;
mod stl;

use pick3d::{ObjectId, Scene, Selection};

use crate::model::Model;
pub use listing::{Listed, Listing};

/// A selection, to list or to save.
///
/// ```no_run
/// use pick3d::{Selection, Target};
///
/// let model = pick3d_io::load("engine.glb")?;
/// let selection = Selection::all(model.scene(), Target::Face);
/// pick3d_io::Export::new(&model, &selection).save("part.obj")?;
/// # Ok::<(), pick3d_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Export<'a, 's> {
    scene: &'a Scene,
    model: Option<&'a Model>,
    selection: &'s Selection,
    omitted: kept::Omitted<'s>,
}

impl<'a, 's> Export<'a, 's> {
    /// In the names and numbers of the model's file.
    pub fn new(model: &'a Model, selection: &'s Selection) -> Self {
        Self { scene: model.scene(), model: Some(model), selection, omitted: Default::default() }
    }

    /// For a scene that is not from a file, in its own numbers.
    pub fn of_scene(scene: &'a Scene, selection: &'s Selection) -> Self {
        Self { scene, model: None, selection, omitted: Default::default() }
    }

    fn owner(&self, piece: ObjectId) -> ObjectId {
        self.model.map_or(piece, |model| model.owner(piece))
    }
}
