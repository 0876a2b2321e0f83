//! The bytes that a built mesh retains for each triangle, beyond its positions and indices.

use anyhow::Result;

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{Threads, Workload};

const MEMORY: Metric =
    Metric { name: "memory", unit: "bytes", target: Some(Target::new("embree", 0.6).goal(0.4)) };

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let mesh = &bench.mesh;
    let input = (size_of_val(mesh.positions.as_slice()) + size_of_val(mesh.triangles.as_slice())) as f64;
    let mut workers = WorkerGroup::checked(&bench.peers(Workload::Rays), Threads::One, mesh)?;
    let measurements =
        workers.best_of(1, |worker| Ok((worker.measure("memory")? - input) / mesh.triangles.len() as f64))?;
    Ok(vec![Comparison::new(&MEMORY, measurements)])
}
