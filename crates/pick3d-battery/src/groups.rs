//! Groups of faces, hidden and selected.

use glam::{DMat4, DVec3};
use pick3d::id_buffer::IdRenderer;
use pick3d::{Object, Region, Scene, Target};
use pick3d_testkit::meshes;

use crate::compare::matches_rays;
use crate::scenes::{SIZE, instance, mesh, ortho_view, quad_grid, views};

/// Each instance of one mesh leaves out its own groups, and the next frame shows a change.
pub fn hidden_groups_are_not_drawn(renderer: &mut impl IdRenderer) {
    let (mut scene, ball) = (Scene::new(), mesh(&meshes::bumpy_ball(3, 1)));
    let groups = Vec::from_iter((0..ball.face_count() as u32).map(|face| face / 5 % 4 * 1_000_000_000));
    let ball = scene.add_geometry(ball.with_groups(&groups).unwrap());
    let at = |x: f64| instance(ball, DMat4::from_translation(DVec3::X * x));
    let left = scene.add(at(-0.9).hidden_groups([0, 3_000_000_000])).unwrap();
    scene.add(at(0.9).isolated_groups([0])).unwrap();
    for (view, hidden) in views().iter().zip([1_000_000_000, 2_000_000_000]) {
        matches_rays(renderer, scene.query(view));
        scene.object_mut(left).unwrap().set_hidden_groups([hidden]);
    }
}

/// A marquee takes the groups that own a pixel, which a hidden one neither does nor prevents.
pub fn marquees_select_groups(renderer: &mut impl IdRenderer) {
    let (mut scene, view) = (Scene::new(), ortho_view(SIZE));
    let [front, back] = [0.0, -5.0].map(|z| {
        let sheet = quad_grid(2, [4.2, 4.3], [44.1, 44.4], z).with_groups(&[7, 7, 20, 20, 300, 300, 7, 7]);
        let sheet = scene.add_geometry(sheet.unwrap());
        scene.add(Object::new(sheet)).unwrap()
    });
    scene.object_mut(front).unwrap().set_hidden_groups([20]);
    let (query, all) = (scene.query(&view).visible_only(), Region::rectangle([0.0; 2], SIZE).unwrap());
    let groups = query.by_buffer(renderer).select(&all, Target::Group).unwrap();
    assert!(groups.elements(front).eq([7, 300]) && groups.elements(back).eq([20]), "{groups:?}");
}
