//! The `pick3d` command. It reads arguments, asks the library and prints the answers.

mod answer;
mod arguments;
mod commands;
mod failure;
mod output;
mod picker;
mod picture;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{info, pick, render};

const EXAMPLES: &str = "\
Examples:
  pick3d info model.glb
  pick3d pick model.glb --at 400,300
  pick3d render model.glb --at 400,300 -o pick.png";

/// What lies under a pixel of a 3D model (OBJ, STL, PLY, glTF or GLB)
#[derive(Parser)]
#[command(name = "pick3d", version, after_help = EXAMPLES, args_override_self = true)]
enum Command {
    /// List a model's objects, counts, bounds and animations
    Info(info::Arguments),
    /// Say what lies under screen positions, or along rays
    Pick(pick::Arguments),
    /// Draw the view as a PNG, with picks marked
    Render(render::Arguments),
}

fn main() -> ExitCode {
    let done = match Command::parse() {
        Command::Info(arguments) => info::run(&arguments),
        Command::Pick(arguments) => pick::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
    };
    done.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
