//! parry3d's triangle mesh, through the cheapest query that names the face. Its build has one thread.

mod proximity;

use std::cell::Cell;
use std::mem;

use anyhow::Result;
use bench_protocol::{Arrays, FirstHit, Library, serve};
use parry3d::bounding_volume::Aabb;
use parry3d::glamx::{Affine3A, Mat4};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;
use parry3d::shape::{CompositeShapeRef, TriMesh};

struct Scene {
    mesh: TriMesh,
    /// parry3d's own compounds cannot scale, so instances are leaves of its general tree.
    instances: Bvh,
    to_local: Vec<Affine3A>,
}

struct Parry;

impl Library for Parry {
    type Scene = Scene;
    type Ray = Ray;

    fn prepare([origin, direction]: bench_protocol::Ray) -> Result<Ray> {
        Ok(Ray::new(origin.into(), direction.into()))
    }

    fn build(&self, arrays: &mut Arrays) -> Result<Scene> {
        let vertices = mem::take(&mut arrays.positions).into_iter().map(Into::into).collect();
        let mesh = TriMesh::new(vertices, mem::take(&mut arrays.triangles))?;
        let to_world =
            arrays.transforms.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array_2d(matrix)));
        let local = mesh.local_aabb();
        let bounds = to_world.clone().map(|transform| {
            let reach = transform.matrix3.abs().mul_vec3(local.half_extents());
            Aabb::from_half_extents(transform.transform_point3(local.center()), reach)
        });
        let instances = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
        Ok(Scene { mesh, instances, to_local: to_world.map(|transform| transform.inverse()).collect() })
    }

    fn cast(scene: &Scene, ray: &Ray) -> FirstHit {
        let cast_mesh = |ray: &Ray, limit| CompositeShapeRef(&scene.mesh).cast_local_ray(ray, limit, false);
        if scene.to_local.is_empty() {
            let hit = cast_mesh(ray, f32::MAX);
            return hit.map_or(FirstHit::MISS, |(face, distance)| FirstHit { distance, instance: 0, face });
        }
        let face = Cell::new(0);
        let nearest = scene.instances.cast_ray(ray, f32::MAX, |instance, limit| {
            let to_local = &scene.to_local[instance as usize];
            let local = Ray::new(to_local.transform_point3(ray.origin), to_local.transform_vector3(ray.dir));
            let (nearer_face, distance) = cast_mesh(&local, limit)?;
            face.set(nearer_face);
            Some(distance)
        });
        nearest.map_or(FirstHit::MISS, |(instance, distance)| FirstHit {
            distance,
            instance,
            face: face.get(),
        })
    }
}

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("--proximity") => proximity::serve(),
        Some("--path") => {
            print!("{}", std::env::current_exe()?.display());
            Ok(())
        }
        _ => serve(&Parry),
    }
}
