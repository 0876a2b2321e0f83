//! `pick3d completions`: a script with which a shell completes commands and flags.

use clap_complete::Shell;

use crate::failure::Failure;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn run(Arguments { shell }: &Arguments, mut command: clap::Command) -> Result<(), Failure> {
    // Not straight to the output, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut command, "pick3d", &mut script);
    output::print(&script)
}
