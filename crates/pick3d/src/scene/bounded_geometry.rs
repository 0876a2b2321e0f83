//! Geometry with what is known of its size.

use std::sync::OnceLock;

use glam::{DAffine3, DVec3};

use crate::base::{Error, Revision};
use crate::format::{Input, Output};
use crate::geometry::Geometry;
use crate::math::Bounds;

#[derive(Clone, Debug)]
pub(crate) struct BoundedGeometry {
    pub(crate) geometry: Geometry,
    /// `None` if it has no end. Once vertices have moved, these are a few roundings too large.
    pub(crate) bounds: Option<Bounds>,
    /// `None` while `bounds` are exact.
    exact_bounds: Option<Box<OnceLock<Option<Bounds>>>>,
    pub(crate) revision: Revision,
    radius: OnceLock<f64>,
    is_finite: OnceLock<bool>,
    has_moved: bool,
}

impl BoundedGeometry {
    pub(crate) fn new(geometry: Geometry) -> Self {
        let bounds = geometry.bounds();
        Self {
            geometry,
            bounds,
            exact_bounds: None,
            revision: Revision::next(),
            radius: OnceLock::new(),
            is_finite: OnceLock::new(),
            has_moved: false,
        }
    }

    /// Takes constant time, and leaves all that would take more until it is asked for. `were_finite` says that the
    /// vertices replaced are known to have been, and `are_finite` that none of the new ones is known not to be.
    pub(super) fn vertices_moved(&mut self, were_finite: bool, are_finite: bool) {
        (self.revision, self.has_moved) = (Revision::next(), true);
        self.bounds = self.geometry.loose_bounds();
        self.exact_bounds.get_or_insert_default().take();
        self.radius.take();
        if !are_finite {
            self.is_finite = false.into();
        } else if !were_finite {
            self.is_finite.take();
        }
    }

    pub(super) fn are_finite(&self, mut vertices: impl Iterator<Item = u32>) -> bool {
        self.geometry.positions().is_some_and(|all| vertices.all(|vertex| all.get(vertex).is_finite()))
    }

    /// A box that holds it under a transform. Vertices that have moved may move again, so their radius is not sought.
    pub(super) fn bounds_under(&self, transform: &DAffine3) -> Option<Bounds> {
        let radius = || if self.has_moved { f64::INFINITY } else { self.radius() };
        Some(self.bounds?.transformed_within(transform, radius))
    }

    /// How far it reaches from zero along each axis, or zero if it has no end.
    #[inline]
    pub(crate) fn reach(&self) -> DVec3 {
        self.bounds.map_or(DVec3::ZERO, |bounds| bounds.min.abs().max(bounds.max.abs()))
    }

    pub(crate) fn exact_bounds(&self) -> Option<Bounds> {
        self.exact_bounds.as_ref().map_or(self.bounds, |exact| *exact.get_or_init(|| self.geometry.bounds()))
    }

    /// What takes a pass over the vertices to find out is baked with them.
    pub(super) fn write(&self, out: &mut Output) {
        self.geometry.write(out);
        if self.geometry.primitives().is_some() {
            out.acceleration
                .put(&self.bounds)
                .put(&self.exact_bounds())
                .put(&self.radius())
                .put(&self.is_finite());
        }
    }

    pub(super) fn read(input: &mut Input<'_>) -> Result<Self, Error> {
        let geometry = Geometry::read(input)?;
        let Some(known) = input.acceleration.as_mut().filter(|_| geometry.primitives().is_some()) else {
            return Ok(Self::new(geometry));
        };
        let (bounds, exact): (Option<Bounds>, Option<Bounds>) = (known.take()?, known.take()?);
        known.require(bounds.is_some() && exact.is_some(), "vertices have no bounds")?;
        let (radius, is_finite): (f64, bool) = (known.take()?, known.take()?);
        Ok(Self {
            geometry,
            bounds,
            exact_bounds: (exact != bounds).then(|| Box::new(exact.into())),
            radius: radius.into(),
            is_finite: is_finite.into(),
            has_moved: false,
            revision: Revision::next(),
        })
    }

    /// Whether every vertex is.
    pub(crate) fn is_finite(&self) -> bool {
        *self.is_finite.get_or_init(|| self.geometry.primitives().is_none_or(|all| all.is_finite()))
    }

    /// Of a sphere that holds it, round the centre of its bounds.
    pub(crate) fn radius(&self) -> f64 {
        *self
            .radius
            .get_or_init(|| self.exact_bounds().map_or(f64::INFINITY, |bounds| self.geometry.radius(&bounds)))
    }
}
