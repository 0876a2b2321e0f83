use std::fs;

use pick3d::{Baked, Scene};
use pick3d_io::Format;
use serde_json::json;

use super::builder::*;
use super::*;

/// A skinned and animated arm with a proxy, and joints that can be markers.
fn arm() -> Gltf {
    let mut file = skins::arm();
    let mesh = file["meshes"][0].clone();
    let proxy = json!({"name": "arm_collision", "mesh": file.push("meshes", mesh), "skin": 0});
    file["nodes"][0]["children"] = json!([1, 2, file.push("nodes", proxy)]);
    file
}

pub(super) fn baked(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.bake_to(&mut bytes).unwrap();
    bytes
}

/// What is under the arm's tip at the end of its animation.
fn at_the_tip(mut model: Model) -> Vec<(String, f64)> {
    model.animate(Some(0), 1.0).unwrap();
    let name = |id| model.scene().object(id).unwrap().name().to_owned();
    hits(&model, [10.7, 0.1]).iter().map(|hit| (name(hit.object), hit.point[2].round())).collect()
}

#[test]
fn numbers_colours_pieces_and_warnings_survive() {
    let folder = tempfile::tempdir().unwrap();
    let [source, target] = ["kite.obj", "kite.any"].map(|name| folder.path().join(name));
    let kite =
        "mtllib a.mtl\nv 0 0 0\nv 9 9 9\nv 1 0 0\nv 0 1 0\nf 1 2\nf 1 3 4\nusemtl red\nf 4 3 1\nl 1 4\n";
    fs::write(&source, kite).unwrap();
    fs::write(folder.path().join("a.mtl"), "newmtl red\nKd 1 0 0\n").unwrap();
    assert_eq!(pick3d_io::bake(&source, &target).unwrap().len(), 1);
    assert!(pick3d_io::bake(&source, &source).is_err());

    let [model, opened] = [&source, &target].map(|path| pick3d_io::load(path).unwrap());
    assert_eq!(opened.format(), Format::Baked);
    assert_eq!(numbers(&opened), [(1, [0, 2, 3]), (2, [3, 2, 0])]);
    assert_eq!((triangles(&opened), lines(&opened)), (triangles(&model), lines(&model)));
    assert_eq!(triangles(&opened)[1].color, Some([1.0, 0.0, 0.0]));
    assert_eq!(warnings(&opened), warnings(&model));
    assert!(model.scene().objects().all(|id| opened.pieces(id).eq(model.pieces(id))));
    assert!(baked(&opened) == baked(&model));

    // The map outlives the file that it was made of.
    load(stl::TEXT).bake(&target).unwrap();
    assert_eq!(triangles(&opened), triangles(&model));
    assert_eq!(corners(&pick3d_io::load(&target).unwrap()), SQUARE_TRIANGLES);
}

#[test]
fn a_file_of_each_version_is_animated_and_takes_proxies_and_markers() {
    // Never replace these: every later release must read them.
    for bytes in [
        include_bytes!("version-1.baked").to_vec(),
        include_bytes!("version-2.baked").to_vec(),
        baked(&arm().load()),
    ] {
        let open = |loader: Loader| loader.verify(true).load_baked(bytes.clone(), "arm").unwrap();
        assert_eq!(at_the_tip(open(Loader::new())), [("arm".into(), 3.0), ("arm_collision".into(), 3.0)]);
        assert_eq!(at_the_tip(open(Loader::new().proxies(true))), [("arm".into(), 3.0)]);
        let markers = Loader::new().markers(4.0).unwrap();
        let source = markers.load_bytes(arm().text().as_bytes(), "arm").unwrap();
        assert!(geometries(&source).count() > 2);
        assert!(geometries(&open(markers)).map(|it| it.0).eq(geometries(&source).map(|it| it.0)));
    }
}

#[test]
#[ignore = "writes the file of the current format, for when that is new"]
fn write_the_sample() {
    let bytes = baked(&arm().load());
    let version = u32::from_le_bytes(*bytes[8..].first_chunk().unwrap());
    fs::write(format!("tests/files/version-{version}.baked"), bytes).unwrap();
}

#[test]
fn keeping_only_proxies_drops_what_they_stand_in_for() {
    let mut model = arm().load();
    let whole = baked(&model);
    model.keep_only_proxies().unwrap();
    assert!(baked(&model).len() < whole.len());
    let opened = load(baked(&model));
    assert_eq!(meshes(&opened).count(), 1);
    assert_eq!(at_the_tip(opened), [("arm".into(), 3.0)]);
}

#[test]
fn a_scene_and_a_model_open_each_others_files() {
    let scene = Scene::from_baked(baked(&load(obj::TEXT))).unwrap();
    let mut bytes = Vec::new();
    scene.bake(&mut bytes).unwrap();
    assert_eq!(corners(&load(bytes)), SQUARE_TRIANGLES);
}

/// The checksums fit, as they are made afterwards.
#[test]
fn damaged_attachments_are_refused_or_do_no_harm() {
    let file = Baked::new(baked(&arm().load())).unwrap();
    let names = ["pick3d-io/model", "pick3d-io/runs", "pick3d-io/tracks"];
    let (scene, mut random, mut opened) = (file.scene().unwrap(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let mut parts = names.map(|name| file.attachment(name).unwrap().unwrap().as_ref().to_vec());
        for part in parts.iter_mut().filter(|part| !part.is_empty()) {
            let at = random.usize(..part.len());
            part[at] = [0, 1, 0x7f, 0xff, random.u8(..)][random.usize(..5)];
        }
        let mut bytes = Vec::new();
        scene.bake_with(&[0, 1, 2].map(|at| (names[at], &parts[at][..])), &mut bytes).unwrap();
        let Ok(mut model) = Loader::new().markers(4.0).unwrap().load_baked(bytes, "arm") else { continue };
        opened += 1;
        let _ = (model.animate(Some(0), 0.5), triangles(&model), hits(&model, [10.7, 0.1]));
        let _ = (model.keep_only_proxies(), model.animate(None, 0.0), baked(&model));
    }
    assert!(opened > 500);
}

#[test]
fn a_copied_model_outlives_its_file_being_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("square.baked");
    load(obj::TEXT).bake(&path).unwrap();
    let model = Loader::new().copy_baked(true).load(&path).unwrap();
    std::fs::write(&path, "").unwrap();
    assert_eq!(corners(&model), SQUARE_TRIANGLES);
}

#[test]
fn a_buffered_writer_that_fails_on_its_last_bytes_fails_the_bake() {
    let model = load(obj::TEXT);
    let mut room = vec![0; baked(&model).len() - 1];
    let error = model.bake_to(std::io::BufWriter::with_capacity(1 << 20, &mut room[..])).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::WriteZero);
}
