use glam::DMat4;
use pick3d::intersect::Sphere;
use pick3d::{Cull, Object, ObjectRef, Outcome, Query, Region, Scene, Snap, Target};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::*;

#[test]
fn a_filtered_object_never_hides_the_next() {
    let mut scene = Scene::new();
    let plate = scene.add_geometry(square());
    let at = |z: f64| Object::new(plate).transform(shift(0.0, 0.0, z).to_cols_array_2d());
    let hidden_group = scene.add(Object::group().hidden(true)).unwrap();
    scene.add(at(5.0).parent(hidden_group)).unwrap();
    let top = scene.add(at(4.0).layers(0b01)).unwrap();
    let middle = scene.add(at(3.0).layers(0b10).tag(9)).unwrap();
    let group = scene.add(Object::group().transform(shift(0.0, 0.0, -1.0).to_cols_array_2d())).unwrap();
    let bottom = scene.add(at(0.0).parent(group)).unwrap();

    let (query, ray) = (scene.query_world(), down(0.1, 0.2));
    assert_eq!(query.cast(&ray).unwrap().object, top);
    assert_eq!(query.layers(0b10).cast(&ray).unwrap().object, middle);
    assert_eq!(query.filter(&|object: ObjectRef| object.tag() == 9).cast(&ray).unwrap().object, middle);
    let within = query.within(group).unwrap().cast(&ray).unwrap();
    assert_eq!((within.object, within.distance), (bottom, 11.0));
}

#[test]
fn explain_gives_each_candidate_its_fate() {
    let mut scene = Scene::new();
    let mut corner = meshes::grid(1);
    corner.indices.pop();
    let filtered = add(&mut scene, square(), shift(0.0, 0.0, 4.0));
    let culled =
        add(&mut scene, square(), shift(0.0, 0.0, 3.0) * DMat4::from_rotation_x(std::f64::consts::PI));
    let missed = add(&mut scene, mesh(&corner), shift(0.0, 0.0, 2.0));
    let behind = add(&mut scene, square(), shift(0.0, 0.0, 0.0));
    let hit = add(&mut scene, square(), shift(0.0, 0.0, 1.0));
    add(&mut scene, square(), shift(5.0, 0.0, 0.0));

    let others = |object: ObjectRef| object.id() != filtered;
    let explanation = scene.query_world().cull(Cull::Back).filter(&others).explain_cast(&down(-0.5, 0.5));
    let fates: Vec<_> =
        explanation.candidates.iter().map(|each| (each.object, each.outcome, each.distance)).collect();
    let expected = [
        (hit, Outcome::Hit, Some(9.0)),
        (behind, Outcome::Behind, Some(10.0)),
        (filtered, Outcome::Filtered, None),
        (culled, Outcome::Culled, None),
        (missed, Outcome::Missed, None),
    ];
    assert_eq!(fates, expected);
    assert_eq!((explanation.nodes_visited, explanation.triangles_tested), (4, 5));
}

#[test]
fn a_missed_subtree_costs_nothing_however_deep_it_is() {
    let mut scene = Scene::new();
    let plate = scene.add_geometry(square());
    let root = scene.add(Object::new(plate)).unwrap();
    let step = Object::new(plate).transform(shift(3.0, 0.0, 0.0).to_cols_array_2d());
    let last = (0..100_000).fold(root, |parent, _| scene.add(step.clone().parent(parent)).unwrap());
    let explanation = scene.query_world().within(root).unwrap().explain_cast(&down(3e5, 0.5));
    assert_eq!((explanation.hit.unwrap().object, explanation.candidates.len()), (last, 1));
    assert!(explanation.nodes_visited < 12);
}

#[test]
fn every_query_sees_a_filtered_mesh_as_one_without_those_faces() {
    let (view, ball) = (wide_view(100.0), meshes::bumpy_ball(6, 2));
    let is_kept = |face: u32| face % 7 < 3;
    let mut holed = ball.clone();
    let kept = holed.indices.iter().zip(0..).filter(|(_, face)| is_kept(*face));
    let (indices, numbers): (Vec<[u32; 3]>, Vec<u32>) = kept.map(|(corners, face)| (*corners, face)).unzip();
    holed.indices = indices;
    let [whole, holed] = [ball, holed].map(|it| scene_of(mesh(&it), shift(0.0, 0.0, -3.0)));
    let filter = |_: ObjectRef, face| is_kept(face);
    let (filtered, plain) = (whole.query(&view).filter_elements(&filter), holed.query(&view));

    let (random, volume) = (&mut Random::new(1), Sphere::new([0.5, 0.0, -3.0], 1.0).unwrap());
    for cursor in (0..200).map(|_| random.point(200.0).truncate() + 500.0) {
        let faces = |query: Query| {
            Vec::from_iter(query.pick_all(cursor).unwrap().iter().map(|hit| hit.face.unwrap()))
        };
        assert_eq!(faces(filtered), Vec::from_iter(faces(plain).iter().map(|&face| numbers[face as usize])));
        for kind in [Snap::VERTEX, Snap::MIDPOINT, Snap::EDGE, Snap::FACE] {
            let [a, b] = [filtered, plain]
                .map(|query| query.snap(cursor, 12.0, kind).unwrap().map_or([0.0; 3], |it| it.point));
            assert_near(a, b, 1e-9);
        }
    }
    let region = Region::circle([450.0, 480.0], 120.0).unwrap();
    for target in [Target::Vertex, Target::Edge, Target::Face] {
        let counts = |query: Query| {
            let [all, seen] = [query, query.visible_only()].map(|it| it.select(&region, target).unwrap());
            [all, seen, query.select_volume(volume, target)].map(|selection| selection.len())
        };
        assert_eq!(counts(filtered), counts(plain), "{target:?}");
        assert!(counts(plain).iter().all(|&count| count > 10));
    }
}
