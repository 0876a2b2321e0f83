//! No work is lost.

use std::path::Path;

use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId, vec2};
use egui_kittest::kittest::Queryable;
use glam::dvec3;

use super::files::{drop_file, face_count};
use super::{User, facing_tiles};

/// The tiles, with the right one deleted.
fn edited_tiles(folder: &Path) -> User {
    let mut user = facing_tiles(folder);
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    user.key(Modifiers::NONE, Key::Delete);
    user
}

fn title(user: &User) -> &str {
    user.viewer().window_title.trim_end_matches(" – pick3d viewer")
}

fn is_asked_to_save(user: &mut User) -> bool {
    user.0.run_steps(2);
    user.0.query_by_label("Save the changes to tiles.obj?").is_some()
}

fn has_sent(user: &User, command: &ViewportCommand) -> bool {
    user.0.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
}

/// As the window's close button does. Tells whether the window would close.
fn close(user: &mut User) -> bool {
    user.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    user.step();
    !has_sent(user, &ViewportCommand::CancelClose)
}

#[test]
fn the_title_is_marked_while_the_document_differs_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = edited_tiles(folder.path());
    assert_eq!(title(&user), "*tiles.obj");
    user.key(Modifiers::COMMAND, Key::Z);
    user.key(Modifiers::NONE, Key::H);
    assert_eq!(title(&user), "tiles.obj");
    user.key(Modifiers::COMMAND, Key::Z);
    user.key(Modifiers::NONE, Key::Delete);

    let saved = folder.path().join("saved.obj");
    let requests = user.answer_dialogs([&saved]);
    user.key(Modifiers::COMMAND, Key::S);
    assert_eq!((title(&user), face_count(&saved)), ("saved.obj", 2));
    user.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(title(&user), "*saved.obj");
    user.key(Modifiers::COMMAND, Key::Y);
    assert_eq!(title(&user), "saved.obj");

    // Another edit at the same depth of the history is not the one that was saved.
    user.key(Modifiers::COMMAND, Key::Z);
    user.key(Modifiers::COMMAND, Key::I);
    user.key(Modifiers::NONE, Key::Delete);
    assert_eq!(title(&user), "*saved.obj");
    user.key(Modifiers::COMMAND, Key::S);
    assert_eq!((title(&user), face_count(&saved)), ("saved.obj", 1));
    assert!(requests.borrow().iter().map(|request| request.name.as_deref()).eq([Some("tiles-edited.obj")]));
}

#[test]
fn a_save_has_the_moves_and_the_hidden_objects_and_an_export_only_what_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, exported] = ["saved.obj", "exported.obj"].map(|name| folder.path().join(name));
    let mut user = User::new();
    user.press("Move");
    let ball = user.pixel_of("red ball");
    user.drag(&[ball, ball + vec2(0.0, -20.0), ball + vec2(0.0, -60.0)]);
    assert_eq!(title(&user), "*Built-in scene");
    user.press("crate");
    user.key(Modifiers::NONE, Key::H);
    user.press("leaf");
    user.key(Modifiers::NONE, Key::Delete);
    user.answer_dialogs([&saved, &exported]);
    for key in [Key::S, Key::E] {
        user.key(Modifiers::COMMAND, key);
        // An OBJ file has no lights or cameras.
        user.key(Modifiers::NONE, Key::Escape);
    }
    assert!(user.object("parcel").is_hidden());

    for (path, has_hidden) in [(saved, true), (exported, false)] {
        let scene = pick3d_io::load(path).unwrap().into_scene();
        let find = |name| scene.objects().map(|id| scene.object(id).unwrap()).find(|it| it.name() == name);
        assert_eq!(["floor", "parcel", "leaf"].map(|name| find(name).is_some()), [true, has_hidden, false]);
        let bounds = find("red ball").unwrap().bounds().unwrap();
        let middle = glam::DVec3::from(bounds.min()).midpoint(bounds.max().into());
        assert!(middle.y > 0.8 && middle.distance(user.position("red ball")) < 1e-3);
    }
}

#[test]
fn closing_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    assert!(close(&mut facing_tiles(folder.path())));
    let mut user = edited_tiles(folder.path());
    assert!(!close(&mut user) && is_asked_to_save(&mut user));
    user.press("Cancel");
    assert!(!close(&mut user) && is_asked_to_save(&mut user));

    // To cancel the save is to stay.
    user.answer_dialogs::<&Path>([]);
    user.press("Save");
    assert!(!is_asked_to_save(&mut user) && !close(&mut user));

    let saved = folder.path().join("saved.obj");
    user.answer_dialogs([&saved]);
    user.press("Save");
    user.step();
    assert!(user.viewer().files.is_closing && close(&mut user));
    assert_eq!(face_count(&saved), 2);
}

#[test]
fn opening_dropping_and_starting_anew_ask_first() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("other.obj");
    std::fs::write(&other, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    for (key, expected) in
        [(Some(Key::O), "other.obj"), (Some(Key::N), "Built-in scene"), (None, "other.obj")]
    {
        let mut user = edited_tiles(folder.path());
        user.answer_dialogs([&other]);
        for (answer, expected) in [("Cancel", "*tiles.obj"), ("Discard", expected)] {
            match key {
                Some(key) => user.key(Modifiers::COMMAND, key),
                None => drop_file(&mut user, &other),
            }
            assert!(is_asked_to_save(&mut user));
            user.press(answer);
            user.step();
            user.finish_loading();
            assert_eq!(title(&user), expected);
        }
    }
}

#[test]
fn agreeing_to_lose_changes_does_not_outlast_a_load_that_failed() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = edited_tiles(folder.path());
    drop_file(&mut user, &folder.path().join("missing.obj"));
    user.press("Discard");
    user.finish_loading();
    user.key(Modifiers::COMMAND, Key::N);
    assert!(is_asked_to_save(&mut user));
}

#[test]
fn changes_that_are_newer_than_a_load_are_asked_about_when_it_ends() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = edited_tiles(folder.path());
    user.open(&folder.path().join("tiles.obj"));
    assert!(is_asked_to_save(&mut user));
    user.press("Discard");
    user.step();
    assert_eq!(title(&user), "tiles.obj");
}

#[test]
fn a_save_that_fails_asks_again_and_keeps_the_mark() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = edited_tiles(folder.path());
    user.answer_dialogs([folder.path().join("no folder/saved.obj")]);
    user.key(Modifiers::COMMAND, Key::N);
    user.press("Save");
    user.0.run_steps(3);
    let cause = user.0.get_by_label_contains("os error").value().unwrap();
    assert!(cause.contains("saved.obj") && user.0.query_by_label("Choose another name").is_some(), "{cause}");
    assert_eq!((title(&user), &user.viewer().editor.notice), ("*tiles.obj", &None));
}
