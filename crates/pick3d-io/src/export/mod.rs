//! A selection as a file: its numbers as JSON, or its faces as a mesh.

mod faces;
mod formats;
mod listing;

use std::path::Path;

use pick3d::{ObjectId, Scene, Selection};

use crate::error::{Error, fault};
use crate::{Model, replace_file};
use faces::Cut;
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
}

enum Kind {
    Json,
    Obj,
    Ply,
    Stl,
}

impl<'a, 's> Export<'a, 's> {
    /// In the names and numbers of the model's file.
    pub fn new(model: &'a Model, selection: &'s Selection) -> Self {
        Self { scene: model.scene(), model: Some(model), selection }
    }

    /// For a scene that is not from a file, in its own numbers.
    pub fn of_scene(scene: &'a Scene, selection: &'s Selection) -> Self {
        Self { scene, model: None, selection }
    }

    /// Refuses a path whose extension [`save`](Self::save) would refuse, before any work is done.
    pub fn check_extension(path: impl AsRef<Path>) -> Result<(), Error> {
        Kind::of(path.as_ref()).map(drop)
    }

    /// Writes the [listing](Self::listing) to a `.json` file, or the faces to an `.obj`, `.ply` or `.stl` file.
    ///
    /// Faces are in world space, as posed. An object gives all its faces, and edges or vertices give those that they
    /// enclose. A mesh with no faces is refused. The file is [replaced atomically](replace_file).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let parts = |cut| {
            let parts = Some(self.parts(cut)).filter(|parts| !parts.is_empty());
            parts.ok_or_else(|| {
                fault!(InvalidRequest, "not written: the selection has no whole face of a mesh").in_file(path)
            })
        };
        match Kind::of(path)? {
            Kind::Json => replace_file(path, |out| {
                serde_json::to_writer(&mut *out, &self.listing())?;
                writeln!(out)
            }),
            Kind::Obj => {
                parts(Cut::Polygons).and_then(|parts| replace_file(path, |out| formats::obj(&parts, out)))
            }
            Kind::Ply => {
                parts(Cut::Polygons).and_then(|parts| replace_file(path, |out| formats::ply(&parts, out)))
            }
            Kind::Stl => {
                parts(Cut::Triangles).and_then(|parts| replace_file(path, |out| formats::stl(&parts, out)))
            }
        }
    }

    fn owner(&self, piece: ObjectId) -> ObjectId {
        self.model.map_or(piece, |model| model.owner(piece))
    }
}

impl Kind {
    fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => Ok(Self::Json),
            Some("obj") => Ok(Self::Obj),
            Some("ply") => Ok(Self::Ply),
            Some("stl") => Ok(Self::Stl),
            _ => Err(fault!(InvalidRequest, "an export's name must end in .json, .obj, .ply or .stl")
                .in_file(path)),
        }
    }
}
