//! What lies on a face or a section plane, but for rounding.

use glam::{DMat4, DVec3};
use pick3d::intersect::Plane;
use pick3d::{Geometry, Lens, Mesh, PointCloud, Scene, Snap, Target, View};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;
use crate::{elements, everywhere};

#[test]
fn points_that_rest_on_a_slanted_face_show_and_those_below_it_do_not() {
    let (random, view) = (&mut Random::new(1), wide_view(100.0));
    let slant = shift(0.1, 0.2, -4.0) * DMat4::from_axis_angle(DVec3::new(0.6, 0.8, 0.0), 0.7);
    let to_f32 = |point: DVec3| slant.transform_point3(point).as_vec3();
    for (height, shown) in [(0.0, 200), (-1e-5, 0)] {
        let (face, mut scene) = (meshes::grid(1), Scene::new());
        let corners = Vec::from_iter(face.positions.iter().map(|&corner| to_f32(corner.into())));
        put(&mut scene, Mesh::new(&corners, &face.indices).unwrap());
        let points = Vec::from_iter((0..200).map(|_| to_f32(random.point(0.9).with_z(height))));
        let cloud = put(&mut scene, PointCloud::new(&points).unwrap());
        let query = scene.query(&view).visible_only();
        assert_eq!(elements(query, &everywhere(), Target::Vertex, cloud).len(), shown);
        assert_eq!(query.snap_all([500.0; 2], 900.0, Snap::VERTEX).unwrap().len(), shown + 4);
    }
}

#[test]
fn a_coarse_object_shows_although_all_of_it_is_behind_a_finer_face() {
    let view = pixel_view();
    for (precision, shown) in [(0.0, 0), (0.005, 2 * 20 * 20)] {
        let mut scene = Scene::new();
        put(&mut scene, panel(&view, [0.0; 2], [1000.0; 2], 5.0, 1));
        let label = Geometry::from(panel(&view, [300.0; 2], [400.0; 2], 5.004, 20));
        let label = put(&mut scene, label.with_precision(precision).unwrap());
        let query = scene.query(&view).visible_only();
        assert_eq!(elements(query, &everywhere(), Target::Face, label).len(), shown);
        assert_eq!(query.snap([351.0; 2], 8.0, Snap::VERTEX).unwrap().is_some(), shown > 0);
    }
}

#[test]
fn a_section_on_a_cubes_bottom_leaves_two_faces_however_far_from_the_origin() {
    for offset in [0.0, 1e4, 1e7] {
        let (centre, mut scene) = (DVec3::new(offset, 0.0, offset), Scene::new());
        let cube = add(&mut scene, mesh(&meshes::cube(1)), DMat4::from_translation(centre));
        scene.set_sections(&[Plane::new([0.0, -1.0, 0.0], [0.0, -1.0, 0.0]).unwrap()]);
        let lens = Lens::perspective(1.0, 0.1, 100.0);
        let view =
            View::look_at(centre + DVec3::new(3.0, 4.0, 5.0), centre, DVec3::Y, lens, [1000.0; 2]).unwrap();
        assert_eq!(
            elements(scene.query(&view).visible_only(), &everywhere(), Target::Face, cube).len(),
            2,
            "at {offset}"
        );
    }
}
