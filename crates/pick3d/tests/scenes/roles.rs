use pick3d::intersect::Sphere;
use pick3d::{Cull, Mesh, Outcome, Region, Scene, Selection, Snap, Target};

use crate::setup::{add, at, card, picked, selected, view};

#[test]
fn selectable_and_occluding_are_separate() {
    let (mut scene, view) = (Scene::new(), view());
    let (front, back) = (add(&mut scene, card(2.0), 1.0), add(&mut scene, card(1.0), 0.0));
    for (selectable, occluding, first, visible) in [
        (true, true, Some(front), vec![front]),
        (false, true, None, vec![]),
        (true, false, Some(front), vec![front, back]),
        (false, false, Some(back), vec![back]),
    ] {
        let mut object = scene.object_mut(front).unwrap();
        object.set_selectable(selectable);
        object.set_occluding(occluding);
        let query = scene.query(&view);
        assert_eq!(picked(query, 0.3, 0.1), first);
        assert_eq!(picked(query.x_ray(), 0.3, 0.1), first.or(Some(back)));
        assert_eq!(query.pick_any(at(1.5, 0.0)).unwrap(), selectable || occluding);
        assert_eq!(selected(query.visible_only(), [-3.0, -3.0, 3.0, 3.0]), visible);
        assert_eq!(selected(query, [-3.0, -3.0, 3.0, 3.0]).contains(&front), selectable);
        assert_eq!(Selection::all(&scene, Target::Object).contains_object(front), selectable);
        assert_eq!(query.snap(at(1.0, 1.0), 5.0, Snap::VERTEX).unwrap().is_some(), !occluding);
        let faces = query.snap_all(at(0.3, 0.1), 5.0, Snap::FACE).unwrap();
        assert_eq!(faces.iter().map(|face| face.object).collect::<Vec<_>>(), visible);
    }
}

#[test]
fn a_double_sided_object_is_not_culled() {
    let (mut scene, view) = (Scene::new(), view());
    let facing_away = Mesh::unindexed(&[[-4.0, -2.0, 0.0], [0.0, 4.0, 0.0], [4.0, -2.0, 0.0]]).unwrap();
    let (leaf, behind) = (add(&mut scene, facing_away, 1.0), add(&mut scene, card(1.0), 0.0));
    for (double_sided, seen) in [(false, behind), (true, leaf)] {
        scene.object_mut(leaf).unwrap().set_double_sided(double_sided);
        let mut bytes = Vec::new();
        scene.bake(&mut bytes).unwrap();
        for scene in [&scene, &Scene::from_baked(bytes).unwrap()] {
            let query = scene.query(&view).cull(Cull::Back);
            assert_eq!(picked(query, 0.3, 0.1), Some(seen));
            assert_eq!(selected(query.visible_only(), [-3.0, -3.0, 3.0, 3.0]), [seen]);
            assert_eq!(query.snap(at(1.0, 1.0), 5.0, Snap::VERTEX).unwrap().is_none(), double_sided);
        }
    }
}

#[test]
fn a_locked_wall_explains_itself_and_hides_nothing_that_lies_on_it() {
    let (mut scene, view) = (Scene::new(), view());
    let [wall, decal, _] =
        [(3.0, 1.0), (0.5, 1.0), (2.0, 0.0)].map(|(reach, z)| add(&mut scene, card(reach), z));
    scene.object_mut(wall).unwrap().set_selectable(false);
    assert_eq!(picked(scene.query(&view), 0.1, 0.2), Some(decal));
    let explanation = scene.query(&view).explain_pick(at(1.0, 0.2)).unwrap();
    let outcomes: Vec<_> = explanation.candidates.iter().map(|candidate| candidate.outcome).collect();
    assert_eq!((explanation.hit, outcomes), (None, vec![Outcome::Locked, Outcome::Behind]));
}

#[test]
fn a_proxy_stands_in_for_its_object_in_every_query() {
    let (mut scene, view) = (Scene::new(), view());
    let (door, behind) = (add(&mut scene, card(0.5), 0.0), add(&mut scene, card(1.0), -5.0));
    let ball = scene.add_geometry(Sphere::new([0.0; 3], 2.0).unwrap());
    scene.object_mut(door).unwrap().set_proxy(Some(ball)).unwrap();
    let query = scene.query(&view);
    assert_eq!(picked(query, 1.5, 0.0), Some(door));
    assert_eq!(selected(query.visible_only(), [-3.0, -3.0, 3.0, 3.0]), [door]);
    assert_eq!(query.x_ray().snap(at(0.5, 0.5), 5.0, Snap::VERTEX).unwrap(), None);
    assert!(scene.remove_geometry(ball).is_err());

    scene.object_mut(door).unwrap().set_proxy(None).unwrap();
    scene.remove_geometry(ball).unwrap();
    let everything = Region::circle(at(0.0, 0.0), 400.0).unwrap();
    let faces = scene.query(&view).visible_only().select(&everything, Target::Face).unwrap();
    assert_eq!(faces.objects().collect::<Vec<_>>(), [door, behind]);
}
