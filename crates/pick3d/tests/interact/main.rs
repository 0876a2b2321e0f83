//! Drags, springs, the gizmo and the pointer tracker.

mod carrying;
mod drags;
mod gizmo;
mod pointer;
mod spring;

use glam::{DMat4, DVec2, DVec3};
use pick3d::interact::{Drag, Motion};
use pick3d::{Lens, ObjectId, Scene, View};

const CENTRE: DVec2 = DVec2::new(400.0, 300.0);

/// In perspective and orthographic, looking at the origin.
fn views_from(eye: impl Into<[f64; 3]>) -> [View; 2] {
    let eye = eye.into();
    [Lens::perspective(0.8, 0.1, 1000.0), Lens::orthographic(8.0, 0.1, 1000.0)]
        .map(|lens| View::look_at(eye, [0.0; 3], [0.0, 1.0, 0.0], lens, [800.0, 600.0]).unwrap())
}

fn on_screen(view: &View, point: impl Into<[f64; 3]>) -> DVec2 {
    view.project(point).unwrap().position.into()
}

fn aim(drag: &mut Drag, view: &View, cursor: DVec2) -> Motion {
    drag.aim(&Scene::new().query(view), cursor).unwrap()
}

fn shift(drag: &mut Drag, view: &View, cursor: DVec2) -> DVec3 {
    aim(drag, view, cursor).translation().into()
}

fn world(scene: &Scene, id: ObjectId) -> DMat4 {
    DMat4::from_cols_array_2d(&scene.object(id).unwrap().world_transform())
}

#[track_caller]
fn assert_near(found: impl Into<DVec3>, expected: impl Into<DVec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) < 1e-9, "{found} is not {expected}");
}
