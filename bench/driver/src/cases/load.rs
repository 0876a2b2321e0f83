//! From a file in the page cache to arrays, and to a first pick.

use anyhow::{Result, ensure};
use bench_protocol::Arrays;
use glam::Vec3;

use super::Bench;
use crate::contender::{LOADER, Threads, Work};
use crate::files::{self, Scratch, Writer};
use crate::lineup::Lineup;
use crate::report::{Comparison, Measure, Target};
use crate::worker::Worker;

const LOAD: Measure =
    Measure { name: "load", unit: "ms", target: Some(Target { peer: "tobj", required: 1.0, goal: 0.3 }) };
const LOAD_PASSES: usize = 10;
const OPEN_PASSES: usize = 3;
/// The file has six decimals.
const ROUNDING: f32 = 1e-6;

/// The time, and the peak memory.
const fn measures(name: &'static str) -> [Measure; 2] {
    [Measure { name, unit: "ms", target: None }, Measure { name, unit: "MB", target: None }]
}

const FILES: &[([Measure; 2], Writer)] = &[
    (measures("open-obj"), files::obj),
    (measures("open-stl"), files::stl),
    (measures("open-ply"), files::ply),
    (measures("open-glb"), files::glb),
    (measures("open-deep"), files::deep_glb),
];

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let file = Scratch::new(&bench.mesh, files::obj)?;
    let mut lineup = Lineup::led_by(&LOADER, &bench.peers(Work::Files), Threads::One, &Arrays::default())?;
    let check = |worker: &mut Worker| file.give_to(worker).and_then(|()| check_corners(worker, &bench.mesh));
    check(lineup.ours())?;
    lineup.peers().iter_mut().try_for_each(check)?;
    Ok(vec![Comparison::new(&LOAD, lineup.best_of(LOAD_PASSES, |worker| Ok(worker.measure("load")? * 1e3))?)])
}

pub fn run_open(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for ([time, memory], write) in FILES {
        let file = Scratch::new(&bench.mesh, *write)?;
        let mut lineup = Lineup::led_by(&LOADER, &[], Threads::One, &Arrays::default())?;
        file.give_to(lineup.ours())?;
        // First, while the process has held nothing else.
        let peak = lineup
            .best_of(1, |worker| worker.measure("open").and_then(|_| Ok(worker.measure("peak")? / 1e6)))?;
        let best = lineup.best_of(OPEN_PASSES, |worker| Ok(worker.measure("open")? * 1e3))?;
        comparisons.extend([Comparison::new(time, best), Comparison::new(memory, peak)]);
    }
    Ok(comparisons)
}

fn check_corners(worker: &mut Worker, mesh: &Arrays) -> Result<()> {
    let found: Vec<[f32; 3]> = worker.send::<u8>("corners", &[])?.items()?;
    let expected = mesh.triangles.as_flattened().iter().map(|&vertex| mesh.positions[vertex as usize]);
    let is_same =
        |(found, expected): (&[f32; 3], [f32; 3])| Vec3::from(*found).abs_diff_eq(expected.into(), ROUNDING);
    ensure!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_same),
        "{} misreads the file",
        worker.name
    );
    Ok(())
}
