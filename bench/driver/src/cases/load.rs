//! From a file in the page cache to arrays, and to a first pick.

use anyhow::{Result, ensure};
use bench_protocol::Arrays;
use glam::Vec3;

use super::Bench;
use crate::files::{self, TempFile, Writer};
use crate::report::{Comparison, Metric, Target};
use crate::worker::Worker;
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{LOADER, Threads, Workload};

const LOAD: Metric = Metric { name: "load", unit: "ms", target: Some(Target::new("tobj", 0.3)) };
const LOAD_PASSES: usize = 10;
const OPEN_PASSES: usize = 3;
/// The file has six decimals.
const ROUNDING: f32 = 1e-6;

/// The time, and the peak memory.
const fn metrics(name: &'static str) -> [Metric; 2] {
    [Metric { name, unit: "ms", target: None }, Metric { name, unit: "MB", target: None }]
}

const FILES: &[([Metric; 2], Writer)] = &[
    (metrics("open-obj"), files::obj),
    (metrics("open-stl"), files::stl),
    (metrics("open-ply"), files::ply),
    (metrics("open-glb"), files::glb),
    (metrics("open-deep"), files::deep_glb),
];

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let file = TempFile::new(&bench.mesh, files::obj)?;
    let mut workers =
        WorkerGroup::start_with(&LOADER, &bench.peers(Workload::Files), Threads::One, &Arrays::default())?;
    let check = |worker: &mut Worker| file.give_to(worker).and_then(|()| check_corners(worker, &bench.mesh));
    check(workers.ours())?;
    workers.peers().iter_mut().try_for_each(check)?;
    Ok(vec![Comparison::new(
        &LOAD,
        workers.best_of(LOAD_PASSES, |worker| Ok(worker.measure("load")? * 1e3))?,
    )])
}

pub fn run_open(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for ([time, memory], write) in FILES {
        let file = TempFile::new(&bench.mesh, *write)?;
        let mut workers = WorkerGroup::start_with(&LOADER, &[], Threads::One, &Arrays::default())?;
        file.give_to(workers.ours())?;
        // First, while the process has held nothing else.
        let peak = workers
            .best_of(1, |worker| worker.measure("open").and_then(|_| Ok(worker.measure("peak")? / 1e6)))?;
        let best = workers.best_of(OPEN_PASSES, |worker| Ok(worker.measure("open")? * 1e3))?;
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
