//! A scene that changes while a renderer keeps its meshes, or has yet to return its pixels.

use glam::{DMat4, DVec3};
use pick3d::id_buffer::{Area, AsyncIdRenderer, FrameQueue, Granularity, IdRenderer};
use pick3d::{AlphaMask, Cutout, Object, Pose, Rig, Scene};
use pick3d_testkit::meshes;

use crate::compare::{matches_rays, owner_at};
use crate::scenes::{add, mesh, quad_grid, views};

/// Nothing that a renderer keeps outlives an edit.
pub fn edits_show_in_the_next_frame(renderer: &mut impl IdRenderer) {
    let (mut scene, [view, _], grid) = (Scene::new(), views(), meshes::grid(3));
    add(&mut scene, quad_grid(1, [-2.0; 2], [1.0; 2], -2.0));
    let geometry = scene.add_geometry(mesh(&grid));
    let object = scene.add(Object::new(geometry)).unwrap();
    let stretched = grid.clone().map(|point| point * DVec3::new(1.8, 0.7, 1.0)).positions;
    let cutout = |alpha: [u8; 2]| {
        let uvs = Vec::from_iter(grid.positions.iter().map(|&[x, y, _]| [x, y]));
        let mask = AlphaMask::new([2, 1], &alpha, 0.5).unwrap();
        Cutout::new(&uvs).unwrap().mask(0..18, mask, Cutout::IDENTITY).ok()
    };
    let pose = |scene: &mut Scene, weight: f64| {
        scene.object_mut(object).unwrap().set_pose(Pose::new().morph_weights(&[weight]).ok()).unwrap();
    };
    let turn = DMat4::from_rotation_z(0.6).to_cols_array_2d();
    let edits: [&dyn Fn(&mut Scene); 10] = [
        &|_| {},
        &|scene| scene.object_mut(object).unwrap().set_transform(turn).unwrap(),
        &|scene| scene.set_vertices(geometry, 0, &stretched).unwrap(),
        &|scene| scene.set_cutout(geometry, cutout([0, 255])).unwrap(),
        &|scene| scene.set_cutout(geometry, cutout([255, 0])).unwrap(),
        &|scene| scene.set_rig(geometry, Rig::new().morph_target(&grid.positions).unwrap()).unwrap(),
        &|scene| pose(scene, 0.5),
        &|scene| pose(scene, -0.4),
        &|scene| scene.remove(object).unwrap(),
        &|scene| {
            scene.remove_geometry(geometry).unwrap();
            add(scene, mesh(&meshes::cube(1)));
        },
    ];
    for edit in edits {
        edit(&mut scene);
        matches_rays(renderer, scene.query(&view));
    }
}

/// The object is removed, and its slot reused, before the pixels arrive.
pub fn a_late_buffer_names_what_was_drawn(renderer: &mut impl IdRenderer) {
    let (mut scene, [view, _], cursor) = (Scene::new(), views(), [30.5, 20.5]);
    let old = add(&mut scene, mesh(&meshes::cube(2)));
    let hit = scene.query(&view).pick(cursor).unwrap().unwrap();
    let plan = scene.query(&view).plan(Area::Around { cursor, radius: 3.0 }, Granularity::Element).unwrap();
    assert!(!renderer.render(plan.clone()).unwrap().is_stale(&scene));

    let geometry = scene.object(old).unwrap().geometry().unwrap();
    scene.remove(old).unwrap();
    scene.remove_geometry(geometry).unwrap();
    let new = add(&mut scene, quad_grid(1, [-2.0; 2], [2.0; 2], 0.0));
    assert_eq!(new.index(), old.index());

    let late = renderer.render(plan).unwrap();
    assert!(late.is_stale(&scene));
    assert_eq!(owner_at(&late, cursor).unwrap().0, old);
    assert_eq!(late.hit(cursor).unwrap(), Some(hit));
    assert!(old != new && scene.object(old).is_err());
}

/// Plans of different sizes and scenes are in flight together, and one that is waited for takes none of theirs.
pub fn queued_frames_arrive_in_order<R: AsyncIdRenderer>(renderer: &mut R) {
    let (mut scene, [view, _], cursor) = (Scene::new(), views(), [30.5, 20.5]);
    let (mut frames, mut expected) = (FrameQueue::<R>::new(), Vec::new());
    assert!(frames.poll().unwrap().is_none());
    for (cells, radius) in [(1, 2), (2, 0), (3, 2), (4, 5)] {
        let object = add(&mut scene, mesh(&meshes::cube(cells)));
        let (query, area) = (scene.query(&view), Area::Around { cursor, radius: radius.into() });
        frames.push(renderer.start(query.plan(area, Granularity::Element).unwrap()).unwrap());
        expected.push(([2 * radius + 1; 2], query.pick(cursor).unwrap().unwrap()));
        scene.remove(object).unwrap();
    }
    assert_eq!(scene.query(&view).by_buffer(renderer).pick(cursor).unwrap(), None);

    for (left, (size, hit)) in (1..=4).rev().zip(expected) {
        assert_eq!(frames.in_flight(), left);
        let buffer = std::iter::repeat_with(|| frames.poll().unwrap()).flatten().next().unwrap();
        assert_eq!((buffer.size(), buffer.hit(cursor).unwrap()), (size, Some(hit)));
    }
    assert!(frames.in_flight() == 0 && frames.poll().unwrap().is_none());
}
