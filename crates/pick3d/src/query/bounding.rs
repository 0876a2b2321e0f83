//! Rays against an object's bounding box or sphere.

use super::Accuracy;
use super::options::Scope;
use crate::Ray;
use crate::intersect::{Aabb, Crossing, Sphere, ray_aabb, ray_sphere};
use crate::math::magnitude::greatest_stretch;
use crate::scene::Asset;

impl Scope<'_> {
    /// The first crossing, with its normal in the asset's space. `local` is the ray in that space.
    #[cold]
    pub(super) fn cross_bounds(&self, slot: u32, asset: &Asset, ray: &Ray, local: &Ray) -> Option<Crossing> {
        let bounds = asset.bounds?;
        if self.accuracy == Accuracy::BoundingBox {
            return ray_aabb(local, &Aabb { min: bounds.min, max: bounds.max });
        }
        let to_world = self.index.asset_to_world(slot);
        let corner = bounds.transformed(&to_world).half_size().length();
        let radius = (asset.radius() * greatest_stretch(to_world.matrix3)).min(corner);
        let mut crossing =
            ray_sphere(ray, &Sphere { center: to_world.transform_point3(bounds.centre()), radius })?;
        crossing.normal = to_world.matrix3.transpose_mul_vec3(crossing.normal.into()).into();
        Some(crossing)
    }
}
