//! How close a ray comes to a point or a segment.

use glam::DVec3;

use super::crossing::with_normalized_exponent;
use super::ray::Ray;
use crate::base::{Error, Scalar, finite_vec3};
use crate::math::{ROUNDING, length, rescale_factor};

/// The closest pair of points of a ray and a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approach {
    /// The distance from the ray's origin to `on_ray`.
    pub distance: f64,
    /// The point of the ray.
    pub on_ray: [f64; 3],
    /// The point of the target.
    pub on_target: [f64; 3],
    /// Where `on_target` is on a segment, from 0 at its start to 1 at its end. For a point it is 0.
    pub fraction: f64,
    /// The distance between the two points.
    pub separation: f64,
}

/// Where the ray, between its ends, is closest to a point.
///
/// ```
/// use pick3d::{Ray, intersect::closest_to_point};
///
/// let ray = Ray::new([0.0, 0.0, 0.0], [1.0, 0.0, 0.0])?;
/// let approach = closest_to_point(&ray, [5.0, 2.0, 0.0])?;
/// assert_eq!((approach.distance, approach.separation), (5.0, 2.0));
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn closest_to_point<S: Scalar>(ray: &Ray, point: impl Into<[S; 3]>) -> Result<Approach, Error> {
    Ok(approach(&with_normalized_exponent(ray), finite_vec3(point, "the point")?, 0.0))
}

/// Where the ray, between its ends, is closest to a segment. If they are parallel, the first such place.
///
/// ```
/// use pick3d::{Ray, intersect::closest_to_segment};
///
/// let ray = Ray::new([0.0, 0.0, 0.0], [1.0, 0.0, 0.0])?;
/// let approach = closest_to_segment(&ray, [5.0, 2.0, -1.0], [5.0, 2.0, 3.0])?;
/// assert_eq!((approach.on_target, approach.fraction), ([5.0, 2.0, 0.0], 0.25));
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn closest_to_segment<S: Scalar>(
    ray: &Ray,
    start: impl Into<[S; 3]>,
    end: impl Into<[S; 3]>,
) -> Result<Approach, Error> {
    let ray = &with_normalized_exponent(ray);
    let (start, end) = (finite_vec3(start, "the segment's start")?, finite_vec3(end, "the segment's end")?);
    let span = finite_vec3(end - start, "the segment's length")?;
    if span == DVec3::ZERO {
        return Ok(approach(ray, start, 0.0));
    }
    let factor = rescale_factor(span);
    let along = span * factor;
    let at = |fraction: f64| if fraction == 1.0 { end } else { start + span * fraction };

    // Start from the segment's closest point to the ray's whole line; go to the ray and back to respect its ends.
    let across = ray.dir.cross(along);
    let to_line = if across.length() > ROUNDING {
        (start - ray.origin).cross(ray.dir).dot(across) / across.length_squared() * factor
    } else {
        f64::from(along.dot(ray.dir) < 0.0)
    };
    let t = nearest_distance(ray, at(to_line.clamp(0.0, 1.0))) / ray.t_scale;
    let from_start = (ray.origin - start) + ray.dir * t;
    let fraction = (from_start.dot(along) / along.length_squared() * factor).clamp(0.0, 1.0);
    Ok(approach(ray, at(fraction), fraction))
}

fn nearest_distance(ray: &Ray, target: DVec3) -> f64 {
    let t = (target - ray.origin).dot(ray.dir) / ray.dir.length_squared();
    (t * ray.t_scale).clamp(0.0, ray.length)
}

fn approach(ray: &Ray, target: DVec3, fraction: f64) -> Approach {
    let distance = nearest_distance(ray, target);
    let separation = length((target - ray.origin) - ray.dir * (distance / ray.t_scale));
    Approach { distance, on_ray: ray.at(distance), on_target: target.into(), fraction, separation }
}
