//! Rectangles and other parallelograms.

use glam::{DVec2, DVec3};

use super::Plane;
use super::argument;
use super::crossing::{Crossing, Extent};
use crate::baked::stored_fields;
use crate::math::magnitude::length;
use crate::math::{Scalar, finite_vec3, vec3};
use crate::{Error, Ray};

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
        let u = argument::direction(edges[0], "the rectangle's first edge")?;
        let v = argument::direction(edges[1], "the rectangle's second edge")?;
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

    pub(super) fn extent(&self) -> Extent {
        let [u, v] = self.edges;
        Extent { magnitude: self.plane.origin.abs() + u.abs() + v.abs(), width: self.size.max_element() }
    }

    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        let onward = self.edges.iter().filter(|edge| edge.dot(direction) > 0.0);
        onward.fold(self.plane.origin, |corner, edge| corner + edge)
    }

    pub(super) fn crossing(&self, ray: &Ray) -> Option<Crossing> {
        let (contact, extent) = (self.plane.contact(ray)?, self.extent());
        let crossing = extent.admit(ray, contact, self.plane.side(ray))?;
        let coordinates = self.plane.coordinates(ray, contact.step);
        let inside = coordinates.clamp(DVec2::ZERO, self.size);
        // The outline counts in spite of rounding, so that no ray slips between two rectangles that abut.
        let slide = extent.step_error(ray, contact);
        let error = |dual: DVec3| extent.blur(ray, contact.step, dual) + slide * dual.dot(ray.heading).abs();
        let within = (coordinates - inside).abs().cmple(self.plane.dual_axes().map(error).into()).all();
        within.then_some(Crossing { coordinates: Some(inside.into()), ..crossing })
    }
}
