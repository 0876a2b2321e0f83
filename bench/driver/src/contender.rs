//! The libraries, and how each is compiled and started.

use std::process::Command;

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    One,
    AllCores,
}

/// The cases in which a peer takes part.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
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

pub struct Contender {
    pub name: &'static str,
    pub work: Work,
    program: Program,
    arguments: &'static [&'static str],
    /// A cargo feature for using all cores. It is off otherwise, as it could slow a single thread.
    parallel_feature: Option<&'static str>,
}

pub const PICK3D: Contender = Contender::new("pick3d", "worker-pick3d");
pub const CPU_RENDERER: Contender = Contender::new("pick3d", "worker-id-buffer");
pub const LOADER: Contender = Contender::new("pick3d", "worker-load");
pub const BEVY_PICK3D: Contender = Contender { program: Program::Workspace("bevy"), ..PICK3D };

/// Stands in for `embree` in the cases that edit the scene.
pub const DYNAMIC_EMBREE: Contender =
    Contender { arguments: &["--dynamic"], ..Contender::new("embree", "worker-embree") };

pub const PEERS: &[Contender] = &[
    Contender::new("embree", "worker-embree"),
    Contender { arguments: &["--robust"], ..Contender::new("embree-robust", "worker-embree") },
    Contender { arguments: &["--low-quality"], ..Contender::new("embree-low", "worker-embree") },
    Contender { parallel_feature: Some("parallel"), ..Contender::new("obvhs", "worker-obvhs") },
    Contender::new("parry3d", "worker-parry3d"),
    Contender {
        name: "three-mesh-bvh",
        work: Work::Regions,
        program: Program::Node("three-mesh-bvh/main.js"),
        arguments: &[],
        parallel_feature: None,
    },
    Contender {
        work: Work::Buffers,
        arguments: &["--llvmpipe"],
        ..Contender::new("llvmpipe", "worker-id-buffer")
    },
    Contender { work: Work::Files, ..Contender::new("tobj", "worker-tobj") },
    Contender { name: "bevy_picking", work: Work::Bevy, arguments: &["--bevy-picking"], ..BEVY_PICK3D },
];

impl Contender {
    const fn new(name: &'static str, package: &'static str) -> Self {
        Self {
            name,
            work: Work::Rays,
            program: Program::Cargo(package),
            arguments: &[],
            parallel_feature: None,
        }
    }

    /// The command that compiles this library's worker, if need be, and becomes it.
    pub fn command(&self, threads: Threads) -> Command {
        let mut command = match self.program {
            // llvmpipe is driven by pick3d's code, and compiles its own for this processor.
            Program::Cargo(package) if self.name == PICK3D.name || self.work == Work::Buffers => {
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
