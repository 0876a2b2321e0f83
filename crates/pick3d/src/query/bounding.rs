//! Rays against an object's bounding box or sphere.

use super::Accuracy;
use super::options::Scope;
use crate::Ray;
use crate::intersect::{Aabb, Crossing, Sphere, ray_aabb, ray_sphere};
use crate::math::magnitude::greatest_stretch;
use crate::scene::{Asset, Placed};

impl Scope<'_> {
    /// The first crossing on the part of the ray that the sections keep, with its normal in the asset's space.
    #[cold]
    pub(super) fn cross_bounds(&self, placed: &Placed, asset: &Asset, ray: &Ray) -> Option<Crossing> {
        let (mut start, mut end) = (0.0_f64, ray.length);
        for plane in self.sections(placed, ray.origin, 0.0) {
            match plane.truncate().dot(ray.velocity()) {
                rate if rate > 0.0 => start = start.max(-plane.w / rate),
                rate if rate < 0.0 => end = end.min(-plane.w / rate),
                _ if plane.w < 0.0 => return None,
                _ => {}
            }
        }
        let kept = (start <= end && start.is_finite()).then(|| Ray {
            origin: ray.point(start),
            length: end - start,
            ..*ray
        })?;
        let crossing = self.cross_volume(placed, asset, &kept)?;
        Some(Crossing { distance: start + crossing.distance, ..crossing })
    }

    fn cross_volume(&self, placed: &Placed, asset: &Asset, ray: &Ray) -> Option<Crossing> {
        let bounds = asset.exact_bounds()?;
        if self.accuracy == Accuracy::BoundingBox {
            return ray_aabb(&ray.in_space_of(&placed.placement), &Aabb { min: bounds.min, max: bounds.max });
        }
        let to_world = self.index.asset_to_world(placed.id.0.slot);
        let corner = bounds.transformed_within(&to_world, || asset.radius()).half_size().length();
        let radius = (asset.radius() * greatest_stretch(to_world.matrix3)).min(corner);
        let mut crossing =
            ray_sphere(ray, &Sphere { center: to_world.transform_point3(bounds.centre()), radius })?;
        crossing.normal = to_world.matrix3.transpose_mul_vec3(crossing.normal.into()).into();
        Some(crossing)
    }
}
