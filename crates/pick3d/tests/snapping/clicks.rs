//! What a click takes.

use pick3d::{Feature, Marker, ObjectId, Scene, View};

use crate::fixtures::*;

const CURSOR: [f64; 2] = [400.0, 300.0];

fn marker(scene: &mut Scene, [x, y, z]: [f64; 3]) -> ObjectId {
    add(scene, Marker::new(10.0).unwrap(), shift(x, y, z))
}

fn wall(scene: &mut Scene, view: &View, depth: f64) -> ObjectId {
    put(scene, panel(view, [100.0; 2], [900.0; 2], depth, 1))
}

/// The candidates, of which the click is the first.
fn clicked(scene: &Scene, view: &View) -> Vec<ObjectId> {
    let all = scene.query(view).click_all(CURSOR, 6.0).unwrap();
    assert_eq!(scene.query(view).click(CURSOR, 6.0).unwrap(), all.first().copied());
    all.iter().map(|candidate| candidate.object).collect()
}

#[test]
fn a_marker_wins_only_in_front_of_a_mesh() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let behind = marker(&mut scene, at(&view, CURSOR, 6.0));
    let wall = wall(&mut scene, &view, 5.0);
    assert_eq!(clicked(&scene, &view), [wall, behind]);
    let in_front = marker(&mut scene, at(&view, [409.0, 300.0], 4.0));
    assert_eq!(clicked(&scene, &view), [in_front, wall, behind]);
    assert_eq!(scene.query(&view).click(CURSOR, 0.0).unwrap().unwrap().feature, Feature::Marker);
}

#[test]
fn a_surface_under_the_cursor_beats_a_point_beside_it() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let point = put(&mut scene, cloud(&[at(&view, [401.0, 300.0], 2.0)]));
    let wall = wall(&mut scene, &view, 5.0);
    put(&mut scene, cloud(&[at(&view, [401.0, 300.0], 8.0)]));
    assert_eq!(clicked(&scene, &view), [wall, point]);
}

#[test]
fn with_nothing_under_the_cursor_the_nearest_point_in_range_is_taken() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    put(&mut scene, cloud(&[at(&view, [407.0, 300.0], 2.0)]));
    assert_eq!(clicked(&scene, &view), []);
    let points =
        put(&mut scene, cloud(&[[405.0, 300.0], [400.0, 304.0]].map(|position| at(&view, position, 3.0))));
    let line = put(&mut scene, line(at(&view, [398.0, 100.0], 9.0), at(&view, [398.0, 500.0], 9.0)));
    assert_eq!(clicked(&scene, &view), [line, points]);
    assert_eq!(scene.query(&view).click_all(CURSOR, 6.0).unwrap()[1].feature, Feature::Vertex(1));
}

#[test]
fn the_corner_of_a_mesh_beside_the_cursor_is_not_a_point() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    put(&mut scene, panel(&view, [401.0, 301.0], [500.0, 400.0], 5.0, 1));
    assert_eq!(clicked(&scene, &view), []);
}

#[test]
fn an_object_is_one_candidate_however_often_it_is_crossed() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let cube = add(&mut scene, mesh(&pick3d_testkit::meshes::cube(1)), shift(-1.0, 2.0, -5.0));
    assert_eq!(clicked(&scene, &view), [cube]);
}
