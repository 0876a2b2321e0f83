use std::collections::BTreeMap;

use glam::{DMat4, DVec3};
use pick3d::intersect::{Plane, Sphere};
use pick3d::{
    Error, GeometryId, Marker, Mesh, Object, ObjectId, PointCloud, Ray, Region, Scene, Snap, Target,
};
use pick3d_testkit::{Random, meshes};

use crate::setup::{add, at, card, view};

pub(crate) fn stock(scene: &mut Scene) -> [GeometryId; 5] {
    let (ball, soup) = (meshes::bumpy_ball(2, 1), meshes::soup(12, 0.5, &mut Random::new(1)));
    [
        scene.add_geometry(Mesh::new(&ball.positions_f32(), &ball.indices).unwrap()),
        scene.add_geometry(Mesh::new(&soup.positions, &soup.indices).unwrap()),
        scene.add_geometry(Sphere::new([0.0; 3], 0.6).unwrap()),
        scene.add_geometry(PointCloud::new(&soup.positions).unwrap()),
        scene.add_geometry(Marker::new(30.0).unwrap()),
    ]
}

/// The same objects, added to a new scene. Tags tell which is which.
fn rebuilt(scene: &Scene) -> Scene {
    let mut fresh = Scene::new();
    stock(&mut fresh);
    fresh.set_sections(scene.sections());
    let roots = scene.objects().filter(|&id| scene.object(id).unwrap().parent().is_none());
    let mut pending: Vec<(ObjectId, Option<ObjectId>)> = roots.map(|root| (root, None)).collect();
    while let Some((id, parent)) = pending.pop() {
        let old = scene.object(id).unwrap();
        let mut object = (old.geometry().map_or_else(Object::group, Object::new).transform(old.transform()))
            .tag(old.tag())
            .hidden(old.is_hidden())
            .selectable(old.is_selectable())
            .occluding(old.is_occluding())
            .sections(old.sections());
        object = parent.into_iter().fold(object, Object::parent);
        let added = fresh.add(old.proxy().into_iter().fold(object, Object::proxy)).unwrap();
        pending.extend(old.children().map(|child| (child, Some(added))));
    }
    fresh
}

/// Every kind of query, with objects named by tag.
fn answers(scene: &Scene, seed: u64) -> Vec<String> {
    let (mut random, view, mut answers) = (Random::new(seed), view(), Vec::new());
    let (query, point) = (scene.query(&view), random.point(3.0));
    let (cursor, tag) = (at(point.x, point.y), |id| scene.object(id).unwrap().tag());
    for _ in 0..8 {
        let hits = query.cast_all(&Ray::new(random.point(4.0), random.direction()).unwrap());
        answers.extend(hits.iter().map(|hit| format!("{:?}", (hit.tag, hit.face, hit.distance))));
    }
    let snapped =
        query.snap(cursor, 60.0, Snap::VERTEX).unwrap().into_iter().chain(query.click(cursor, 20.0).unwrap());
    answers.extend(snapped.map(|snapped| format!("{:?}", (snapped.tag, snapped.feature, snapped.point))));
    let region = Region::circle(cursor, 70.0).unwrap();
    for selection in [
        query.select(&region, Target::Vertex).unwrap(),
        query.visible_only().select(&region, Target::Face).unwrap(),
        query.select_volume(Sphere::new(point, 1.5).unwrap(), Target::Edge),
    ] {
        let by_tag: BTreeMap<u64, Vec<u32>> =
            selection.objects().map(|id| (tag(id), selection.elements(id).collect())).collect();
        answers.push(format!("{by_tag:?}"));
    }
    answers
}

pub(crate) fn edit(scene: &mut Scene, geometries: &[GeometryId], random: &mut Random, tag: u64) {
    let ids: Vec<ObjectId> = scene.objects().collect();
    let geometry = geometries[random.below(geometries.len())];
    let reach = if random.chance(0.02) { 300.0 } else { 3.0 };
    let mut transform = random.transform(reach);
    if random.chance(0.03) {
        transform *= DMat4::from_scale(DVec3::new(1.0, 0.0, 1.0));
    }
    let (columns, plane) =
        (transform.to_cols_array_2d(), Plane::new(random.point(1.0), random.direction()).unwrap());
    if ids.len() < 40 {
        scene.add(Object::new(geometry).transform(columns).tag(tag)).unwrap();
        return;
    }
    let [id, other] = [(); 2].map(|()| ids[random.below(ids.len())]);
    let mut object = scene.object_mut(id).unwrap();
    match random.below(14) {
        0 => drop(scene.add(Object::new(geometry).transform(columns).parent(id).tag(tag)).unwrap()),
        1 => scene.remove(id).unwrap(),
        2 => drop(object.set_parent(random.chance(0.6).then_some(other))),
        3 => object.set_hidden(random.chance(0.3)),
        4 => object.set_geometry(random.chance(0.9).then_some(geometry)).unwrap(),
        5 => object.set_proxy(random.chance(0.3).then_some(geometry)).unwrap(),
        6 => object.set_selectable(random.chance(0.7)),
        7 => object.set_occluding(random.chance(0.7)),
        8 => object.set_sections(&[plane][..random.below(2)]),
        9 => scene.set_sections(&[plane][..random.below(5) / 4]),
        10 => {
            let moved =
                ids.iter().take(random.below(20)).map(|&id| (id, random.transform(3.0).to_cols_array_2d()));
            scene.set_transforms(moved).unwrap();
        }
        _ => object.set_transform(columns).unwrap(),
    }
}

#[test]
fn an_edited_scene_answers_as_a_freshly_built_one() {
    let (mut scene, mut random) = (Scene::new(), Random::new(7));
    let geometries = stock(&mut scene);
    let mut found = 0;
    for round in 0..400 {
        (0..=random.below(3) as u64)
            .for_each(|step| edit(&mut scene, &geometries, &mut random, 3 * round + step));
        let edited = answers(&scene, round);
        assert_eq!(edited, answers(&rebuilt(&scene), round), "round {round}");
        found += edited.len();
    }
    assert!(found > 400 * 6, "{found}");
}

#[test]
fn many_threads_query_a_scene_that_was_just_edited() {
    let (mut scene, mut random) = (Scene::new(), Random::new(8));
    let geometries = stock(&mut scene);
    for round in 0..10 {
        (0..50).for_each(|step| edit(&mut scene, &geometries, &mut random, 50 * round + step));
        let (expected, start) = (answers(&rebuilt(&scene), round), std::sync::Barrier::new(8));
        std::thread::scope(|threads| {
            for _ in 0..8 {
                threads.spawn(|| {
                    start.wait();
                    assert_eq!(answers(&scene, round), expected);
                });
            }
        });
    }
}

#[test]
fn a_million_moves_do_not_slow_queries() {
    let (mut scene, mut random) = (Scene::new(), Random::new(9));
    let ball = scene.add_geometry(Sphere::new([0.0; 3], 0.3).unwrap());
    let mut anywhere = || DMat4::from_translation(random.point(10.0)).to_cols_array_2d();
    let ids: Vec<_> =
        (0..2000).map(|_| scene.add(Object::new(ball).transform(anywhere())).unwrap()).collect();
    let visits = |scene: &Scene| -> usize {
        let mut random = Random::new(1);
        let rays = (0..200).map(|_| Ray::new(random.point(10.0), random.direction()).unwrap());
        rays.map(|ray| scene.query_world().explain_cast(&ray).nodes_visited).sum()
    };
    let fresh = visits(&scene);
    for step in 0..1_000_000 {
        scene.object_mut(ids[step * 7 % ids.len()]).unwrap().set_transform(anywhere()).unwrap();
        if step % 9973 == 0 {
            assert!(visits(&scene) < fresh * 3 / 2, "{} against {fresh}", visits(&scene));
        } else if step % 100 == 0 {
            let _ = scene.query_world();
        }
    }
}

#[test]
fn stale_handles_and_bad_edits_are_errors_that_change_nothing() {
    let mut scene = Scene::new();
    let parent = add(&mut scene, card(1.0), 0.0);
    let child = scene.add(Object::group().parent(parent)).unwrap();
    assert!(scene.object_mut(parent).unwrap().set_parent(Some(child)).is_err());
    let moves = [(parent, [[2.0; 4]; 4]), (child, [[f64::NAN; 4]; 4])];
    assert!(scene.set_transforms(moves).is_err());
    assert_eq!(scene.object(parent).unwrap().transform(), DMat4::IDENTITY.to_cols_array_2d());

    scene.remove(parent).unwrap();
    let heir = add(&mut scene, card(1.0), 0.0);
    assert_eq!(scene.objects().collect::<Vec<_>>(), [heir]);
    assert!(heir.index() < 2);
    for stale in [parent, child] {
        assert_eq!(scene.remove(stale), Err(Error::UnknownObject));
        assert_eq!(scene.object_mut(heir).unwrap().set_parent(Some(stale)), Err(Error::UnknownObject));
    }
}

#[test]
fn every_link_of_a_deep_chain_can_be_moved_and_removed() {
    let (mut scene, view) = (Scene::new(), view());
    let mut chain = vec![scene.add(Object::group()).unwrap()];
    for link in 1..100_000 {
        chain.push(scene.add(Object::group().parent(chain[link - 1])).unwrap());
    }
    let tip = add(&mut scene, card(0.1), 0.0);
    scene.object_mut(tip).unwrap().set_parent(chain.last().copied()).unwrap();
    assert!(scene.query(&view).pick_any(at(0.0, 0.0)).unwrap());
    let step = DMat4::from_translation(DVec3::X * 2e-5).to_cols_array_2d();
    chain.iter().for_each(|&link| scene.object_mut(link).unwrap().set_transform(step).unwrap());
    assert!(scene.query(&view).pick_any(at(2.0, 0.0)).unwrap());
    scene.remove(chain[1]).unwrap();
    assert!(!scene.query(&view).pick_any(at(2.0, 0.0)).unwrap());
}
