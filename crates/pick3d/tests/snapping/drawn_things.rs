//! Lines with a width, labels, objects on top, priorities and clicks for touch, each on a scene made for it.

use std::ops::ControlFlow;

use glam::{DMat4, DVec3};
use pick3d::intersect::Plane;
use pick3d::*;
use pick3d_testkit::meshes;

use crate::fixtures::*;

const CURSOR: [f64; 2] = [400.0, 300.0];

fn with_wall(depth: f64) -> (View, Scene, ObjectId) {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let wall = put(&mut scene, panel(&view, [100.0; 2], [900.0; 2], depth, 1));
    (view, scene, wall)
}

fn place(
    scene: &mut Scene,
    geometry: impl Into<Geometry>,
    object: impl FnOnce(Object) -> Object,
) -> ObjectId {
    let geometry = scene.add_geometry(geometry);
    scene.add(object(Object::new(geometry))).unwrap()
}

fn label(scene: &mut Scene, [x, y, z]: [f64; 3], offset: [f64; 2]) -> ObjectId {
    add(scene, Marker::rectangle([100.0, 20.0], offset).unwrap(), shift(x, y, z))
}

/// The candidates, of which the click is the first.
fn clicked(query: Query<'_>, cursor: [f64; 2], radius: f64) -> Vec<ObjectId> {
    let all = query.click_all(cursor, radius).unwrap();
    assert_eq!(query.click(cursor, radius).unwrap(), all.first().copied());
    all.iter().map(|candidate| candidate.object).collect()
}

#[test]
fn a_line_competes_by_depth_only_within_its_width() {
    let (view, mut scene, wall) = with_wall(5.0);
    let across = |depth| line(at(&view, [200.0, 300.0], depth), at(&view, [600.0, 300.0], depth));
    let [near, far] = [4.0, 6.0].map(|depth| put(&mut scene, across(depth)));
    assert_eq!(clicked(scene.query(&view), CURSOR, 2.0), [wall, near]);
    [near, far].into_iter().for_each(|line| scene.object_mut(line).unwrap().set_line_width(6.0).unwrap());
    let query = scene.query(&view);
    assert_eq!(clicked(query, [400.0, 302.9], 0.0), [near, wall, far]);
    assert_eq!(clicked(query, [400.0, 303.1], 0.0), [wall]);
    assert_eq!(clicked(query, [602.0, 302.0], 0.0), [near, wall, far]);
    assert_eq!(clicked(query, [602.5, 302.5], 0.0), [wall]);
    let found = query.click([400.0, 302.0], 0.0).unwrap().unwrap();
    assert_eq!((found.feature, found.element(&scene, Target::Edge)), (Feature::Edge([0, 1]), Some(0)));
    assert_near(found.point, at(&view, CURSOR, 4.0), 1e-12);
    assert_eq!(query.pick(CURSOR).unwrap().unwrap().object, wall);
    assert_eq!(clicked(query.filter_elements(&|it, _| it.id() != near), CURSOR, 0.0), [wall, far]);
}

#[test]
fn all_the_width_of_a_line_on_a_slanted_wall_can_be_clicked() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let slant = shift(0.0, 0.0, -5.0) * DMat4::from_rotation_x(-1.2) * DMat4::from_rotation_y(0.1);
    let rounded = |point: DVec3| slant.transform_point3(point).as_vec3();
    let grid = meshes::grid(1);
    let corners = Vec::from_iter(grid.positions.iter().map(|&corner| rounded(DVec3::from(corner) * 3.0)));
    let wall = put(&mut scene, Mesh::new(&corners, &grid.indices).unwrap());
    let line = Polylines::new(&[DVec3::NEG_X, DVec3::X].map(rounded), [[0, 1]]).unwrap();
    let line = place(&mut scene, line, |it| it.line_width(8.0));
    for y in [496.5, 500.0, 503.5] {
        assert_eq!(clicked(scene.query(&view), [500.0, y], 0.0), [line, wall], "{y}");
    }
    scene.object_mut(wall).unwrap().set_selectable(false);
    for y in [496.5, 500.0, 503.5] {
        assert_eq!(clicked(scene.query(&view), [500.0, y], 0.0), [line], "{y}");
    }
}

#[test]
fn a_locked_wall_hides_what_is_drawn_behind_it() {
    let (view, mut scene, wall) = with_wall(5.0);
    scene.object_mut(wall).unwrap().set_selectable(false);
    let [x, y, z] = at(&view, CURSOR, 6.0);
    let disc = add(&mut scene, Marker::new(9.0).unwrap(), shift(x, y, z));
    let label = label(&mut scene, at(&view, CURSOR, 7.0), [0.0; 2]);
    let point = place(&mut scene, cloud(&[at(&view, CURSOR, 8.0)]), |it| it.click_size(9.0));
    assert_eq!(clicked(scene.query(&view), CURSOR, 6.0), []);
    assert_eq!(clicked(scene.query(&view).x_ray(), CURSOR, 0.0), [disc, label, point]);
    scene.object_mut(label).unwrap().set_on_top(true);
    assert_eq!(clicked(scene.query(&view), CURSOR, 6.0), [label]);
}

#[test]
fn a_label_is_its_rectangle_even_when_its_anchor_is_off_the_screen() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let label = label(&mut scene, at(&view, [-30.0, 300.0], 4.0), [90.0, -15.0]);
    let query = scene.query(&view);
    for (cursor, radius, is_found) in [
        ([109.0, 276.0], 0.0, true),
        ([111.0, 276.0], 0.0, false),
        ([113.0, 271.0], 5.1, true),
        ([113.0, 271.0], 4.9, false),
        ([1.0, 300.0], 4.0, false),
    ] {
        assert_eq!(clicked(query, cursor, radius), Vec::from_iter(is_found.then_some(label)), "{cursor:?}");
    }
    let found = query.click([50.0, 290.0], 0.0).unwrap().unwrap();
    assert_eq!((found.feature, found.point), (Feature::Marker, at(&view, [-30.0, 300.0], 4.0)));
    let selects = |query: Query<'_>, min, max| {
        query.select(&Region::rectangle(min, max).unwrap(), Target::Object).unwrap().contains_object(label)
    };
    assert!(selects(query, [100.0, 200.0], [200.0, 280.0]));
    assert!(!selects(query.mode(Mode::Enclose), [100.0, 200.0], [200.0, 280.0]));
    assert!(selects(query.mode(Mode::Enclose).visible_only(), [5.0, 270.0], [115.0, 298.0]));
    scene.set_sections(&[Plane::new([-4.0, 0.0, 0.0], [1.0, 0.0, 0.0]).unwrap()]);
    assert_eq!(clicked(scene.query(&view), [100.0, 290.0], 8.0), []);
}

#[test]
fn sizes_are_logical_pixels() {
    let viewport = Viewport::new([2000.0; 2]).scale_factor(2.0);
    let lens = Lens::perspective(1.0, 0.1, 100.0);
    let view = View::look_at(DVec3::ZERO, DVec3::NEG_Z, DVec3::Y, lens, viewport).unwrap();
    let mut scene = Scene::new();
    let point = place(&mut scene, cloud(&[at(&view, CURSOR, 3.0)]), |it| it.click_size(10.0));
    let label = label(&mut scene, at(&view, CURSOR, 4.0), [0.0; 2]);
    let reached = [4.9, 5.1, 49.9, 50.1].map(|x| clicked(scene.query(&view), [400.0 + x, 300.0], 0.0));
    assert_eq!(reached, [vec![point, label], vec![label], vec![label], vec![]]);
}

#[test]
fn what_is_on_top_comes_first_on_the_screen_and_not_in_the_world() {
    let (view, mut scene, wall) = with_wall(5.0);
    let [x, y, z] = at(&view, CURSOR, 9.0);
    let gizmo = add(&mut scene, mesh(&meshes::cube(1)), shift(x, y, z) * scale(0.3, 0.3, 0.3));
    scene.object_mut(gizmo).unwrap().set_on_top(true);
    let query = scene.query(&view);
    let objects = |hits: Vec<Hit>| Vec::from_iter(hits.iter().map(|hit| hit.object));
    assert_eq!(objects(query.pick_all(CURSOR).unwrap()), [gizmo, gizmo, wall]);
    assert_eq!(query.pick(CURSOR).unwrap(), query.pick_all(CURSOR).unwrap().first().copied());
    assert_eq!(query.pick_each(CURSOR, ControlFlow::Break).unwrap().unwrap().object, gizmo);
    let outcomes = Vec::from_iter(
        query.explain_pick(CURSOR).unwrap().candidates.iter().map(|it| (it.object, it.outcome)),
    );
    assert_eq!(outcomes, [(gizmo, Outcome::Hit), (wall, Outcome::Behind)]);
    assert_eq!(query.cast(&Ray::new([0.0; 3], [x, y, z]).unwrap()).unwrap().object, wall);
    let mut cycler = Cycler::new();
    let cycled = [(); 3].map(|()| cycler.click(&query, CURSOR, 0.0).unwrap().unwrap().object);
    assert_eq!(cycled, [gizmo, wall, gizmo]);
    // It hides its own far corner.
    let everywhere = Region::rectangle([0.0; 2], [1000.0; 2]).unwrap();
    assert_eq!(query.visible_only().select(&everywhere, Target::Vertex).unwrap().elements(gizmo).count(), 7);

    scene.object_mut(wall).unwrap().set_selectable(false);
    assert_eq!(objects(scene.query(&view).pick_all(CURSOR).unwrap()), [gizmo, gizmo]);
    scene.object_mut(wall).unwrap().set_selectable(true);
    scene.object_mut(gizmo).unwrap().set_selectable(false);
    assert_eq!(scene.query(&view).pick(CURSOR).unwrap(), None);
    assert_eq!(scene.query(&view).x_ray().pick(CURSOR).unwrap().unwrap().object, wall);
}

#[test]
fn a_panel_on_top_hides_from_a_click_even_what_is_nearer() {
    let (view, mut scene, overlay) = with_wall(5.0);
    scene.object_mut(overlay).unwrap().set_on_top(true);
    let [x, y, z] = at(&view, CURSOR, 3.0);
    let marker = add(&mut scene, Marker::new(8.0).unwrap(), shift(x, y, z));
    let knob = place(&mut scene, panel(&view, [395.0, 295.0], [405.0, 305.0], 4.0, 1), |it| it.priority(1));
    let touch = scene.query(&view).near_misses().prefer_small(44.0).unwrap();
    assert_eq!(clicked(touch, CURSOR, 8.0)[0], overlay);
    assert_eq!(clicked(touch, [410.0, 300.0], 16.0), [overlay]);

    scene.object_mut(overlay).unwrap().set_selectable(false);
    assert_eq!(clicked(scene.query(&view), CURSOR, 8.0), []);
    assert_eq!(clicked(scene.query(&view).x_ray(), CURSOR, 8.0), [knob, marker]);
}

#[test]
fn a_priority_wins_within_range_but_not_through_a_wall() {
    let (view, mut scene, wall) = with_wall(5.0);
    let beside = |depth| panel(&view, [404.0, 250.0], [500.0, 350.0], depth, 1);
    let hidden = place(&mut scene, panel(&view, [300.0; 2], [500.0; 2], 6.0, 1), |it| it.priority(i32::MAX));
    let plate = place(&mut scene, beside(4.0), |it| it.priority(1));
    let point = place(&mut scene, cloud(&[at(&view, [394.0, 300.0], 4.0)]), |it| it.priority(2));
    let (query, cursor) = (scene.query(&view), [400.0, 300.5]);
    assert_eq!(clicked(query, cursor, 3.0), [wall, hidden]);
    assert_eq!(clicked(query, cursor, 5.0), [plate, wall, hidden]);
    assert_eq!(clicked(query, cursor, 7.0), [point, plate, wall, hidden]);
    assert_eq!(clicked(query.x_ray(), cursor, 7.0), [hidden, point, plate, wall]);
}

#[test]
fn behind_thousands_of_tiny_faces_a_priority_is_found_to_the_pixel() {
    let (view, mut scene, wall) = with_wall(6.0);
    scene.object_mut(wall).unwrap().set_priority(1);
    let fine = put(&mut scene, panel(&view, [390.0, 290.0], [404.5, 310.0], 5.0, 150));
    let query = scene.query(&view);
    assert_eq!(clicked(query, CURSOR, 4.0), [fine, wall]);
    assert_eq!(clicked(query, CURSOR, 8.0), [wall, fine]);
    for found in [query.click(CURSOR, 8.0), query.snap(CURSOR, 8.0, Snap::FACE)] {
        assert_eq!(found.unwrap().map(|it| (it.object, it.position)), Some((wall, [405.0, 300.0])));
    }
}

#[test]
fn a_priority_breaks_the_ties_of_rays() {
    let (view, mut scene, wall) = with_wall(5.0);
    let decal = place(&mut scene, panel(&view, [300.0, 200.0], [500.0; 2], 5.0, 1), |it| it.priority(1));
    let hits = scene.query(&view).pick_all(CURSOR).unwrap();
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.object)), [decal, wall]);
    assert_eq!(scene.query(&view).pick(CURSOR).unwrap(), Some(hits[0]));
}

#[test]
fn a_finger_takes_the_nearest_small_thing_that_it_can_see() {
    let (view, mut scene, wall) = with_wall(5.0);
    let mut plate = |min, max, depth| put(&mut scene, panel(&view, min, max, depth, 1));
    let knob = plate([404.0, 295.0], [414.0, 305.0], 4.0);
    let rail = plate([200.0, 306.0], [600.0, 310.0], 4.0);
    let cabinet = plate([200.0, 100.0], [398.0, 299.0], 4.0);
    plate([401.0, 299.0], [403.0, 301.0], 6.0);
    let settings = QuerySettings::new().prefer_small(44.0).unwrap();
    let finger = scene.query(&view).settings(&settings).unwrap();
    assert_eq!(clicked(scene.query(&view), CURSOR, 10.0), [wall]);
    assert_eq!(clicked(finger, CURSOR, 10.0), [knob, rail, wall]);
    assert_eq!(clicked(finger, CURSOR, 3.0), [wall]);
    assert_eq!(clicked(finger, [410.0, 307.0], 10.0), [rail, knob, wall]);
    assert_eq!(clicked(finger, [300.0, 200.0], 10.0), [cabinet, wall]);
    assert_eq!(finger.snap(CURSOR, 10.0, Snap::FACE).unwrap().unwrap().object, wall);
}

#[test]
fn an_explanation_says_why_a_label_was_not_clicked() {
    let (view, mut scene, wall) = with_wall(5.0);
    let [taken, behind, locked, filtered] =
        [4.0, 6.0, 3.0, 3.5].map(|depth| label(&mut scene, at(&view, [380.0, 300.0], depth), [0.0; 2]));
    scene.object_mut(locked).unwrap().set_selectable(false);
    scene.object_mut(filtered).unwrap().set_layers(2);
    let explanation = scene.query(&view).layers(1).explain_click(CURSOR, 0.0).unwrap();
    let outcomes = Vec::from_iter(explanation.candidates.iter().map(|it| (it.object, it.outcome)));
    let in_front = [(taken, Outcome::Hit), (wall, Outcome::Behind), (behind, Outcome::Behind)];
    assert_eq!(
        outcomes,
        [&in_front[..], &[(locked, Outcome::Locked), (filtered, Outcome::Filtered)]].concat()
    );
}

#[test]
fn the_settings_follow_edits_and_are_baked() {
    let (view, mut scene, wall) = with_wall(5.0);
    let styled = |it: Object| it.line_width(5.0).click_size(7.0).on_top(true).priority(-3);
    let object = place(&mut scene, cloud(&[at(&view, [403.0, 300.0], 8.0)]), styled);
    let label = label(&mut scene, at(&view, [300.0, 300.0], 4.0), [60.0, 5.0]);
    let mut bytes = Vec::new();
    scene.bake(&mut bytes).unwrap();
    let mut scene = Scene::from_baked(bytes).unwrap();
    let it = scene.object(object).unwrap();
    assert_eq!((it.line_width(), it.click_size(), it.is_on_top(), it.priority()), (5.0, 7.0, true, -3));
    assert_eq!(clicked(scene.query(&view), CURSOR, 0.0), [label, wall, object]);

    let lines = scene.add_geometry(line(at(&view, [403.0, 0.0], 8.0), at(&view, [403.0, 900.0], 8.0)));
    scene.object_mut(object).unwrap().set_geometry(Some(lines)).unwrap();
    scene.object_mut(object).unwrap().set_priority(0);
    scene.remove(label).unwrap();
    assert_eq!(clicked(scene.query(&view), CURSOR, 0.0), [wall]);
    assert_eq!(clicked(scene.query(&view), [401.0, 300.0], 0.0), [object, wall]);
}

#[test]
fn a_bad_size_is_an_error_that_changes_nothing() {
    let (view, mut scene, wall) = with_wall(5.0);
    let errors = [
        scene.add(Object::group().line_width(-1.0)).map(drop),
        scene.add(Object::group().click_size(f64::NAN)).map(drop),
        scene.object_mut(wall).unwrap().set_line_width(1e5),
        scene.object_mut(wall).unwrap().set_click_size(-2.0),
        Marker::rectangle([0.0, 5.0], [0.0; 2]).map(drop),
        Marker::rectangle([5.0, 5.0], [0.0, -1e9]).map(drop),
        scene.query(&view).prefer_small(-1.0).map(drop),
    ];
    let named = ["line width", "click size", "line width", "click size", "size", "offset", "small things"];
    for (error, name) in errors.into_iter().zip(named) {
        assert!(error.unwrap_err().to_string().contains(name), "{name}");
    }
    assert_eq!((scene.objects().count(), scene.object(wall).unwrap().line_width()), (1, 0.0));
}
