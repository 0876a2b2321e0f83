//! The nearest visible vertex, beside the peers' plain rays through the same pixels.

use anyhow::{Result, ensure};
use bench_protocol::{Arrays, ScreenReply, ScreenRequest};
use glam::{DVec3, Vec3};

use super::Bench;
use crate::report::{Comparison, Metric, Target};
use crate::screen_requests;
use crate::view::{self, RAYS};
use crate::worker::Worker;
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{PICK3D, Threads, Workload};

const SNAP: Metric =
    Metric { name: "snap", unit: "ns", target: Some(Target::new("embree", 15.0).work("one ray")) };
/// Fewer than the rays, since each takes longer.
const SNAPS: usize = 50_000;
const PASSES: usize = 5;
/// The share of cursors at which a peer may contradict a snap. Its ray to a vertex on an outline is rounded.
const MAX_MISMATCH: f64 = 0.01;
/// A hit hides a vertex if it is nearer by this share of the distance.
const CLEARLY_NEARER: f64 = 0.001;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut workers = WorkerGroup::start(&bench.peers(Workload::Rays), Threads::One, &bench.mesh)?;
    let camera = workers.half_filled_view(&bench.mesh)?;
    let screen_request = screen_requests::snaps(camera, SNAPS);
    let vertices = workers.ours().find("snap", &screen_request)?.elements;
    for peer in workers.peers() {
        check(peer, &bench.mesh, &screen_request, &vertices)?;
    }
    workers.check_rays(&camera)?;
    let measurements = workers.best_of(PASSES, |worker| {
        Ok(if worker.name == PICK3D.name {
            worker.find("snap", &screen_request)?.seconds * 1e9 / SNAPS as f64
        } else {
            worker.measure("cast")? * 1e9 / RAYS as f64
        })
    })?;
    Ok(vec![Comparison::new(&SNAP, measurements)])
}

/// A peer cannot snap, but it can tell that each vertex is visible, and that one was found wherever the face under the
/// cursor has a corner in range.
fn check(peer: &mut Worker, mesh: &Arrays, screen_request: &ScreenRequest, vertices: &[u32]) -> Result<()> {
    let camera = &screen_request.camera;
    let position = |vertex: u32| Vec3::from(mesh.positions[vertex as usize]).as_dvec3();
    let has_corner_near = |face: u32, cursor: [f64; 2]| {
        let is_near = |&vertex: &u32| {
            view::project(camera, position(vertex)).distance(cursor.into()) < screen_request.radius
        };
        mesh.triangles[face as usize].iter().any(is_near)
    };
    let under_cursors = peer.answers(&view::pixel_rays(camera, SNAPS))?;
    let missed = (under_cursors.iter().zip(&screen_request.points).zip(vertices))
        .filter(|&((hit, &cursor), &vertex)| {
            vertex == ScreenReply::NOTHING && hit.is_hit() && has_corner_near(hit.face, cursor)
        })
        .count();

    let eye = DVec3::from(camera.eye);
    let found = vertices.iter().filter(|&&vertex| vertex != ScreenReply::NOTHING);
    let offsets: Vec<_> = found.map(|&vertex| position(vertex) - eye).collect();
    let hits = peer.answers(&offsets.iter().map(|&offset| view::ray(eye, offset)).collect::<Vec<_>>())?;
    let hidden = (hits.iter().zip(&offsets))
        .filter(|(hit, offset)| f64::from(hit.distance) < offset.length() * (1.0 - CLEARLY_NEARER))
        .count();
    ensure!(
        (missed + hidden) as f64 <= MAX_MISMATCH * SNAPS as f64,
        "of {SNAPS} snaps, {} says that {missed} passed over a vertex and {hidden} found a hidden vertex",
        peer.name,
    );
    Ok(())
}
