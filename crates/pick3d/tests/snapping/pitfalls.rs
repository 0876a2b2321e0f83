//! Mistakes that other snapping code has made.

use glam::DMat4;
use pick3d::intersect::Sphere;
use pick3d::{Cull, Feature, Lens, Mesh, Query, Scene, Snap, Snapped, View};
use pick3d_testkit::meshes;

use crate::fixtures::*;

const CURSOR: [f64; 2] = [400.0, 300.0];

#[track_caller]
fn snap(query: Query, cursor: [f64; 2], radius: f64, kinds: Snap) -> Snapped {
    query.snap(cursor, radius, kinds).unwrap().expect("something is in reach")
}

#[test]
fn the_radius_is_in_pixels_at_every_depth() {
    let view = wide_view(1000.0);
    let points = [at(&view, [410.0, 300.0], 2.0), at(&view, [400.0, 303.0], 100.0)];
    let scene = scene_of(cloud(&points), DMat4::IDENTITY);
    for radius in [5.0, 20.0] {
        let snapped = snap(scene.query(&view), CURSOR, radius, Snap::VERTEX);
        assert_eq!((snapped.feature, snapped.point), (Feature::Vertex(1), points[1]));
        assert!((snapped.pixels - 3.0).abs() < 1e-9);
    }
    assert_eq!(scene.query(&view).snap(CURSOR, 2.9, Snap::VERTEX).unwrap(), None);
}

#[test]
fn the_edge_nearest_on_screen_beats_one_nearer_the_eye() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    put(&mut scene, panel(&view, [408.0, 100.0], [600.0, 500.0], 2.0, 1));
    let far = put(&mut scene, panel(&view, [100.0, 100.0], [399.0, 500.0], 50.0, 1));
    let snapped = snap(scene.query(&view), CURSOR, 10.0, Snap::EDGE);
    assert_eq!((snapped.object, snapped.feature), (far, Feature::Edge([1, 3])));
    assert_near(snapped.point, at(&view, [399.0, 300.0], 50.0), 1e-9);
}

#[test]
fn of_points_in_line_the_nearest_in_depth_wins() {
    let view = pixel_view();
    let scene =
        scene_of(cloud(&[7.0, 3.0, 5.0].map(|depth| at(&view, [402.0, 300.0], depth))), DMat4::IDENTITY);
    let all = scene.query(&view).snap_all(CURSOR, 5.0, Snap::VERTEX).unwrap();
    assert_eq!(Vec::from_iter(all.iter().map(|snapped| snapped.feature)), [1, 2, 0].map(Feature::Vertex));
}

#[test]
fn a_hidden_vertex_does_not_mask_a_visible_one() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    put(&mut scene, panel(&view, [100.0; 2], [900.0; 2], 5.0, 1));
    put(&mut scene, cloud(&[at(&view, [401.0, 300.0], 6.0), at(&view, [406.0, 300.0], 4.0)]));
    assert_eq!(snap(scene.query(&view), CURSOR, 8.0, Snap::VERTEX).feature, Feature::Vertex(1));
    assert_eq!(snap(scene.query(&view).x_ray(), CURSOR, 8.0, Snap::VERTEX).feature, Feature::Vertex(0));
}

#[test]
fn an_edge_seen_end_on_snaps_at_its_near_end() {
    let view = pixel_view();
    let [near, far] = [3.0, 7.0].map(|depth| at(&view, [402.0, 300.0], depth));
    for edge in [line(near, far), line(far, near)] {
        let mut scene = scene_of(edge, DMat4::IDENTITY);
        put(&mut scene, panel(&view, [100.0; 2], [900.0; 2], 4.0, 1));
        assert_near(snap(scene.query(&view), CURSOR, 8.0, Snap::EDGE).point, near, 1e-9);
    }
}

#[test]
fn a_cube_has_twelve_feature_edges_and_no_diagonals() {
    let view = wide_view(100.0);
    for cells in [1, 3] {
        let scene = scene_of(mesh(&meshes::cube(cells)), shift(0.0, 0.0, -5.0));
        let (all, middle) = (scene.query(&view), [500.0, 500.0]);
        let features = all.feature_edges(0.5).unwrap();
        assert!(all.snap(middle, 8.0, Snap::EDGE).unwrap().is_some());
        for kind in [Snap::EDGE, Snap::MIDPOINT] {
            assert_eq!(features.snap(middle, 8.0, kind).unwrap(), None);
            assert_eq!(features.x_ray().snap_all(middle, 400.0, kind).unwrap().len(), 12);
            assert_eq!(features.snap_all(middle, 400.0, kind).unwrap().len(), 4);
        }
    }
}

#[test]
fn a_split_edge_has_the_midpoint_of_the_whole() {
    let view = wide_view(100.0);
    let positions = [[0.0, 0.0, -5.0], [1.0, 0.0, -5.0], [3.0, 0.0, -5.0], [1.0, 3.0, -5.0]];
    let scene = scene_of(Mesh::new(&positions, &[[0, 1, 3], [1, 2, 3]]).unwrap(), DMat4::IDENTITY);
    let query = scene.query(&view).feature_edges(0.5).unwrap();
    let snapped = snap(query, [652.0, 503.0], 8.0, Snap::MIDPOINT);
    assert_eq!((snapped.feature, snapped.point), (Feature::Midpoint([0, 2]), [1.5, 0.0, -5.0]));
    for piece_midpoint in [[550.0, 500.0], [700.0, 500.0]] {
        assert_eq!(query.snap(piece_midpoint, 8.0, Snap::MIDPOINT).unwrap(), None);
    }
}

#[test]
fn a_near_miss_of_a_sphere_snaps_to_its_outline() {
    let view = pixel_view();
    let scene = scene_of(Sphere::new([500.0, -500.0, -200.0], 100.0).unwrap(), DMat4::IDENTITY);
    let cursor = [563.0, 584.0];
    let snapped = snap(scene.query(&view), cursor, 8.0, Snap::FACE);
    assert!((snapped.pixels - 5.0).abs() < 0.005, "{snapped:?}");
    assert!(matches!(snapped.feature, Feature::Surface { face: None, .. }));
    assert_eq!(scene.query(&view).snap(cursor, 4.9, Snap::FACE).unwrap(), None);
}

#[test]
fn a_face_snap_on_a_surface_is_the_pick() {
    let (view, (scene, _)) = (wide_view(100.0), random_scene(&mut pick3d_testkit::Random::new(2), 8));
    let query = scene.query(&view);
    let cursors = (0..400).map(|step| [step % 20, step / 20].map(|step| 50.0 * f64::from(step) + 7.0));
    let hits: Vec<_> = cursors.filter_map(|cursor| Some((cursor, query.pick(cursor).unwrap()?))).collect();
    assert!(hits.len() > 100);
    for (cursor, hit) in hits {
        let snapped = snap(query, cursor, 8.0, Snap::FACE);
        assert_eq!((snapped.object, snapped.pixels), (hit.object, 0.0));
        assert!(matches!(snapped.feature, Feature::Surface { face, .. } if face == hit.face));
        assert_near(snapped.point, hit.point, 1e-9);
    }
}

#[test]
fn bad_arguments_are_errors() {
    let (view, scene) = (pixel_view(), Scene::new());
    let query = scene.query(&view);
    for (cursor, radius) in
        [([f64::NAN, 0.0], 5.0), (CURSOR, -1.0), (CURSOR, f64::NAN), (CURSOR, f64::INFINITY)]
    {
        assert!(query.snap(cursor, radius, Snap::VERTEX).is_err(), "{cursor:?} {radius}");
        assert!(query.snap_all(cursor, radius, Snap::EDGE).is_err(), "{cursor:?} {radius}");
        assert!(query.click(cursor, radius).is_err(), "{cursor:?} {radius}");
    }
    assert!(query.feature_edges(f64::NAN).is_err());
}

#[test]
fn a_run_that_is_partly_culled_is_found_at_every_radius() {
    // One straight boundary, whose left face is turned away and whose right face is not.
    let view = pixel_view();
    let corners = [[100.0, 300.0], [390.0, 300.0], [700.0, 300.0], [250.0, 500.0], [550.0, 500.0]];
    let strip = Mesh::new(&corners.map(|corner| at(&view, corner, 5.0)), &[[0, 1, 3], [1, 4, 2]]).unwrap();
    let scene = scene_of(strip, DMat4::IDENTITY);
    let query = scene.query(&view).cull(Cull::Back).feature_edges(0.5).unwrap();
    for radius in [1.0, 30.0, 60.0, 400.0] {
        let snapped = snap(query, [420.0, 300.06], radius, Snap::EDGE);
        assert_near(snapped.point, at(&view, [420.0, 300.0], 5.0), 1e-9);
    }
}

#[test]
fn a_cube_has_its_corners_at_every_scale_in_both_projections() {
    for exponent in [-60, -30, -18, -15, -9, 0, 15, 60] {
        let size = 10_f64.powi(exponent);
        let scene = scene_of(mesh(&meshes::cube(1).map(|point| point * size)), DMat4::IDENTITY);
        let [near, far] = [0.1 * size, 100.0 * size];
        for lens in [Lens::orthographic(6.0 * size, near, far), Lens::perspective(1.0, near, far)] {
            let view = View::look_at(
                [3.0 * size, 4.0 * size, 5.0 * size],
                [0.0; 3],
                [0.0, 1.0, 0.0],
                lens,
                [1000.0; 2],
            )
            .unwrap();
            let snaps_to = |&corner: &[f64; 3]| {
                let cursor = view.project(corner).unwrap().position.map(|it| it + 2.0);
                scene
                    .query(&view)
                    .snap(cursor, 8.0, Snap::VERTEX)
                    .unwrap()
                    .is_some_and(|it| it.point == corner)
            };
            let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -size } else { size }));
            assert!(corners.map(|corner| snaps_to(&corner)).eq((0..8).map(|bits| bits > 0)), "1e{exponent}");
        }
    }
}
