//! The ways in which a drag may move things.

use glam::{DMat3, DVec3};

use crate::base::{Error, Scalar};
use crate::math::unit_direction;

/// What a [`Drag`](super::Drag) does. Planes and axes pass through its anchor, and directions are in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraint(pub(super) ConstraintKind);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ConstraintKind {
    Screen,
    /// Two unit vectors at right angles, along which steps are counted.
    Plane([DVec3; 2]),
    Axis(DVec3),
    Surfaces,
    Round(DVec3),
    /// It projects on to the directions that grow.
    Scale(DMat3),
}

impl Constraint {
    /// Moves parallel to the screen, at a constant depth.
    pub const SCREEN: Self = Self(ConstraintKind::Screen);

    /// Slides over the objects that are not carried, with the box of those that are resting on the surface. Where
    /// there is none, it keeps its last depth.
    pub const SURFACES: Self = Self(ConstraintKind::Surfaces);

    /// Scales evenly.
    pub const SCALE: Self = Self(ConstraintKind::Scale(DMat3::IDENTITY));

    /// Moves in the plane with this normal.
    pub fn plane<S: Scalar>(normal: impl Into<[S; 3]>) -> Result<Self, Error> {
        let normal = unit_direction(normal, "the plane's normal")?;
        // In a plane of the world's axes, this counts steps along those axes.
        let first = normal.cross(DVec3::AXES[normal.abs().min_position()]).normalize();
        Ok(Self(ConstraintKind::Plane([first, normal.cross(first)])))
    }

    /// Moves along a direction.
    pub fn axis<S: Scalar>(axis: impl Into<[S; 3]>) -> Result<Self, Error> {
        Ok(Self(ConstraintKind::Axis(unit_direction(axis, "the axis")?)))
    }

    /// Turns round a direction.
    pub fn round<S: Scalar>(axis: impl Into<[S; 3]>) -> Result<Self, Error> {
        Ok(Self(ConstraintKind::Round(unit_direction(axis, "the axis")?)))
    }

    /// Scales along one direction.
    pub fn stretch<S: Scalar>(axis: impl Into<[S; 3]>) -> Result<Self, Error> {
        Ok(Self(ConstraintKind::Scale(projector(unit_direction(axis, "the axis")?))))
    }
}

/// The matrix that keeps the part of a vector along a unit one.
pub(super) fn projector(axis: DVec3) -> DMat3 {
    DMat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z)
}
