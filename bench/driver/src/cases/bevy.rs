//! A whole frame of a headless Bevy app in which the mouse moves, with each picking back end.

use anyhow::{Context, Result, ensure};
use bench_protocol::{FirstHit, ScreenReply};

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::screen_requests;
use crate::worker_group::{WorkerGroup, check_agreement};
use crate::worker_spec::{BEVY_PICK3D, Threads, Workload};

const HOVER: Metric = Metric { name: "bevy", unit: "µs", target: Some(Target::new("bevy_picking", 0.01)) };
/// Few, since the peer tests every triangle.
const CURSORS: usize = 200;
const PASSES: usize = 5;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let camera = WorkerGroup::start(&[], Threads::One, &bench.mesh)?.half_filled_view(&bench.mesh)?;
    let cursors = screen_requests::snaps(camera, CURSORS);
    let mut workers =
        WorkerGroup::start_with(&BEVY_PICK3D, &bench.peers(Workload::Bevy), Threads::One, &bench.mesh)?;
    let ours = answers(workers.ours().find("hover", &cursors)?);
    ensure!(ours.iter().any(FirstHit::is_hit), "no cursor is over the mesh");
    for peer in workers.peers() {
        check_agreement(&ours, &answers(peer.find("hover", &cursors)?))
            .with_context(|| format!("pick3d and {} give different answers", peer.name))?;
    }
    let measurements = workers
        .best_of(PASSES, |worker| Ok(worker.find("hover", &cursors)?.seconds * 1e6 / CURSORS as f64))?;
    Ok(vec![Comparison::new(&HOVER, measurements)])
}

/// Bevy's hits name no face.
fn answers(found: ScreenReply) -> Vec<FirstHit> {
    let answer = |bits| match bits {
        ScreenReply::NOTHING => FirstHit::MISS,
        _ => FirstHit { distance: f32::from_bits(bits), instance: 0, face: 0 },
    };
    found.elements.into_iter().map(answer).collect()
}
