//! Clicking again in the same place.

use pick3d::{Cycler, ObjectId, Scene, View};

use crate::fixtures::*;

const HERE: [f64; 2] = [400.0, 300.0];

/// Three walls, from near to far.
fn stack(view: &View) -> (Scene, [ObjectId; 3]) {
    let mut scene = Scene::new();
    let [b, c, a] =
        [5.0, 6.0, 4.0].map(|depth| put(&mut scene, panel(view, [100.0; 2], [900.0; 2], depth, 1)));
    (scene, [a, b, c])
}

fn click(cycler: &mut Cycler, scene: &Scene, view: &View, cursor: [f64; 2]) -> Option<ObjectId> {
    cycler.click(&scene.query(view), cursor, 5.0).unwrap().map(|candidate| candidate.object)
}

#[test]
fn clicks_go_through_a_stack_wrap_round_and_start_again_elsewhere() {
    let (view, mut cycler) = (wide_view(100.0), Cycler::new());
    let (scene, [a, b, c]) = stack(&view);
    let cursors = [HERE, HERE, HERE, HERE, [450.0, 300.0], [450.0, 300.0]];
    assert_eq!(cursors.map(|cursor| click(&mut cycler, &scene, &view, cursor)), [a, b, c, a, a, b].map(Some));
}

#[test]
fn a_trembling_hand_still_cycles() {
    let (view, mut cycler) = (wide_view(100.0), Cycler::new());
    let (scene, walls) = stack(&view);
    let cursors = [HERE, [401.0, 300.0], [400.0, 299.0]];
    assert_eq!(cursors.map(|cursor| click(&mut cycler, &scene, &view, cursor)), walls.map(Some));
}

#[test]
fn a_click_on_nothing_starts_again() {
    let (view, mut cycler) = (wide_view(100.0), Cycler::new());
    let (scene, [a, ..]) = stack(&view);
    let cursors = [HERE, [10.0, 10.0], HERE];
    assert_eq!(cursors.map(|cursor| click(&mut cycler, &scene, &view, cursor)), [Some(a), None, Some(a)]);
}

#[test]
fn a_change_of_view_starts_again() {
    let (view, mut cycler) = (wide_view(100.0), Cycler::new());
    let (scene, [a, b, _]) = stack(&view);
    let views = [view, wide_view(50.0), wide_view(50.0)];
    assert_eq!(views.map(|view| click(&mut cycler, &scene, &view, HERE)), [a, a, b].map(Some));
}

#[test]
fn a_change_of_scene_starts_again() {
    let (view, mut cycler) = (wide_view(100.0), Cycler::new());
    let (mut scene, [a, b, _]) = stack(&view);
    assert_eq!(click(&mut cycler, &scene, &view, HERE), Some(a));
    add(&mut scene, square(), shift(0.0, 0.0, 50.0));
    assert_eq!([(); 2].map(|()| click(&mut cycler, &scene, &view, HERE)), [a, b].map(Some));
}
