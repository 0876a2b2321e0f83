//! Turns the caller's vectors and matrices, of any maths crate and either precision, into ours.

use glam::DVec3;

use crate::Error;

/// `f32` or `f64`.
///
/// A point is taken as anything that converts into `[f32; 3]` or `[f64; 3]`, and a matrix as anything that
/// converts into four columns of four. So the types of glam, nalgebra, cgmath and mint all work, at any version.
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
