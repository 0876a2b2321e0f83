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
const PASSES: usize = 9;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    Ok(vec![Comparison::new(&RAY, nanoseconds_per_ray(bench, &bench.mesh)?)])
}

pub fn nanoseconds_per_ray(bench: &Bench, scene: &Arrays) -> Result<Figures> {
    let mut lineup = Lineup::checked(&bench.peers(Work::Rays), Threads::One, scene)?;
    lineup.best_of(PASSES, |worker| Ok(worker.measure("cast")? * 1e9 / RAYS as f64))
}
