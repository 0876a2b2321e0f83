//! Rays against an object's bounding box or sphere.

use super::context::QueryContext;
use super::options::Accuracy;
use crate::intersect::{Aabb, Crossing, Ray, Sphere, ray_aabb, ray_sphere};
use crate::math::greatest_stretch;
use crate::scene::{BoundedGeometry, InstanceRecord};

impl QueryContext<'_> {
    /// The first crossing on the part of the ray that the sections keep, with its normal in the geometry's space.
    #[cold]
    pub(crate) fn intersect_bounds(
        &self,
        record: &InstanceRecord,
        bounded: &BoundedGeometry,
        ray: &Ray,
    ) -> Option<Crossing> {
        let (mut start, mut end) = (0.0_f64, ray.length);
        for plane in self.sections(record, ray.origin, 0.0) {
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
        let crossing = self.intersect_bounding_volume(record, bounded, &kept)?;
        Some(Crossing { distance: start + crossing.distance, ..crossing })
    }

    fn intersect_bounding_volume(
        &self,
        record: &InstanceRecord,
        bounded: &BoundedGeometry,
        ray: &Ray,
    ) -> Option<Crossing> {
        let bounds = bounded.exact_bounds()?;
        if self.accuracy == Accuracy::BoundingBox {
            return ray_aabb(
                &ray.in_space_of(&record.world_to_object),
                &Aabb { min: bounds.min, max: bounds.max },
            );
        }
        let to_world = self.geometry_to_world(record.id.0.slot);
        let corner = bounds.transformed_within(&to_world, || bounded.radius()).half_size().length();
        let radius = (bounded.radius() * greatest_stretch(to_world.matrix3)).min(corner);
        let mut crossing =
            ray_sphere(ray, &Sphere { center: to_world.transform_point3(bounds.centre()), radius })?;
        crossing.normal = to_world.matrix3.transpose_mul_vec3(crossing.normal.into()).into();
        Some(crossing)
    }
}
