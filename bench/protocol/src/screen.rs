//! Questions about the screen. Each request carries all that it needs but the scene.

use anyhow::{Context, Result};

/// A perspective camera that looks at the origin with y up, through a square viewport.
#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: [f64; 3],
    /// The tangent of half the field of view.
    pub half_width: f64,
    pub near: f64,
    pub pixels: f64,
}

/// The request of `snap`, `select` and `select-visible`. It is sent as its fields in order, all f64.
#[derive(Clone)]
pub struct ScreenRequest {
    pub camera: Camera,
    /// How far a snap reaches, in pixels.
    pub radius: f64,
    /// The diameter of a cloud's points, in pixels.
    pub point_size: f64,
    /// The cursors of the snaps, or the points of the lasso.
    pub points: Vec<[f64; 2]>,
}

impl ScreenRequest {
    pub fn to_numbers(&self) -> Vec<f64> {
        let Camera { eye, half_width, near, pixels } = self.camera;
        [&eye[..], &[half_width, near, pixels, self.radius, self.point_size], self.points.as_flattened()]
            .concat()
    }

    pub fn from_numbers(numbers: &[f64]) -> Result<Self> {
        let (&[x, y, z, half_width, near, pixels, radius, point_size], points) =
            numbers.split_first_chunk().context("the request is incomplete")?;
        let camera = Camera { eye: [x, y, z], half_width, near, pixels };
        Ok(Self { camera, radius, point_size, points: points.as_chunks().0.to_vec() })
    }
}

/// The reply to a [`ScreenRequest`]. It is sent as its fields in order, all f64.
pub struct ScreenReply {
    pub seconds: f64,
    /// The selected faces or points; or for each cursor its vertex, or [`ScreenReply::NOTHING`].
    pub elements: Vec<u32>,
}

impl ScreenReply {
    pub const NOTHING: u32 = u32::MAX;

    pub fn to_numbers(&self) -> Vec<f64> {
        [self.seconds].into_iter().chain(self.elements.iter().copied().map(f64::from)).collect()
    }

    pub fn from_numbers(numbers: &[f64]) -> Result<Self> {
        let (&seconds, elements) = numbers.split_first().context("the reply is empty")?;
        Ok(Self { seconds, elements: elements.iter().map(|&element| element as u32).collect() })
    }
}
