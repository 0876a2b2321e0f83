//! Selections that are large enough to share out, report on and cancel.

use std::ops::ControlFlow;
use std::sync::Mutex;

use pick3d::{Error, Region, Scene, Target};
use pick3d_testkit::{Random, meshes, reference};

use crate::everywhere;
use crate::fixtures::*;

fn two_balls() -> Scene {
    let ball = mesh(&meshes::bumpy_ball(30, 5));
    let mut scene = scene_of(ball.clone(), shift(0.0, 0.0, -3.0));
    add(&mut scene, ball, shift(0.8, 0.3, -3.5));
    scene
}

#[test]
fn progress_rises_to_one_and_changes_nothing() {
    let (view, scene, reports) = (wide_view(100.0), two_balls(), Mutex::new(Vec::new()));
    let note = |fraction| {
        reports.lock().unwrap().push(fraction);
        ControlFlow::Continue(())
    };
    let query = scene.query(&view).visible_only();
    let faces = query.progress(&note).select(&everywhere(), Target::Face).unwrap();
    assert_eq!(faces, query.select(&everywhere(), Target::Face).unwrap());
    let reports = reports.into_inner().unwrap();
    assert!(reports.len() > 2 && reports.is_sorted() && reports[0] >= 0.0, "{reports:?}");
    assert_eq!(reports.last(), Some(&1.0));
}

#[test]
fn cancelling_stops_the_work_with_an_error() {
    let (view, scene) = (wide_view(100.0), two_balls());
    for target in [Target::Object, Target::Face, Target::Edge, Target::Vertex] {
        let reports = Mutex::new(0);
        let cancel = |_| {
            *reports.lock().unwrap() += 1;
            ControlFlow::Break(())
        };
        let answer = scene.query(&view).visible_only().progress(&cancel).select(&everywhere(), target);
        assert!(matches!(answer, Err(Error::Cancelled)), "{target:?}");
        assert_eq!(reports.into_inner().unwrap(), 1, "{target:?}");
    }
}

/// The brute-force areas are too slow at this size, where whole nodes are settled at once.
#[test]
fn every_face_that_a_ray_in_the_lasso_hits_first_is_visible_and_no_back_face_is() {
    let (view, ball, place) = (wide_view(100.0), meshes::bumpy_ball(40, 5), shift(0.2, 0.1, -2.5));
    let mut scene = Scene::new();
    let object = add(&mut scene, mesh(&ball), place);
    let lasso = Region::lasso(&[[200.0, 300.0], [800.0, 250.0], [520.0, 500.0], [700.0, 800.0]]).unwrap();
    let query = scene.query(&view);
    let [all, visible] =
        [query, query.visible_only()].map(|query| query.select(&lasso, Target::Face).unwrap());
    let random = &mut Random::new(1);
    let cursors = (0..20_000).map(|_| [(); 2].map(|()| random.between(200.0, 800.0)));
    for cursor in cursors.filter(|&cursor| lasso.contains(cursor)) {
        for (order, hit) in query.pick_all(cursor).unwrap().into_iter().enumerate() {
            assert!(
                if order == 0 { &visible } else { &all }.contains(object, hit.face.unwrap()),
                "{cursor:?}"
            );
        }
    }
    let mut backs =
        reference::world_faces(0, &ball, place).filter(|face| face.normal.dot(face.corners[0]) > 0.0);
    assert!(visible.len() > 1000 && backs.all(|face| !visible.contains(object, face.face)));
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_changes_nothing() {
    let (view, scene) = (wide_view(100.0), two_balls());
    let circle = Region::circle([560.0, 470.0], 120.0).unwrap();
    for target in [Target::Object, Target::Face, Target::Edge, Target::Vertex] {
        let [one, several] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| scene.query(&view).visible_only().select(&circle, target).unwrap())
        });
        assert!(!one.is_empty() && one == several, "{target:?}");
    }
}

#[test]
fn see_through_regions_and_volumes_report_and_can_be_cancelled() {
    let (view, scene) = (wide_view(100.0), two_balls());
    let ball = pick3d::intersect::Sphere::new([0.0, 0.0, -3.0], 1.0).unwrap();
    for flow in [ControlFlow::Continue(()), ControlFlow::Break(())] {
        let last = Mutex::new(f64::NAN);
        let note = |fraction| {
            *last.lock().unwrap() = fraction;
            flow
        };
        let (plain, query) = (scene.query(&view), scene.query(&view).progress(&note));
        let results =
            [query.select(&everywhere(), Target::Face), query.try_select_volume(ball, Target::Face)];
        if flow.is_break() {
            assert_eq!(results, [Err(Error::Cancelled), Err(Error::Cancelled)]);
        } else {
            assert_eq!(
                results,
                [plain.select(&everywhere(), Target::Face), Ok(plain.select_volume(ball, Target::Face))]
            );
            assert_eq!(*last.lock().unwrap(), 1.0);
        }
    }
}
