//! Snapping and lassos on a point cloud. No peer does these.

use anyhow::{Result, ensure};
use bench_protocol::{Arrays, ScreenReply, ScreenRequest};
use glam::Vec3;
use pick3d_testkit::Random;

use super::Bench;
use crate::report::{Comparison, Metric};
use crate::screen_requests;
use crate::view;
use crate::worker_group::WorkerGroup;
use crate::worker_spec::Threads;

const SNAP: Metric = Metric { name: "cloud-snap", unit: "ns", target: None };
const ALL: Metric = Metric { name: "cloud-select", unit: "ms", target: None };
const VISIBLE: Metric = Metric { name: "cloud-select-visible", unit: "ms", target: None };
const POINTS: usize = 10_000_000;
const POINT_SIZE: f64 = 2.0;
const SNAPS: usize = 2_000;
const PASSES: usize = 3;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let cloud = scan(&bench.mesh);
    let camera = view::whole(&cloud);
    let mut workers = WorkerGroup::start(&[], Threads::One, &cloud)?;
    let lasso = screen_requests::lasso_round_a_quarter(camera, workers.ours(), POINTS)?;
    let mut measure = |metric: &'static Metric, request, screen_request, to_unit: f64| -> Result<_> {
        let mut points = 0;
        let measurements = workers.best_of(PASSES, |worker| {
            let found = worker.find(request, screen_request)?;
            points = found.elements.iter().filter(|&&point| point != ScreenReply::NOTHING).count();
            Ok(found.seconds * to_unit)
        })?;
        ensure!(points > 0, "`{request}` finds nothing");
        eprintln!("{}: pick3d finds {points} points.", metric.name);
        Ok(Comparison::new(metric, measurements))
    };
    let [snaps, lasso] = [screen_requests::snaps(camera, SNAPS), lasso]
        .map(|screen_request| ScreenRequest { point_size: POINT_SIZE, ..screen_request });
    Ok(vec![
        measure(&SNAP, "snap", &snaps, 1e9 / SNAPS as f64)?,
        measure(&ALL, "select", &lasso, 1e3)?,
        measure(&VISIBLE, "select-visible", &lasso, 1e3)?,
    ])
}

/// Random points on the faces, listed face by face as a scanner lists neighbours together.
fn scan(mesh: &Arrays) -> Arrays {
    let mut random = Random::new(6);
    let positions = (0..POINTS).map(|point| {
        let face = mesh.triangles[point * mesh.triangles.len() / POINTS];
        let [a, b, c] = face.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
        let [across, out] = [(); 2].map(|()| random.between(0.0, 1.0) as f32);
        a.lerp(b.lerp(c, across), out.sqrt()).into()
    });
    Arrays { positions: positions.collect(), ..Arrays::default() }
}
