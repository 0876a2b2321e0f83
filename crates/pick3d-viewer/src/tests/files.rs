use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::dvec3;

use super::{User, facing_tiles, tiles};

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
fn files_open_by_drop_and_by_dialog() {
    let folder = tempfile::tempdir().unwrap();
    let path = tiles(folder.path());
    std::fs::copy(&path, folder.path().join("copy.obj")).unwrap();
    let mut user = User::new();
    user.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    user.step();
    user.finish_loading();
    assert_eq!(user.viewer().editor.document.title(), "tiles.obj");

    user.key(Modifiers::COMMAND, Key::O);
    user.0.run_steps(2);
    user.send(Event::Text("copy.obj".into()));
    user.key(Modifiers::NONE, Key::Enter);
    user.finish_loading();
    assert_eq!(user.viewer().editor.document.title(), "copy.obj");
}

#[test]
fn the_selection_is_exported_as_json_and_as_a_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    for keys in [Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT] {
        user.key(keys, Key::E);
        user.0.run_steps(2);
        user.press("Export");
    }
    let json = std::fs::read(folder.path().join("tiles-selection.json")).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(json["selected"][0]["faces"], serde_json::json!([1]), "{json}");
    let bounds =
        pick3d_io::load(folder.path().join("tiles-selection.obj")).unwrap().scene().bounds().unwrap();
    assert_eq!((bounds.min(), bounds.max()), ([1.0, 0.0, 0.0], [2.0, 1.0, 0.0]));
}

#[test]
fn an_exported_mesh_has_the_selected_objects_children() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crate.obj");
    let mut user = User::new();
    user.press("crate");
    crate::export::Export::Faces.write(&user.viewer().editor, &path).unwrap();
    let scene = pick3d_io::load(path).unwrap().into_scene();
    assert!(scene.objects().map(|id| scene.object(id).unwrap().name()).eq(["crate", "parcel"]));
}
