//! A worker in another language, which is sent a whole scene and answers requests of `f64`s.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use bench_protocol::message;

use crate::model::{Model, rays_under};
use crate::real::cursors;

pub struct Script {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Script {
    /// `path` is under `workers`, and the script is given the library's name.
    pub fn start(interpreter: &str, path: &str, library: &str, model: &Model) -> Result<Self> {
        let mut command = Command::new(interpreter);
        command.arg(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).arg(library);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.with_context(|| format!("cannot start {interpreter}"))?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut script = Self { process, replies };
        for (positions, triangles) in &model.meshes {
            script.ask("positions", &widened(positions.as_flattened()))?;
            script.ask("triangles", &widened(triangles.as_flattened()))?;
        }
        for (mesh, transform) in &model.instances {
            script.ask("instance", &[vec![*mesh as f64], widened(&transform.to_cols_array())].concat())?;
        }
        Ok(script)
    }

    pub fn ask(&mut self, request: &str, numbers: &[f64]) -> Result<Vec<f64>> {
        message::write(self.process.stdin.as_mut().expect("it is piped"), request, numbers)?;
        message::read(&mut self.replies)?.with_context(|| format!("a script stopped at `{request}`"))?.items()
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        // Waiting closes the script's input, which ends it.
        let _ = self.process.wait();
    }
}

/// Each one's least answer to a request for seconds, as they take turns.
pub fn best_seconds(scripts: &mut [Script; 2], request: &str, passes: usize) -> Result<[f64; 2]> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..passes {
        for (best, script) in best.iter_mut().zip(&mut *scripts) {
            *best = best.min(*script.ask(request, &[])?.first().context("there is no figure")?);
        }
    }
    Ok(best)
}

/// The origin and direction of the rays under cursors in each of the model's views.
pub fn rays(model: &Model, count: usize) -> Result<Vec<f64>> {
    let mut rays = Vec::new();
    for view in &model.views()? {
        for cursor in cursors(1080.0, count / 4) {
            let ray = rays_under(view, cursor)?.0;
            rays.extend([ray.origin(), ray.direction()].as_flattened());
        }
    }
    Ok(rays)
}

pub fn widened(numbers: &[impl Copy + Into<f64>]) -> Vec<f64> {
    numbers.iter().map(|&number| number.into()).collect()
}
