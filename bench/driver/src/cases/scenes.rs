//! Whole scenes as they are, and the hard ones. `worker-scenes` times pick3d and Embree on each, in one process.

use std::ffi::OsStr;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail, ensure};
use bench_protocol::message;

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::worker_group::Measurements;
use crate::worker_spec::{PEERS, Threads, cargo_run};

const fn beside_one_ray(name: &'static str, required: f64, goal: Option<f64>) -> Metric {
    Metric { name, unit: "ns", target: Some(Target { peer: "embree", work: "one ray", required, goal }) }
}

const fn growth(name: &'static str) -> Metric {
    Metric { name, unit: "ns", target: Some(Target::new("pick3d", 15.0).work("a tenth of the size")) }
}

const fn edit(name: &'static str) -> Metric {
    Metric { name, unit: "ns", target: Some(Target::new("embree", 0.002).work("building it")) }
}

const METRICS: &[Metric] = &[
    Metric { name: "scene-ray", unit: "ns", target: Some(Target::new("embree", 1.2).goal(0.8)) },
    Metric { name: "scene-ray-fresh", unit: "ns", target: None },
    beside_one_ray("scene-snap", 300.0, Some(100.0)),
    beside_one_ray("scene-snap-edge", 1_500.0, Some(400.0)),
    beside_one_ray("scene-snap-feature", 2_500.0, Some(600.0)),
    beside_one_ray("scene-snap-far", 20_000.0, Some(5_000.0)),
    Metric {
        name: "scene-visible",
        unit: "ms",
        target: Some(Target::new("embree", 1.5).goal(0.5).work("a ray a pixel")),
    },
    Metric { name: "small-meshes", unit: "bytes", target: Some(Target::new("embree", 0.5)) },
    Metric {
        name: "small-meshes-after",
        unit: "bytes",
        target: Some(Target::new("embree", 1.0).work("untouched")),
    },
    Metric { name: "move-parent", unit: "ns", target: Some(Target::new("embree", 0.1)) },
    Metric { name: "move-parent-first", unit: "ms", target: Some(Target::new("embree", 1.0)) },
    Metric {
        name: "move-parent-after",
        unit: "ms",
        target: Some(Target::new("pick3d", 1.5).work("built afresh")),
    },
    Metric { name: "move-outward", unit: "ms", target: Some(Target::new("embree", 1.0).work("any frame")) },
    Metric { name: "nearest", unit: "ns", target: Some(Target::new("parry3d", 0.5)) },
    Metric { name: "nearest-fresh", unit: "ns", target: None },
    Metric { name: "sweep", unit: "ns", target: Some(Target::new("parry3d", 0.5)) },
    Metric { name: "js-ray", unit: "ns", target: Some(Target::new("three-mesh-bvh", 0.5)) },
    Metric { name: "js-build", unit: "ms", target: Some(Target::new("three-mesh-bvh", 0.3)) },
    Metric { name: "py-ray", unit: "ns", target: Some(Target::new("trimesh", 0.3)) },
    Metric { name: "py-ray", unit: "ns", target: Some(Target::new("open3d", 0.9)) },
    Metric { name: "py-nearest", unit: "ns", target: Some(Target::new("trimesh", 0.01)) },
    Metric { name: "py-nearest", unit: "ns", target: Some(Target::new("open3d", 0.7)) },
    Metric { name: "surface", unit: "ms", target: Some(Target::new("embree", 3.0).work("building it")) },
    Metric {
        name: "surface-again",
        unit: "ns",
        target: Some(Target::new("embree", 1.0).work("100 rays, and one a face")),
    },
    Metric {
        name: "hide-groups",
        unit: "ns",
        target: Some(Target::new("embree", 0.002).work("building it")),
    },
    Metric {
        name: "hide-groups-after",
        unit: "ms",
        target: Some(Target::new("pick3d", 1.2).work("with none hidden")),
    },
    edit("edit"),
    edit("edit-worst"),
    edit("edit-features"),
    edit("edit-features-worst"),
    Metric { name: "edit-first", unit: "ms", target: None },
    beside_one_ray("cliff-snap", 10_000.0, None),
    beside_one_ray("cliff-select", 1_000_000.0, None),
    growth("cliff-snap-growth"),
    growth("cliff-select-growth"),
];

pub fn run_real(bench: &Bench, case: &str) -> Result<Vec<Comparison>> {
    on_each_scene(bench, case, &[])
}

/// parry3d is compiled with its own flags, so `worker-scenes` takes turns with its worker.
pub fn run_beside_parry(bench: &Bench, case: &str) -> Result<Vec<Comparison>> {
    let parry = PEERS.iter().find(|peer| peer.name == "parry3d").context("parry3d is not a peer")?;
    let output = parry.command(Threads::One).arg("--path").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "parry3d's worker stopped");
    on_each_scene(bench, case, &[("PARRY3D_WORKER", str::from_utf8(&output.stdout)?)])
}

fn on_each_scene(bench: &Bench, case: &str, variables: &[(&str, &str)]) -> Result<Vec<Comparison>> {
    let measure = |arguments: &[&OsStr]| measure(arguments, variables);
    if bench.scenes.is_empty() {
        return measure(&[case.as_ref()]);
    }
    let mut comparisons = Vec::new();
    for path in &bench.scenes {
        comparisons
            .extend(measure(&[case.as_ref(), path.as_ref()]).with_context(|| format!("--scene {path:?}"))?);
    }
    Ok(comparisons)
}

pub fn run_generated(case: &str) -> Result<Vec<Comparison>> {
    measure(&[case.as_ref()], &[])
}

pub fn run_edit(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut worker = worker(&["edit".as_ref()]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let input = worker.stdin.as_mut().context("its worker has no input")?;
    message::write(input, "positions", &bench.mesh.positions)?;
    message::write(input, "triangles", &bench.mesh.triangles)?;
    comparisons(&worker.wait_with_output()?)
}

fn worker(arguments: &[&OsStr]) -> Command {
    let mut command = cargo_run("worker-scenes", "release", "");
    command.arg("--").args(arguments).stderr(Stdio::inherit());
    command
}

fn measure(arguments: &[&OsStr], variables: &[(&str, &str)]) -> Result<Vec<Comparison>> {
    comparisons(&worker(arguments).envs(variables.iter().copied()).output()?)
}

fn comparisons(output: &Output) -> Result<Vec<Comparison>> {
    ensure!(output.status.success(), "its worker stopped");
    let lines = str::from_utf8(&output.stdout)?.lines();
    lines.map(|line| parse(line).with_context(|| format!("its worker said {line:?}"))).collect()
}

fn parse(line: &str) -> Result<Comparison> {
    let [measure, scene, ours, theirs] = line.split('\t').collect::<Vec<_>>()[..] else {
        bail!("that is not four fields");
    };
    let (name, other_peer, scene) = match measure {
        "scene-ray-high-quality" => ("scene-ray", Some("embree-high"), scene.to_owned()),
        "scene-visible-edges" => ("scene-visible", None, format!("{scene}, edges")),
        "edit-first" | "scene-ray-fresh" => (measure, Some("embree"), scene.to_owned()),
        "nearest-fresh" => (measure, Some("parry3d"), scene.to_owned()),
        _ => (measure, None, scene.to_owned()),
    };
    // A case with a target for each of two peers has the peer after its name.
    let is_meant = |metric: &&Metric| {
        let peer = metric.target.as_ref().map(|target| target.peer).unwrap_or_default();
        name == metric.name || name == format!("{}-{peer}", metric.name)
    };
    let metric = METRICS.iter().find(is_meant).context("there is no such measure")?;
    let peer = other_peer.or(metric.target.as_ref().map(|target| target.peer)).context("it has no peer")?;
    let factor = match metric.unit {
        "bytes" => 1.0,
        "ms" => 1e3,
        _ => 1e9,
    };
    let [ours, theirs] = [ours.parse::<f64>()?, theirs.parse()?].map(|figure| figure * factor);
    Ok(Comparison::new(metric, Measurements { ours, theirs: vec![(peer, theirs)] }).in_scene(scene))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Report;

    const LINES: [&str; 6] = [
        "scene-ray\tcar\t3e-7\t3e-7",
        "scene-ray-high-quality\tcar\t3e-7\t1e-7",
        "scene-ray\thouse\t2e-7\t1e-7",
        "scene-ray-high-quality\thouse\t2e-7\t1e-7",
        "scene-visible\tcar\t1e-2\t4e-2",
        "scene-visible-edges\tcar\t3e-2\t4e-2",
    ];

    fn report(json: bool) -> String {
        let mut output = Vec::new();
        Report::new(&mut output, json).add(&LINES.map(|line| parse(line).unwrap())).unwrap();
        String::from_utf8(output).unwrap()
    }

    #[test]
    fn json_has_the_scene_with_the_highest_ratio_for_each_peer() {
        let expected = [
            r#"{"case":"scene-ray","peer":"embree","ours":200.000,"theirs":100.000,"unit":"ns","scene":"house"}"#,
            r#"{"case":"scene-ray","peer":"embree-high","ours":300.000,"theirs":100.000,"unit":"ns","scene":"car"}"#,
            r#"{"case":"scene-visible","peer":"embree","ours":30.000,"theirs":40.000,"unit":"ms","scene":"car, edges"}"#,
        ];
        assert_eq!(report(true).lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_of_two_peers_has_its_own_target() {
        let lines = ["py-ray-trimesh\tcar\t1e-7\t2e-7", "py-ray-open3d\tcar\t1e-7\t2e-7"];
        let mut output = Vec::new();
        Report::new(&mut output, false).add(&lines.map(|line| parse(line).unwrap())).unwrap();
        let table = String::from_utf8(output).unwrap();
        assert_eq!([table.matches("0.3 missed").count(), table.matches("0.9 met").count()], [1, 1]);
    }

    #[test]
    fn the_table_has_every_scene() {
        let table = report(false);
        assert_eq!(table.lines().filter(|line| line.starts_with("scene-")).count(), LINES.len());
        assert_eq!([table.matches("1.2 met").count(), table.matches("1.2 missed").count()], [1, 1]);
    }
}
