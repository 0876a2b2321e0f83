//! From a baked file in the page cache to the first pick. The peers have no such file, and build.

use anyhow::Result;

use super::Bench;
use crate::contender::{PICK3D, Threads, Work};
use crate::lineup::Lineup;
use crate::report::{Comparison, Measure, Target};

const OPEN: Measure = Measure {
    name: "open-baked",
    unit: "us",
    target: Some(Target { peer: "embree", required: 0.01, goal: 0.002 }),
};
const PASSES: usize = 3;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut lineup = Lineup::start(&bench.peers(Work::Rays), Threads::One, &bench.mesh)?;
    let figures = lineup.best_of(PASSES, |worker| {
        Ok(worker.measure(if worker.name == PICK3D.name { "open-baked" } else { "build" })? * 1e6)
    })?;
    // Afterwards, so that it is the opened scene that answers.
    let camera = lineup.half_filled_view(&bench.mesh)?;
    lineup.check_rays(&camera)?;
    Ok(vec![Comparison::new(&OPEN, figures)])
}
