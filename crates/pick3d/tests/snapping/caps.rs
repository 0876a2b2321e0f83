//! Snaps on what a section plane leaves.

use std::f64::consts::TAU;

use glam::DMat4;
use pick3d::intersect::Plane;
use pick3d::{Feature, Scene, Snap, Target};
use pick3d_testkit::meshes;

use crate::fixtures::*;
use crate::outlines::*;

fn capped(mut scene: Scene, point: [f64; 3], normal: [f64; 3]) -> Scene {
    scene.set_sections(&[Plane::new(point, normal).unwrap()]);
    scene.set_caps(true);
    scene
}

/// From -4 to 4 along each axis.
fn block() -> Scene {
    scene_of(mesh(&meshes::cube(2)), scale(4.0, 4.0, 4.0))
}

#[test]
fn a_cut_has_corners_edges_and_a_centroid_of_its_own() {
    let (view, scene) = (top_view(), capped(block(), [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]));
    let query = scene.query(&view).perpendicular_from([1.0, 9.0, 1.0]).unwrap();
    for (kind, point, lengths) in [
        (Snap::CORNER, [4.0, 4.0, 1.0], &[8.0, 8.0][..]),
        (Snap::MIDPOINT, [0.0, 4.0, 1.0], &[8.0]),
        (Snap::PERPENDICULAR, [1.0, 4.0, 1.0], &[8.0]),
        (Snap::FACE_CENTER, [0.0, 0.0, 1.0], &[]),
    ] {
        let found = snap_near(query, &view, point, kind).unwrap();
        assert_near(found.point, point, 1e-12);
        assert_eq!((found.section, found.element(&scene, Target::Edge)), (Some(0), None), "{kind:?}");
        let curves = found.curves(&scene);
        assert!(curves.iter().all(|curve| curve.edges.is_empty()));
        assert_eq!(curves.iter().map(|curve| curve.length.round()).collect::<Vec<_>>(), lengths, "{kind:?}");
    }
    assert!(snap_everywhere(query.x_ray(), Snap::VERTEX).iter().all(|found| found.section.is_none()));
    assert_eq!(snap_everywhere(query.x_ray(), Snap::CORNER).len(), 8);
}

#[test]
fn an_edge_that_is_cut_ends_there_only_with_caps() {
    let mut scene = block();
    put(&mut scene, wire(&[[-4.0, 6.0, 0.0], [4.0, 6.0, 0.0]]));
    let (view, mut scene) = (top_view(), capped(scene, [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]));
    let features = Snap::CORNER | Snap::MIDPOINT;
    for (kinds, point, length) in [
        (features, [-1.5, 4.0, 4.0], 5.0),
        (Snap::MIDPOINT, [0.5, 4.0, 4.0], 1.0),
        (Snap::MIDPOINT, [-1.5, 6.0, 0.0], 5.0),
        (features, [1.0, 6.0, 0.0], 5.0),
    ] {
        scene.set_caps(true);
        let found = snap_near(scene.query(&view), &view, point, kinds).unwrap();
        assert_near(found.point, point, 1e-12);
        assert!((found.curves(&scene)[0].length - length).abs() < 1e-12, "{found:?}");
        scene.set_caps(false);
        assert_eq!(snap_near(scene.query(&view), &view, point, kinds), None);
    }
}

#[test]
fn a_pipe_that_is_cut_across_has_a_centre_there() {
    let pipe = scene_of(prism(&polygon([1.0, 2.0], 3.0, 48)), DMat4::IDENTITY);
    let (view, scene) = (top_view(), capped(pipe, [0.0, 0.0, -0.3], [0.0, 0.0, -1.0]));
    let found = snap_near(scene.query(&view), &view, [4.0, 2.0, 0.0], Snap::CORNER | Snap::CENTER).unwrap();
    assert!(matches!(found.feature, Feature::Center { .. }) && found.section == Some(0), "{found:?}");
    assert_near(found.point, [1.0, 2.0, -0.3], 1e-9);
    assert!((found.curves(&scene)[0].length - 3.0 * TAU).abs() < 1e-9);
}

#[test]
fn each_piece_of_a_cap_has_its_own_centroid() {
    let mut posts = meshes::cube(1).map(|point| point - glam::DVec3::X * 3.0);
    let (other, first) =
        (meshes::cube(1).map(|point| point * 2.0 + glam::DVec3::X * 3.0), posts.positions.len() as u32);
    posts.indices.extend(other.indices.iter().map(|corners| corners.map(|vertex| first + vertex)));
    posts.positions.extend(other.positions);
    let (view, scene) =
        (top_view(), capped(scene_of(mesh(&posts), DMat4::IDENTITY), [0.0; 3], [0.0, 0.0, -1.0]));
    for point in [[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]] {
        assert_near(
            snap_near(scene.query(&view), &view, point, Snap::FACE_CENTER).unwrap().point,
            point,
            1e-12,
        );
    }
}
