//! obvhs's compressed wide tree at medium quality, with the triangles stored in the tree's order.

use std::time::Duration;

use anyhow::Result;
use bench_protocol::{Arrays, FirstHit, Library, serve};
use glam::{Affine3A, Mat4};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::builder::{build_cwbvh, build_cwbvh_from_tris};
use obvhs::ray::{Ray, RayHit};
use obvhs::triangle::Triangle;

const QUALITY: BvhBuildParams = BvhBuildParams::medium_build();

/// A tree, and its items in the order of its leaves.
struct Tree<T> {
    bvh: CwBvh,
    items: Vec<T>,
}

impl<T> Tree<T> {
    fn new(mut bvh: CwBvh, item: impl Fn(usize) -> T) -> Self {
        bvh.nodes.shrink_to_fit();
        Self { items: bvh.primitive_indices.iter().map(|&index| item(index as usize)).collect(), bvh }
    }

    /// The distance to the nearest item, and that item's original number.
    fn nearest(&self, ray: Ray, mut distance: impl FnMut(&Ray, &T) -> f32) -> Option<(f32, u32)> {
        let mut hit = RayHit::none();
        let found = self.bvh.ray_traverse(ray, &mut hit, |ray, slot| distance(ray, &self.items[slot]));
        found.then(|| (hit.t, self.bvh.primitive_indices[hit.primitive_id as usize]))
    }
}

struct Scene {
    mesh: Tree<Triangle>,
    /// Each instance's transform from world space.
    instances: Option<Tree<Affine3A>>,
}

struct Obvhs;

impl Library for Obvhs {
    type Scene = Scene;
    type Ray = Ray;

    fn prepare([origin, direction]: bench_protocol::Ray) -> Result<Ray> {
        Ok(Ray::new_inf(origin.into(), direction.into()))
    }

    fn build(&self, arrays: &mut Arrays) -> Result<Scene> {
        let corners = arrays.triangles.iter().map(|face| face.map(|v| arrays.positions[v as usize].into()));
        let triangles: Vec<_> = corners.map(|[v0, v1, v2]| Triangle { v0, v1, v2 }).collect();
        let bvh = build_cwbvh_from_tris(&triangles, QUALITY, &mut Duration::default());
        let mesh = Tree::new(bvh, |face| triangles[face]);

        let instances = (!arrays.transforms.is_empty()).then(|| {
            let to_world = |index| Affine3A::from_mat4(Mat4::from_cols_array_2d(&arrays.transforms[index]));
            let local = mesh.bvh.total_aabb;
            let bounds = (0..arrays.transforms.len()).map(to_world).map(|transform: Affine3A| {
                let centre = transform.transform_point3a(local.center());
                let reach = transform.matrix3.abs() * local.diagonal() / 2.0;
                Aabb::new(centre - reach, centre + reach)
            });
            // An instance costs far more to test than a box, so each gets a leaf of its own.
            let quality = BvhBuildParams { max_prims_per_leaf: 1, ..QUALITY };
            let bvh = build_cwbvh(&bounds.collect::<Vec<_>>(), quality, &mut Duration::default());
            Tree::new(bvh, |index| to_world(index).inverse())
        });
        Ok(Scene { mesh, instances })
    }

    fn cast(scene: &Scene, ray: &Ray) -> FirstHit {
        let cast_mesh = |ray| scene.mesh.nearest(ray, |ray, triangle| triangle.intersect(ray));
        let Some(instances) = &scene.instances else {
            return cast_mesh(*ray).map_or(FirstHit::MISS, |(distance, face)| FirstHit {
                distance,
                instance: 0,
                face,
            });
        };
        let mut face = 0;
        let nearest = instances.nearest(*ray, |ray, to_local| {
            let origin = to_local.transform_point3a(ray.origin);
            let local = Ray::new(origin, to_local.transform_vector3a(ray.direction), 0.0, ray.tmax);
            cast_mesh(local).map_or(f32::INFINITY, |(distance, nearer_face)| {
                face = nearer_face;
                distance
            })
        });
        nearest.map_or(FirstHit::MISS, |(distance, instance)| FirstHit { distance, instance, face })
    }
}

fn main() -> Result<()> {
    serve(&Obvhs)
}
