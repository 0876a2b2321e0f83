use glam::DVec3;
use pick3d::intersect::{Aabb, Plane, Sphere};
use pick3d::{Accuracy, Geometry, Mesh, Mode, Outcome, Region, Scene, Side, Snap, Target};
use pick3d_testkit::{Random, meshes};

use crate::setup::{add, at, card, picked, selected, view};

fn keeping(normal: [f64; 3], point: [f64; 3]) -> [Plane; 1] {
    [Plane::new(point, normal).unwrap()]
}

#[test]
fn what_is_cut_away_is_not_there_for_any_query() {
    let left = keeping([-1.0, 0.0, 0.0], [0.0; 3]);
    let solids: [Geometry; 3] = [
        card(2.0).into(),
        Aabb::new([-2.0, -2.0, 0.0], [2.0; 3]).unwrap().into(),
        Sphere::new([0.0; 3], 2.5).unwrap().into(),
    ];
    for solid in solids {
        let (mut scene, view) = (Scene::new(), view());
        let (front, back) = (add(&mut scene, solid, 0.0), add(&mut scene, card(1.0), -4.0));
        scene.object_mut(front).unwrap().set_sections(&left);
        let query = scene.query(&view);
        assert_eq!((picked(query, -0.5, 0.1), picked(query, 0.5, 0.1)), (Some(front), Some(back)));
        assert_eq!(picked(query.accuracy(Accuracy::BoundingBox), 0.5, 0.1), Some(back));
        let candidates = query.explain_pick(at(0.5, 0.1)).unwrap().candidates;
        assert_eq!((candidates[1].object, candidates[1].outcome), (front, Outcome::Sectioned));
        assert_eq!(selected(query, [0.1, -3.0, 3.0, 3.0]), [back]);
        assert_eq!(selected(query.visible_only(), [-3.0, -3.0, -0.001, 3.0]), [front]);
        assert_eq!(selected(query.visible_only(), [-3.0, -3.0, 0.001, 3.0]), [front, back]);
        assert_eq!(selected(query.mode(Mode::Enclose), [-3.0, -3.0, 0.1, 3.0]), [front]);
        let snapped = |x| query.snap(at(x, 1.0), 5.0, Snap::VERTEX).unwrap().map(|snapped| snapped.object);
        assert_eq!((snapped(-1.0), snapped(1.0)), (None, Some(back)));
        let in_box = |min, max| {
            query.select_volume(Aabb::new(min, max).unwrap(), Target::Object).contains_object(front)
        };
        assert!(in_box([-3.0; 3], [-0.1, 3.0, 3.0]) && !in_box([0.1, -3.0, -3.0], [3.0; 3]));

        scene.set_sections(&left);
        assert_eq!(picked(scene.query(&view), 0.5, 0.1), None);
    }
}

#[test]
fn by_default_a_cut_has_no_cap_and_keeps_a_face_that_lies_in_it() {
    let (mut scene, view) = (Scene::new(), view());
    add(&mut scene, Sphere::new([0.0; 3], 2.0).unwrap(), 0.0);
    let lid = add(&mut scene, card(0.5), 0.3);
    scene.set_sections(&keeping([0.0, 0.0, -3.0], [7.0, 1.0, 0.3]));
    let query = scene.query(&view);
    assert_eq!(query.pick(at(1.0, 0.0)).unwrap().unwrap().side, Side::Back);
    assert_eq!(picked(query, 0.1, 0.2), Some(lid));
    assert_eq!(selected(query.visible_only(), [-0.4, -0.4, 0.4, 0.4]), [lid]);
}

#[test]
fn the_visible_faces_of_a_cut_mesh_are_those_that_rays_reach() {
    let (mut random, view) = (Random::new(3), view());
    let ball = meshes::bumpy_ball(2, 1).map(|point| point * 3.0);
    for _ in 0..6 {
        let mut scene = Scene::new();
        let object = add(&mut scene, Mesh::new(&ball.positions, &ball.indices).unwrap(), 0.0);
        scene.set_sections(
            &[(); 2].map(|()| Plane::new(random.point(1.0), random.direction() - DVec3::Z).unwrap()),
        );
        let query = scene.query(&view);
        let visible =
            query.visible_only().select(&Region::circle(at(0.0, 0.0), 500.0).unwrap(), Target::Face).unwrap();
        let mut reached = std::collections::BTreeSet::new();
        for face in 0..ball.indices.len() {
            let [a, b, c] = ball.corners(face);
            for _ in 0..1500 {
                let weights = random.point(1.0).abs().powf(3.0);
                let point = (a * weights.x + b * weights.y + c * weights.z) / weights.element_sum();
                reached.extend(query.pick(at(point.x, point.y)).unwrap().and_then(|hit| hit.face));
            }
        }
        assert_eq!(visible.elements(object).collect::<Vec<_>>(), Vec::from_iter(reached));
    }
}
