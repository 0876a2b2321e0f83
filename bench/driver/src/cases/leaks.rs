//! Rays that escape from inside a closed mesh through its vertices and edges.

use anyhow::Result;
use bench_protocol::Ray;
use pick3d_testkit::Random;
use pick3d_testkit::meshes::Triangles;

use super::{Bench, TRIANGLES};
use crate::report::{Comparison, Metric, Target};
use crate::worker_group::WorkerGroup;
use crate::worker_spec::{Threads, Workload};
use crate::{mesh, view};

const LEAKS: Metric = Metric { name: "leaks", unit: "rays", target: Some(Target::new("embree", 0.0)) };
const SCALES: [f64; 3] = [1e-5, 1.0, 1e5];
const RAYS_OF_EACH_KIND: usize = 100_000;
/// A cube that reaches this far from the origin lies well inside the generated ball.
const INSIDE: f64 = 0.25;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    // Never the user's model, which may have holes.
    let ball = mesh::generated(bench.size * TRIANGLES);
    let compare = |scale: f64| {
        // Rounded first, so that the rays aim at the mesh that the libraries get.
        let ball = ball.clone().map(|position| (position * scale).as_vec3().as_dvec3());
        let rays = rays_at_seams(&ball, scale);
        let mut workers =
            WorkerGroup::start(&bench.peers(Workload::Rays), Threads::One, &mesh::arrays(&ball))?;
        let lost = workers.best_of(1, |worker| {
            Ok(worker.answers(&rays)?.iter().filter(|answer| !answer.is_hit()).count() as f64)
        })?;
        Ok(Comparison::new(&LEAKS, lost).at_scale(scale))
    };
    SCALES.into_iter().map(compare).collect()
}

fn rays_at_seams(ball: &Triangles, scale: f64) -> Vec<Ray> {
    let mut random = Random::new(5);
    let rays = (0..2 * RAYS_OF_EACH_KIND).map(|index| {
        let corners = ball.corners(random.below(ball.indices.len()));
        let corner = random.below(corners.len());
        let along_edge = if index < RAYS_OF_EACH_KIND { 0.0 } else { random.between(0.0, 1.0) };
        let target = corners[corner].lerp(corners[(corner + 1) % corners.len()], along_edge);
        let origin = random.point(INSIDE * scale).as_vec3().as_dvec3();
        view::ray(origin, target - origin)
    });
    rays.collect()
}
