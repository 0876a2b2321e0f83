//! Nearest points and moving balls, for `worker-scenes`.
//!
//! It is sent `positions` and `triangles`, and then any number of passes. `nearest` has points, and `sweep` an origin,
//! a direction and a radius for each ball. The reply is the seconds that the pass took, and then each distance.

use std::io::{stdin, stdout};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use bench_protocol::message;
use parry3d::math::{Pose, Vector};
use parry3d::query::{DefaultQueryDispatcher, ShapeCastOptions};
use parry3d::shape::{Ball, CompositeShapeRef, TriMesh};

pub fn serve() -> Result<()> {
    let input = &mut stdin().lock();
    let positions = message::read(input)?.context("no positions came")?.items::<[f32; 3]>()?;
    let triangles = message::read(input)?.context("no triangles came")?.items()?;
    let mesh = TriMesh::new(positions.into_iter().map(Into::into).collect(), triangles)?;
    let mesh = CompositeShapeRef(&mesh);
    while let Some(request) = message::read(input)? {
        let reply = match request.name.as_str() {
            "nearest" => timed(&request.items()?, |point: [f32; 3]| {
                let (_, found) = mesh.project_local_point(point.into(), f32::MAX, false)?;
                Some(found.point.distance(point.into()))
            }),
            "sweep" => timed(&request.items()?, |[x, y, z, dx, dy, dz, radius]: [f32; 7]| {
                let (start, velocity) = (Pose::translation(x, y, z), Vector::new(dx, dy, dz));
                let (ball, options) = (Ball::new(radius), ShapeCastOptions::default());
                Some(
                    mesh.cast_shape(&DefaultQueryDispatcher, &start, velocity, &ball, options)?
                        .1
                        .time_of_impact,
                )
            }),
            other => bail!("there is no pass {other}"),
        };
        message::write(&mut stdout().lock(), &request.name, &reply)?;
    }
    Ok(())
}

fn timed<T: Copy>(queries: &[T], distance: impl Fn(T) -> Option<f32>) -> Vec<f64> {
    let mut reply = vec![0.0; queries.len() + 1];
    let start = Instant::now();
    for (answer, &query) in reply[1..].iter_mut().zip(queries) {
        *answer = distance(query).map_or(f64::INFINITY, f64::from);
    }
    reply[0] = start.elapsed().as_secs_f64();
    reply
}
