//! The workloads. Each is a module with a `run`, and a line in [`CASES`].

mod bevy;
mod build;
mod cloud;
mod cpu_buffer;
mod edits;
mod instances;
mod leaks;
mod load;
mod memory;
mod open_baked;
mod ray;
mod scenes;
mod select;
mod snap;

use std::path::PathBuf;

use anyhow::{Context, Result};
use bench_protocol::Arrays;

use crate::mesh;
use crate::options::Options;
use crate::report::Comparison;
use crate::worker_spec::{WorkerSpec, Workload};

pub struct Case {
    pub name: &'static str,
    /// What it stands under in the chart.
    pub heading: &'static str,
    pub run: fn(&Bench) -> Result<Vec<Comparison>>,
}

const REAL: &str = "Whole scenes, as they are";
const HARD: &str = "Hard scenes";
const LARGE: &str = "One large mesh";

pub const CASES: &[Case] = &[
    Case { name: "scene-ray", heading: REAL, run: |bench| scenes::run_real(bench, "scene-ray") },
    Case { name: "scene-visible", heading: REAL, run: |bench| scenes::run_real(bench, "scene-visible") },
    Case { name: "scene-snap", heading: REAL, run: |bench| scenes::run_real(bench, "scene-snap") },
    Case { name: "scene-snap-edge", heading: REAL, run: |bench| scenes::run_real(bench, "scene-snap-edge") },
    Case {
        name: "scene-snap-feature",
        heading: REAL,
        run: |bench| scenes::run_real(bench, "scene-snap-feature"),
    },
    Case { name: "scene-snap-far", heading: REAL, run: |bench| scenes::run_real(bench, "scene-snap-far") },
    Case { name: "nearest", heading: REAL, run: |bench| scenes::run_beside_parry(bench, "nearest") },
    Case { name: "sweep", heading: REAL, run: |bench| scenes::run_beside_parry(bench, "sweep") },
    Case { name: "surface", heading: REAL, run: |bench| scenes::run_real(bench, "surface") },
    Case { name: "js-ray", heading: REAL, run: |bench| scenes::run_real(bench, "js-ray") },
    Case { name: "js-build", heading: REAL, run: |bench| scenes::run_real(bench, "js-build") },
    Case { name: "py-ray", heading: REAL, run: |bench| scenes::run_real(bench, "py-ray") },
    Case { name: "py-nearest", heading: REAL, run: |bench| scenes::run_real(bench, "py-nearest") },
    Case { name: "hide-groups", heading: REAL, run: |_| scenes::run_generated("hide-groups") },
    Case { name: "small-meshes", heading: REAL, run: |_| scenes::run_generated("small-meshes") },
    Case { name: "move-parent", heading: REAL, run: |_| scenes::run_generated("move-parent") },
    Case { name: "cliffs", heading: HARD, run: |_| scenes::run_generated("cliffs") },
    Case { name: "ray", heading: LARGE, run: ray::run },
    Case { name: "latency", heading: LARGE, run: ray::run_latency },
    Case { name: "batch", heading: LARGE, run: ray::run_batch },
    Case { name: "build", heading: LARGE, run: build::run },
    Case { name: "memory", heading: LARGE, run: memory::run },
    Case { name: "instances", heading: LARGE, run: instances::run },
    Case { name: "move", heading: LARGE, run: edits::run_move },
    Case { name: "refit", heading: LARGE, run: edits::run_refit },
    Case { name: "edit", heading: LARGE, run: scenes::run_edit },
    Case { name: "snap", heading: LARGE, run: snap::run },
    Case { name: "select", heading: LARGE, run: select::run },
    Case { name: "select-visible", heading: LARGE, run: select::run_visible },
    Case { name: "js-select-visible", heading: LARGE, run: select::run_javascript },
    Case { name: "cloud", heading: LARGE, run: cloud::run },
    Case { name: "cpu-buffer", heading: LARGE, run: cpu_buffer::run },
    Case { name: "load", heading: LARGE, run: load::run },
    Case { name: "open", heading: LARGE, run: load::run_open },
    Case { name: "open-baked", heading: LARGE, run: open_baked::run },
    Case { name: "leaks", heading: LARGE, run: leaks::run },
    Case { name: "bevy", heading: LARGE, run: bevy::run },
];

const TRIANGLES: usize = 1_100_000;

/// What the cases share.
pub struct Bench {
    pub mesh: Arrays,
    scenes: Vec<PathBuf>,
    peers: Vec<&'static WorkerSpec>,
    /// How many times the usual size the scenes are.
    size: usize,
}

impl Bench {
    pub fn new(options: &Options) -> Result<Self> {
        let size = if options.large { 10 } else { 1 };
        let mesh = match &options.mesh {
            Some(path) => {
                mesh::from_file(path, size * TRIANGLES).with_context(|| format!("--mesh {path:?}"))?
            }
            None => mesh::generated(size * TRIANGLES),
        };
        Ok(Self {
            mesh: mesh::arrays(&mesh),
            scenes: options.scenes.clone(),
            peers: options.peers.clone(),
            size,
        })
    }

    fn peers(&self, workload: Workload) -> Vec<&'static WorkerSpec> {
        self.peers.iter().copied().filter(|peer| peer.workload == workload).collect()
    }
}
