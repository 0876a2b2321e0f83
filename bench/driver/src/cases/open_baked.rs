//! From a baked file in the page cache to the first pick. The peers have no such file, and build.

use anyhow::Result;

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{PICK3D, Threads, Workload};

const OPEN: Metric =
    Metric { name: "open-baked", unit: "us", target: Some(Target::new("embree", 0.002).work("building")) };
const PASSES: usize = 3;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut workers = WorkerGroup::start(&bench.peers(Workload::Rays), Threads::One, &bench.mesh)?;
    let measurements = workers.best_of(PASSES, |worker| {
        Ok(worker.measure(if worker.name == PICK3D.name { "open-baked" } else { "build" })? * 1e6)
    })?;
    // Afterwards, so that it is the opened scene that answers.
    let camera = workers.half_filled_view(&bench.mesh)?;
    workers.check_rays(&camera)?;
    Ok(vec![Comparison::new(&OPEN, measurements)])
}
