//! Points that keep their size on screen.

use std::sync::LazyLock;

use super::blas::Blas;
use super::positions::Positions;
use crate::base::{Error, Threads, non_negative};

/// The icon of a light, a camera or a joint: a point at its object's origin, with a radius in pixels.
///
/// The point is vertex 0. Rays pass through it; snapping, clicks and regions find it.
///
/// ```
/// let mut scene = pick3d::Scene::new();
/// let icon = scene.add_geometry(pick3d::Marker::new(8.0)?);
/// scene.add(pick3d::Object::new(icon).name("key light"))?;
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    radius: f64,
}

impl Marker {
    /// The radius is in logical pixels, and must not be negative.
    pub fn new(radius: f64) -> Result<Self, Error> {
        Ok(Self { radius: non_negative(radius, "the marker's radius")? })
    }

    /// Its radius, in logical pixels.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The one point that all markers share.
    pub(crate) fn blas() -> &'static Blas<1> {
        static ORIGIN: LazyLock<Blas<1>> =
            LazyLock::new(|| Blas::new(Positions::new(&[[0.0_f64; 3]]), &[[0]], Threads::One));
        &ORIGIN
    }
}
