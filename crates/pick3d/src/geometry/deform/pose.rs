//! The joint matrices and morph weights of one object in one frame.

use glam::DAffine3;

use crate::base::{Error, Scalar};
use crate::math::{affine, mat4};

/// How one object bends its geometry's [`Rig`](crate::Rig): the numbers that the vertex shader gets.
///
/// ```
/// let raised = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 2.0, 0.0, 1.0]];
/// let pose = pick3d::Pose::new().joints(&[raised])?.morph_weights(&[0.5, -1.0])?;
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    pub(crate) joints: Vec<DAffine3>,
    pub(crate) morph_weights: Vec<f64>,
}

impl Pose {
    /// The rest pose. With no joints nothing is skinned, and with no weights nothing is morphed.
    pub fn new() -> Self {
        Self::default()
    }

    /// For each joint, a finite, affine matrix from the space of the resting vertices to the object's space.
    ///
    /// That is the joint's transform relative to the object, times its inverse bind matrix. There may be more
    /// matrices than the skin uses.
    pub fn joints<S: Scalar>(mut self, matrices: &[impl Copy + Into<[[S; 4]; 4]>]) -> Result<Self, Error> {
        self.joints = Vec::with_capacity(matrices.len());
        for &matrix in matrices {
            self.joints.push(affine(mat4(matrix), "a joint's matrix")?);
        }
        Ok(self)
    }

    /// A finite weight for each morph target. It may be negative, or above 1.
    pub fn morph_weights<S: Scalar>(mut self, weights: &[S]) -> Result<Self, Error> {
        self.morph_weights = weights.iter().map(|&weight| weight.into()).collect();
        Error::unless_finite(self.morph_weights.iter().all(|weight| weight.is_finite()), "a morph weight")?;
        Ok(self)
    }
}
