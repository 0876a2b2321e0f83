//! The file to work on.

use std::path::PathBuf;

use pick3d_io::{Loader, Model};

use crate::failure::Failure;
use crate::output::{notice, progress};

/// In pixels.
const MARKER_RADIUS: f64 = 6.0;

#[derive(clap::Args)]
pub(crate) struct ModelArguments {
    /// The model: OBJ, STL, PLY, glTF or GLB
    pub(crate) file: PathBuf,
    /// Load glTF's cameras, lights and joints as markers, which can be clicked, snapped to and selected
    #[arg(long)]
    markers: bool,
}

impl ModelArguments {
    /// Reads the model, and passes its warnings on to standard error.
    pub(crate) fn load(&self) -> Result<Model, Failure> {
        let loader = if self.markers { Loader::new().markers(MARKER_RADIUS)? } else { Loader::new() };
        let loaded = progress::show("reading the model", |_| loader.load(&self.file));
        let model = loaded.map_err(|error| Failure::Input(error.to_string()))?;
        model.warnings().iter().for_each(notice::warning);
        Ok(model)
    }
}
