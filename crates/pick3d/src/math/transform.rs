//! Affine transforms: from the caller's columns, and inverted.

use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};

use super::magnitude::{ROUNDING, greatest_stretch, rescale_factor};
use crate::base::{Error, Scalar};

/// The inverse of an affine transform.
///
/// The translation is taken off first, while that is still exact, so objects at map coordinates keep their detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldToObject {
    inverse: DMat3,
    translation: DVec3,
}

impl WorldToObject {
    pub(crate) const IDENTITY: Self = Self { inverse: DMat3::IDENTITY, translation: DVec3::ZERO };

    /// `None` if the transform has no inverse worth trusting.
    pub(crate) fn of(transform: &DAffine3) -> Option<Self> {
        // An inverse loses digits as the axes close up, however long each is. Below this it has lost half.
        const LEAST_VOLUME: f64 = 1e-8;
        let matrix = transform.matrix3;
        let scales = DVec3::from_array([0, 1, 2].map(|axis| rescale_factor(matrix.col(axis))));
        let balanced = matrix.mul_diagonal_scale(scales);
        if !(transform.is_finite() && balanced.determinant().abs() > LEAST_VOLUME) {
            return None;
        }
        let inverse = DMat3::from_diagonal(scales) * balanced.inverse();
        inverse.is_finite().then_some(Self { inverse, translation: transform.translation })
    }

    #[inline]
    pub(crate) fn point_to_object(&self, point: DVec3) -> DVec3 {
        self.inverse * (point - self.translation)
    }

    /// The point `base + offset`, without rounding that sum.
    #[inline]
    pub(crate) fn offset_to_object(&self, base: DVec3, offset: DVec3) -> DVec3 {
        self.inverse * (base - self.translation + offset)
    }

    /// A transform into the world, and then this.
    pub(crate) fn after(&self, to_world: &DAffine3) -> DAffine3 {
        DAffine3::from_mat3_translation(
            self.inverse * to_world.matrix3,
            self.point_to_object(to_world.translation),
        )
    }

    /// How far rounding may move, in the object's space, a point that is within `reach` of `base`.
    pub(crate) fn rounding_at(&self, base: DVec3, reach: f64) -> DVec3 {
        self.inverse.abs() * (base.abs() + self.translation.abs() + reach) * (2.0 * ROUNDING)
    }

    /// No length in the world is more than this many times longer in the object's space.
    pub(crate) fn greatest_stretch(&self) -> f64 {
        greatest_stretch(self.inverse)
    }

    #[inline]
    pub(crate) fn vector_to_object(&self, vector: DVec3) -> DVec3 {
        self.inverse * vector
    }

    /// By the inverse transpose, which keeps a normal square to its surface, and on the same side in a mirror.
    #[inline]
    pub(crate) fn normal_to_world(&self, normal: DVec3) -> DVec3 {
        self.inverse.transpose_mul_vec3(normal)
    }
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
