//! Cylinders with flat caps.

use glam::DVec3;

use super::chord::Chord;
use super::crossing::{ErrorBounds, LineHit};
use super::ray::Ray;
use crate::base::{Error, Scalar, finite_vec3, non_negative, vec3};
use crate::format::stored_fields;
use crate::math::{length, rescaled, unit, unit_direction};

/// A solid cylinder with flat caps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    pub(super) ends: [DVec3; 2],
    /// From the first end towards the second. Rescaled but not normalised, so that parallel rays stay parallel.
    axis: DVec3,
    pub(super) radius: f64,
}

stored_fields!(Cylinder { ends, axis, radius }
    if |it| it.axis != DVec3::ZERO && Self::disc(it.ends[0], it.axis, it.radius).is_ok(),
    else "a cylinder has no axis or no size");

impl Cylinder {
    /// The cylinder between the centres of its caps, which must differ. For no height, use [`Cylinder::disc`].
    pub fn new<S: Scalar>(
        start: impl Into<[S; 3]>,
        end: impl Into<[S; 3]>,
        radius: S,
    ) -> Result<Self, Error> {
        let ends = [finite_vec3(start, "the cylinder's start")?, finite_vec3(end, "the cylinder's end")?];
        Error::unless(ends[0] != ends[1], "the cylinder", "ends where it starts")?;
        let axis = finite_vec3(ends[1] - ends[0], "the cylinder's height")?;
        Ok(Self::along(ends, axis, non_negative(radius, "the cylinder's radius")?))
    }

    /// A cylinder of no height. Both its faces are outsides.
    pub fn disc<S: Scalar>(
        center: impl Into<[S; 3]>,
        axis: impl Into<[S; 3]>,
        radius: S,
    ) -> Result<Self, Error> {
        let center = finite_vec3(center, "the disc's centre")?;
        let axis = unit_direction(axis, "the disc's axis")?;
        Ok(Self::along([center; 2], axis, non_negative(radius, "the disc's radius")?))
    }

    pub(super) fn along(ends: [DVec3; 2], axis: DVec3, radius: f64) -> Self {
        Self { ends, axis: rescaled(axis), radius }
    }

    /// The centres of the two caps.
    pub fn ends(&self) -> [[f64; 3]; 2] {
        self.ends.map(Into::into)
    }

    /// The unit vector from the first cap towards the second.
    pub fn axis(&self) -> [f64; 3] {
        self.axis.normalize().into()
    }

    /// The radius.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Whether the point is inside or on the surface.
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let point = vec3(point);
        let [from_start, from_end] = self.ends.map(|end| point - end);
        from_start.dot(self.axis) >= 0.0
            && from_end.dot(self.axis) <= 0.0
            && length(self.axis.cross(from_start)) <= self.radius * self.axis.length()
    }

    pub(super) fn error_bounds(&self) -> ErrorBounds {
        let [start, end] = self.ends;
        ErrorBounds {
            magnitude: start.abs().max(end.abs()) + self.radius,
            width: length(end - start) + self.radius,
        }
    }

    pub(super) fn farther_end(&self, direction: DVec3) -> DVec3 {
        self.ends[usize::from(self.axis.dot(direction) > 0.0)]
    }

    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        let outward = unit(self.axis.cross(direction).cross(self.axis)).unwrap_or_default();
        self.farther_end(direction) + outward * self.radius
    }

    /// The chord between the planes of the caps.
    pub(super) fn slab_chord(&self, ray: &Ray) -> Option<Chord> {
        let [low, high] = self.ends.map(|end| self.axis.dot(end - ray.origin));
        Chord::of_slab([low, high.max(low)], self.axis.dot(ray.dir), self.axis.normalize())
    }

    /// The chord of the side, as if it had no ends.
    pub(super) fn tube_chord(&self, ray: &Ray) -> Option<Chord> {
        // Crossing with the axis flattens the tube into a circle, a quarter turn round and |axis| times as large.
        let flatten = |vector: DVec3| self.axis.cross(vector);
        let radius = self.radius * self.axis.length();
        let circle = Chord::of_ball(flatten(self.ends[0] - ray.origin), flatten(ray.dir), radius)?;
        let turn_back = |line_hit: LineHit| LineHit {
            normal: unit(line_hit.normal.cross(self.axis)).unwrap_or_default(),
            ..line_hit
        };
        Some(Chord { entry: turn_back(circle.entry), exit: turn_back(circle.exit) })
    }

    pub(super) fn chord(&self, ray: &Ray) -> Option<Chord> {
        self.slab_chord(ray)?.overlap(self.tube_chord(ray)?)
    }
}
