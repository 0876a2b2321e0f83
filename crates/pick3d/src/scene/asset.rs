//! Geometry with what is known of its size.

use std::sync::OnceLock;

use crate::Geometry;
use crate::math::{Bounds, Revision};

#[derive(Clone, Debug)]
pub(crate) struct Asset {
    pub(crate) geometry: Geometry,
    /// `None` if it has no end. Once vertices have moved, these are a few roundings too large.
    pub(crate) bounds: Option<Bounds>,
    /// Set from the start, until vertices move.
    exact_bounds: OnceLock<Option<Bounds>>,
    pub(crate) revision: Revision,
    radius: OnceLock<f64>,
    is_finite: OnceLock<bool>,
}

impl Asset {
    pub(crate) fn new(geometry: Geometry) -> Self {
        let bounds = geometry.bounds();
        Self {
            geometry,
            bounds,
            exact_bounds: bounds.into(),
            revision: Revision::next(),
            radius: OnceLock::new(),
            is_finite: OnceLock::new(),
        }
    }

    /// Takes constant time, and leaves all that would take more until it is asked for.
    pub(super) fn vertices_moved(&mut self) {
        self.revision = Revision::next();
        self.bounds = self.geometry.loose_bounds();
        (self.exact_bounds, self.radius, self.is_finite) = Default::default();
    }

    pub(crate) fn exact_bounds(&self) -> Option<Bounds> {
        *self.exact_bounds.get_or_init(|| self.geometry.bounds())
    }

    /// Whether every vertex is.
    pub(crate) fn is_finite(&self) -> bool {
        *self
            .is_finite
            .get_or_init(|| self.geometry.simplices().is_none_or(|all| all.positions().is_finite()))
    }

    /// Of a sphere that holds it, round the centre of its bounds.
    pub(crate) fn radius(&self) -> f64 {
        *self
            .radius
            .get_or_init(|| self.exact_bounds().map_or(f64::INFINITY, |bounds| self.geometry.radius(&bounds)))
    }
}
