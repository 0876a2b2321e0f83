//! Writes an export in the format that its extension names.

use std::path::Path;

use super::faces::FaceMode;
use super::{Export, formats};
use crate::error::{Error, diagnostic};
use crate::replace::replace_file;

enum ExportFormat {
    Json,
    Obj,
    Ply,
    Stl,
}

impl<'a, 's> Export<'a, 's> {
    /// Refuses a path whose extension [`save`](Self::save) would refuse, before any work is done.
    pub fn check_extension(path: impl AsRef<Path>) -> Result<(), Error> {
        ExportFormat::of(path.as_ref()).map(drop)
    }

    /// Writes the [listing](Self::listing) to a `.json` file, or the faces to an `.obj`, `.ply` or `.stl` file.
    ///
    /// Faces are in world space, as posed. An object gives all its faces, and edges or vertices give those that they
    /// enclose. A mesh with no faces is refused, and so is a [stale](pick3d::Selection::check) selection. The file is
    /// [replaced atomically](replace_file).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let checked = self.selection.check(self.scene);
        checked.map_err(|error| diagnostic!(InvalidRequest, "not written: {error}").in_file(path))?;
        let meshes = |mode| {
            let meshes = Some(self.meshes(mode)).filter(|meshes| !meshes.is_empty());
            meshes.ok_or_else(|| {
                diagnostic!(InvalidRequest, "not written: the selection has no whole face of a mesh")
                    .in_file(path)
            })
        };
        match ExportFormat::of(path)? {
            ExportFormat::Json => replace_file(path, |out| {
                serde_json::to_writer(&mut *out, &self.listing())?;
                writeln!(out)
            }),
            ExportFormat::Obj => meshes(FaceMode::Polygons)
                .and_then(|meshes| replace_file(path, |out| formats::obj(&meshes, out))),
            ExportFormat::Ply => meshes(FaceMode::Polygons)
                .and_then(|meshes| replace_file(path, |out| formats::ply(&meshes, out))),
            ExportFormat::Stl => meshes(FaceMode::Triangles)
                .and_then(|meshes| replace_file(path, |out| formats::stl(&meshes, out))),
        }
    }
}

impl ExportFormat {
    fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => Ok(Self::Json),
            Some("obj") => Ok(Self::Obj),
            Some("ply") => Ok(Self::Ply),
            Some("stl") => Ok(Self::Stl),
            _ => Err(diagnostic!(InvalidRequest, "an export's name must end in .json, .obj, .ply or .stl")
                .in_file(path)),
        }
    }
}
