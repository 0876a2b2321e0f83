//! Cylinders with round ends.

use glam::DVec3;

use super::chord::Chord;
use super::crossing::{ErrorBounds, LineHit};
use super::cylinder::Cylinder;
use super::ray::Ray;
use super::sphere::Sphere;
use crate::base::{Error, Scalar, finite_vec3, non_negative, vec3};
use crate::format::stored_fields;

/// Everything within a radius of a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    body: Cylinder,
}

stored_fields!(Capsule { body });

impl Capsule {
    /// The capsule round the segment from `start` to `end`. If they are the same point, it is a sphere.
    pub fn new<S: Scalar>(
        start: impl Into<[S; 3]>,
        end: impl Into<[S; 3]>,
        radius: S,
    ) -> Result<Self, Error> {
        let ends = [finite_vec3(start, "the capsule's start")?, finite_vec3(end, "the capsule's end")?];
        let span = finite_vec3(ends[1] - ends[0], "the capsule's length")?;
        let axis = if span == DVec3::ZERO { DVec3::Z } else { span };
        Ok(Self { body: Cylinder::along(ends, axis, non_negative(radius, "the capsule's radius")?) })
    }

    /// The centres of the two round ends.
    pub fn ends(&self) -> [[f64; 3]; 2] {
        self.body.ends()
    }

    /// The radius.
    pub fn radius(&self) -> f64 {
        self.body.radius
    }

    /// Whether the point is inside or on the surface.
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let point = vec3(point);
        self.body.contains(point) || self.body.ends.iter().any(|&end| self.ball(end).contains(point))
    }

    fn ball(&self, center: DVec3) -> Sphere {
        Sphere { center, radius: self.body.radius }
    }

    pub(super) fn error_bounds(&self) -> ErrorBounds {
        self.body.error_bounds()
    }

    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        self.ball(self.body.farther_end(direction)).support(direction)
    }

    /// The line enters and leaves through the side if it can, and otherwise through the balls at the ends.
    pub(super) fn chord(&self, ray: &Ray) -> Option<Chord> {
        let tube = self.body.tube_chord(ray);
        let slab = self.body.slab_chord(ray);
        let on_side = |line_hit: &LineHit| {
            line_hit.t.is_finite()
                && slab.is_some_and(|slab| (slab.entry.t..=slab.exit.t).contains(&line_hit.t))
        };
        let balls = self.body.ends.map(|end| self.ball(end).chord(ray));
        let by_step = |a: &LineHit, b: &LineHit| a.t.total_cmp(&b.t);
        let first_ball = || balls.iter().flatten().map(|ball| ball.entry).min_by(by_step);
        let last_ball = || balls.iter().flatten().map(|ball| ball.exit).max_by(by_step);
        let entry = tube.map(|tube| tube.entry).filter(on_side).or_else(first_ball);
        let exit = tube.map(|tube| tube.exit).filter(on_side).or_else(last_ball);
        // Rounding can leave a line that grazes a seam with only one of the two.
        Some(Chord { entry: entry.or(exit)?, exit: exit.or(entry)? })
    }
}
