//! Writes an export in the format that its extension names.

use std::path::Path;

use super::Export;
use super::formats::MeshFormat;
use crate::error::{Error, diagnostic};
use crate::replace::replace_file;
use crate::warning::{Warning, Warnings};

enum ExportFormat {
    Json,
    Mesh(MeshFormat),
}

impl<'a, 's> Export<'a, 's> {
    /// Refuses a path whose extension [`save`](Self::save) would refuse, before any work is done.
    pub fn check_extension(path: impl AsRef<Path>) -> Result<(), Error> {
        ExportFormat::of(path.as_ref()).map(drop)
    }

    /// Writes the [listing](Self::listing) to a `.json` file, or the faces to a `.glb`, `.obj`, `.ply` or `.stl` file.
    ///
    /// Faces are in world space, as posed. An object gives all its faces, and edges or vertices give those that they
    /// enclose. A mesh with no faces is refused, and so is a [stale](pick3d::Selection::check) selection. The file is
    /// [replaced atomically](replace_file).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.save_with_warnings(path).map(drop)
    }

    /// The same, and returns warnings that name what the format left out.
    pub fn save_with_warnings(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
        let (path, mut warnings) = (path.as_ref(), Warnings::default());
        self.check().map_err(|error| diagnostic!(InvalidRequest, "not written: {error}").in_file(path))?;
        match ExportFormat::of(path)? {
            ExportFormat::Json => replace_file(path, |out| {
                serde_json::to_writer(&mut *out, &self.listing())?;
                writeln!(out)
            }),
            ExportFormat::Mesh(format) => self.write_mesh(path, format, &mut warnings),
        }
        .map(|()| warnings.into_vec())
    }
}

impl ExportFormat {
    fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => Ok(Self::Json),
            Some("glb") => Ok(Self::Mesh(MeshFormat::Glb)),
            Some("obj") => Ok(Self::Mesh(MeshFormat::Obj)),
            Some("ply") => Ok(Self::Mesh(MeshFormat::Ply)),
            Some("stl") => Ok(Self::Mesh(MeshFormat::Stl)),
            _ => Err(diagnostic!(
                InvalidRequest,
                "an export's name must end in .json, .glb, .obj, .ply or .stl"
            )
            .in_file(path)),
        }
    }
}
