use glam::DVec3;
use pick3d::Ray;
use pick3d::intersect::*;

#[test]
fn a_bad_argument_is_named_with_its_fault() {
    let (zero, x, y, nan) = (DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::NAN);
    let ray = Ray::new(zero, x).unwrap();
    let refusals = [
        (Plane::new(zero, zero).err(), "the plane's normal is zero"),
        (Plane::from_equation([0.0, 0.0, 1.0, f64::NAN]).err(), "the plane's equation is not finite"),
        (Plane::from_axes(zero, [0.1, 0.2, 0.3], [0.3, 0.6, 0.9]).err(), "the plane's axes are parallel"),
        (Rectangle::new(zero, x, zero).err(), "the rectangle's second edge is zero"),
        (Sphere::new(zero, -1.0).err(), "the sphere's radius must be zero or more"),
        (Sphere::new(nan, 1.0).err(), "the sphere's centre is not finite"),
        (Aabb::new(x, y).err(), "the box's minimum is above its maximum"),
        (OrientedBox::new(zero, [x, y, x + y], x).err(), "the box's axes lie in one plane"),
        (OrientedBox::new(zero, DVec3::AXES, -x).err(), "the box's half size must be zero or more"),
        (Cylinder::new(x, x, 1.0).err(), "the cylinder ends where it starts"),
        (Capsule::new(x, y, f64::INFINITY).err(), "the capsule's radius is not finite"),
        (closest_to_point(&ray, nan).err(), "the point is not finite"),
        (closest_to_segment(&ray, x, nan).err(), "the segment's end is not finite"),
    ];
    for (error, message) in refusals {
        assert_eq!(error.map(|error| error.to_string()).as_deref(), Some(message));
    }
}

#[test]
fn a_triangle_with_a_corner_that_is_not_finite_is_never_hit() {
    for bad in [f64::INFINITY, f64::NEG_INFINITY, f64::NAN] {
        for (origin, direction) in
            [[0.0, 0.0, 5.0], [0.25, 0.25, 5.0]].map(|it| [(it, 1.0), (it, -1.0)]).concat()
        {
            let ray = Ray::new(origin, [0.0, 0.0, direction]).unwrap();
            assert_eq!(ray_triangle(&ray, [[0.0, 0.0, 0.0], [1.0, 0.0, bad], [0.0, 1.0, 0.0]]), None);
        }
    }
}
