//! The file to work on.

use std::path::PathBuf;

use pick3d::Geometry;
use pick3d_io::{Loader, Model};

use super::limits::LimitArguments;
use super::scene::SceneArguments;
use crate::failure::Failure;
use crate::geometry;
use crate::output::{notice, progress};

/// In pixels.
const MARKER_RADIUS: f64 = 6.0;

#[derive(clap::Args)]
pub(crate) struct ModelArguments {
    /// The model: OBJ, STL, PLY, glTF, GLB, 3MF, CSV, XYZ, LAS, LAZ, PCD, E57 or baked
    pub(crate) file: PathBuf,
    /// Load glTF's cameras, lights and joints as markers, which can be clicked, snapped to and selected
    #[arg(long)]
    markers: bool,
    /// Let a mesh named X_collision, UCX_X or the like stand in for X
    #[arg(long)]
    pub(crate) proxies: bool,
    /// Take glTF's features and OBJ's groups as separate parts, which nothing is welded across
    #[arg(long)]
    separate_parts: bool,
    /// The columns of a point list that hold x, y and z, by name or by number from 1
    #[arg(long, value_name = "X,Y,Z", value_parser = columns)]
    columns: Option<[String; 3]>,
    #[command(flatten)]
    pub(crate) limits: LimitArguments,
    #[command(flatten)]
    scene: SceneArguments,
}

impl ModelArguments {
    /// Reads, poses and cuts the model, and passes its warnings on to standard error.
    pub(crate) fn load(&self) -> Result<Model, Failure> {
        self.load_with(Loader::new())
    }

    pub(crate) fn load_with(&self, loader: Loader) -> Result<Model, Failure> {
        let loader = if self.markers { loader.markers(MARKER_RADIUS)? } else { loader };
        let loader = self.columns.iter().cloned().fold(loader, Loader::columns);
        let loader = self.limits.apply(loader.proxies(self.proxies).separate_parts(self.separate_parts));
        let loaded = progress::show_on_terminal("loading", |progress| {
            loader.progress(progress.report()).load(&self.file)
        });
        let mut model = loaded.map_err(|error| match error.limit() {
            Some(limit) => Failure::Input(format!("{error}; raise it with --limit {limit}=N")),
            None => Failure::Input(error.to_string()),
        })?;
        model.warnings().iter().for_each(notice::warning);
        let has_parts = |id| matches!(geometry::of(model.scene(), id), Some(Geometry::Mesh(mesh)) if mesh.has_separate_parts());
        if self.separate_parts && !model.scene().objects().any(has_parts) {
            notice::warning(
                "--separate-parts has no effect: the file has no features or groups, or was baked without it",
            );
        }
        self.scene.apply(&mut model, &self.file)?;
        Ok(model)
    }
}

fn columns(text: &str) -> Result<[String; 3], &'static str> {
    let columns: Vec<_> = text.split(',').map(|column| column.trim().to_owned()).collect();
    columns.try_into().map_err(|_| "expected three names or numbers, such as 2,3,4")
}
