//! Rectangles and other parallelograms.

use glam::{DVec2, DVec3};

use super::crossing::{Crossing, ErrorBounds};
use super::plane::Plane;
use super::ray::Ray;
use crate::base::{Error, Scalar, finite_vec3, vec3};
use crate::format::stored_fields;
use crate::math::{length, unit_direction};

/// A rectangle, or a parallelogram if its edges are skewed. It includes its outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    plane: Plane,
    edges: [DVec3; 2],
    size: DVec2,
}

stored_fields!(Rectangle { plane, edges, size }
    if |it| Self::new(it.corner(), it.edges[0], it.edges[1]).is_ok() && it.size.min_element() > 0.0,
    else "a rectangle has no area");

impl Rectangle {
    /// The rectangle with the edges `u` and `v` leaving one corner. Its front faces along `u × v`.
    pub fn new<S: Scalar>(
        corner: impl Into<[S; 3]>,
        u: impl Into<[S; 3]>,
        v: impl Into<[S; 3]>,
    ) -> Result<Self, Error> {
        let corner = finite_vec3(corner, "the rectangle's corner")?;
        let edges = [vec3(u), vec3(v)];
        let u = unit_direction(edges[0], "the rectangle's first edge")?;
        let v = unit_direction(edges[1], "the rectangle's second edge")?;
        let plane = Plane::spanned(corner, [u, v], "the rectangle's edges")?;
        Ok(Self { plane, edges, size: edges.map(length).into() })
    }

    /// The corner whose coordinates are (0, 0).
    pub fn corner(&self) -> [f64; 3] {
        self.plane.origin()
    }

    /// The two edges that leave that corner.
    pub fn edges(&self) -> [[f64; 3]; 2] {
        self.edges.map(Into::into)
    }

    /// The lengths of the edges, which are the coordinates of the opposite corner.
    pub fn size(&self) -> [f64; 2] {
        self.size.into()
    }

    /// The plane that it lies in, with the same coordinates.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    pub(super) fn error_bounds(&self) -> ErrorBounds {
        let [u, v] = self.edges;
        ErrorBounds { magnitude: self.plane.origin.abs() + u.abs() + v.abs(), width: self.size.max_element() }
    }

    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        let onward = self.edges.iter().filter(|edge| edge.dot(direction) > 0.0);
        onward.fold(self.plane.origin, |corner, edge| corner + edge)
    }

    pub(super) fn crossing(&self, ray: &Ray) -> Option<Crossing> {
        let (line_hit, error_bounds) = (self.plane.line_hit(ray)?, self.error_bounds());
        let crossing = error_bounds.crossing(ray, line_hit, self.plane.side(ray))?;
        let coordinates = self.plane.coordinates(ray, line_hit.t);
        let inside = coordinates.clamp(DVec2::ZERO, self.size);
        // The outline counts in spite of rounding, so that no ray slips between two rectangles that abut.
        let slide = error_bounds.t_error(ray, line_hit);
        let error =
            |dual: DVec3| error_bounds.error_bound(ray, line_hit.t, dual) + slide * dual.dot(ray.dir).abs();
        let within = (coordinates - inside).abs().cmple(self.plane.dual_axes().map(error).into()).all();
        within.then_some(Crossing { coordinates: Some(inside.into()), ..crossing })
    }
}
