//! A change to a built scene, and the pick after it.

use anyhow::{Context, Result};
use bench_protocol::{Arrays, Move};
use bytemuck::Pod;
use glam::Vec3;
use pick3d_testkit::Random;

use super::{Bench, instances};
use crate::report::{Comparison, Metric, Target};
use crate::worker_group::{Measurements, WorkerGroup};
use crate::worker_spec::{DYNAMIC_EMBREE, Threads, Workload};

const MOVE: Metric = Metric { name: "move", unit: "us", target: Some(Target::new("embree", 0.0002)) };
const REFIT: Metric = Metric { name: "refit", unit: "ms", target: Some(Target::new("embree", 0.5)) };
const PASSES: usize = 5;
const MOVES: usize = 16;

pub fn run_move(bench: &Bench) -> Result<Vec<Comparison>> {
    let (scene, mut random) = (instances::scene(bench), Random::new(5));
    let count = scene.transforms.len();
    let mut one_move = || -> Move {
        // Half way between two others, so that it lands anywhere and coincides with none.
        let [mut transform, other] = [(); 2].map(|()| scene.transforms[random.below(count)]);
        transform[3] = std::array::from_fn(|row| transform[3][row].midpoint(other[3][row]));
        let mut numbers = [random.below(count) as f32; 17];
        numbers[1..].copy_from_slice(transform.as_flattened());
        numbers
    };
    let passes: Vec<Vec<Move>> = (0..PASSES).map(|_| (0..MOVES).map(|_| one_move()).collect()).collect();
    Ok(vec![Comparison::new(&MOVE, compare(bench, &scene, "move", &passes, 1e6 / MOVES as f64)?)])
}

pub fn run_refit(bench: &Bench) -> Result<Vec<Comparison>> {
    let rippled = |pass: usize| -> Vec<[f32; 3]> {
        let points = bench.mesh.positions.iter().map(|&point| Vec3::from(point));
        points.map(|point| (point * (1.0 + 0.1 * (6.0 * point.y + pass as f32).sin())).into()).collect()
    };
    let passes: Vec<_> = (0..PASSES).map(rippled).collect();
    Ok(vec![Comparison::new(&REFIT, compare(bench, &bench.mesh, "refit", &passes, 1e3)?)])
}

/// Makes the same edits in each library, and checks that they agree afterwards.
fn compare<T: Pod>(
    bench: &Bench,
    scene: &Arrays,
    request: &str,
    passes: &[Vec<T>],
    per_second: f64,
) -> Result<Measurements> {
    let is_wanted = bench.peers(Workload::Rays).iter().any(|peer| peer.name == DYNAMIC_EMBREE.name);
    let peers = Vec::from_iter(is_wanted.then_some(&DYNAMIC_EMBREE));
    let mut workers = WorkerGroup::start(&peers, Threads::One, scene)?;
    let mut turns = passes.iter().flat_map(|edit| std::iter::repeat_n(edit, 1 + peers.len()));
    let measurements = workers.best_of(passes.len(), |worker| {
        let reply = worker.send(request, turns.next().context("the passes ran out")?)?;
        Ok(reply.items::<f64>()?.pop().context("there is no figure")? * per_second)
    })?;
    let camera = workers.half_filled_view(scene)?;
    workers.check_rays(&camera)?;
    Ok(measurements)
}
