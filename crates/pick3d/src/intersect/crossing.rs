//! Where a line meets a surface, and whether that place is on the ray.

use glam::DVec3;

use super::ray::{Ray, Side};
use crate::math::{ROUNDING, length, rescale_factor};

/// A place where a ray meets the surface of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The distance from the ray's origin.
    pub distance: f64,
    /// The point of the ray at that distance.
    pub point: [f64; 3],
    /// The unit normal of the front, or outside, whichever side was met.
    pub normal: [f64; 3],
    /// [`Side::Back`] if the ray leaves a solid here, or comes from behind a plane.
    pub side: Side,
    /// On a plane or a rectangle, the distances along its two axes from its origin to the point.
    pub coordinates: Option<[f64; 2]>,
}

/// A point of a surface on the ray's whole line, `t` directions from the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct LineHit {
    pub(super) t: f64,
    /// A unit vector.
    pub(super) normal: DVec3,
}

/// The same ray with a direction near 1 in size, so that products with it neither overflow nor underflow.
pub(super) fn with_normalized_exponent(ray: &Ray) -> Ray {
    let factor = rescale_factor(ray.dir);
    Ray { dir: ray.dir * factor, t_scale: ray.t_scale * factor, ..*ray }
}

/// The numbers of a shape that decide how far rounding can move its surface.
#[derive(Clone, Copy)]
pub(super) struct ErrorBounds {
    /// For each axis, the size of the shape's own numbers that go into a point of its surface.
    pub(super) magnitude: DVec3,
    /// The shape's greatest width, within a factor of two.
    pub(super) width: f64,
}

impl ErrorBounds {
    /// How far along the unit vector `direction` rounding can move the point at `t`, or the surface there.
    pub(super) fn error_bound(&self, ray: &Ray, t: f64, direction: DVec3) -> f64 {
        let magnitude = ray.origin.abs() + (ray.dir * t).abs() + self.magnitude;
        ROUNDING * direction.abs().dot(magnitude)
    }

    /// A bound on the error of the line hit's `t`.
    ///
    /// Moving the surface by `error_bound` slides the line hit by `error_bound / cos` along the ray. That has no limit as the
    /// ray becomes a tangent, but a curve of radius `r` falls away by `error_bound` within `sqrt(2 r error_bound)`.
    pub(super) fn t_error(&self, ray: &Ray, line_hit: LineHit) -> f64 {
        let error_bound = self.error_bound(ray, line_hit.t, line_hit.normal);
        let slide = error_bound / line_hit.normal.dot(ray.dir).abs();
        let tangent_slide = (error_bound + (2.0 * error_bound).sqrt() * self.width.sqrt()) / length(ray.dir);
        slide.min(tangent_slide)
    }

    /// The crossing at a line hit, if that is between the ray's ends.
    pub(super) fn crossing(&self, ray: &Ray, line_hit: LineHit, side: Side) -> Option<Crossing> {
        let distance =
            ray.clamp_distance(line_hit.t * ray.t_scale, self.t_error(ray, line_hit) * ray.t_scale)?;
        // Adding zero turns -0 into 0.
        let normal = (line_hit.normal + 0.0).into();
        Some(Crossing { distance, point: ray.at(distance), normal, side, coordinates: None })
    }
}
