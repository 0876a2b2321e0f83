use std::fmt::Write;
use std::path::Path;

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::dvec3;
use pick3d::Target;

use super::{User, facing_tiles};

/// Looks squarely at two rows of five unit squares. The lower row is numbered first, from the left.
fn facing_strip(folder: &Path) -> User {
    let mut obj = String::from("o strip\n");
    (0..18).for_each(|vertex| writeln!(obj, "v {} {} 0", vertex % 6, vertex / 6).unwrap());
    (1..=5).chain(7..=11).for_each(|at| writeln!(obj, "f {at} {} {} {}", at + 1, at + 7, at + 6).unwrap());
    std::fs::write(folder.join("strip.obj"), obj).unwrap();
    User::facing(&folder.join("strip.obj"))
}

fn shown_objects(user: &User) -> Vec<&str> {
    let document = &user.viewer().editor.document;
    document.objects().filter(|&object| document.omissions().shows(object)).map(|it| it.name()).collect()
}

#[test]
fn hiding_isolating_showing_and_deleting_faces_are_each_undone_and_redone() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    let state = |user: &User| {
        let omitted = user.viewer().editor.document.omitted(Target::Face);
        [omitted.elements(user.object("tiles").id()).collect(), user.selected_elements("tiles")]
    };
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    let mut states = vec![state(&user)];
    for (modifiers, key, omitted, selected) in [
        (Modifiers::SHIFT, Key::H, vec![0, 2], vec![1]),
        (Modifiers::ALT, Key::H, vec![], vec![1]),
        (Modifiers::NONE, Key::Delete, vec![1], vec![]),
        (Modifiers::COMMAND, Key::I, vec![1], vec![0, 2]),
        (Modifiers::NONE, Key::H, vec![0, 1, 2], vec![]),
        (Modifiers::ALT, Key::H, vec![1], vec![]),
        (Modifiers::COMMAND, Key::A, vec![1], vec![0, 2]),
    ] {
        user.key(modifiers, key);
        states.push([omitted, selected]);
        assert_eq!(Some(&state(&user)), states.last(), "after {key:?}");
    }
    for expected in states.iter().rev().skip(1) {
        user.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(state(&user), *expected);
    }
    for expected in &states[1..] {
        user.key(Modifiers::COMMAND, Key::Y);
        assert_eq!(state(&user), *expected);
    }
}

#[test]
fn an_isolated_object_keeps_its_children_and_not_its_parent() {
    let mut user = User::new();
    let count = shown_objects(&user).len();
    user.press("crate");
    user.key(Modifiers::SHIFT, Key::H);
    assert_eq!(shown_objects(&user), ["crate", "parcel"]);
    user.key(Modifiers::COMMAND, Key::A);
    assert_eq!(user.selected(), ["crate", "parcel"]);
    user.key(Modifiers::NONE, Key::Delete);
    user.key(Modifiers::ALT, Key::H);
    assert_eq!(shown_objects(&user).len(), count - 2);
    assert!(user.0.query_by_label("parcel").is_none());
    (0..5).for_each(|_| user.key(Modifiers::COMMAND, Key::Z));
    assert_eq!(shown_objects(&user).len(), count);
}

#[test]
fn the_outliners_eye_is_a_step_to_undo() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("tiles");
    user.press("Hide");
    assert!(shown_objects(&user).is_empty() && user.selected().is_empty());
    user.key(Modifiers::COMMAND, Key::Z);
    assert_eq!((shown_objects(&user), user.selected()), (vec!["tiles"], vec!["tiles".to_owned()]));
}

#[test]
fn growing_and_linking_stop_at_deleted_faces() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_strip(folder.path());
    user.press("Face");
    for y in [0.5, 1.5] {
        user.click(user.pixel(dvec3(2.5, y, 0.0)));
        user.key(Modifiers::NONE, Key::Delete);
    }
    for modifiers in [Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT] {
        user.click(user.pixel(dvec3(0.5, 0.5, 0.0)));
        user.key(modifiers, Key::L);
        assert_eq!(user.selected_elements("strip"), [0, 1, 5, 6]);
    }
    for key in [Key::CloseBracket, Key::OpenBracket] {
        user.key(Modifiers::NONE, key);
        assert_eq!(user.selected_elements("strip"), [0, 1, 5, 6]);
    }
    user.press("Vertex");
    for (modifiers, key) in [(Modifiers::NONE, Key::CloseBracket), (Modifiers::COMMAND, Key::L)] {
        user.key(modifiers, key);
        assert_eq!(user.selected_elements("strip"), [0, 1, 2, 6, 7, 8, 12, 13, 14]);
    }
}

#[test]
fn deleting_a_vertex_takes_its_shown_faces_and_spares_the_hidden_ones() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_strip(folder.path());
    user.press("Face");
    user.click(user.pixel(dvec3(0.5, 0.5, 0.0)));
    user.key(Modifiers::NONE, Key::H);
    user.press("Vertex");
    user.click(user.pixel(dvec3(1.0, 1.0, 0.0)));
    user.key(Modifiers::NONE, Key::Delete);
    let deleted = &user.viewer().editor.document.omissions().deleted;
    assert!(deleted.faces.elements(user.object("strip").id()).eq([1, 5, 6]));
}

#[test]
fn faces_come_back_after_a_visit_to_object_mode() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    user.press("Object");
    assert_eq!(user.selected(), ["tiles"]);
    user.press("Face");
    assert_eq!(user.selected_elements("tiles"), [1]);
}

#[test]
fn keys_select_loops_and_rings() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_strip(folder.path());
    user.press("Edge");
    user.click(user.pixel(dvec3(2.5, 1.0, 0.0)));
    for (key, count) in [(Key::L, 5), (Key::R, 3), (Key::F, 2)] {
        user.key(Modifiers::ALT, key);
        assert_eq!(user.selected_elements("strip").len(), count, "{key:?}");
        user.key(Modifiers::COMMAND, Key::Z);
    }
}

#[test]
fn a_hidden_face_covers_nothing_from_rays_or_id_buffers() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    let [corner, middle] = [0.1, 0.5].map(|at| user.pixel(dvec3(at, at, 0.0)));
    user.click(middle);
    user.key(Modifiers::NONE, Key::H);
    for method in ["Id buffer", "Ray"] {
        user.press(method);
        for path in [&[middle][..], &[corner, middle]] {
            user.key(Modifiers::ALT, Key::A);
            user.drag(path);
            assert_eq!(user.selected_elements("tiles"), [2], "by {method}");
        }
    }
}
