//! From arrays to a queryable mesh.

use anyhow::Result;

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{Threads, Workload};

const ONE_THREAD: Metric =
    Metric { name: "build", unit: "ms", target: Some(Target::new("embree", 0.35).goal(0.2)) };
const ALL_CORES: Metric = Metric { name: "build-all-cores", unit: "ms", target: None };
const PASSES: usize = 5;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let compare = |metric, threads| -> Result<_> {
        let mut workers = WorkerGroup::checked(&bench.peers(Workload::Rays), threads, &bench.mesh)?;
        Ok(Comparison::new(metric, workers.best_of(PASSES, |worker| Ok(worker.measure("build")? * 1e3))?))
    };
    Ok(vec![compare(&ONE_THREAD, Threads::One)?, compare(&ALL_CORES, Threads::AllCores)?])
}
