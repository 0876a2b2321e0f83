//! Measures one case on one scene, with pick3d and Embree taking turns in this process.
//!
//! The arguments are the case and, for a case on real scenes, a model's path. Each line of the output is a measure,
//! a scene, pick3d's seconds or bytes and Embree's, with tabs between them. `nearest` and `sweep` are beside parry3d
//! instead, the path of whose worker is in `PARRY3D_WORKER`. `edit` reads its mesh from the standard input.
//! `js-ray` and `js-build` are beside three-mesh-bvh. `py-ray` and `py-nearest` end their measures in the peer's name.

mod assembly;
mod cliffs;
mod edits;
mod groups;
#[path = "../../../../crates/pick3d/src/hard_scenes/generate.rs"]
mod hard_scenes;
mod javascript;
mod model;
mod parts;
mod proximity;
mod python;
mod real;
mod script;
mod surface;

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};
// The hard scenes are shared with the core's tests, and name its types from the crate's root.
use pick3d::*;

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

fn best_of<T>(passes: usize, mut work: impl FnMut() -> T) -> f64 {
    (0..passes).map(|_| seconds(&mut work)).fold(f64::INFINITY, f64::min)
}

fn report(measure: &str, scene: &str, [ours, theirs]: [f64; 2]) {
    println!("{measure}\t{scene}\t{ours:e}\t{theirs:e}");
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (case, argument) = (arguments.next().context("give a case")?, arguments.next());
    if case == "small-meshes" {
        return parts::run_small_meshes();
    } else if case == "move-parent" {
        return parts::run_move_parent();
    } else if case == "cliffs" {
        return cliffs::run(argument.as_deref().unwrap_or_default());
    } else if case == "hide-groups" {
        return groups::run();
    } else if case == "edit" {
        return edits::run();
    }
    let model =
        argument.map_or_else(|| Ok(assembly::generated()), |path| model::Model::load(path.as_ref()))?;
    match case.as_str() {
        "nearest" | "sweep" => proximity::run(&case, &model, &std::env::var("PARRY3D_WORKER")?),
        "js-ray" | "js-build" => javascript::run(&case, &model),
        "py-ray" | "py-nearest" => python::run(&case, &model),
        "surface" => surface::run(&model),
        _ => real::run(&case, &model),
    }
}
