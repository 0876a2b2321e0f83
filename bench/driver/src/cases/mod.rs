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
mod select;
mod snap;

use anyhow::{Context, Result};
use bench_protocol::Arrays;

use crate::mesh;
use crate::options::Options;
use crate::report::Comparison;
use crate::worker_spec::{WorkerSpec, Workload};

pub struct Case {
    pub name: &'static str,
    pub run: fn(&Bench) -> Result<Vec<Comparison>>,
}

pub const CASES: &[Case] = &[
    Case { name: "ray", run: ray::run },
    Case { name: "latency", run: ray::run_latency },
    Case { name: "batch", run: ray::run_batch },
    Case { name: "build", run: build::run },
    Case { name: "memory", run: memory::run },
    Case { name: "instances", run: instances::run },
    Case { name: "move", run: edits::run_move },
    Case { name: "refit", run: edits::run_refit },
    Case { name: "snap", run: snap::run },
    Case { name: "select", run: select::run },
    Case { name: "select-visible", run: select::run_visible },
    Case { name: "cloud", run: cloud::run },
    Case { name: "cpu-buffer", run: cpu_buffer::run },
    Case { name: "load", run: load::run },
    Case { name: "open", run: load::run_open },
    Case { name: "open-baked", run: open_baked::run },
    Case { name: "leaks", run: leaks::run },
    Case { name: "bevy", run: bevy::run },
];

const TRIANGLES: usize = 1_100_000;

/// What the cases share.
pub struct Bench {
    pub mesh: Arrays,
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
        Ok(Self { mesh: mesh::arrays(&mesh), peers: options.peers.clone(), size })
    }

    fn peers(&self, workload: Workload) -> Vec<&'static WorkerSpec> {
        self.peers.iter().copied().filter(|peer| peer.workload == workload).collect()
    }
}
