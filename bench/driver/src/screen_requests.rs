//! The cursors and the lasso that the cases on the screen share.

use std::f64::consts::TAU;

use anyhow::Result;
use bench_protocol::{Camera, ScreenRequest};
use glam::DVec2;

use crate::view;
use crate::worker::Worker;

const SNAP_RADIUS: f64 = 8.0;
const LASSO_POINTS: u32 = 64;

/// The pixels of the first rays.
pub fn snaps(camera: Camera, count: usize) -> ScreenRequest {
    through(camera, view::pixels(count))
}

/// A concave lasso about the middle of the view, grown until it holds a quarter of the worker's elements.
pub fn lasso_round_a_quarter(camera: Camera, worker: &mut Worker, elements: usize) -> Result<ScreenRequest> {
    const HALVINGS: usize = 10;
    let (mut small, mut large) = (0.0, camera.pixels);
    for _ in 0..HALVINGS {
        let radius = (small + large) / 2.0;
        let held = worker.find("select", &lasso(camera, radius))?.elements.len();
        if 4 * held < elements { small = radius } else { large = radius }
    }
    Ok(lasso(camera, large))
}

pub fn lasso(camera: Camera, radius: f64) -> ScreenRequest {
    let points = (0..LASSO_POINTS).map(|step| {
        let angle = TAU * f64::from(step) / f64::from(LASSO_POINTS);
        let wobble = 1.0 + 0.2 * (5.0 * angle).sin() + 0.1 * (3.0 * angle).cos();
        (DVec2::from_angle(angle) * radius * wobble + camera.pixels / 2.0).into()
    });
    through(camera, points.collect())
}

fn through(camera: Camera, points: Vec<[f64; 2]>) -> ScreenRequest {
    ScreenRequest { camera, radius: SNAP_RADIUS, point_size: 0.0, points }
}
