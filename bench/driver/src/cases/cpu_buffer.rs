//! A whole id buffer of faces in software, on all cores, from planning to ids in memory.

use anyhow::{Context, Result, ensure};
use bench_protocol::ScreenRequest;

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{CPU_RENDERER, Threads, Workload};

const BUFFER: Metric = Metric { name: "cpu-buffer", unit: "ms", target: Some(Target::new("llvmpipe", 0.3)) };
const SIZE: [f64; 2] = [1920.0, 1080.0];
const PASSES: usize = 10;
/// The share of covered pixels that may differ. Faces are about a pixel wide, and OpenGL rounds their corners.
const MAX_MISMATCH: f64 = 0.02;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let camera = WorkerGroup::start(&[], Threads::AllCores, &bench.mesh)?.half_filled_view(&bench.mesh)?;
    let request = ScreenRequest { camera, radius: 0.0, point_size: 0.0, points: vec![SIZE] };
    let mut workers = WorkerGroup::start_with(
        &CPU_RENDERER,
        &bench.peers(Workload::Buffers),
        Threads::AllCores,
        &bench.mesh,
    )?;
    // This also has a peer upload the mesh and compile its shaders.
    let ours = workers.ours().find("id-buffer", &request)?.elements;
    for peer in workers.peers() {
        let theirs = peer.find("id-buffer", &request)?.elements;
        check_agreement(&ours, &theirs).with_context(|| format!("pick3d and {} differ", peer.name))?;
    }
    let measurements =
        workers.best_of(PASSES, |worker| Ok(worker.find("id-buffer", &request)?.seconds * 1e3))?;
    Ok(vec![Comparison::new(&BUFFER, measurements)])
}

/// Both draw the same plan, so an id is the same face in each.
fn check_agreement(ours: &[u32], theirs: &[u32]) -> Result<()> {
    ensure!(ours.len() == theirs.len(), "their buffers have {} and {} pixels", ours.len(), theirs.len());
    let covered = ours.iter().filter(|&&id| id != 0).count();
    let differing = ours.iter().zip(theirs).filter(|(ours, theirs)| ours != theirs).count();
    eprintln!("cpu-buffer: the mesh covers {covered} pixels, and {differing} differ.");
    ensure!(covered > 0 && differing as f64 <= MAX_MISMATCH * covered as f64, "too few pixels are alike");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_or_empty_picture_does_not_agree() {
        let ids: Vec<_> = (0..100).collect();
        assert!(check_agreement(&ids, &ids).is_ok());
        assert!(check_agreement(&ids[1..], &ids[..99]).is_err());
        assert!(check_agreement(&[0], &[0]).is_err());
    }
}
