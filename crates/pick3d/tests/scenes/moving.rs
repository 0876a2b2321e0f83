//! Parents of many objects, whose moves leave their descendants' boxes as they were.

use glam::{DMat4, DVec3};
use pick3d::intersect::{Plane, Sphere};
use pick3d::{
    Accuracy, Geometry, GeometryId, Lens, Mesh, Object, ObjectId, Ray, Region, Scene, Snap, Target, View,
};
use pick3d_testkit::{Random, meshes};

use crate::edits::{edit, stock};

/// The same objects, with the same handles, and nothing left of how they came to be where they are.
fn fresh(scene: &Scene) -> Scene {
    let mut fresh = scene.clone();
    fresh.set_transforms(scene.objects().map(|id| (id, scene.object(id).unwrap().transform()))).unwrap();
    fresh
}

fn set_transform(scene: &mut Scene, object: ObjectId, transform: DMat4) {
    scene.object_mut(object).unwrap().set_transform(transform.to_cols_array_2d()).unwrap();
}

fn add_crowd(scene: &mut Scene, parent: Option<ObjectId>, geometries: &[GeometryId], random: &mut Random) {
    for _ in 0..300 {
        let object = Object::new(geometries[random.below(geometries.len())]);
        let size = DVec3::new(0.3, if random.chance(0.02) { 0.0 } else { 0.3 }, 0.3);
        let object = object.transform((random.transform(4.0) * DMat4::from_scale(size)).to_cols_array_2d());
        scene.add(parent.into_iter().fold(object, Object::parent)).unwrap();
    }
}

/// Every way into the scene's tree, to the bit.
fn answers(scene: &Scene, seed: u64) -> Vec<String> {
    let mut random = Random::new(seed);
    let lens = [Lens::perspective(1.0, 0.1, 100.0), Lens::orthographic(10.0, 0.1, 100.0)][seed as usize % 2];
    let view = View::look_at([1.0, 2.0, 10.0], [0.0; 3], DVec3::Y, lens, [1000.0; 2]).unwrap();
    let (query, point) = (scene.query(&view), random.point(3.0));
    let cursor = [(); 2].map(|()| random.between(300.0, 700.0));
    let (ray, region) = (Ray::new(point, random.direction()).unwrap(), Region::circle(cursor, 40.0).unwrap());
    let mut answers = vec![
        format!("{:?}", (query.pick(cursor), query.pick_all(cursor), query.cast_all(&ray))),
        format!(
            "{:?}",
            [Accuracy::BoundingBox, Accuracy::BoundingSphere].map(|it| query.accuracy(it).cast_all(&ray))
        ),
        format!("{:?}", (query.nearest(point, f64::INFINITY), query.sweep(&ray, 0.1))),
        format!("{:?}", (query.click(cursor, 10.0), scene.bounds().filter(|_| seed.is_multiple_of(8)))),
    ];
    let kinds = [Snap::VERTEX, Snap::EDGE, Snap::CENTER, Snap::INTERSECTION];
    answers.extend(kinds.map(|kind| format!("{:?}", query.snap(cursor, 25.0, kind))));
    for selection in [
        query.select(&region, Target::Object).unwrap(),
        query.visible_only().select(&region, Target::Face).unwrap(),
        query.select_volume(Sphere::new(point, 1.0).unwrap(), Target::Vertex),
    ] {
        let listed = selection.objects().map(|id| (id, Vec::from_iter(selection.elements(id))));
        answers.push(format!("{:?}", Vec::from_iter(listed)));
    }
    answers
}

#[test]
fn nested_parents_that_move_among_other_edits_answer_as_in_a_fresh_scene() {
    let (mut scene, mut random) = (Scene::new(), Random::new(1));
    let coarse = meshes::cube(1);
    let coarse = Geometry::from(Mesh::new(&coarse.positions, &coarse.indices).unwrap()).with_precision(1e-4);
    let geometries = [&stock(&mut scene)[..], &[scene.add_geometry(coarse.unwrap())]].concat();
    let outer = scene.add(Object::group()).unwrap();
    let inner = scene.add(Object::new(geometries[0]).parent(outer)).unwrap();
    let parents = [outer, inner, scene.add(Object::group()).unwrap()];
    for parent in [Some(outer), Some(inner), Some(inner), Some(parents[2]), None] {
        add_crowd(&mut scene, parent, &geometries, &mut random);
    }
    scene.set_caps(true);
    let mut found = 0;
    for round in 0..60 {
        let parent = parents[random.below(3)];
        let squash = DVec3::new(1.0, if round % 20 == 19 { 0.0 } else { 1.0 }, 1.0);
        set_transform(&mut scene, parent, random.transform(1.0) * DMat4::from_scale(squash));
        match round % 10 {
            3 | 4 => scene.object_mut(outer).unwrap().set_hidden(round % 10 == 3),
            5 => scene.set_sections(&[Plane::new(random.point(1.0), random.direction()).unwrap()]),
            7 => scene
                .object_mut(inner)
                .unwrap()
                .set_parent(Some(parents[round as usize / 10 % 2 * 2]))
                .unwrap(),
            _ => (0..6).for_each(|step| edit(&mut scene, &geometries, &mut random, step)),
        }
        let moved = answers(&scene, round);
        assert_eq!(moved, answers(&fresh(&scene), round), "round {round}");
        found += moved.iter().filter(|answer| answer.contains("ObjectId")).count();
        if squash.y == 0.0 {
            set_transform(&mut scene, parent, DMat4::IDENTITY);
        }
    }
    assert!(found > 60 * 6, "{found}");
    scene.remove(inner).unwrap();
    assert_eq!(answers(&scene, 0), answers(&fresh(&scene), 0));
}

#[test]
fn no_corner_is_lost_however_far_a_parent_goes_or_its_transform_cancels() {
    let (mut scene, mut random, cube) = (Scene::new(), Random::new(2), meshes::cube(1));
    let mesh = scene.add_geometry(Mesh::new(&cube.positions, &cube.indices).unwrap());
    let (parent, offset) = (scene.add(Object::group()).unwrap(), DVec3::new(4e9, -3e8, 0.0));
    let children = Vec::from_iter((0..300).map(|_| {
        let transform = DMat4::from_translation(offset + random.point(20.0)).to_cols_array_2d();
        scene.add(Object::new(mesh).transform(transform).parent(parent)).unwrap()
    }));
    let mut hits = 0;
    for (distance, size) in
        [(0.0, 1.0), (1.0, 1.0), (1e7, 1.0), (1e11, 3.0), (0.0, 1e-30), (1e30, 1e28), (0.0, 1.0)]
    {
        let place = DMat4::from_scale_rotation_translation(
            DVec3::splat(size),
            random.rotation(),
            random.point(distance),
        );
        set_transform(&mut scene, parent, place * DMat4::from_translation(-offset));
        let fresh = fresh(&scene);
        for &child in &children {
            let world = DMat4::from_cols_array_2d(&fresh.object(child).unwrap().world_transform());
            let (corner, direction) =
                (world.transform_point3(cube.corners(random.below(12))[0]), random.direction());
            let ray = Ray::new(corner - direction * size * 100.0, direction).unwrap();
            let found = scene.query_world().cast_all(&ray);
            assert_eq!(found, fresh.query_world().cast_all(&ray), "{distance} away at size {size}");
            hits += found.len();
        }
    }
    assert!(hits > 2000, "{hits}");
}

#[test]
fn many_threads_query_a_parent_that_has_just_moved() {
    let (mut scene, mut random) = (Scene::new(), Random::new(3));
    let (geometries, parent) = (stock(&mut scene), scene.add(Object::group()).unwrap());
    add_crowd(&mut scene, Some(parent), &geometries, &mut random);
    for round in 0..4 {
        set_transform(&mut scene, parent, random.transform(1.0));
        let expected = answers(&fresh(&scene), round);
        // A clone that is made meanwhile must forget, at its next move, all that the queries have placed.
        scene = std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| assert_eq!(answers(&scene, round), expected));
            }
            _ = scene.query_world();
            scene.clone()
        });
    }
}
