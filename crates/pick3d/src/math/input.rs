//! Turns the caller's vectors and matrices, of any maths crate and either precision, into ours.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};

use crate::Error;

/// `f32` or `f64`.
///
/// A point is taken as anything that converts into `[f32; 3]` or `[f64; 3]`, and a matrix as anything that
/// converts into four columns of four. So the types of glam, nalgebra, cgmath and mint all work, at any version.
/// The exception is glam's matrices, which have no such conversion: pass `matrix.to_cols_array_2d()`.
pub trait Scalar: Copy + Into<f64> + sealed::Precision {}

impl Scalar for f32 {}
impl Scalar for f64 {}

mod sealed {
    pub trait Precision {
        const IS_DOUBLE: bool;
    }

    impl Precision for f32 {
        const IS_DOUBLE: bool = false;
    }

    impl Precision for f64 {
        const IS_DOUBLE: bool = true;
    }
}

#[inline]
pub(crate) fn vec3<S: Scalar>(value: impl Into<[S; 3]>) -> DVec3 {
    DVec3::from_array(value.into().map(Into::into))
}

#[inline]
pub(crate) fn finite_vec3<S: Scalar>(value: impl Into<[S; 3]>, what: &'static str) -> Result<DVec3, Error> {
    let vector = vec3(value);
    Error::unless_finite(vector.is_finite(), what)?;
    Ok(vector)
}

#[inline]
pub(crate) fn vec2<S: Scalar>(value: impl Into<[S; 2]>) -> DVec2 {
    DVec2::from_array(value.into().map(Into::into))
}

#[inline]
pub(crate) fn finite_vec2<S: Scalar>(value: impl Into<[S; 2]>, what: &'static str) -> Result<DVec2, Error> {
    let vector = vec2(value);
    Error::unless_finite(vector.is_finite(), what)?;
    Ok(vector)
}

pub(crate) fn mat4<S: Scalar>(columns: impl Into<[[S; 4]; 4]>) -> DMat4 {
    DMat4::from_cols_array_2d(&columns.into().map(|column| column.map(Into::into)))
}

/// Refuses a matrix that is projective, which is also how one given by rows usually shows.
pub(crate) fn affine(matrix: DMat4, what: &'static str) -> Result<DAffine3, Error> {
    // A general inverse computed in f32 leaves a few roundings in the last row.
    const INVERSION_NOISE: f64 = 64.0 * f32::EPSILON as f64;
    Error::unless_finite(matrix.is_finite(), what)?;
    let is_affine = matrix.row(3).abs_diff_eq(DVec4::W, INVERSION_NOISE);
    Error::unless(is_affine, what, "is not affine: pass four columns, with the translation in the last")?;
    Ok(DAffine3::from_mat4(matrix))
}

pub(crate) fn columns(transform: DAffine3) -> [[f64; 4]; 4] {
    DMat4::from(transform).to_cols_array_2d()
}
