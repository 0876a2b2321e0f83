//! Mistakes that picking code commonly makes. Leaks are in `watertight`, and screen positions in `views`.

use glam::{DMat4, DVec3};
use pick3d::intersect::{Aabb, Capsule, Cylinder, OrientedBox, Plane, Rectangle, Shape, Sphere};
use pick3d::{Accuracy, Cull, Mesh, Ray, Scene, Side};
use pick3d_testkit::meshes;

use crate::fixtures::*;

#[test]
fn no_absolute_epsilon() {
    for size in [1e-5, 1.0, 1e6] {
        let scene = scene_of(mesh(&meshes::grid(1).map(|point| point * size)), DMat4::IDENTITY);
        assert!(scene.query_world().cast_any(&down(0.999 * size, 0.0)));
        assert!(!scene.query_world().cast_any(&down(1.001 * size, 0.0)));
    }
}

#[test]
fn centimetres_are_told_apart_at_map_coordinates() {
    let strip = |x: f64| shift(5e6 + x, 0.0, 0.0) * scale(0.005, 1.0, 1.0);
    let (mut by_vertices, mut by_transforms) = (Scene::new(), Scene::new());
    for x in [0.0, 0.02] {
        add(
            &mut by_vertices,
            mesh(&meshes::grid(1).map(|point| strip(x).transform_point3(point))),
            DMat4::IDENTITY,
        );
        add(&mut by_transforms, square(), strip(x));
    }
    for scene in [by_vertices, by_transforms] {
        let found = [0.0, 0.01, 0.02].map(|x| scene.query_world().cast(&down(5e6 + x, 0.1)));
        assert_eq!(found.map(|hit| hit.map(|hit| hit.object.index())), [Some(0), None, Some(1)]);
    }
}

#[test]
fn distances_compare_across_scaled_objects() {
    let mut scene = scene_of(square(), shift(0.0, 0.0, -9.0) * scale(40.0, 40.0, 40.0));
    let near = add(&mut scene, square(), DMat4::IDENTITY);
    let hits = scene.query_world().cast_all(&down(0.3, 0.1));
    assert_eq!((hits[0].object, hits[0].distance, hits[1].distance), (near, 10.0, 19.0));
}

#[test]
fn normals_stay_square_under_uneven_scale() {
    let slope = meshes::grid(1).map(|point| point.with_z(-point.x));
    let hit = scene_of(mesh(&slope), scale(2.0, 1.0, 1.0)).query_world().cast(&down(0.3, 0.1)).unwrap();
    assert_near(hit.normal, DVec3::new(1.0, 0.0, 2.0).normalize(), 1e-15);
}

#[test]
fn a_mirror_keeps_the_front() {
    let scene = scene_of(square(), scale(-1.0, 1.0, 1.0));
    let hit = scene.query_world().cull(Cull::Back).cast(&down(0.3, 0.1)).unwrap();
    assert_eq!((hit.side, hit.normal), (Side::Front, [0.0, 0.0, 1.0]));
}

#[test]
fn an_object_flattened_by_a_zero_scale_is_still_hit() {
    let flat = shift(0.0, 0.0, 2.0) * scale(1.0, 1.0, 0.0) * DMat4::from_rotation_x(0.1);
    let ball = Sphere::new([0.0; 3], 1.0).unwrap();
    for scene in [scene_of(square(), flat), scene_of(mesh(&meshes::cube(2)), flat), scene_of(ball, flat)] {
        assert_near(scene.query_world().cast(&down(0.7, 0.7)).unwrap().point, [0.7, 0.7, 2.0], 1e-12);
        assert!(!scene.query_world().cast_any(&down(1.01, 0.0)));
    }
    assert_eq!(scene_of(ball, flat).query_world().cast_all(&down(0.1, 0.2))[0].face, None);
    assert!(!scene_of(ball, flat).query_world().cast_any(&down(0.71, 0.71)));
    assert!(!scene_of(square(), scale(0.0, 0.0, 0.0)).query_world().cast_any(&down(0.0, 0.0)));
}

#[test]
fn spheres_are_ordered_by_their_surfaces() {
    let mut scene = scene_of(Sphere::new([0.0, 0.0, 0.0], 0.5).unwrap(), DMat4::IDENTITY);
    let large = add(&mut scene, Sphere::new([0.0, 0.0, -3.0], 5.0).unwrap(), DMat4::IDENTITY);
    for accuracy in [Accuracy::Exact, Accuracy::BoundingSphere] {
        assert_eq!(scene.query_world().accuracy(accuracy).cast(&down(0.0, 0.0)).unwrap().object, large);
    }
}

#[test]
fn nothing_is_hit_behind_the_eye_or_beyond_the_far_plane() {
    for (z, seen) in [(5.0, false), (-0.05, false), (-50.0, true), (-200.0, false)] {
        let shapes: [Shape; 2] =
            [Sphere::new([0.0; 3], 0.01).unwrap().into(), Plane::new(DVec3::ZERO, DVec3::Z).unwrap().into()];
        let mut scenes = shapes.map(|shape| scene_of(shape, shift(0.0, 0.0, z))).to_vec();
        scenes.push(scene_of(square(), shift(0.0, 0.0, z)));
        for scene in scenes {
            assert_eq!(scene.query(&wide_view(100.0)).pick_any([500.0, 500.0]), Ok(seen));
        }
    }
}

#[test]
fn hits_are_ordered_by_the_accuracy_asked_for() {
    let mut scene = Scene::new();
    let ramp =
        add(&mut scene, mesh(&meshes::grid(1).map(|point| point.with_z(5.0 * point.x))), DMat4::IDENTITY);
    let plate = add(&mut scene, square(), DMat4::IDENTITY);
    let first = |accuracy| scene.query_world().accuracy(accuracy).cast(&down(-0.5, 0.0)).unwrap().object;
    assert_eq!([first(Accuracy::Exact), first(Accuracy::BoundingBox)], [plate, ramp]);
}

#[test]
fn a_ray_in_the_plane_of_a_box_face_hits() {
    let scene = scene_of(mesh(&meshes::cube(4)), DMat4::IDENTITY);
    for accuracy in [Accuracy::Exact, Accuracy::BoundingBox] {
        for (x, y) in [(1.0, 0.3), (-1.0, 0.3), (0.3, 1.0), (-1.0, -1.0), (0.5, 0.0)] {
            assert_eq!(scene.query_world().accuracy(accuracy).cast(&down(x, y)).unwrap().distance, 9.0);
        }
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch_and_its_number() {
    let corners = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3], [-1, 0]];
    let positions = corners.map(|[x, y]| [f64::from(x), f64::from(y), 0.0]);
    let mesh = Mesh::from_polygons(&positions, [vec![8, 0, 7], (0..8).collect()]).unwrap();
    assert_eq!(mesh.triangles().map(|triangle| triangle.face).collect::<Vec<_>>(), [0, 1, 1, 1, 1, 1, 1]);
    let scene = scene_of(mesh, DMat4::IDENTITY);
    let faces =
        [-0.1, 0.5, 1.5, 2.5].map(|x| scene.query_world().cast(&down(x, 2.0)).and_then(|hit| hit.face));
    assert_eq!(faces, [Some(0), Some(1), None, Some(1)]);
}

#[test]
fn every_shape_is_an_object_under_any_transform() {
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let shapes: [(Shape, usize); 7] = [
        (Plane::new(DVec3::Z, DVec3::Z).unwrap().into(), 1),
        (Rectangle::new([-1.0, -1.0, 1.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]).unwrap().into(), 1),
        (Sphere::new(DVec3::ZERO, 1.0).unwrap().into(), 2),
        (Aabb::new(DVec3::NEG_ONE, DVec3::ONE).unwrap().into(), 2),
        (OrientedBox::new([0.0; 3], axes, [1.0; 3]).unwrap().into(), 2),
        (Cylinder::new(DVec3::NEG_Z, DVec3::Z, 1.0).unwrap().into(), 2),
        (Capsule::new(DVec3::NEG_X, DVec3::X, 1.0).unwrap().into(), 2),
    ];
    for (shape, crossings) in shapes {
        let scene = scene_of(shape, shift(4.0, 0.0, 0.0) * scale(-0.5, 2.0, 3.0));
        let hits = scene.query_world().cast_all(&down(4.0, 0.0));
        assert_eq!((hits.len(), hits[0].side, hits[0].face), (crossings, Side::Front, None), "{shape:?}");
        assert_near(hits[0].point, [4.0, 0.0, 3.0], 1e-12);
        assert_near(hits[0].normal, DVec3::Z, 1e-12);
        assert_eq!(
            scene.query_world().cull(Cull::Back).cast(&Ray::new(DVec3::X * 4.0, DVec3::Z).unwrap()),
            None
        );
    }
}
