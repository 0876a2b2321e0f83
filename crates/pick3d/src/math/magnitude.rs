//! Lengths and directions of vectors whose squares would overflow or underflow.

use glam::{DMat3, DVec3};

use crate::base::{Error, Scalar, finite_vec3};

/// Bounds the error of a short formula, relative to the sum of the sizes of its terms.
///
/// Each operation is off by at most half an epsilon, and no term passes through more than sixteen, counting those
/// that made a unit normal and the caller's own in placing a point on a surface.
pub(crate) const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// The power of two that brings a positive magnitude into 1..2. Multiplying by it rounds nothing.
#[inline]
pub(crate) fn inverse_power_of_two(magnitude: f64) -> f64 {
    const EXPONENT_OF_ONE: u64 = 1023;
    let exponent = ((magnitude.to_bits() >> 52) & 0x7ff).clamp(1, 2 * EXPONENT_OF_ONE - 1);
    f64::from_bits((2 * EXPONENT_OF_ONE - exponent) << 52)
}

/// The power of two that brings a vector's largest component near 1.
#[inline]
pub(crate) fn rescale_factor(vector: DVec3) -> f64 {
    inverse_power_of_two(vector.abs().max_element())
}

/// Exactly the same direction, with a length near 1.
#[inline]
pub(crate) fn rescaled(vector: DVec3) -> DVec3 {
    vector * rescale_factor(vector)
}

#[inline]
pub(crate) fn length(vector: DVec3) -> f64 {
    rescaled(vector).length() / rescale_factor(vector)
}

/// The unit vector along one of any length, or `None` if it has no direction.
#[inline]
pub(crate) fn unit(vector: DVec3) -> Option<DVec3> {
    let squared = vector.length_squared();
    if (1e-200..1e200).contains(&squared) { Some(vector / squared.sqrt()) } else { unit_of_extreme(vector) }
}

#[cold]
fn unit_of_extreme(vector: DVec3) -> Option<DVec3> {
    let scaled = rescaled(vector);
    let length = scaled.length();
    (length > 0.0 && length.is_finite()).then(|| scaled / length)
}

/// No vector is lengthened by more than this (Gershgorin's bound). It is exact for a scale and then a rotation.
pub(crate) fn greatest_stretch(matrix: DMat3) -> f64 {
    let factor = rescale_factor(matrix.abs() * DVec3::ONE);
    let scaled = matrix * factor;
    ((scaled.transpose() * scaled).abs() * DVec3::ONE).max_element().sqrt() / factor
}

/// The unit vector along a direction of the caller's, which may have any length but zero.
pub(crate) fn unit_direction<S: Scalar>(
    value: impl Into<[S; 3]>,
    what: &'static str,
) -> Result<DVec3, Error> {
    unit(finite_vec3(value, what)?).ok_or(Error::Invalid { what, why: "is zero" })
}
