//! The first hit in a cloud of instances of one small mesh.

use anyhow::Result;
use bench_protocol::Arrays;
use glam::{DMat4, DVec3};
use pick3d_testkit::Random;

use super::{Bench, ray};
use crate::mesh;
use crate::report::{Comparison, Metric, Target};

const INSTANCES: Metric =
    Metric { name: "instances", unit: "ns", target: Some(Target::new("embree", 1.1).goal(0.8)) };
const COUNT: usize = 100_000;
const TRIANGLES: usize = 6_000;
/// The mean distance between neighbours, in the mesh's radii. A ray passes several before it hits one.
const SPACING: f64 = 4.0;

pub fn run(bench: &Bench) -> Result<Vec<Comparison>> {
    Ok(vec![Comparison::new(&INSTANCES, ray::nanoseconds_per_ray(bench, &scene(bench))?)])
}

pub fn scene(bench: &Bench) -> Arrays {
    let count = bench.size * COUNT;
    let reach = SPACING * (count as f64).cbrt() / 2.0;
    let mut random = Random::new(4);
    let transforms = (0..count).map(|_| {
        let scale = DVec3::splat(random.between(0.5, 1.5));
        let transform = DMat4::from_scale_rotation_translation(scale, random.rotation(), random.point(reach));
        transform.as_mat4().to_cols_array_2d()
    });
    Arrays { transforms: transforms.collect(), ..mesh::arrays(&mesh::generated(TRIANGLES)) }
}
