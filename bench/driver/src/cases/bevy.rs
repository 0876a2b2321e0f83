//! A whole frame of a headless Bevy app in which the mouse moves, with each picking back end.

use anyhow::{Context, Result, ensure};
use bench_protocol::{Answer, Found};

use super::Bench;
use crate::contender::{BEVY_PICK3D, Threads, Work};
use crate::gesture;
use crate::lineup::{Lineup, check_agreement};
use crate::report::{Comparison, Measure, Target};

const HOVER: Measure = Measure {
    name: "bevy",
    unit: "µs",
    target: Some(Target { peer: "bevy_picking", required: 0.01, goal: 0.01 }),
};
/// Few, since the peer tests every triangle.
const CURSORS: usize = 200;
const PASSES: usize = 5;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let camera = Lineup::start(&[], Threads::One, &bench.mesh)?.half_filled_view(&bench.mesh)?;
    let cursors = gesture::snaps(camera, CURSORS);
    let mut lineup = Lineup::led_by(&BEVY_PICK3D, &bench.peers(Work::Bevy), Threads::One, &bench.mesh)?;
    let ours = answers(lineup.ours().find("hover", &cursors)?);
    ensure!(ours.iter().any(Answer::is_hit), "no cursor is over the mesh");
    for peer in lineup.peers() {
        check_agreement(&ours, &answers(peer.find("hover", &cursors)?))
            .with_context(|| format!("pick3d and {} give different answers", peer.name))?;
    }
    let figures = lineup
        .best_of(PASSES, |worker| Ok(worker.find("hover", &cursors)?.seconds * 1e6 / CURSORS as f64))?;
    Ok(vec![Comparison::new(&HOVER, figures)])
}

/// Bevy's hits name no face.
fn answers(found: Found) -> Vec<Answer> {
    let answer = |bits| match bits {
        Found::NOTHING => Answer::MISS,
        _ => Answer { distance: f32::from_bits(bits), instance: 0, face: 0 },
    };
    found.elements.into_iter().map(answer).collect()
}
