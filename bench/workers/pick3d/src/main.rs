//! pick3d, through its public API.

use std::hint::black_box;

use anyhow::Result;
use bench_protocol::{Answer, Arrays, Library, serve, wants_all_cores};
use pick3d::{Mesh, Object, Ray, Scene};

struct Pick3d;

impl Library for Pick3d {
    type Scene = Scene;
    type Ray = Ray;

    fn prepare([origin, direction]: bench_protocol::Ray) -> Result<Ray> {
        Ok(Ray::new(origin, direction)?)
    }

    fn build(&self, arrays: &mut Arrays) -> Result<Scene> {
        let mut scene = Scene::new();
        let mesh = scene.add_geometry(Mesh::new(&arrays.positions, &arrays.triangles)?);
        if arrays.transforms.is_empty() {
            scene.add(Object::new(mesh))?;
        }
        for &transform in &arrays.transforms {
            scene.add(Object::new(mesh).transform(transform))?;
        }
        Ok(scene)
    }

    fn cast(scene: &Scene, ray: &Ray) -> Answer {
        let hit = scene.query_world().cast(ray);
        // All of the hit is consumed, so that the compiler cannot drop the work for its other fields.
        black_box(&hit).as_ref().map_or(Answer::MISS, |hit| Answer {
            distance: hit.distance as f32,
            instance: hit.object.index() as u32,
            face: hit.face.unwrap_or(Answer::MISS.face),
        })
    }
}

fn main() -> Result<()> {
    let threads = if wants_all_cores() { std::thread::available_parallelism()?.get() } else { 1 };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| serve(&Pick3d))
}
