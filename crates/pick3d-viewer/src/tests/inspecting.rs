use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};

use super::{User, facing_tiles};

/// Looks down on four points, two of which are under the one at the origin.
fn above_points(folder: &Path) -> User {
    std::fs::write(folder.join("points.xyz"), "0 0 0\n0 0 -1\n0 0 -2\n3 1 0\n").unwrap();
    let mut user = User::new();
    user.open(&folder.join("points.xyz"));
    user.key(Modifiers::COMMAND, Key::Num7);
    user.key(Modifiers::NONE, Key::Num5);
    user
}

#[test]
fn the_panel_reads_the_snapped_point_until_the_cursor_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Snap");
    user.move_to(user.pixel(dvec3(1.0, 1.0, 0.0)) + vec2(4.0, 4.0));
    user.step();
    let shown = |user: &User| ["1   1   0", "from the camera"].map(|it| user.0.query_by_label(it).is_some());
    assert_eq!(shown(&user), [true; 2]);
    user.send(Event::PointerGone);
    user.step();
    assert_eq!(shown(&user), [false; 2]);
}

#[test]
fn a_picked_point_is_not_called_missed() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = above_points(folder.path());
    user.move_to(user.pixel(DVec3::ZERO) + vec2(3.0, -3.0));
    user.step();
    assert!(user.0.query_by_label("picked nearby").is_some() && user.0.query_by_label("missed").is_none());
}

#[test]
fn a_lasso_says_how_many_hidden_points_it_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = above_points(folder.path());
    user.press("Lasso");
    let mut lasso = |point| {
        user.drag(&[vec2(-20.0, 20.0), vec2(20.0, 20.0), vec2(0.0, -20.0)].map(|it| user.pixel(point) + it));
        let outcome = (user.viewer().editor.selection().len(), user.viewer().editor.notice.clone());
        user.key(Modifiers::ALT, Key::Z);
        outcome
    };
    let notice = "Left out 2 points hidden behind others. X-ray (Alt+Z) takes those too.";
    assert_eq!(lasso(DVec3::ZERO), (1, Some(notice.into())));
    assert_eq!(lasso(DVec3::ZERO), (3, None));
    assert_eq!(lasso(dvec3(3.0, 1.0, 0.0)), (1, None));
}
