//! Drags that move objects.

use glam::{DMat4, DVec2, DVec3};
use pick3d::interact::{Constraint, Drag, Snapping};
use pick3d::intersect::{Aabb, Plane, Sphere};
use pick3d::{Geometry, Mesh, Object, ObjectId, ObjectRef, Scene, Snap};
use pick3d_testkit::Random;

use crate::{CENTRE, assert_near, on_screen, views_from, world};

fn add(scene: &mut Scene, geometry: impl Into<Geometry>) -> ObjectId {
    let geometry = scene.add_geometry(geometry);
    scene.add(Object::new(geometry)).unwrap()
}

fn constraints(axis: DVec3) -> Vec<Constraint> {
    let directed =
        [Constraint::axis(axis), Constraint::plane(axis), Constraint::round(axis), Constraint::stretch(axis)];
    directed
        .into_iter()
        .map(Result::unwrap)
        .chain([Constraint::SCREEN, Constraint::SURFACES, Constraint::SCALE])
        .collect()
}

#[test]
fn a_press_near_the_rim_moves_nothing() {
    let mut scene = Scene::new();
    let ball = add(&mut scene, Sphere::new([0.0; 3], 1.0).unwrap());
    add(&mut scene, Plane::new([0.0, 0.0, -5.0], [0.0, 0.0, 1.0]).unwrap());
    for view in views_from([0.0, 0.0, 10.0]) {
        let press = on_screen(&view, [0.7, 0.68, 0.0]);
        let hit = scene.query(&view).pick(press).unwrap().unwrap();
        for constraint in constraints(DVec3::new(1.0, 2.0, 3.0)) {
            for anchor in [hit.point, [0.0; 3]] {
                let mut drag =
                    Drag::new(&view, press, anchor, constraint).unwrap().carry(&scene, [hit.object]).unwrap();
                drag.update(&mut scene, &view, press).unwrap();
                assert_eq!(world(&scene, ball), DMat4::IDENTITY, "{constraint:?}");
            }
        }
    }
}

#[test]
fn objects_under_any_parent_move_once_and_cancel_exactly() {
    let mut random = Random::new(2);
    let [view, _] = views_from([3.0, 4.0, 12.0]);
    for _ in 0..20 {
        let (mut scene, mut ids) = (Scene::new(), Vec::new());
        for parent in [None, Some(0), Some(1), Some(2), Some(3), Some(0), None] {
            let object = Object::group().transform(random.transform(2.0).to_cols_array_2d());
            ids.push(
                scene
                    .add(parent.into_iter().fold(object, |object, at: usize| object.parent(ids[at])))
                    .unwrap(),
            );
        }
        let worlds = |scene: &Scene| ids.iter().map(|&id| world(scene, id)).collect::<Vec<_>>();
        let before = worlds(&scene);
        for constraint in constraints(random.direction()) {
            let drag = Drag::new(&view, CENTRE + 60.0, random.point(1.0), constraint).unwrap();
            let mut drag = drag.carry(&scene, [4, 2, 2, 5, 6].map(|at| ids[at])).unwrap();
            assert_eq!(drag.originals().len(), 3);
            drag.update(&mut scene, &view, [10.0, 20.0]).unwrap();
            let motion =
                DMat4::from_cols_array_2d(&drag.update(&mut scene, &view, [600.0, 250.0]).unwrap().matrix());
            assert_ne!(motion, DMat4::IDENTITY);
            for (at, now) in worlds(&scene).into_iter().enumerate() {
                assert!(now.abs_diff_eq(if at < 2 { before[at] } else { motion * before[at] }, 1e-9));
            }
            drag.cancel(&mut scene).unwrap();
            assert_eq!(worlds(&scene), before);
        }
    }
}

#[test]
fn a_flat_parent_is_refused_and_cancel_survives_a_removal() {
    let ([view, _], mut scene) = (views_from([0.0, 0.0, 10.0]), Scene::new());
    let flat = DMat4::from_scale(DVec3::new(1.0, 0.0, 1.0));
    let parent = scene.add(Object::group().transform(flat.to_cols_array_2d())).unwrap();
    let [child, other] =
        [Object::group().parent(parent), Object::group()].map(|object| scene.add(object).unwrap());
    let drag = Drag::new(&view, CENTRE, DVec3::ZERO, Constraint::SCREEN).unwrap();
    assert!(drag.clone().carry(&scene, [child]).is_err());
    let mut drag = drag.carry(&scene, [parent, other]).unwrap();
    drag.update(&mut scene, &view, DVec2::ZERO).unwrap();
    scene.remove(other).unwrap();
    drag.cancel(&mut scene).unwrap();
    assert_eq!(world(&scene, parent), flat);
}

#[test]
fn a_ball_slides_over_everything_but_its_own_subtree() {
    for view in views_from([0.0, 9.0, 6.0]) {
        let mut scene = Scene::new();
        let floor = scene.add_geometry(Aabb::new([-5.0, -1.5, -5.0], [5.0, -0.5, 5.0]).unwrap());
        scene.add(Object::new(floor).selectable(false)).unwrap();
        let table = add(&mut scene, Aabb::new([2.0, -0.5, -2.0], [4.0, 1.0, 2.0]).unwrap());
        let [ball, child] = [0.5, 0.4].map(|radius| add(&mut scene, Sphere::new([0.0; 3], radius).unwrap()));
        scene.object_mut(child).unwrap().set_parent(Some(ball)).unwrap();
        let drag = Drag::new(&view, CENTRE + 9.0, DVec3::ZERO, Constraint::SURFACES).unwrap();
        let mut drag = drag.carry(&scene, [ball]).unwrap();
        for rest in [[0.01, 0.0, 0.0], [-2.0, 0.0, 1.0], [3.0, 1.5, 0.0], [3.0, 1.5, 0.0]] {
            drag.update(&mut scene, &view, on_screen(&view, rest) + 9.0).unwrap();
            assert_near(world(&scene, child).w_axis.truncate(), rest);
        }
        let in_the_void = drag.update(&mut scene, &view, on_screen(&view, [30.0, 1.5, 0.0]) + 9.0).unwrap();
        assert_near(in_the_void.translation(), [30.0, 1.5, 0.0]);
        let no_table = |object: ObjectRef| object.id() != table;
        let through =
            drag.aim(&scene.query(&view).filter(&no_table), on_screen(&view, [3.0, 0.0, 0.0]) + 9.0);
        assert_near(through.unwrap().translation(), [3.0, 0.0, 0.0]);
    }
}

#[test]
fn the_anchor_snaps_to_the_vertices_of_others() {
    let ([view, _], mut scene) = (views_from([0.0, 0.0, 10.0]), Scene::new());
    let triangle = |at: DVec3| Mesh::new(&[at, at + DVec3::X, at + DVec3::Y], &[[0, 1, 2]]).unwrap();
    let corner = DVec3::new(2.1, 1.2, -1.0);
    let [carried, other] = [DVec3::ZERO, corner].map(|at| add(&mut scene, triangle(at)));
    for (constraint, expected) in [
        (Constraint::SCREEN, corner),
        (Constraint::axis(DVec3::X).unwrap(), corner * DVec3::X),
        (Constraint::plane(DVec3::Z).unwrap(), corner.with_z(0.0)),
    ] {
        let mut drag =
            Drag::new(&view, CENTRE, DVec3::ZERO, constraint).unwrap().carry(&scene, [carried]).unwrap();
        drag.set_snapping(Snapping::new().grid(1.0).unwrap().features(Snap::VERTEX, 10.0).unwrap());
        drag.update(&mut scene, &view, CENTRE + 3.0).unwrap();
        assert_eq!(drag.snapped(), None);
        assert_near(
            drag.update(&mut scene, &view, on_screen(&view, corner) - 4.0).unwrap().translation(),
            expected,
        );
        assert_eq!(drag.snapped().unwrap().object, other);
        drag.cancel(&mut scene).unwrap();
    }
}
