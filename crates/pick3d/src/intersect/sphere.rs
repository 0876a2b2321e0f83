//! Spheres.

use glam::DVec3;

use super::chord::Chord;
use super::crossing::ErrorBounds;
use super::ray::Ray;
use crate::base::{Error, Scalar, finite_vec3, non_negative, vec3};
use crate::format::stored_fields;
use crate::math::{length, unit};

/// A solid ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    pub(crate) center: DVec3,
    pub(crate) radius: f64,
}

stored_fields!(Sphere { center, radius } if |it| Self::new(it.center, it.radius).is_ok(), else "a sphere has no size");

impl Sphere {
    /// A sphere. With a radius of zero it is a point, met only by a ray exactly through it.
    pub fn new<S: Scalar>(center: impl Into<[S; 3]>, radius: S) -> Result<Self, Error> {
        let center = finite_vec3(center, "the sphere's centre")?;
        Ok(Self { center, radius: non_negative(radius, "the sphere's radius")? })
    }

    /// The centre.
    pub fn center(&self) -> [f64; 3] {
        self.center.into()
    }

    /// The radius.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Whether the point is inside or on the surface.
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        length(vec3(point) - self.center) <= self.radius
    }

    pub(super) fn error_bounds(&self) -> ErrorBounds {
        ErrorBounds { magnitude: self.center.abs() + self.radius, width: self.radius }
    }

    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        self.center + unit(direction).unwrap_or_default() * self.radius
    }

    pub(super) fn chord(&self, ray: &Ray) -> Option<Chord> {
        Chord::of_ball(self.center - ray.origin, ray.dir, self.radius)
    }
}
