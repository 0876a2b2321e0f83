//! Regions and geometry with next to nothing to them.

use glam::{DMat4, DVec3, dvec3};
use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
use pick3d::intersect::Sphere;
use pick3d::{Lens, Mesh, Mode, Region, Scene, Target, View};

use crate::fixtures::*;
use crate::{elements, everywhere, objects, rectangle};

const TARGETS: [Target; 4] = [Target::Object, Target::Face, Target::Edge, Target::Vertex];

#[test]
fn an_empty_region_or_one_off_the_screen_selects_nothing() {
    let view = pixel_view();
    let scene = scene_of(panel(&view, [-500.0; 2], [1500.0; 2], 5.0, 8), DMat4::IDENTITY);
    let none: [[f64; 2]; 0] = [];
    let regions = [
        Region::lasso(&none).unwrap(),
        Region::brush(&none, 5.0).unwrap(),
        rectangle([-400.0; 2], [-1.0, 1400.0]),
        Region::circle([1e300, -1e300], 1e299).unwrap(),
    ];
    for (region, target) in regions.iter().flat_map(|region| TARGETS.map(|target| (region, target))) {
        for query in [scene.query(&view), scene.query(&view).visible_only()] {
            assert!(query.select(region, target).unwrap().is_empty(), "{region:?} {target:?}");
        }
    }
}

#[test]
fn a_region_with_no_area_touches_what_it_crosses_and_encloses_nothing() {
    let (view, mut scene) = (pixel_view(), Scene::new());
    let crossed = put(&mut scene, panel(&view, [100.0; 2], [300.0; 2], 5.0, 1));
    put(&mut scene, panel(&view, [400.0; 2], [600.0; 2], 5.0, 1));
    let (a, b) = ([150.0, 120.0], [350.0, 220.0]);
    let regions = [
        Region::lasso(&[a]),
        Region::lasso(&[a, b]),
        Region::lasso(&[a, a, b, b, a]),
        Region::circle(a, 0.0),
    ];
    for region in regions.map(Result::unwrap) {
        assert_eq!(objects(scene.query(&view), &region), [crossed], "{region:?}");
        assert_eq!(objects(scene.query(&view).mode(Mode::Enclose), &region), [], "{region:?}");
        assert_eq!(objects(scene.query(&view).visible_only(), &region), [], "{region:?}");
    }
}

#[test]
fn a_vast_region_selects_the_same_as_the_viewport() {
    let (view, (scene, _)) = (wide_view(100.0), random_scene(&mut pick3d_testkit::Random::new(2), 4));
    for vast in [rectangle([-f64::MAX; 2], [f64::MAX; 2]), Region::circle([0.0; 2], 1e30).unwrap()] {
        for (query, target) in TARGETS.map(|target| (scene.query(&view).visible_only(), target)) {
            let expected = query.select(&rectangle([0.0; 2], [1000.0; 2]), target).unwrap();
            assert!(!expected.is_empty());
            assert_eq!(query.select(&vast, target).unwrap(), expected, "{vast:?} {target:?}");
        }
    }
}

#[test]
fn broken_triangles_are_not_visible_and_hide_nothing() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let positions =
        [[-1.0, -1.0, -2.0], [1.0, -1.0, -2.0], [0.0, -1.0, -2.0], [f64::NAN; 3], [0.0, f64::INFINITY, -2.0]];
    put(&mut scene, Mesh::new(&positions, &[[0, 1, 2], [0, 1, 3], [0, 1, 4], [0, 0, 0]]).unwrap());
    let behind = add(&mut scene, square(), shift(0.0, 0.0, -5.0));
    let faces = scene.query(&view).visible_only().select(&everywhere(), Target::Face).unwrap();
    assert_eq!((faces.elements(behind).count(), faces.len()), (2, 2));
}

#[test]
fn a_flattened_object_is_selected_and_hides() {
    let (view, mut scene) = (wide_view(100.0), Scene::new());
    let cube = mesh(&pick3d_testkit::meshes::cube(1));
    let flat = add(&mut scene, cube, shift(0.0, 0.0, -3.0) * scale(1.0, 1.0, 0.0));
    add(&mut scene, square(), shift(0.0, 0.0, -5.0));
    let query = scene.query(&view).visible_only();
    assert_eq!(objects(query, &everywhere()), [flat]);
    assert_eq!(elements(query, &everywhere(), Target::Face, flat), [0, 1, 2, 3]);
}

#[test]
fn a_point_size_must_be_a_size() {
    let (view, scene) = (pixel_view(), Scene::new());
    for size in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(scene.query(&view).point_size(size).is_err(), "{size}");
    }
}

#[test]
fn a_needle_and_the_pole_of_a_planet_take_few_tiles() {
    let lens = Lens::perspective(1.0, 0.1, 100.0);
    let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [200.0, 200.0]).unwrap();
    let needle = |length| DMat4::from_scale(dvec3(length, 1.0, 1.0));
    let askew = needle(1e7) * DMat4::from_rotation_y(0.7);
    let planet = shift(0.0, 0.0, -1e9) * DMat4::from_scale(DVec3::splat(1e9));
    // A needle is 75 pixels thick.
    for (transform, reaches_the_top) in [(needle(4e9), false), (askew, false), (planet, true)] {
        let scene = scene_of(Sphere::new([0.0; 3], 1.0).unwrap(), transform);
        let query = scene.query(&view);
        let plan = query.plan(Area::Viewport, Granularity::Object).unwrap();
        let triangles = plan.draws()[0].drawable.element_count();
        assert!(triangles < 200_000, "{triangles} for {transform}");
        let buffer = CpuRenderer.render(plan).unwrap();
        for (bottom, is_touched) in [(61.0, reaches_the_top), (64.0, true)] {
            let region = rectangle([90.0, 10.0], [110.0, bottom]);
            assert_eq!(query.select(&region, Target::Object).unwrap().len() == 1, is_touched, "{transform}");
            assert_eq!(buffer.select(&region, Target::Object).unwrap().len() == 1, is_touched, "{transform}");
        }
    }
}
