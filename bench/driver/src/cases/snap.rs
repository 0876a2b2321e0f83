//! The nearest visible vertex, beside the peers' plain rays through the same pixels.

use anyhow::{Result, ensure};
use bench_protocol::{Arrays, Found, Gesture};
use glam::{DVec3, Vec3};

use super::Bench;
use crate::contender::{PICK3D, Threads, Work};
use crate::gesture;
use crate::lineup::Lineup;
use crate::report::{Comparison, Measure, Target};
use crate::view::{self, RAYS};
use crate::worker::Worker;

const SNAP: Measure =
    Measure { name: "snap", unit: "ns", target: Some(Target { peer: "embree", required: 30.0, goal: 10.0 }) };
/// Fewer than the rays, since each takes longer.
const SNAPS: usize = 50_000;
const PASSES: usize = 5;
/// The share of cursors at which a peer may contradict a snap. Its ray to a vertex on an outline is rounded.
const STRAYS: f64 = 0.01;
/// A hit hides a vertex if it is nearer by this share of the distance.
const CLEARLY_NEARER: f64 = 0.001;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut lineup = Lineup::start(&bench.peers(Work::Rays), Threads::One, &bench.mesh)?;
    let camera = lineup.half_filled_view(&bench.mesh)?;
    let gesture = gesture::snaps(camera, SNAPS);
    let vertices = lineup.ours().find("snap", &gesture)?.elements;
    for peer in lineup.peers() {
        check(peer, &bench.mesh, &gesture, &vertices)?;
    }
    lineup.check_rays(&camera)?;
    let figures = lineup.best_of(PASSES, |worker| {
        Ok(if worker.name == PICK3D.name {
            worker.find("snap", &gesture)?.seconds * 1e9 / SNAPS as f64
        } else {
            worker.measure("cast")? * 1e9 / RAYS as f64
        })
    })?;
    Ok(vec![Comparison::new(&SNAP, figures)])
}

/// A peer cannot snap, but it can tell that each vertex is visible, and that one was found wherever the face under the
/// cursor has a corner in range.
fn check(peer: &mut Worker, mesh: &Arrays, gesture: &Gesture, vertices: &[u32]) -> Result<()> {
    let camera = &gesture.camera;
    let position = |vertex: u32| Vec3::from(mesh.positions[vertex as usize]).as_dvec3();
    let has_corner_near = |face: u32, cursor: [f64; 2]| {
        let is_near =
            |&vertex: &u32| view::project(camera, position(vertex)).distance(cursor.into()) < gesture.radius;
        mesh.triangles[face as usize].iter().any(is_near)
    };
    let under_cursors = peer.answers(&view::pixel_rays(camera, SNAPS))?;
    let missed = (under_cursors.iter().zip(&gesture.points).zip(vertices))
        .filter(|&((hit, &cursor), &vertex)| {
            vertex == Found::NOTHING && hit.is_hit() && has_corner_near(hit.face, cursor)
        })
        .count();

    let eye = DVec3::from(camera.eye);
    let found = vertices.iter().filter(|&&vertex| vertex != Found::NOTHING);
    let offsets: Vec<_> = found.map(|&vertex| position(vertex) - eye).collect();
    let hits = peer.answers(&offsets.iter().map(|&offset| view::ray(eye, offset)).collect::<Vec<_>>())?;
    let hidden = (hits.iter().zip(&offsets))
        .filter(|(hit, offset)| f64::from(hit.distance) < offset.length() * (1.0 - CLEARLY_NEARER))
        .count();
    ensure!(
        (missed + hidden) as f64 <= STRAYS * SNAPS as f64,
        "of {SNAPS} snaps, {} says that {missed} passed over a vertex and {hidden} found a hidden vertex",
        peer.name,
    );
    Ok(())
}
