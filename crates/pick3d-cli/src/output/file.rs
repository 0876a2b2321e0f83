//! Output files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::failure::Failure;

pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    pick3d_io::replace_file(path, write).map_err(|error| Failure::Input(error.to_string()))
}

/// Refuses an output that would destroy the input.
pub(crate) fn ensure_different(input: &Path, output: &Path) -> Result<(), Failure> {
    match (fs::canonicalize(input), fs::canonicalize(output)) {
        (Ok(input), Ok(resolved)) if input == resolved => {
            Err(Failure::Usage(format!("the output {} would replace the model", output.display())))
        }
        _ => Ok(()),
    }
}
