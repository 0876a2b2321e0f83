//! Any one of the shapes.

use glam::DVec3;

use super::aabb::Aabb;
use super::capsule::Capsule;
use super::chord::Chord;
use super::crossing::{Crossing, ErrorBounds, with_normalized_exponent};
use super::cylinder::Cylinder;
use super::oriented_box::OrientedBox;
use super::plane::Plane;
use super::ray::Ray;
use super::rectangle::Rectangle;
use super::sphere::Sphere;
use crate::math::{ROUNDING, rescaled};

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
        let ray = &with_normalized_exponent(ray);
        match self {
            Self::Plane(plane) => [plane.crossing(ray), None],
            Self::Rectangle(rectangle) => [rectangle.crossing(ray), None],
            _ => self.chord(ray).map_or([None; 2], |chord| chord.crossings(ray, self.error_bounds())),
        }
    }

    /// Where the ray's whole line enters a solid and where it leaves: each distance, and the outward normal there.
    pub(crate) fn line_chord(&self, ray: &Ray) -> Option<[(f64, DVec3); 2]> {
        let ray = &with_normalized_exponent(ray);
        self.chord(ray).map(|chord| [chord.entry, chord.exit].map(|end| (end.t * ray.t_scale, end.normal)))
    }

    fn chord(&self, ray: &Ray) -> Option<Chord> {
        match self {
            Self::Plane(_) | Self::Rectangle(_) => None,
            Self::Sphere(solid) => solid.chord(ray),
            Self::Aabb(solid) => solid.chord(ray),
            Self::OrientedBox(solid) => solid.chord(ray),
            Self::Cylinder(solid) => solid.chord(ray),
            Self::Capsule(solid) => solid.chord(ray),
        }
    }

    pub(crate) fn is_curved(&self) -> bool {
        match self {
            Self::Sphere(_) | Self::Cylinder(_) | Self::Capsule(_) => true,
            Self::Plane(_) | Self::Rectangle(_) | Self::Aabb(_) | Self::OrientedBox(_) => false,
        }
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
        let error = ROUNDING * self.error_bounds().magnitude;
        Some(Aabb { min: (min - error).max(DVec3::MIN), max: (max + error).min(DVec3::MAX) })
    }

    fn error_bounds(&self) -> ErrorBounds {
        match self {
            Self::Plane(shape) => shape.error_bounds(),
            Self::Rectangle(shape) => shape.error_bounds(),
            Self::Sphere(shape) => shape.error_bounds(),
            Self::Aabb(shape) => shape.error_bounds(),
            Self::OrientedBox(shape) => shape.error_bounds(),
            Self::Cylinder(shape) => shape.error_bounds(),
            Self::Capsule(shape) => shape.error_bounds(),
        }
    }
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::Random;

    use super::*;
    use crate::intersect::Side;

    fn bounded_shapes(random: &mut Random) -> [Shape; 6] {
        let [a, b, c, d] = [(); 4].map(|()| random.point(1.0));
        let radius = random.between(0.1, 1.0);
        [
            Rectangle::new(a, b, c).unwrap().into(),
            Sphere::new(a, radius).unwrap().into(),
            Aabb::new(a.min(b), a.max(b)).unwrap().into(),
            OrientedBox::new(a, [b, c, d], a.abs()).unwrap().into(),
            Cylinder::new(a, b, radius).unwrap().into(),
            Capsule::new(a, b, radius).unwrap().into(),
        ]
    }

    #[test]
    fn an_object_space_ray_keeps_world_distances() {
        let mut random = Random::new(1);
        for shape in (0..300).flat_map(|_| bounded_shapes(&mut random)).collect::<Vec<_>>() {
            let ray = Ray::segment(random.point(2.0), random.point(1.0)).unwrap();
            for scale in [1e-20, 1e20] {
                let local = Ray { dir: ray.dir / scale, length: ray.length * scale, ..ray };
                for (local, world) in shape.crossings(&local).into_iter().zip(shape.crossings(&ray)) {
                    assert_eq!(local.map(|crossing| crossing.side), world.map(|crossing| crossing.side));
                    let error =
                        local.zip(world).map(|(local, world)| local.distance / scale - world.distance);
                    assert!(error.is_none_or(|error| error.abs() < 1e-9), "{shape:?}");
                }
            }
        }
    }

    #[test]
    fn a_ray_through_a_solid_crosses_twice_and_a_tangent_once() {
        let sides = |shape: Shape, x: f64| {
            let ray = Ray::new([x, 0.0, 5.0], [0.0, 0.0, -1.0]).unwrap();
            shape.crossings(&ray).map(|crossing| crossing.map(|crossing| (crossing.distance, crossing.side)))
        };
        let sphere = Sphere::new([0.0; 3], 1.0).unwrap().into();
        assert_eq!(sides(sphere, 0.0), [Some((4.0, Side::Front)), Some((6.0, Side::Back))]);
        assert_eq!(sides(sphere, 1.0), [Some((5.0, Side::Front)), None]);
        let sheet = Aabb::new([-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]).unwrap().into();
        assert_eq!(sides(sheet, 0.0), [Some((5.0, Side::Front)), None]);
    }

    #[test]
    fn supports_are_on_the_shape_and_nothing_lies_beyond_them_or_the_bounds() {
        let mut random = Random::new(2);
        for shape in (0..100).flat_map(|_| bounded_shapes(&mut random)).collect::<Vec<_>>() {
            let (direction, bounds) = (random.direction(), shape.bounds().unwrap());
            let support = shape.support(direction * 1e-200).unwrap();
            let middle = support.midpoint(shape.support(-direction).unwrap());
            let just_inside = support.lerp(middle, 1e-9);
            assert!(shape.crossings(&Ray::segment(support + direction, just_inside).unwrap())[0].is_some());
            for _ in 0..100 {
                let ray = Ray::segment(random.point(4.0), random.point(1.0)).unwrap();
                for point in
                    shape.crossings(&ray).iter().flatten().map(|crossing| DVec3::from(crossing.point))
                {
                    assert!((point - support).dot(direction) < 1e-12, "{shape:?}");
                    assert!(point.distance(point.clamp(bounds.min, bounds.max)) < 1e-12, "{shape:?}");
                }
            }
        }
        assert_eq!(Shape::from(Plane::new([0.0; 3], [1.0; 3]).unwrap()).bounds(), None);
    }
}
