//! From arrays to a queryable mesh.

use anyhow::Result;

use super::Bench;
use crate::contender::{Threads, Work};
use crate::lineup::Lineup;
use crate::report::{Comparison, Measure, Target};

const ONE_THREAD: Measure =
    Measure { name: "build", unit: "ms", target: Some(Target { peer: "embree", required: 1.0, goal: 0.3 }) };
const ALL_CORES: Measure = Measure { name: "build-all-cores", unit: "ms", target: None };
const PASSES: usize = 5;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let compare = |measure, threads| -> Result<_> {
        let mut lineup = Lineup::checked(&bench.peers(Work::Rays), threads, &bench.mesh)?;
        Ok(Comparison::new(measure, lineup.best_of(PASSES, |worker| Ok(worker.measure("build")? * 1e3))?))
    };
    Ok(vec![compare(&ONE_THREAD, Threads::One)?, compare(&ALL_CORES, Threads::AllCores)?])
}
