//! three.js's raycaster on a whole scene, with the npm package and with three-mesh-bvh, each in a Node process.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bench_protocol::message;

use crate::model::{Model, rays_under};
use crate::real::cursors;
use crate::report;

const RAYS: usize = 20_000;
const PASSES: usize = 9;

pub fn run(case: &str, model: &Model) -> Result<()> {
    // Both work in f64, so only a ray through the rim of a surface may differ.
    const STRAYS: f64 = 0.001;
    let mut rays = Vec::new();
    for view in &model.views()? {
        for cursor in cursors(1080.0, RAYS / 4) {
            let ray = rays_under(view, cursor)?.0;
            rays.extend([ray.origin(), ray.direction()].as_flattened());
        }
    }
    let mut workers = [Worker::start("pick3d", model)?, Worker::start("three-mesh-bvh", model)?];
    let [ours, theirs] = [workers[0].ask("answers", &rays)?, workers[1].ask("answers", &rays)?];
    ensure!(ours.len() == 2 * RAYS && theirs.len() == 2 * RAYS, "some rays have no answer");
    let agrees = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= 1e-9 * a.min(*b);
    let strays = ours.iter().zip(&theirs).filter(|&pair| !agrees(pair)).count();
    ensure!(strays as f64 <= STRAYS * RAYS as f64, "{strays} answers to {RAYS} rays differ");

    let mut best = [f64::INFINITY; 2];
    for _ in 0..PASSES {
        for (best, worker) in best.iter_mut().zip(&mut workers) {
            *best = best.min(*worker.ask(case, &[])?.first().context("there is no figure")?);
        }
    }
    report(case, &model.name, best);
    Ok(())
}

struct Worker {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    fn start(library: &str, model: &Model) -> Result<Self> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../three-mesh-bvh/raycaster.js");
        let mut command = Command::new("node");
        let started = command.args([script, library]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.context("cannot start Node.js")?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut worker = Self { process, replies };
        for (positions, triangles) in &model.meshes {
            worker.ask("positions", &widened(positions.as_flattened()))?;
            worker.ask("triangles", &widened(triangles.as_flattened()))?;
        }
        for (mesh, transform) in &model.instances {
            worker.ask("instance", &[vec![*mesh as f64], widened(&transform.to_cols_array())].concat())?;
        }
        Ok(worker)
    }

    fn ask(&mut self, request: &str, numbers: &[f64]) -> Result<Vec<f64>> {
        message::write(self.process.stdin.as_mut().expect("it is piped"), request, numbers)?;
        message::read(&mut self.replies)?.with_context(|| format!("Node.js stopped at `{request}`"))?.items()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes the worker's input, which ends it.
        let _ = self.process.wait();
    }
}

fn widened(numbers: &[impl Copy + Into<f64>]) -> Vec<f64> {
    numbers.iter().map(|&number| number.into()).collect()
}
