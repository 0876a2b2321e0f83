//! Projections: by their parameters, or by a matrix and its convention.

use glam::{DMat4, DVec4};

use crate::base::Error;

/// The depths that a projection matrix gives to the near and far planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DepthRange {
    /// Near is -1 and far is 1, as in OpenGL and three.js.
    MinusOneToOne,
    /// Near is 0 and far is 1, as in wgpu, Vulkan, Direct3D and Metal.
    ZeroToOne,
    /// Near is 1 and far is 0, as in Bevy and Unreal.
    ReversedZ,
}

/// A symmetric projection. `near` and `far` are along the view axis, and `far` may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    opening: Opening,
    near: f64,
    far: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Opening {
    Angle(f64),
    Height(f64),
}

impl Lens {
    /// With this vertical field of view, in radians.
    pub fn perspective(fov_y: f64, near: f64, far: f64) -> Self {
        Self { opening: Opening::Angle(fov_y), near, far }
    }

    /// Showing this height, in world units.
    pub fn orthographic(height: f64, near: f64, far: f64) -> Self {
        Self { opening: Opening::Height(height), near, far }
    }

    /// For a camera that looks along -z.
    pub(super) fn projection(&self, aspect: f64) -> Result<Projection, Error> {
        Error::unless_finite(self.near.is_finite(), "the near plane")?;
        Error::unless(self.far > self.near, "the far plane", "must be beyond the near plane")?;
        let (half_height, w) = match self.opening {
            Opening::Angle(angle) => {
                let is_open = angle > 0.0 && angle < std::f64::consts::PI;
                Error::unless(is_open, "the field of view", "must be between 0 and 180 degrees")?;
                Error::unless(self.near > 0.0, "the near plane", "must be in front of the eye")?;
                ((angle / 2.0).tan(), DVec4::NEG_Z)
            }
            Opening::Height(height) => {
                let is_open = height > 0.0 && height.is_finite();
                Error::unless(is_open, "the view's height", "must be positive and finite")?;
                (height / 2.0, DVec4::W)
            }
        };
        Ok(Projection {
            x: DVec4::X / (half_height * aspect),
            y: DVec4::Y / half_height,
            w,
            near: DVec4::new(0.0, 0.0, -1.0, -self.near),
            far: if self.far.is_finite() { DVec4::new(0.0, 0.0, 1.0, self.far) } else { DVec4::W },
        })
    }
}

/// Linear functions of a point: its clip coordinates, and two that are positive between near and far.
///
/// With the planes in place of a depth row, no convention is left to get wrong, and no far plane is unprojected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Projection {
    pub(crate) x: DVec4,
    pub(crate) y: DVec4,
    pub(crate) w: DVec4,
    pub(crate) near: DVec4,
    pub(crate) far: DVec4,
}

impl Projection {
    /// The planes are sums of rows (Gribb and Hartmann 2001).
    pub(super) fn from_matrix(matrix: DMat4, range: DepthRange) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        let (near, far) = match range {
            DepthRange::MinusOneToOne => (w + z, w - z),
            DepthRange::ZeroToOne => (z, w - z),
            DepthRange::ReversedZ => (w - z, z),
        };
        Self { x, y, w, near, far }
    }

    pub(crate) fn map(self, change: impl Fn(DVec4) -> DVec4) -> Self {
        let [x, y, w, near, far] = [self.x, self.y, self.w, self.near, self.far].map(change);
        Self { x, y, w, near, far }
    }
}
