use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::dvec3;

use super::{User, facing_tiles, tiles};
use crate::file_dialog::DialogAnswer;

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub(super) fn drop_file(user: &mut User, path: &Path) {
    user.0.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
    user.step();
}

pub(super) fn face_count(path: &Path) -> usize {
    pick3d::Selection::all(pick3d_io::load(path).unwrap().scene(), pick3d::Target::Face).len()
}

#[test]
fn a_bad_file_shows_its_error_and_keeps_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let bad = folder.path().join("bad.obj");
    std::fs::write(&bad, "v 0 0 0\nf 1 2 3\n").unwrap();
    let mut user = User::new();
    user.press("red ball");
    user.open(&bad);
    assert!(user.0.query_by_label_contains("bad.obj: line 2").is_some(), "{:?}", user.viewer().error);
    assert_eq!(user.selected(), ["red ball"]);
    user.press("Dismiss");
    assert_eq!(user.viewer().error, None);
}

#[test]
fn an_error_goes_away_with_time_or_with_the_next_command() {
    let mut user = User::new();
    user.open(Path::new("missing.obj"));
    user.0.run_steps(50);
    assert!(user.0.query_by_label_contains("missing.obj").is_some());
    user.0.run_steps(80);
    assert!(user.0.query_by_label_contains("missing.obj").is_none());
    user.open(Path::new("missing.obj"));
    user.key(Modifiers::NONE, Key::L);
    assert_eq!(user.viewer().error, None);
}

#[test]
fn files_open_by_drop_and_by_dialog() {
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (tiles(folder.path()), folder.path().join("copy.obj"));
    std::fs::copy(&path, &copy).unwrap();
    let mut user = User::new();
    drop_file(&mut user, &path);
    user.finish_loading();
    assert_eq!(user.viewer().editor.title(), "tiles.obj");

    let requests = user.answer_dialogs([copy]);
    user.key(Modifiers::COMMAND, Key::O);
    user.finish_loading();
    assert_eq!(user.viewer().editor.title(), "copy.obj");
    assert_eq!(requests.borrow()[0].folder, folder.path());
}

#[test]
fn the_selection_is_exported_as_json_and_as_a_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    let [json, mesh] = ["part.json", "part.obj"].map(|name| folder.path().join(name));
    user.answer_dialogs([&json, &mesh]);
    (0..2).for_each(|_| user.key(Modifiers::COMMAND, Key::E));
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(json).unwrap()).unwrap();
    assert_eq!(json["selected"][0]["faces"], serde_json::json!([1]), "{json}");
    let bounds = pick3d_io::load(mesh).unwrap().scene().bounds().unwrap();
    assert_eq!((bounds.min(), bounds.max()), ([1.0, 0.0, 0.0], [2.0, 1.0, 0.0]));
}

#[test]
fn an_exported_mesh_has_the_selected_objects_children() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crate.obj");
    let mut user = User::new();
    user.press("crate");
    user.answer_dialogs([&path]);
    user.key(Modifiers::COMMAND, Key::E);
    let scene = pick3d_io::load(path).unwrap().into_scene();
    assert!(scene.objects().map(|id| scene.object(id).unwrap().name()).eq(["crate", "parcel"]));
}

#[test]
fn the_hidden_faces_of_a_selected_object_are_not_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    user.key(Modifiers::NONE, Key::H);
    user.press("tiles");
    user.answer_dialogs([folder.path().join("part.obj")]);
    user.key(Modifiers::COMMAND, Key::E);
    assert_eq!(face_count(&folder.path().join("part.obj")), 2);
}

#[test]
fn a_wrong_extension_is_asked_about_again_and_none_gets_the_default() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    let requests = user.answer_dialogs(["part.fbx", "part"].map(|name| folder.path().join(name)));
    user.key(Modifiers::COMMAND, Key::E);
    user.0.run_steps(2);
    assert!(user.0.query_by_label_contains("A .fbx file cannot be written. Use one of .glb, .obj").is_some());
    user.press("Choose another name");
    user.step();
    assert_eq!(requests.borrow()[1].name.as_deref(), Some("part.fbx"));
    assert_eq!(face_count(&folder.path().join("part.obj")), 3);
}

#[test]
fn a_default_extension_does_not_replace_a_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    let source = folder.path().join("tiles.obj");
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    for (answer, count) in [("Cancel", 3), ("Replace", 1)] {
        user.answer_dialogs([folder.path().join("tiles")]);
        user.key(Modifiers::COMMAND, Key::E);
        user.press(answer);
        assert_eq!(face_count(&source), count);
    }
}

#[test]
fn with_no_system_dialog_the_path_is_typed() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.script_dialogs(vec![DialogAnswer::Unavailable]);
    user.key(Modifiers::COMMAND, Key::S);
    assert!(user.0.query_by_label_contains("file dialog did not open").is_some());
    for (name, is_refused) in [("typed.json", true), ("typed.stl", false)] {
        user.0.run_steps(2);
        user.key(Modifiers::COMMAND, Key::A);
        user.send(Event::Text(name.into()));
        user.key(Modifiers::NONE, Key::Enter);
        assert_eq!(user.0.query_by_label_contains("A .json file cannot be written").is_some(), is_refused);
    }
    assert_eq!(face_count(&folder.path().join("typed.stl")), 6);
}
