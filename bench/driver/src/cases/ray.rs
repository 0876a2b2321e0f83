//! The first hit through random pixels, one call each.

use anyhow::Result;
use bench_protocol::Arrays;

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::view::RAYS;
use crate::worker_group::{Measurements, WorkerGroup};
use crate::worker_spec::{Threads, Workload};

const RAY: Metric = Metric { name: "ray", unit: "ns", target: Some(Target::new("embree", 1.1).goal(0.8)) };
const SLOWEST: Metric = Metric { name: "ray-p99", unit: "ns", target: None };
const COLD: Metric = Metric { name: "ray-cold", unit: "ns", target: None };
const BATCH: Metric = Metric { name: "ray-batch-all-cores", unit: "ns", target: None };
const PASSES: usize = 9;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    Ok(vec![Comparison::new(&RAY, nanoseconds_per_ray(bench, &bench.mesh)?)])
}

pub fn run_latency(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut workers = WorkerGroup::checked(&bench.peers(Workload::Rays), Threads::One, &bench.mesh)?;
    Ok(vec![
        Comparison::new(&SLOWEST, workers.best_of(3, |worker| Ok(worker.measure("cast-p99")? * 1e9))?),
        Comparison::new(&COLD, workers.best_of(3, |worker| Ok(worker.measure("cast-cold")? * 1e9))?),
    ])
}

pub fn run_batch(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut workers = WorkerGroup::checked(&[], Threads::AllCores, &bench.mesh)?;
    let measurements =
        workers.best_of(PASSES, |worker| Ok(worker.measure("cast-batch")? * 1e9 / RAYS as f64))?;
    Ok(vec![Comparison::new(&BATCH, measurements)])
}

pub fn nanoseconds_per_ray(bench: &Bench, scene: &Arrays) -> Result<Measurements> {
    let mut workers = WorkerGroup::checked(&bench.peers(Workload::Rays), Threads::One, scene)?;
    workers.best_of(PASSES, |worker| Ok(worker.measure("cast")? * 1e9 / RAYS as f64))
}
