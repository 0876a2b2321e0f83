//! Axis-aligned boxes.

use glam::DVec3;

use super::chord::Chord;
use super::crossing::ErrorBounds;
use super::ray::Ray;
use crate::base::{Error, Scalar, finite_vec3, vec3};
use crate::format::stored_fields;

/// A solid box whose edges run along x, y and z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

stored_fields!(Aabb { min, max } if |it| Self::new(it.min, it.max).is_ok(), else "a box is inside out");

impl Aabb {
    /// The box between its least and greatest corners. It may have no thickness.
    pub fn new<S: Scalar>(min: impl Into<[S; 3]>, max: impl Into<[S; 3]>) -> Result<Self, Error> {
        let min = finite_vec3(min, "the box's minimum")?;
        let max = finite_vec3(max, "the box's maximum")?;
        Error::unless(min.cmple(max).all(), "the box's minimum", "is above its maximum")?;
        Ok(Self { min, max })
    }

    /// The corner with the least x, y and z.
    pub fn min(&self) -> [f64; 3] {
        self.min.into()
    }

    /// The corner with the greatest x, y and z.
    pub fn max(&self) -> [f64; 3] {
        self.max.into()
    }

    /// Whether the point is inside or on the surface.
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let point = vec3(point);
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    pub(super) fn error_bounds(&self) -> ErrorBounds {
        // Each face is one given number, so the box adds no rounding of its own.
        ErrorBounds { magnitude: DVec3::ZERO, width: (self.max - self.min).max_element() }
    }

    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        DVec3::select(direction.cmpgt(DVec3::ZERO), self.max, self.min)
    }

    pub(super) fn chord(&self, ray: &Ray) -> Option<Chord> {
        let (low, high) = (self.min - ray.origin, self.max - ray.origin);
        (0..3).try_fold(Chord::ENDLESS, |chord, axis| {
            chord.overlap(Chord::of_slab([low[axis], high[axis]], ray.dir[axis], DVec3::AXES[axis])?)
        })
    }
}
