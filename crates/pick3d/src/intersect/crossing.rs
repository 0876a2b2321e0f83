//! Where a line meets a surface, and whether that place is on the ray.

use glam::DVec3;

use crate::math::magnitude::{ROUNDING, length, rescale_factor};
use crate::{Ray, Side};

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

/// A point of a surface on the ray's whole line, `step` headings from the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub(super) step: f64,
    /// A unit vector.
    pub(super) normal: DVec3,
}

/// The same ray with a heading near 1 in size, so that products with it neither overflow nor underflow.
pub(super) fn with_plain_heading(ray: &Ray) -> Ray {
    let factor = rescale_factor(ray.heading);
    Ray { heading: ray.heading * factor, speed: ray.speed * factor, ..*ray }
}

/// The numbers of a shape that decide how far rounding can move its surface.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// For each axis, the size of the shape's own numbers that go into a point of its surface.
    pub(super) magnitude: DVec3,
    /// The shape's greatest width, within a factor of two.
    pub(super) width: f64,
}

impl Extent {
    /// How far along the unit vector `direction` rounding can move the point at `step`, or the surface there.
    pub(super) fn blur(&self, ray: &Ray, step: f64, direction: DVec3) -> f64 {
        let magnitude = ray.origin.abs() + (ray.heading * step).abs() + self.magnitude;
        ROUNDING * direction.abs().dot(magnitude)
    }

    /// A bound on the error of the contact's step.
    ///
    /// Moving the surface by `blur` slides the contact by `blur / cos` along the ray. That has no limit as the
    /// ray becomes a tangent, but a curve of radius `r` falls away by `blur` within `sqrt(2 r blur)`.
    pub(super) fn step_error(&self, ray: &Ray, contact: Contact) -> f64 {
        let blur = self.blur(ray, contact.step, contact.normal);
        let slide = blur / contact.normal.dot(ray.heading).abs();
        let tangent_slide = (blur + (2.0 * blur).sqrt() * self.width.sqrt()) / length(ray.heading);
        slide.min(tangent_slide)
    }

    /// The crossing at a contact, if that is between the ray's ends.
    pub(super) fn admit(&self, ray: &Ray, contact: Contact, side: Side) -> Option<Crossing> {
        let distance = ray.admit(contact.step * ray.speed, self.step_error(ray, contact) * ray.speed)?;
        // Adding zero turns -0 into 0.
        let normal = (contact.normal + 0.0).into();
        Some(Crossing { distance, point: ray.at(distance), normal, side, coordinates: None })
    }
}
