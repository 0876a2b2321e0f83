//! Listing the faces that a lasso round a quarter of the mesh touches: all of them, or the visible ones.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use bench_protocol::{Arrays, ScreenRequest};
use pick3d_testkit::screen::Bound;

use super::Bench;
use crate::lasso_reference::LassoReference;
use crate::report::{Comparison, Metric, Target};
use crate::screen_requests;
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{PICK3D, PICKER, Threads, WorkerSpec, Workload};

const PEER: &str = "three-mesh-bvh";
const ALL: Metric = Metric { name: "select", unit: "ms", target: Some(Target::new(PEER, 0.12).goal(0.05)) };
const VISIBLE: Metric =
    Metric { name: "select-visible", unit: "ms", target: Some(Target::new(PEER, 0.15).work("inexact")) };
const VISIBLE_ALL_CORES: Metric = Metric { name: "select-visible-all-cores", unit: "ms", target: None };
const JAVASCRIPT: Metric =
    Metric { name: "js-select-visible", unit: "ms", target: Some(Target::new(PEER, 0.2).work("inexact")) };

/// The share of a peer's faces that pick3d may lack: those with no area, or that the peer's rounding lets through.
const MAX_MISMATCH: f64 = 0.001;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    // Many passes, so that the peer's compiler has warmed up.
    Ok(vec![compare(bench, &ALL, "select", &PICK3D, &bench.peers(Workload::Regions), Threads::One, 15)?])
}

pub fn run_visible(bench: &Bench) -> Result<Vec<Comparison>> {
    Ok(vec![
        compare(
            bench,
            &VISIBLE,
            "select-visible",
            &PICK3D,
            &bench.peers(Workload::Regions),
            Threads::One,
            3,
        )?,
        compare(bench, &VISIBLE_ALL_CORES, "select-visible", &PICK3D, &[], Threads::AllCores, 3)?,
    ])
}

pub fn run_javascript(bench: &Bench) -> Result<Vec<Comparison>> {
    let peers = bench.peers(Workload::Regions);
    Ok(vec![compare(bench, &JAVASCRIPT, "select-visible", &PICKER, &peers, Threads::One, 5)?])
}

/// Every case has the same one.
fn lasso(mesh: &Arrays) -> Result<ScreenRequest> {
    let mut alone = WorkerGroup::start(&[], Threads::One, mesh)?;
    let camera = alone.half_filled_view(mesh)?;
    screen_requests::lasso_round_a_quarter(camera, alone.ours(), mesh.triangles.len())
}

fn compare(
    bench: &Bench,
    metric: &'static Metric,
    request: &str,
    ours: &WorkerSpec,
    peers: &[&WorkerSpec],
    threads: Threads,
    passes: usize,
) -> Result<Comparison> {
    let lasso = lasso(&bench.mesh)?;
    let mut workers = WorkerGroup::start_with(ours, peers, threads, &bench.mesh)?;
    let ours = HashSet::from_iter(workers.ours().find(request, &lasso)?.elements);
    ensure!(!ours.is_empty(), "pick3d selects nothing");
    check_exact(&bench.mesh, &lasso, request == "select-visible", &ours)?;
    for peer in workers.peers() {
        let theirs = peer.find(request, &lasso)?.elements;
        eprintln!("{request}: pick3d lists {} faces and {} {}.", ours.len(), peer.name, theirs.len());
        check_peer(&ours, &theirs).with_context(|| format!("pick3d and {} differ", peer.name))?;
    }
    let measurements = workers.best_of(passes, |worker| Ok(worker.find(request, &lasso)?.seconds * 1e3))?;
    Ok(Comparison::new(metric, measurements))
}

/// Checks every face of the mesh.
fn check_exact(mesh: &Arrays, lasso: &ScreenRequest, visible_only: bool, ours: &HashSet<u32>) -> Result<()> {
    let (reference, count) = (LassoReference::new(mesh, lasso, visible_only), mesh.triangles.len() as u32);
    let extra: Vec<_> =
        ours.iter().filter(|&&face| face >= count || !reference.holds(face, Bound::May)).collect();
    let missing: Vec<_> =
        (0..count).filter(|face| !ours.contains(face) && reference.holds(*face, Bound::Must)).collect();
    ensure!(extra.is_empty(), "pick3d has {} faces too many, such as {}", extra.len(), extra[0]);
    ensure!(missing.is_empty(), "pick3d lacks {} faces, such as {}", missing.len(), missing[0]);
    Ok(())
}

/// A face whose centroid counts is touched, so the peer's faces are among pick3d's.
fn check_peer(ours: &HashSet<u32>, theirs: &[u32]) -> Result<()> {
    ensure!(!theirs.is_empty(), "the peer selects nothing");
    let alone = theirs.iter().filter(|face| !ours.contains(face)).count();
    ensure!(
        alone as f64 <= MAX_MISMATCH * theirs.len() as f64,
        "the peer alone has {alone} of its {} faces",
        theirs.len()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{mesh, view};

    #[test]
    fn one_face_too_many_or_too_few_fails() {
        let mesh = mesh::arrays(&mesh::generated(300));
        let lasso = screen_requests::lasso(view::whole(&mesh), 200.0);
        let reference = LassoReference::new(&mesh, &lasso, true);
        let right: HashSet<_> = (0..300).filter(|&face| reference.holds(face, Bound::Must)).collect();
        assert!(check_exact(&mesh, &lasso, true, &right).is_ok());
        for face in (0..=300).step_by(10) {
            assert!(check_exact(&mesh, &lasso, true, &(&right ^ &HashSet::from([face]))).is_err());
        }
    }

    #[test]
    fn the_peer_must_find_some_faces_and_no_others() {
        let ours = HashSet::from([1, 2, 3]);
        assert!(check_peer(&ours, &[1, 2]).is_ok());
        assert!(check_peer(&ours, &[1, 4]).is_err());
        assert!(check_peer(&ours, &[]).is_err());
    }
}
