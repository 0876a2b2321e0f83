//! Mistakes that other selection code has made.

use glam::DMat4;
use pick3d::{Mode, Region, Scene, Target};
use pick3d_testkit::meshes;

use crate::fixtures::*;
use crate::{elements, everywhere, objects, rectangle};

#[test]
fn every_direction_of_drag_selects_the_same_in_both_projections() {
    for view in [wide_view(100.0), pixel_view()] {
        let mut scene = Scene::new();
        let inside = put(&mut scene, panel(&view, [310.0; 2], [390.0; 2], 5.0, 1));
        put(&mut scene, panel(&view, [410.0; 2], [490.0; 2], 5.0, 1));
        for (from, to) in [([300.0, 300.0], [400.0, 400.0]), ([300.0, 400.0], [400.0, 300.0])] {
            for mode in [Mode::Touch, Mode::Enclose] {
                assert_eq!(objects(scene.query(&view).mode(mode), &rectangle(from, to)), [inside]);
                assert_eq!(objects(scene.query(&view).mode(mode), &rectangle(to, from)), [inside]);
            }
        }
    }
}

#[test]
fn a_point_behind_the_camera_is_not_selected() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let points = put(
        &mut scene,
        cloud(&[[0.0, 0.0, 5.0], [0.0, 0.0, -0.05], [0.0, 0.0, -5.0], [0.0, 0.0, -101.0], [0.0; 3]]),
    );
    assert_eq!(elements(scene.query(&view), &everywhere(), Target::Vertex, points), [2]);
}

#[test]
fn a_floor_that_passes_under_the_camera_is_touched_but_not_enclosed() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let level = DMat4::from_rotation_x(-std::f64::consts::FRAC_PI_2);
    let floor = add(&mut scene, square(), shift(0.0, -1.0, 0.0) * level * scale(1.0, 10.0, 1.0));
    for query in [scene.query(&view), scene.query(&view).visible_only()] {
        assert_eq!(objects(query, &everywhere()), [floor]);
        assert_eq!(objects(query.mode(Mode::Enclose), &everywhere()), []);
        // Where the part behind the camera would appear, were it projected.
        assert_eq!(objects(query, &rectangle([0.0; 2], [1000.0, 499.0])), []);
    }
}

#[test]
fn a_drag_of_no_width_is_one_pixel_wide() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let points = put(&mut scene, cloud(&[299.4, 299.6, 300.4, 300.6].map(|x| at(&view, [x, 150.0], 5.0))));
    let drag = rectangle([300.0, 100.0], [300.0, 200.0]);
    assert_eq!(elements(scene.query(&view), &drag, Target::Vertex, points), [1, 2]);
}

#[test]
fn an_object_is_touched_by_its_faces_and_not_by_its_centre_or_box() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let bar = put(&mut scene, panel(&view, [100.0, 100.0], [900.0, 110.0], 5.0, 1));
    let corners = [[100.0, 200.0], [100.0, 900.0], [900.0, 900.0]].map(|corner| at(&view, corner, 5.0));
    let triangle = put(&mut scene, pick3d::Mesh::unindexed(&corners).unwrap());
    for query in [scene.query(&view), scene.query(&view).visible_only()] {
        assert_eq!(objects(query, &rectangle([90.0; 2], [120.0; 2])), [bar]);
        assert_eq!(objects(query, &rectangle([200.0, 700.0], [210.0, 710.0])), [triangle]);
        assert_eq!(objects(query, &rectangle([700.0, 300.0], [800.0, 400.0])), []);
    }
}

#[test]
fn faces_far_smaller_than_a_pixel_are_all_visible_and_hide_what_is_behind() {
    for view in [wide_view(100.0), pixel_view()] {
        let mut scene = Scene::new();
        let front = put(&mut scene, panel(&view, [300.0; 2], [304.0; 2], 5.0, 30));
        put(&mut scene, panel(&view, [300.1; 2], [303.9; 2], 6.0, 7));
        let faces = scene.query(&view).visible_only().select(&everywhere(), Target::Face).unwrap();
        assert_eq!((faces.elements(front).count(), faces.len()), (1800, 1800));
    }
}

#[test]
fn a_face_is_seen_through_a_slit_of_a_twenty_fifth_of_a_pixel() {
    for view in [wide_view(100.0), pixel_view()] {
        let mut scene = Scene::new();
        let left = put(&mut scene, panel(&view, [100.0, 100.0], [400.1, 900.0], 5.0, 3));
        let right = put(&mut scene, panel(&view, [400.14, 100.0], [900.0, 900.0], 5.0, 3));
        let seen = put(&mut scene, panel(&view, [200.0; 2], [800.0; 2], 6.0, 1));
        put(&mut scene, panel(&view, [250.0; 2], [750.0; 2], 7.0, 1));
        let query = scene.query(&view).visible_only();
        assert_eq!(objects(query, &everywhere()), [left, right, seen]);
        assert_eq!(elements(query, &everywhere(), Target::Face, seen), [0, 1]);
    }
}

#[test]
fn a_brush_takes_everything_between_two_distant_samples() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let row = |y| (0..=20).map(move |step| at(&view, [300.0 + 10.0 * f64::from(step), y], 5.0));
    let points = put(&mut scene, cloud(&row(304.9).chain(row(305.1)).collect::<Vec<_>>()));
    let brush = Region::brush(&[[300.0, 300.0], [500.0, 300.0]], 5.0).unwrap();
    assert_eq!(elements(scene.query(&view), &brush, Target::Vertex, points), Vec::from_iter(0..=20));
}

#[test]
fn with_a_point_size_a_lasso_takes_only_the_front_wall_of_a_cloud() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let wall = |reach: f64, z| {
        meshes::grid(50).positions.into_iter().map(move |[x, y, _]| [x * reach, y * reach, z])
    };
    // The front wall's points are 2 pixels apart.
    let points = put(&mut scene, cloud(&wall(0.5, -5.0).chain(wall(0.53, -6.0)).collect::<Vec<_>>()));
    let lasso = Region::lasso(&[[500.0, 300.0], [700.0, 600.0], [300.0, 600.0]]).unwrap();
    let query = scene.query(&view).visible_only();
    assert_eq!(elements(query, &lasso, Target::Vertex, points).len(), 2 * 51 * 51);
    let front = elements(query.point_size(3.0).unwrap(), &lasso, Target::Vertex, points);
    assert_eq!(front, Vec::from_iter(0..51 * 51));
}

#[test]
fn an_enclosed_cube_is_selected_though_its_back_is_hidden() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let cube = add(&mut scene, mesh(&meshes::cube(1)), shift(3.0, 2.0, -10.0));
    let query = scene.query(&view).visible_only().mode(Mode::Enclose);
    assert_eq!(objects(query, &everywhere()), [cube]);
    let count = |target| elements(query, &everywhere(), target, cube).len();
    assert_eq!([Target::Face, Target::Edge, Target::Vertex].map(count), [6, 12, 7]);
}
