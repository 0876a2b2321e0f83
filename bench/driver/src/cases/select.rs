//! Listing the faces that a lasso round a quarter of the mesh touches: all of them, or the visible ones.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::screen_requests;
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{Threads, WorkerSpec, Workload};

const PEER: &str = "three-mesh-bvh";
const ALL: Metric = Metric { name: "select", unit: "ms", target: Some(Target::new(PEER, 0.12).goal(0.05)) };
const VISIBLE: Metric =
    Metric { name: "select-visible", unit: "ms", target: Some(Target::new(PEER, 0.15).work("inexact")) };
const VISIBLE_ALL_CORES: Metric = Metric { name: "select-visible-all-cores", unit: "ms", target: None };

/// The share of a peer's faces that pick3d may lack: those with no area, or that the peer's rounding lets through.
const MAX_MISMATCH: f64 = 0.001;
/// The share of pick3d's faces that a peer may lack, since their centroids are outside the lasso or hidden. Among
/// the long faces of CAD models, that is a fifth.
const PARTLY_INSIDE: f64 = 0.3;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    // Many passes, so that the peer's compiler has warmed up.
    Ok(vec![compare(bench, &ALL, "select", &bench.peers(Workload::Regions), Threads::One, 15)?])
}

pub fn run_visible(bench: &Bench) -> Result<Vec<Comparison>> {
    Ok(vec![
        compare(bench, &VISIBLE, "select-visible", &bench.peers(Workload::Regions), Threads::One, 3)?,
        compare(bench, &VISIBLE_ALL_CORES, "select-visible", &[], Threads::AllCores, 3)?,
    ])
}

fn compare(
    bench: &Bench,
    metric: &'static Metric,
    request: &str,
    peers: &[&WorkerSpec],
    threads: Threads,
    passes: usize,
) -> Result<Comparison> {
    let mut workers = WorkerGroup::start(peers, threads, &bench.mesh)?;
    let camera = workers.half_filled_view(&bench.mesh)?;
    let lasso = screen_requests::lasso_round_a_quarter(camera, workers.ours(), bench.mesh.triangles.len())?;
    let ours = workers.ours().find(request, &lasso)?.elements;
    for peer in workers.peers() {
        let theirs = peer.find(request, &lasso)?.elements;
        eprintln!("{request}: pick3d lists {} faces and {} {}.", ours.len(), peer.name, theirs.len());
        check_agreement(&ours, &theirs).with_context(|| format!("pick3d and {} differ", peer.name))?;
    }
    let measurements = workers.best_of(passes, |worker| Ok(worker.find(request, &lasso)?.seconds * 1e3))?;
    Ok(Comparison::new(metric, measurements))
}

/// A face whose centroid counts is touched, so the peer's faces are among pick3d's, and are most of them.
fn check_agreement(ours: &[u32], theirs: &[u32]) -> Result<()> {
    let [ours, theirs] = [ours, theirs].map(|faces| faces.iter().collect::<HashSet<_>>());
    ensure!(!ours.is_empty(), "pick3d selects nothing");
    for (who, these, others, allowed) in
        [("the peer", &theirs, &ours, MAX_MISMATCH), ("pick3d", &ours, &theirs, PARTLY_INSIDE)]
    {
        let alone = these.difference(others).count();
        ensure!(
            alone as f64 <= allowed * these.len() as f64,
            "{who} alone has {alone} of its {} faces",
            these.len()
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peer_may_lack_only_a_rim_of_faces() {
        let faces: Vec<_> = (0..100).collect();
        assert!(check_agreement(&faces, &faces[5..]).is_ok());
        assert!(check_agreement(&faces, &faces[50..]).is_err());
        assert!(check_agreement(&faces[1..], &faces).is_err());
        assert!(check_agreement(&[], &[]).is_err());
    }
}
