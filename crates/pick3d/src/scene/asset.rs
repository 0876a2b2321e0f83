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
    is_finite: OnceLock<bool>,
}

impl Asset {
    pub(crate) fn new(geometry: Geometry) -> Self {
        Self { bounds: geometry.bounds(), geometry, radius: OnceLock::new(), is_finite: OnceLock::new() }
    }

    /// Whether every vertex is.
    pub(crate) fn is_finite(&self) -> bool {
        *self
            .is_finite
            .get_or_init(|| self.geometry.simplices().is_none_or(|all| all.positions().is_finite()))
    }

    /// Of a sphere that holds it, round the centre of its bounds.
    pub(crate) fn radius(&self) -> f64 {
        *self.radius.get_or_init(|| self.bounds.map_or(f64::INFINITY, |bounds| self.geometry.radius(&bounds)))
    }
}
