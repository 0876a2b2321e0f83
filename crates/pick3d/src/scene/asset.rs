//! Geometry with what is known of its size.

use std::sync::OnceLock;

use crate::Geometry;
use crate::math::Bounds;

#[derive(Clone, Debug)]
pub(crate) struct Asset {
    pub(crate) geometry: Geometry,
    /// `None` if it has no end.
    pub(crate) bounds: Option<Bounds>,
    radius: OnceLock<f64>,
}

impl Asset {
    pub(crate) fn new(geometry: Geometry) -> Self {
        Self { bounds: geometry.bounds(), geometry, radius: OnceLock::new() }
    }

    /// Of a sphere that holds it, round the centre of its bounds.
    pub(crate) fn radius(&self) -> f64 {
        *self.radius.get_or_init(|| self.bounds.map_or(f64::INFINITY, |bounds| self.geometry.radius(&bounds)))
    }
}
