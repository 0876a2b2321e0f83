//! Checks on the arguments that shapes are made from.

use glam::DVec3;

use crate::Error;
use crate::math::magnitude::unit;
use crate::math::{Scalar, finite_vec3};

/// The unit vector along a direction of any length but zero.
pub(crate) fn direction<S: Scalar>(value: impl Into<[S; 3]>, what: &'static str) -> Result<DVec3, Error> {
    unit(finite_vec3(value, what)?).ok_or(Error::Invalid { what, why: "is zero" })
}

/// A length that is finite and not negative.
pub(crate) fn size(value: impl Scalar, what: &'static str) -> Result<f64, Error> {
    let value: f64 = value.into();
    Error::unless_finite(value.is_finite(), what)?;
    Error::unless(value >= 0.0, what, "must be zero or more")?;
    Ok(value)
}
