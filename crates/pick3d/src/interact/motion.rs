//! How far a drag has come.

use glam::{DAffine3, DMat3, DVec3};

use crate::base::{Scalar, vec3};
use crate::math::columns;

/// The whole change since the press, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub(super) pivot: DVec3,
    /// The turn or the scaling about the pivot, which comes before the translation.
    pub(super) linear: DMat3,
    pub(super) translation: DVec3,
    pub(super) angle: f64,
    pub(super) scale: f64,
}

impl Motion {
    pub(super) fn none(pivot: DVec3) -> Self {
        Self { pivot, linear: DMat3::IDENTITY, translation: DVec3::ZERO, angle: 0.0, scale: 1.0 }
    }

    /// How far the anchor has moved.
    pub fn translation(&self) -> [f64; 3] {
        self.translation.into()
    }

    /// In radians, by the right-hand rule round the axis. Whole turns count.
    pub fn angle(&self) -> f64 {
        self.angle
    }

    /// The factor in the directions that are scaled. It is always positive.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// From where a point was to where it is, as four columns.
    pub fn matrix(&self) -> [[f64; 4]; 4] {
        columns(DAffine3::from_mat3_translation(self.linear, self.displacement(DVec3::ZERO)))
    }

    /// The same with another translation, such as a [`Spring`](super::Spring)'s.
    pub fn with_translation<S: Scalar>(self, translation: impl Into<[S; 3]>) -> Self {
        Self { translation: vec3(translation), ..self }
    }

    /// Worked out from the pivot, so that it keeps its detail far from the origin.
    pub(super) fn displacement(&self, point: DVec3) -> DVec3 {
        (self.linear - DMat3::IDENTITY) * (point - self.pivot) + self.translation
    }
}
