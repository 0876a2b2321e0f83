//! three.js's raycaster on a whole scene, with the npm package and with three-mesh-bvh, each in a Node process.

use anyhow::{Result, ensure};

use crate::model::Model;
use crate::report;
use crate::script::{Script, best_seconds, rays};

const RAYS: usize = 20_000;
const PASSES: usize = 9;

pub fn run(case: &str, model: &Model) -> Result<()> {
    // Both work in f64, so only a ray through the rim of a surface may differ.
    const STRAYS: f64 = 0.001;
    let rays = rays(model, RAYS)?;
    let start = |library| Script::start("node", "three-mesh-bvh/raycaster.js", library, model);
    let mut workers = [start("pick3d")?, start("three-mesh-bvh")?];
    let [ours, theirs] = [workers[0].ask("answers", &rays)?, workers[1].ask("answers", &rays)?];
    ensure!(ours.len() == 2 * RAYS && theirs.len() == 2 * RAYS, "some rays have no answer");
    let agrees = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= 1e-9 * a.min(*b);
    let strays = ours.iter().zip(&theirs).filter(|&pair| !agrees(pair)).count();
    ensure!(strays as f64 <= STRAYS * RAYS as f64, "{strays} answers to {RAYS} rays differ");

    report(case, &model.name, best_seconds(&mut workers, case, PASSES)?);
    Ok(())
}
