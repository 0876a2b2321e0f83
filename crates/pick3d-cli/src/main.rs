//! The `pick3d` command. It reads arguments, asks the library and prints the answers.

mod answer;
mod arguments;
mod commands;
mod exit;
mod failure;
mod geometry;
mod output;
mod picker;
mod picture;
mod renderer;
mod selector;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::{bake, completions, distance, info, nearest, pick, render, select};

const EXAMPLES: &str = "\
Examples:
  pick3d info model.glb
  pick3d pick model.glb --at 400,300
  pick3d pick model.glb --at 400,300 --target vertex --radius 8
  pick3d select model.glb --rect 300,200,500,400 --target face --visible
  pick3d nearest model.glb --point 0,1,2
  pick3d distance model.glb --from door --to wall
  pick3d render model.glb --at 400,300 -o pick.png
  pick3d bake model.glb -o model.baked";

/// What lies under a pixel, or in a region, of a 3D model or a point cloud
#[derive(Parser)]
#[command(name = "pick3d", version, after_help = EXAMPLES, args_override_self = true)]
enum Command {
    /// List a model's objects, counts, bounds and animations
    Info(info::Arguments),
    /// Say what lies under or near screen positions, or along rays
    Pick(pick::Arguments),
    /// Say what lies in a rectangle, lasso, circle or brush stroke
    Select(select::Arguments),
    /// Find the point of the model that is nearest to each of some points
    Nearest(nearest::Arguments),
    /// Measure the gap between two objects, with their descendants
    Distance(distance::Arguments),
    /// Draw the view as a PNG, with picks or a selection marked
    Render(render::Arguments),
    /// Write a model with its indexes, as a file that opens at once
    Bake(bake::Arguments),
    /// Print a script with which a shell completes commands and flags
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    exit::status_of(|| match Command::parse() {
        Command::Info(arguments) => info::run(&arguments),
        Command::Pick(arguments) => pick::run(&arguments),
        Command::Select(arguments) => select::run(&arguments),
        Command::Nearest(arguments) => nearest::run(&arguments),
        Command::Distance(arguments) => distance::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Bake(arguments) => bake::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Command::command()),
    })
}
