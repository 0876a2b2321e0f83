//! Any one of the shapes.

use glam::DVec3;

use super::crossing::{Crossing, Extent, with_plain_heading};
use super::{Aabb, Capsule, Cylinder, OrientedBox, Plane, Rectangle, Sphere};
use crate::Ray;
use crate::math::magnitude::{ROUNDING, rescaled};

/// A shape that is picked by its equation, with no triangles. Each kind converts into it with `into()`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// An endless plane.
    Plane(Plane),
    /// A rectangle or parallelogram.
    Rectangle(Rectangle),
    /// A sphere.
    Sphere(Sphere),
    /// An axis-aligned box.
    Aabb(Aabb),
    /// A box at any angle.
    OrientedBox(OrientedBox),
    /// A cylinder with flat caps.
    Cylinder(Cylinder),
    /// A cylinder with round ends.
    Capsule(Capsule),
}

macro_rules! shape_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Shape {
            fn from(shape: $kind) -> Self {
                Self::$kind(shape)
            }
        }
    )*};
}

shape_from!(Plane, Rectangle, Sphere, Aabb, OrientedBox, Cylinder, Capsule);

impl Shape {
    /// The crossings that are on the ray, from near to far, with any `None` last. A tangent is one crossing.
    ///
    /// The ray may be in object space. Points and normals are then in that space, and distances in the world's.
    pub(crate) fn crossings(&self, ray: &Ray) -> [Option<Crossing>; 2] {
        let ray = &with_plain_heading(ray);
        let chord = match self {
            Self::Plane(plane) => return [plane.crossing(ray), None],
            Self::Rectangle(rectangle) => return [rectangle.crossing(ray), None],
            Self::Sphere(solid) => solid.chord(ray),
            Self::Aabb(solid) => solid.chord(ray),
            Self::OrientedBox(solid) => solid.chord(ray),
            Self::Cylinder(solid) => solid.chord(ray),
            Self::Capsule(solid) => solid.chord(ray),
        };
        chord.map_or([None; 2], |chord| chord.crossings(ray, self.extent()))
    }

    /// A point of the shape that is farthest along a direction of any length. A plane has none.
    pub(crate) fn support(&self, direction: DVec3) -> Option<DVec3> {
        let direction = rescaled(direction);
        Some(match self {
            Self::Plane(_) => return None,
            Self::Rectangle(shape) => shape.support(direction),
            Self::Sphere(shape) => shape.support(direction),
            Self::Aabb(shape) => shape.support(direction),
            Self::OrientedBox(shape) => shape.support(direction),
            Self::Cylinder(shape) => shape.support(direction),
            Self::Capsule(shape) => shape.support(direction),
        })
    }

    /// A box that holds the shape in spite of rounding. A plane has none.
    pub(crate) fn bounds(&self) -> Option<Aabb> {
        let (mut min, mut max) = (DVec3::ZERO, DVec3::ZERO);
        for (axis, direction) in DVec3::AXES.into_iter().enumerate() {
            min[axis] = self.support(-direction)?[axis];
            max[axis] = self.support(direction)?[axis];
        }
        let error = ROUNDING * self.extent().magnitude;
        Some(Aabb { min: (min - error).max(DVec3::MIN), max: (max + error).min(DVec3::MAX) })
    }

    fn extent(&self) -> Extent {
        match self {
            Self::Plane(shape) => shape.extent(),
            Self::Rectangle(shape) => shape.extent(),
            Self::Sphere(shape) => shape.extent(),
            Self::Aabb(shape) => shape.extent(),
            Self::OrientedBox(shape) => shape.extent(),
            Self::Cylinder(shape) => shape.extent(),
            Self::Capsule(shape) => shape.extent(),
        }
    }
}
