//! Nearest points and moving balls on a whole scene, beside parry3d, which runs in a process of its own.

use std::hint::black_box;
use std::io::BufReader;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bench_protocol::message;
use glam::{DVec3, Vec3};
use pick3d::{ProximityHit, Ray};
use pick3d_testkit::Random;

use crate::model::{Model, rays_under};
use crate::real::cursors;
use crate::{report, seconds};

const QUERIES: usize = 10_000;
const PASSES: usize = 5;
const PEER_RADIUS: f64 = 128.0;

type Sampler<'a> = &'a dyn Fn(&mut Random) -> DVec3;

/// `peer` is the path of `worker-parry3d`.
pub fn run(case: &str, model: &Model, peer: &str) -> Result<()> {
    let mut peer =
        Command::new(peer).arg("--proximity").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = peer.stdin.take().zip(peer.stdout.take()).context("parry3d has no pipes")?;
    // parry3d's tolerances are absolute, and its balls go wrong on a small model. A power of two rounds nothing.
    let scale = (PEER_RADIUS / model.bounds().1.length()).log2().round().exp2() as f32;
    let mut contest = Contest { case, model, scale, input, output: BufReader::new(output) };
    let (positions, triangles) = flattened(model);
    let scaled: Vec<f32> = positions.as_flattened().iter().map(|x| x * scale).collect();
    message::write(&mut contest.input, "positions", &scaled)?;
    message::write(&mut contest.input, "triangles", &triangles)?;

    let scene = model.scene()?;
    let (query, radius) = (scene.query_world(), model.bounds().1.length());
    if case == "nearest" {
        for (kind, points) in query_points(model, QUERIES) {
            let scaled: Vec<f32> = points.as_flattened().iter().map(|x| x * scale).collect();
            let theirs = contest.time(kind, &scaled, |row| query.nearest(points[row], f64::INFINITY))?;
            // A copy has no tree over the whole scene, and gets too few points to build one.
            let half = |points: &[[f32; 3]]| {
                let scene = scene.clone();
                let query = scene.query_world();
                seconds(|| {
                    points.iter().for_each(|&point| _ = black_box(query.nearest(point, f64::INFINITY)))
                })
            };
            let fresh =
                (0..PASSES).map(|_| points.chunks(QUERIES / 2).map(half).sum()).fold(f64::INFINITY, f64::min);
            report("nearest-fresh", &format!("{}, {kind}", model.name), [fresh / QUERIES as f64, theirs]);
        }
    } else {
        let (views, cursors) = (model.views()?, cursors(1080.0, QUERIES / 4));
        let rays = views.iter().flat_map(|view| cursors.iter().map(|&at| Ok(rays_under(view, at)?.0)));
        let rays = rays.collect::<Result<Vec<Ray>>>()?;
        for (kind, share) in [("small", 0.002), ("large", 0.03)] {
            let size = (share * radius) as f32;
            let numbers = |ray: &Ray| {
                let (origin, dir) =
                    (ray.origin().map(|x| x as f32 * scale), ray.direction().map(|x| x as f32));
                origin.into_iter().chain(dir).chain([size * scale])
            };
            let balls: Vec<f32> = rays.iter().flat_map(numbers).collect();
            contest.time(kind, &balls, |row| query.sweep(&rays[row], size.into()))?;
        }
    }
    drop(contest);
    ensure!(peer.wait()?.success(), "parry3d stopped");
    Ok(())
}

/// This many points of each kind: near a face, within the model's box, and far from it.
pub fn query_points(model: &Model, count: usize) -> [(&'static str, Vec<[f32; 3]>); 3] {
    let ((positions, triangles), (centre, half)) = (flattened(model), model.bounds());
    let (radius, random) = (half.length(), &mut Random::new(1));
    let near = |random: &mut Random| {
        let [a, b, c] = triangles[random.below(triangles.len())].map(|at| Vec3::from(positions[at as usize]));
        ((a + b + c) / 3.0).as_dvec3() + random.point(0.01 * radius)
    };
    let within = |random: &mut Random| centre + random.point(1.0) * half;
    let far = |random: &mut Random| centre + random.direction() * random.between(2.0, 10.0) * radius;
    let kinds: [(&str, Sampler); 3] = [("near", &near), ("within", &within), ("far", &far)];
    kinds.map(|(kind, point)| (kind, (0..count).map(|_| point(random).as_vec3().into()).collect()))
}

/// parry3d's compounds cannot scale, so it gets one mesh in world space, which also spares it a second tree.
fn flattened(model: &Model) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (mesh, transform) in &model.instances {
        let ((own, indices), first) = (&model.meshes[*mesh], positions.len() as u32);
        positions.extend(own.iter().map(|&at| transform.transform_point3(at.into()).to_array()));
        triangles.extend(indices.iter().map(|corners| corners.map(|vertex| first + vertex)));
    }
    (positions, triangles)
}

struct Contest<'a> {
    case: &'a str,
    model: &'a Model,
    /// Of parry3d's copy.
    scale: f32,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Contest<'_> {
    /// Returns the seconds of parry3d's query.
    fn time(
        &mut self,
        kind: &str,
        queries: &[f32],
        ask: impl Fn(usize) -> Result<Option<ProximityHit>, pick3d::Error>,
    ) -> Result<f64> {
        // parry3d rounds in f32, and finds a ball's contact by iteration, so a few grazing balls go either way.
        const TOLERANCE: f64 = 1e-3;
        const STRAYS: f64 = 0.005;
        let (mut ours, mut theirs, mut best) = (vec![0.0; QUERIES], Vec::new(), [f64::INFINITY; 2]);
        for _ in 0..PASSES {
            let answer = |(row, distance): (usize, &mut f64)| {
                *distance = ask(row).map_or(f64::NAN, |hit| hit.map_or(f64::INFINITY, |hit| hit.distance));
            };
            best[0] = best[0].min(seconds(|| ours.iter_mut().enumerate().for_each(answer)));
            message::write(&mut self.input, self.case, queries)?;
            theirs = message::read(&mut self.output)?.context("parry3d stopped")?.items::<f64>()?;
            best[1] = best[1].min(theirs.remove(0));
        }
        theirs.iter_mut().for_each(|distance| *distance /= f64::from(self.scale));
        let tolerance = TOLERANCE * self.model.bounds().1.length();
        let agreed = ours.iter().zip(&theirs).filter(|&(a, b)| a == b || (a - b).abs() <= tolerance).count();
        let strays = QUERIES - agreed;
        ensure!(strays as f64 <= STRAYS * QUERIES as f64, "{strays} of {QUERIES} distances differ");
        report(
            self.case,
            &format!("{}, {kind}", self.model.name),
            best.map(|seconds| seconds / QUERIES as f64),
        );
        Ok(best[1] / QUERIES as f64)
    }
}
