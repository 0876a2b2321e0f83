//! The centroids of flat surfaces.

use glam::{DMat4, DVec3, dvec2};
use pick3d::intersect::{Aabb, Sphere};
use pick3d::{Lens, Mesh, Scene, Snap, View};
use pick3d_testkit::Random;

use crate::fixtures::*;
use crate::outlines::*;

#[test]
fn the_centroid_is_that_of_the_whole_surface_under_any_transform() {
    // An L of three squares, whose centroid is at 5/3, 5/3.
    let outline =
        [[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [2.0, 2.0], [2.0, 4.0], [0.0, 4.0]].map(|[x, y]| dvec2(x, y));
    let (points, faces) = prism_faces(&outline);
    let random = &mut Random::new(1);
    for _ in 0..30 {
        let (turn, transform) = (random.rotation(), random.transform(2.0));
        let stored: Vec<_> = points.iter().map(|&point| (turn * point).as_vec3()).collect();
        let triangles: Vec<_> =
            Mesh::from_polygons(&stored, &faces).unwrap().triangles().map(|it| it.vertices).collect();
        let scene = scene_of(Mesh::new(&stored, &triangles).unwrap(), transform);
        let place = |z: f64| transform.transform_point3(turn * DVec3::new(5.0 / 3.0, 5.0 / 3.0, z));
        let view = View::look_at(
            place(9.0),
            place(0.0),
            random.point(1.0),
            Lens::perspective(0.3, 0.01, 1e3),
            [1000.0; 2],
        )
        .unwrap();
        let query = scene.query(&view);
        assert_near(
            snap_near(query, &view, place(0.0).into(), Snap::FACE_CENTER).unwrap().point,
            place(0.0),
            1e-5,
        );
        assert_eq!(query.snap([500.0, 509.0], 8.0, Snap::FACE_CENTER).unwrap(), None);
        let counts =
            [query, query.x_ray()].map(|it| it.snap_all([501.0; 2], 8.0, Snap::FACE_CENTER).unwrap().len());
        assert_eq!(counts, [1, 2]);
    }
}

#[test]
fn a_box_has_face_centres_that_can_be_hidden_and_a_ball_has_none() {
    let (view, mut scene) = (top_view(), Scene::new());
    put(&mut scene, Aabb::new([1.0; 3], [5.0, 3.0, 2.0]).unwrap());
    add(&mut scene, Sphere::new([-4.0, 0.0, 0.0], 2.0).unwrap(), DMat4::IDENTITY);
    let near = |scene: &Scene, point| {
        snap_near(scene.query(&view), &view, point, Snap::FACE_CENTER).map(|it| it.point)
    };
    assert_eq!(
        [near(&scene, [3.0, 2.0, 2.0]), near(&scene, [-4.0, 0.0, 2.0])],
        [Some([3.0, 2.0, 2.0]), None]
    );
    put(&mut scene, Sphere::new([3.0, 2.0, 4.0], 0.01).unwrap());
    assert_eq!(near(&scene, [3.0, 2.0, 2.0]), None);
}
