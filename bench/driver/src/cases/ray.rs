//! The first hit through random pixels, one call each.

use anyhow::Result;
use bench_protocol::Arrays;

use super::Bench;
use crate::contender::{Threads, Work};
use crate::lineup::{Figures, Lineup};
use crate::report::{Comparison, Measure, Target};
use crate::view::RAYS;

const RAY: Measure =
    Measure { name: "ray", unit: "ns", target: Some(Target { peer: "embree", required: 1.5, goal: 0.8 }) };
const SLOWEST: Measure = Measure { name: "ray-p99", unit: "ns", target: None };
const COLD: Measure = Measure { name: "ray-cold", unit: "ns", target: None };
const BATCH: Measure = Measure { name: "ray-batch-all-cores", unit: "ns", target: None };
const PASSES: usize = 9;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    Ok(vec![Comparison::new(&RAY, nanoseconds_per_ray(bench, &bench.mesh)?)])
}

pub fn run_latency(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut lineup = Lineup::checked(&bench.peers(Work::Rays), Threads::One, &bench.mesh)?;
    Ok(vec![
        Comparison::new(&SLOWEST, lineup.best_of(3, |worker| Ok(worker.measure("cast-p99")? * 1e9))?),
        Comparison::new(&COLD, lineup.best_of(3, |worker| Ok(worker.measure("cast-cold")? * 1e9))?),
    ])
}

pub fn run_batch(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut lineup = Lineup::checked(&[], Threads::AllCores, &bench.mesh)?;
    let figures = lineup.best_of(PASSES, |worker| Ok(worker.measure("cast-batch")? * 1e9 / RAYS as f64))?;
    Ok(vec![Comparison::new(&BATCH, figures)])
}

pub fn nanoseconds_per_ray(bench: &Bench, scene: &Arrays) -> Result<Figures> {
    let mut lineup = Lineup::checked(&bench.peers(Work::Rays), Threads::One, scene)?;
    lineup.best_of(PASSES, |worker| Ok(worker.measure("cast")? * 1e9 / RAYS as f64))
}
