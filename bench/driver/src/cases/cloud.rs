//! Snapping and lassos on a point cloud. No peer does these.

use anyhow::{Result, ensure};
use bench_protocol::{Arrays, Found, Gesture};
use glam::Vec3;
use pick3d_testkit::Random;

use super::Bench;
use crate::contender::Threads;
use crate::gesture;
use crate::lineup::Lineup;
use crate::report::{Comparison, Measure};
use crate::view;

const SNAP: Measure = Measure { name: "cloud-snap", unit: "ns", target: None };
const ALL: Measure = Measure { name: "cloud-select", unit: "ms", target: None };
const VISIBLE: Measure = Measure { name: "cloud-select-visible", unit: "ms", target: None };
const POINTS: usize = 10_000_000;
const POINT_SIZE: f64 = 2.0;
const SNAPS: usize = 2_000;
const PASSES: usize = 3;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    let cloud = scan(&bench.mesh);
    let camera = view::whole(&cloud);
    let mut lineup = Lineup::start(&[], Threads::One, &cloud)?;
    let lasso = gesture::lasso_round_a_quarter(camera, lineup.ours(), POINTS)?;
    let mut measure = |measure: &'static Measure, request, gesture, to_unit: f64| -> Result<_> {
        let mut points = 0;
        let figures = lineup.best_of(PASSES, |worker| {
            let found = worker.find(request, gesture)?;
            points = found.elements.iter().filter(|&&point| point != Found::NOTHING).count();
            Ok(found.seconds * to_unit)
        })?;
        ensure!(points > 0, "`{request}` finds nothing");
        eprintln!("{}: pick3d finds {points} points.", measure.name);
        Ok(Comparison::new(measure, figures))
    };
    let [snaps, lasso] =
        [gesture::snaps(camera, SNAPS), lasso].map(|gesture| Gesture { point_size: POINT_SIZE, ..gesture });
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
