//! Converts and checks the caller's numbers, of any maths crate, precision or integer type.

use glam::{DVec2, DVec3};

use super::error::Error;

/// `f32` or `f64`.
///
/// A point is taken as anything that converts into `[f32; 3]` or `[f64; 3]`, and a matrix as anything that
/// converts into four columns of four. So the types of glam, nalgebra, cgmath and mint all work, at any version.
/// The exception is glam's matrices, which have no such conversion: pass `matrix.to_cols_array_2d()`.
pub trait Scalar: Copy + Into<f64> + sealed::Precision {}

impl Scalar for f32 {}
impl Scalar for f64 {}

mod sealed {
    pub trait Widen {
        fn widen(self) -> i128;
    }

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
    // Only a finite number times zero is zero. A batch of rays is measurably slower with `is_finite`.
    Error::unless_finite((vector * 0.0).element_sum() == 0.0, what)?;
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

/// A length that is finite and not negative.
pub(crate) fn non_negative(value: impl Scalar, what: &'static str) -> Result<f64, Error> {
    let value: f64 = value.into();
    Error::unless_finite(value.is_finite(), what)?;
    Error::unless(value >= 0.0, what, "must be zero or more")?;
    Ok(value)
}

/// A size in logical pixels, which no screen would exceed.
pub(crate) fn screen_length(pixels: f64, what: &'static str) -> Result<f64, Error> {
    Error::unless(non_negative(pixels, what)? <= 10_000.0, what, "must be at most 10,000 pixels")
        .map(|()| pixels)
}

/// An integer type in which vertex numbers are given.
pub trait Index: Copy + sealed::Widen {}

macro_rules! indexes {
    ($($integer:ty),*) => {$(
        impl Index for $integer {}

        impl sealed::Widen for $integer {
            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}

indexes!(u8, u16, u32, u64, usize, i32, i64);

#[inline]
pub(crate) fn index_below(index: impl Index, count: usize) -> Option<u32> {
    let index = index.widen();
    (0..count as i128).contains(&index).then_some(index as u32)
}

#[inline]
pub(crate) fn vertex_index(vertex: impl Index, element: usize, vertex_count: usize) -> Result<u32, Error> {
    // With `ok_or`, a build for size would make and drop an error for every corner.
    let Some(index) = index_below(vertex, vertex_count) else {
        return Err(Error::VertexOutOfRange { element, vertex: vertex.widen(), vertex_count });
    };
    Ok(index)
}

/// The most vertices or elements that a geometry can have.
pub(crate) const MAX_ELEMENTS: usize = (1 << 31) - 1;

pub(crate) fn check_count(count: usize, what: &'static str) -> Result<(), Error> {
    Error::unless(count <= MAX_ELEMENTS, what, "must be fewer than 2,147,483,648")
}
