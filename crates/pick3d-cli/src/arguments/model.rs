//! The file to work on.

use std::path::PathBuf;

use pick3d_io::Model;

use crate::failure::Failure;
use crate::output::notice;

#[derive(clap::Args)]
pub(crate) struct ModelArguments {
    /// The model: OBJ, STL, PLY, glTF or GLB
    pub(crate) file: PathBuf,
}

impl ModelArguments {
    /// Reads the model, and passes its warnings on to standard error.
    pub(crate) fn load(&self) -> Result<Model, Failure> {
        let status = || format!("reading {}", self.file.display());
        let loaded = notice::with_progress(status, || pick3d_io::load(&self.file));
        let model = loaded.map_err(|error| Failure::Input(error.to_string()))?;
        model.warnings().iter().for_each(notice::warning);
        Ok(model)
    }
}
