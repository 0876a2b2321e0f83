//! `pick3d bake`: a model with its indexes, ready to map.

use std::path::PathBuf;

use pick3d_io::Loader;

use crate::arguments::ModelArguments;
use crate::failure::Failure;
use crate::output::{file, progress};

#[derive(clap::Args)]
#[command(mut_arg("proxies", |flag| flag.help("Keep only the stand-ins, such as X_collision, of objects that have one")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The file to write, with any name. It is replaced atomically
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub(crate) fn run(Arguments { model: source, output }: &Arguments) -> Result<(), Failure> {
    file::ensure_different(&source.file, output)?;
    // Damage in a baked source must not be given fresh checksums.
    let mut model = source.load_with(Loader::new().verify(true))?;
    if source.proxies {
        model.keep_only_proxies()?;
    }
    progress::show_on_terminal("baking", |progress| model.bake_with_progress(output, progress.report()))
        .map_err(|error| Failure::Input(error.to_string()))
}
