//! The way from the world into an object's own space.

use glam::{DAffine3, DMat3, DVec3};

/// The inverse of an affine transform.
///
/// The translation is taken off first, while that is still exact, so objects at map coordinates keep their detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    inverse: DMat3,
    translation: DVec3,
}

impl Placement {
    pub(crate) const IDENTITY: Self = Self { inverse: DMat3::IDENTITY, translation: DVec3::ZERO };

    /// `None` if the transform has no inverse worth trusting.
    pub(crate) fn of(transform: &DAffine3) -> Option<Self> {
        // An inverse loses digits as the axes close up, however long each is. Below this it has lost half.
        const LEAST_VOLUME: f64 = 1e-8;
        let matrix = transform.matrix3;
        let scales =
            DVec3::from_array([0, 1, 2].map(|axis| super::magnitude::rescale_factor(matrix.col(axis))));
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

    /// No length in the world is more than this many times longer in the object's space.
    pub(crate) fn greatest_stretch(&self) -> f64 {
        super::magnitude::greatest_stretch(self.inverse)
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
