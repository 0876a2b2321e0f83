//! pick3d, through its public API.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result};
use bench_protocol::{Arrays, Camera, FirstHit, Library, ScreenReply, ScreenRequest, serve, wants_all_cores};
use pick3d::{
    Feature, GeometryId, Lens, Mesh, Object, ObjectId, PointCloud, Ray, Region, Scene, Snap, Target, View,
};

struct Pick3d;

struct Built {
    scene: Scene,
    mesh: GeometryId,
    instances: Vec<ObjectId>,
}

impl Library for Pick3d {
    type Scene = Built;
    type Ray = Ray;

    fn prepare([origin, direction]: bench_protocol::Ray) -> Result<Ray> {
        Ok(Ray::new(origin, direction)?)
    }

    fn build(&self, arrays: &mut Arrays) -> Result<Built> {
        let mut scene = Scene::new();
        let mesh = if arrays.triangles.is_empty() {
            scene.add_geometry(PointCloud::new(&arrays.positions)?)
        } else {
            scene.add_geometry(Mesh::new(&arrays.positions, &arrays.triangles)?)
        };
        if arrays.transforms.is_empty() {
            scene.add(Object::new(mesh))?;
        }
        let instances =
            arrays.transforms.iter().map(|&transform| scene.add(Object::new(mesh).transform(transform)));
        Ok(Built { instances: instances.collect::<Result<_, _>>()?, scene, mesh })
    }

    fn cast(Built { scene, .. }: &Built, ray: &Ray) -> FirstHit {
        let hit = scene.query_world().cast(ray);
        // All of the hit is consumed, so that the compiler cannot drop the work for its other fields.
        black_box(&hit).as_ref().map_or(FirstHit::MISS, |hit| FirstHit {
            distance: hit.distance as f32,
            instance: hit.object.index() as u32,
            face: hit.face.unwrap_or(FirstHit::MISS.face),
        })
    }

    fn cast_batch(Built { scene, .. }: &Built, rays: &[Ray]) -> Result<()> {
        black_box(scene.query_world().cast_batch(rays));
        Ok(())
    }

    fn bake(built: &Built, path: &Path) -> Result<()> {
        Ok(pick3d_io::replace_file(path, |out| built.scene.bake(out))?)
    }

    fn open_baked(path: &Path) -> Result<Built> {
        let scene = pick3d_io::load(path)?.into_scene();
        let instances: Vec<_> = scene.objects().collect();
        let mesh = instances.first().and_then(|&first| scene.object(first).ok()?.geometry());
        Ok(Built { mesh: mesh.context("the scene is empty")?, scene, instances })
    }

    fn set_transform(built: &mut Built, instance: usize, transform: [[f32; 4]; 4]) -> Result<()> {
        let object = *built.instances.get(instance).context("there is no such instance")?;
        Ok(built.scene.object_mut(object)?.set_transform(transform)?)
    }

    fn set_vertices(built: &mut Built, positions: &mut Vec<[f32; 3]>) -> Result<()> {
        Ok(built.scene.set_vertices(built.mesh, 0, positions)?)
    }

    fn snap(Built { scene, .. }: &Built, cursors: &ScreenRequest) -> Result<Vec<u32>> {
        let view = view(cursors.camera)?;
        let snap = |&cursor: &[f64; 2]| {
            let query = black_box(scene).query(&view).point_size(cursors.point_size)?;
            Ok(
                match black_box(query.snap(cursor, cursors.radius, Snap::VERTEX)?).map(|found| found.feature)
                {
                    Some(Feature::Vertex(vertex)) => vertex,
                    _ => ScreenReply::NOTHING,
                },
            )
        };
        cursors.points.iter().map(snap).collect()
    }

    fn select(Built { scene, .. }: &Built, lasso: &ScreenRequest, visible_only: bool) -> Result<Vec<u32>> {
        let object = scene.objects().next().context("the scene is empty")?;
        let geometry = scene.geometry(scene.object(object)?.geometry().context("the object is a group")?)?;
        let target = if geometry.face_count() > 0 { Target::Face } else { Target::Vertex };
        let view = view(lasso.camera)?;
        let query = scene.query(&view).point_size(lasso.point_size)?;
        let query = if visible_only { query.visible_only() } else { query };
        Ok(query.select(&Region::lasso(&lasso.points)?, target)?.elements(object).collect())
    }
}

fn view(Camera { eye, half_width, near, pixels }: Camera) -> Result<View> {
    let lens = Lens::perspective(2.0 * half_width.atan(), near, f64::INFINITY);
    Ok(View::look_at(eye, [0.0; 3], [0.0, 1.0, 0.0], lens, [pixels; 2])?)
}

fn main() -> Result<()> {
    let threads = if wants_all_cores() { std::thread::available_parallelism()?.get() } else { 1 };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| serve(&Pick3d))
}
