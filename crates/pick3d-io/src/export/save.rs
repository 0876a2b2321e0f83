//! Writes an export in the format that its extension names.

use std::path::Path;

use super::faces::Cut;
use super::{Export, formats};
use crate::error::{Error, fault};
use crate::replace::replace_file;

enum Kind {
    Json,
    Obj,
    Ply,
    Stl,
}

impl Export<'_, '_> {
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
