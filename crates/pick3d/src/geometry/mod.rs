//! What objects are made of, each in its own space.

mod elements;
mod flatten;
mod mesh;
mod positions;
mod trace;

use glam::DVec3;

use crate::intersect::{Aabb, Capsule, Cylinder, OrientedBox, Plane, Rectangle, Shape, Sphere};
use crate::math::Bounds;
pub use elements::Index;
pub use mesh::{Mesh, Triangle};

/// Something to pick, which any number of objects can share. Meshes and shapes convert into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Geometry {
    /// Triangles or polygons.
    Mesh(Mesh),
    /// An exact shape.
    Shape(Shape),
}

impl Geometry {
    /// `None` if it has no end.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Mesh(mesh) => Some(mesh.elements().bounds()),
            Self::Shape(shape) => shape.bounds().map(|Aabb { min, max }| Bounds { min, max }),
        }
    }

    /// The radius of a sphere that holds it, round the centre of its bounds.
    pub(crate) fn radius(&self, bounds: &Bounds) -> f64 {
        let distance = |[a, b]: [[f64; 3]; 2]| DVec3::from(a).distance(b.into());
        match self {
            Self::Mesh(mesh) => mesh.elements().radius_from(bounds.centre()),
            Self::Shape(Shape::Sphere(sphere)) => sphere.radius(),
            Self::Shape(Shape::Capsule(capsule)) => distance(capsule.ends()) / 2.0 + capsule.radius(),
            Self::Shape(Shape::Cylinder(cylinder)) => {
                (distance(cylinder.ends()) / 2.0).hypot(cylinder.radius())
            }
            Self::Shape(_) => bounds.half_size().length(),
        }
    }
}

impl From<Mesh> for Geometry {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

macro_rules! geometry_from_shapes {
    ($($shape:ty),*) => {$(
        impl From<$shape> for Geometry {
            fn from(shape: $shape) -> Self {
                Self::Shape(shape.into())
            }
        }
    )*};
}

geometry_from_shapes!(Shape, Plane, Rectangle, Sphere, Aabb, OrientedBox, Cylinder, Capsule);
