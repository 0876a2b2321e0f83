//! Rays and segments.

use glam::DVec3;

use crate::base::{Error, Scalar, finite_vec3};
use crate::math::{WorldToObject, rescale_factor, rescaled};

/// The side of a surface that a ray meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side from which a face's corners run anticlockwise, or the outside of a solid.
    Front,
    /// The other side.
    Back,
}

/// A half-line or, with a length, a segment that includes both its ends.
///
/// ```
/// let ray = pick3d::Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -2.0])?;
/// assert_eq!(ray.at(3.0), [0.0, 0.0, 2.0]);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: DVec3,
    /// The direction as it was given. Normalising would round it, and the ray would miss what it was aimed at.
    pub(crate) dir: DVec3,
    /// The distance for each unit of `t` in `origin + t * dir`. In object space that is still the world's distance.
    pub(crate) t_scale: f64,
    pub(crate) length: f64,
}

impl Ray {
    /// An endless ray. The direction may have any length but zero.
    #[inline(always)]
    pub fn new<S: Scalar>(origin: impl Into<[S; 3]>, direction: impl Into<[S; 3]>) -> Result<Self, Error> {
        let origin = finite_vec3(origin, "the ray's origin")?;
        let dir = finite_vec3(direction, "the ray's direction")?;
        Error::unless(dir != DVec3::ZERO, "the ray's direction", "is zero")?;
        Ok(Self::along(origin, dir))
    }

    /// The segment between two different points.
    pub fn segment<S: Scalar>(start: impl Into<[S; 3]>, end: impl Into<[S; 3]>) -> Result<Self, Error> {
        let start = finite_vec3(start, "the segment's start")?;
        let span = finite_vec3(finite_vec3(end, "the segment's end")? - start, "the segment's length")?;
        Error::unless(span != DVec3::ZERO, "the segment", "ends where it starts")?;
        let ray = Self::along(start, span);
        Ok(Self { length: span.dot(ray.dir) / ray.t_scale, ..ray })
    }

    /// The same ray, ending at this distance. Infinity makes it endless.
    pub fn with_length(self, length: f64) -> Result<Self, Error> {
        Error::unless(length >= 0.0, "the ray's length", "must be zero or more")?;
        // Adding zero turns -0 into 0, whose bits the walks compare as an integer.
        Ok(Self { length: length + 0.0, ..self })
    }

    /// Where the ray starts.
    pub fn origin(&self) -> [f64; 3] {
        self.origin.into()
    }

    /// The unit vector along the ray.
    pub fn direction(&self) -> [f64; 3] {
        self.velocity().into()
    }

    /// The distance to the ray's end, or infinity.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The point at this distance from the origin.
    pub fn at(&self, distance: f64) -> [f64; 3] {
        self.point(distance).into()
    }

    /// An endless ray with a finite direction that is not zero.
    #[inline]
    pub(crate) fn along(origin: DVec3, dir: DVec3) -> Self {
        let dir = rescaled(dir);
        Self { origin, dir, t_scale: dir.length(), length: f64::INFINITY }
    }

    /// The same ray in an object's own space, where distances along it keep their meaning.
    #[inline]
    pub(crate) fn in_space_of(&self, world_to_object: &WorldToObject) -> Self {
        let dir = world_to_object.vector_to_object(self.dir);
        let scale = rescale_factor(dir);
        let origin = world_to_object.point_to_object(self.origin);
        Self { origin, dir: dir * scale, t_scale: self.t_scale * scale, length: self.length }
    }

    /// The change of position for each unit of distance: a unit vector, except in object space.
    #[inline]
    pub(crate) fn velocity(&self) -> DVec3 {
        self.dir / self.t_scale
    }

    #[inline]
    pub(crate) fn point(&self, distance: f64) -> DVec3 {
        self.origin + self.dir * (distance / self.t_scale)
    }

    /// The distance, if it is on the ray or past an end by no more than its own `error`.
    ///
    /// This is how a segment includes both its ends in spite of rounding.
    #[inline]
    pub(crate) fn clamp_distance(&self, distance: f64, error: f64) -> Option<f64> {
        let on_ray = distance.is_finite() && distance >= -error && distance <= self.length + error;
        on_ray.then(|| if distance > 0.0 { distance.min(self.length) } else { 0.0 })
    }
}
