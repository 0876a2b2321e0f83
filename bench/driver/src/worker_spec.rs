//! The libraries, and how each is compiled and started.

use std::process::Command;

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    One,
    AllCores,
}

/// The cases in which a peer takes part.
#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    Rays,
    Regions,
    Buffers,
    Files,
    Bevy,
}

enum Program {
    /// A package of this workspace.
    Cargo(&'static str),
    /// A folder under `workers` that is a workspace of its own.
    Workspace(&'static str),
    /// A script under `workers`.
    Node(&'static str),
}

pub struct WorkerSpec {
    pub name: &'static str,
    pub workload: Workload,
    program: Program,
    arguments: &'static [&'static str],
    /// A cargo feature for using all cores. It is off otherwise, as it could slow a single thread.
    parallel_feature: Option<&'static str>,
}

pub const PICK3D: WorkerSpec = WorkerSpec::new("pick3d", "worker-pick3d");
pub const CPU_RENDERER: WorkerSpec = WorkerSpec::new("pick3d", "worker-id-buffer");
pub const LOADER: WorkerSpec = WorkerSpec::new("pick3d", "worker-load");
pub const BEVY_PICK3D: WorkerSpec = WorkerSpec { program: Program::Workspace("bevy"), ..PICK3D };
pub const PICKER: WorkerSpec = WorkerSpec { program: Program::Node("three-mesh-bvh/picker.js"), ..PICK3D };

/// Stands in for `embree` in the cases that edit the scene.
pub const DYNAMIC_EMBREE: WorkerSpec =
    WorkerSpec { arguments: &["--dynamic"], ..WorkerSpec::new("embree", "worker-embree") };

pub const PEERS: &[WorkerSpec] = &[
    WorkerSpec::new("embree", "worker-embree"),
    WorkerSpec { arguments: &["--robust"], ..WorkerSpec::new("embree-robust", "worker-embree") },
    WorkerSpec { arguments: &["--low-quality"], ..WorkerSpec::new("embree-low", "worker-embree") },
    WorkerSpec { arguments: &["--high-quality"], ..WorkerSpec::new("embree-high", "worker-embree") },
    WorkerSpec { arguments: &["--compact"], ..WorkerSpec::new("embree-compact", "worker-embree") },
    WorkerSpec { parallel_feature: Some("parallel"), ..WorkerSpec::new("obvhs", "worker-obvhs") },
    WorkerSpec::new("parry3d", "worker-parry3d"),
    WorkerSpec {
        name: "three-mesh-bvh",
        workload: Workload::Regions,
        program: Program::Node("three-mesh-bvh/main.js"),
        arguments: &[],
        parallel_feature: None,
    },
    WorkerSpec {
        workload: Workload::Buffers,
        arguments: &["--llvmpipe"],
        ..WorkerSpec::new("llvmpipe", "worker-id-buffer")
    },
    WorkerSpec { workload: Workload::Files, ..WorkerSpec::new("tobj", "worker-tobj") },
    WorkerSpec {
        name: "bevy_picking",
        workload: Workload::Bevy,
        arguments: &["--bevy-picking"],
        ..BEVY_PICK3D
    },
];

impl WorkerSpec {
    const fn new(name: &'static str, package: &'static str) -> Self {
        Self {
            name,
            workload: Workload::Rays,
            program: Program::Cargo(package),
            arguments: &[],
            parallel_feature: None,
        }
    }

    /// The command that compiles this library's worker, if need be, and becomes it.
    pub fn command(&self, threads: Threads) -> Command {
        let mut command = match self.program {
            // llvmpipe is driven by pick3d's code, and compiles its own for this processor.
            Program::Cargo(package) if self.name == PICK3D.name || self.workload == Workload::Buffers => {
                cargo_run(package, "release", "")
            }
            Program::Cargo(package) => cargo_run(package, "peer", "-Ctarget-cpu=native"),
            Program::Workspace(folder) => cargo_run_in(&format!("workers/{folder}"), "release", ""),
            Program::Node(script) => {
                let mut command = Command::new("node");
                command.arg(format!("{}/../workers/{script}", env!("CARGO_MANIFEST_DIR")));
                return command;
            }
        };
        if let (Threads::AllCores, Some(feature)) = (threads, self.parallel_feature) {
            command.args(["--features", feature]);
        }
        command.arg("--").args(self.arguments).args((threads == Threads::AllCores).then_some("--all-cores"));
        command
    }
}

/// Runs a package of this workspace, compiled with only this flag, whatever the caller's own flags are.
pub fn cargo_run(package: &str, profile: &str, rustc_flag: &str) -> Command {
    let mut command = cargo_run_in(".", profile, rustc_flag);
    command.args(["--package", package]);
    command
}

fn cargo_run_in(folder: &str, profile: &str, rustc_flag: &str) -> Command {
    let manifest = format!("{}/../{folder}/Cargo.toml", env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new("cargo");
    command.args(["run", "--quiet", "--manifest-path", &manifest, "--profile", profile]);
    command.env("CARGO_ENCODED_RUSTFLAGS", rustc_flag);
    command
}
