//! Analytic shapes give their own surfaces.

use std::f64::consts::PI;

use glam::{DMat4, DVec3, dvec3};
use pick3d::intersect::{Aabb, Capsule, Cylinder, OrientedBox, Plane, Rectangle, Sphere};
use pick3d::{Geometry, Ray, Surface, SurfaceKind};

use crate::parts::{assert_near, scene_of};

/// The surface that a ray towards the origin meets.
fn seen_from(eye: DVec3, shape: impl Into<Geometry>, scale: [f64; 3]) -> Surface {
    let (mut scene, object) = scene_of(shape);
    scene
        .object_mut(object)
        .unwrap()
        .set_transform(DMat4::from_scale(scale.into()).to_cols_array_2d())
        .unwrap();
    let query = scene.query_world();
    let surface =
        query.surface(&query.cast(&Ray::new(eye * 100.0, -eye).unwrap()).unwrap()).unwrap().unwrap();
    assert!(surface.faces.is_empty());
    surface
}

#[test]
fn a_cylinder_has_a_side_and_two_ends() {
    let cylinder = Cylinder::new([0.0, 0.0, -1.0], [0.0, 0.0, 3.0], 2.0).unwrap();
    let side = seen_from(DVec3::X, cylinder, [3.0, 3.0, 0.5]);
    assert_eq!((side.kind, side.is_concave, side.outline.len()), (SurfaceKind::Cylinder, Some(false), 2));
    assert_near([side.radius.unwrap(), side.length.unwrap(), side.area], [6.0, 2.0, 24.0 * PI], 1e-9);
    assert_near(side.center.unwrap(), [0.0, 0.0, 0.5], 1e-12);

    let end = seen_from(DVec3::Z, cylinder, [3.0, 1.0, -2.0]);
    assert_eq!(
        (end.kind, end.normal, end.centroid),
        (SurfaceKind::Plane, Some([0.0, 0.0, 1.0]), [0.0, 0.0, 2.0])
    );
    assert_near([end.area], [12.0 * PI], 1e-9);
}

#[test]
fn a_capsule_has_a_side_and_two_half_spheres() {
    let capsule = Capsule::new([0.0, 0.0, -1.0], [0.0, 0.0, 3.0], 2.0).unwrap();
    assert_eq!(seen_from(DVec3::X, capsule, [1.0; 3]).length, Some(4.0));
    let end = seen_from(-DVec3::Z, capsule, [1.0; 3]);
    assert_eq!((end.kind, end.center, end.outline.len()), (SurfaceKind::Sphere, Some([0.0, 0.0, -1.0]), 1));
    assert_near([end.area, end.centroid[0], end.centroid[2]], [8.0 * PI, 0.0, -2.0], 1e-9);
}

#[test]
fn a_stretched_sphere_is_free_and_a_flattened_one_is_a_plane() {
    let sphere = Sphere::new([0.0; 3], 1.0).unwrap();
    let round = seen_from(DVec3::X, sphere, [2.0; 3]);
    assert_near([round.radius.unwrap(), round.area], [2.0, 16.0 * PI], 1e-9);

    let (prolate, eccentricity) = (seen_from(DVec3::X, sphere, [1.0, 2.0, 1.0]), 0.75_f64.sqrt());
    assert_eq!(prolate.kind, SurfaceKind::Free);
    assert_near([prolate.area], [2.0 * PI * (1.0 + 2.0 * eccentricity.asin() / eccentricity)], 1e-2);

    let disc = seen_from(dvec3(0.1, 0.2, 1.0), sphere, [1.0, 1.0, 0.0]);
    assert_eq!(disc.kind, SurfaceKind::Plane);
    assert_near([disc.area], [PI], 1e-4);
}

#[test]
fn flat_shapes_and_the_sides_of_boxes_are_planes() {
    let aabb = Aabb::new([-1.0, -2.0, -3.0], [1.0, 2.0, 5.0]).unwrap();
    let side = seen_from(-DVec3::X, aabb, [1.0; 3]);
    assert_eq!((side.area, side.centroid, side.normal), (32.0, [-1.0, 0.0, 1.0], Some([-1.0, 0.0, 0.0])));
    assert!(side.outline[0].len() == 5 && side.outline[0].contains(&[-1.0, 2.0, 5.0]));

    let turned =
        OrientedBox::new([0.0; 3], [[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]], [1.0, 2.0, 3.0])
            .unwrap();
    let side = seen_from(DVec3::X, turned, [1.0; 3]);
    assert_eq!((side.area, side.centroid), (12.0, [2.0, 0.0, 0.0]));

    let rectangle = Rectangle::new([-1.0, -1.0, 0.0], [4.0, 0.0, 0.0], [0.0, 2.0, 0.0]).unwrap();
    let sheet = seen_from(-DVec3::Z, rectangle, [1.0; 3]);
    assert_eq!((sheet.area, sheet.centroid, sheet.normal), (8.0, [1.0, 0.0, 0.0], Some([0.0, 0.0, 1.0])));

    let ground = seen_from(DVec3::Z, Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap(), [1.0; 3]);
    assert_eq!((ground.kind, ground.area, ground.outline.len()), (SurfaceKind::Plane, f64::INFINITY, 0));
}
