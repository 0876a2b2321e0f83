//! Writes an export in the format that its extension names.

use std::path::Path;

use super::Export;
use super::formats::MeshFormat;
use super::points::{ListFormat, PointFormat};
use crate::error::{Error, diagnostic};
use crate::replace::replace_file;
use crate::warning::{Warning, Warnings};

enum ExportFormat {
    Json,
    Mesh(MeshFormat),
    Points(PointFormat),
}

impl<'a, 's> Export<'a, 's> {
    /// Refuses a path whose extension [`save`](Self::save) would refuse, before any work is done.
    pub fn check_extension(path: impl AsRef<Path>) -> Result<(), Error> {
        ExportFormat::of(path.as_ref()).map(drop)
    }

    /// Writes the [listing](Self::listing) to a `.json` file, the faces to a `.glb`, `.obj`, `.ply` or `.stl` file, or
    /// the points to a `.csv`, `.xyz`, `.txt`, `.las` or `.laz` file. With no faces, `.ply` takes the points of clouds.
    ///
    /// Geometry is in world space, as posed, and without hidden objects. An object gives all its faces, and edges or
    /// vertices give those that they enclose. Points keep every column of their file, if that was loaded with its
    /// [attributes](crate::Loader::attributes).
    ///
    /// A selection with nothing to write is refused, and so is a [stale](pick3d::Selection::check) one. The file is
    /// [replaced atomically](replace_file), and may be the model's own.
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
            ExportFormat::Mesh(MeshFormat::Ply) if self.is_cloud() => {
                self.write_points(path, PointFormat::Ply, &mut warnings)
            }
            ExportFormat::Mesh(format) => self.write_mesh(path, format, &mut warnings),
            ExportFormat::Points(format) => self.write_points(path, format, &mut warnings),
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
            Some("csv") => Ok(Self::Points(PointFormat::List(ListFormat::Csv))),
            Some("xyz" | "txt") => Ok(Self::Points(PointFormat::List(ListFormat::Plain))),
            Some("las") => Ok(Self::Points(PointFormat::Las { is_compressed: false })),
            Some("laz") => Ok(Self::Points(PointFormat::Las { is_compressed: true })),
            _ => Err(diagnostic!(
                InvalidRequest,
                "an export's name must end in .json, .glb, .obj, .ply, .stl, .csv, .xyz, .txt, .las or .laz"
            )
            .in_file(path)),
        }
    }
}
