//! How far a geometry's vertices may be from where they were meant to be.

use glam::{DMat3, DVec3};

use super::Geometry;
use super::primitives::Primitives;
use crate::base::{Error, non_negative};

/// A point that lies on a triangle's plane, within their precision, is still hidden if it is this many times that
/// precision deeper than all of the triangle.
pub(crate) const CONTACT_FACTOR: f64 = 8.0;

impl Geometry {
    /// The same geometry, whose coordinates may each be this far from what was meant, besides the rounding of `f32` or
    /// `f64`. Say so for data that was quantised, or written with few digits.
    ///
    /// A vertex within the precision of a face's plane counts as lying on it, and is not hidden by it, unless it is
    /// more than eight times the precision deeper than all of that face.
    ///
    /// ```
    /// let mesh = pick3d::Mesh::unindexed(&[[0.0, 0.0, 0.0], [1.25, 0.0, 0.0], [0.0, 0.67, 0.0]])?;
    /// assert_eq!(pick3d::Geometry::from(mesh).with_precision(0.005)?.precision(), 0.005);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("tolerance", "quantization"))]
    pub fn with_precision(mut self, distance: f64) -> Result<Self, Error> {
        let distance = non_negative(distance, "the precision")?;
        match &mut self {
            Self::Mesh(mesh) => mesh.set_precision(distance),
            Self::Polylines(lines) => lines.blas_mut().precision = distance,
            Self::PointCloud(cloud) => cloud.blas_mut().precision = distance,
            Self::Shape(_) | Self::Marker(_) => self.check_movable()?,
        }
        Ok(self)
    }

    /// What [`with_precision`](Self::with_precision) was given, or zero.
    pub fn precision(&self) -> f64 {
        self.primitives().map_or(0.0, Primitives::precision)
    }

    /// How far its vertices within `reach` of zero may be from where they were meant to be, along each axis of the world.
    #[inline]
    pub(crate) fn precision_within(&self, to_world: &DMat3, reach: DVec3) -> DVec3 {
        let local = |it: Primitives<'_>| reach * it.rounding() + it.precision();
        to_world.abs() * self.primitives().map_or(DVec3::ZERO, local)
    }

    /// How far its [precision](Self::precision) lets it be behind a face and yet lie on it, in the world.
    #[inline]
    pub(crate) fn contact_depth(&self, to_world: &DMat3) -> f64 {
        let precision = self.precision();
        if precision > 0.0 {
            CONTACT_FACTOR * (to_world.abs() * DVec3::splat(precision)).element_sum()
        } else {
            0.0
        }
    }
}
