//! The numbers and names here are released, and must never change.

use std::ops::ControlFlow;

use pick3d::{Selection, Target};
use pick3d_io::{Error, Export, Limit};

use super::*;

#[track_caller]
fn assert_code(errors: &[Error], number: u32, name: &str) {
    for error in errors {
        assert_eq!((error.code() as u32, error.code().as_str()), (number, name), "{error}");
    }
}

#[test]
fn each_kind_of_error_has_its_code() {
    let (folder, model) = (tempfile::tempdir().unwrap(), load(obj::TEXT));
    let path = |name: &str| folder.path().join(name);
    let refused_by = |loader: Loader, bytes: &[u8]| loader.load_bytes(bytes, "sample").unwrap_err();
    let refused = |bytes: &[u8]| refused_by(Loader::new(), bytes);
    let mut baked = Vec::new();
    model.bake_to(&mut baked).unwrap();
    let mut newer = baked.clone();
    newer[8..12].fill(0x7F);
    let mut with_companion = gltf::square();
    with_companion["buffers"][0]["uri"] = "square.bin".into();

    let missing = [path("missing.obj"), path("")].map(|path| pick3d_io::load(path).unwrap_err());
    assert_code(&missing, 101, "unreadable");
    assert_code(&[refused(with_companion.to_string().as_bytes())], 101, "unreadable");
    assert_code(&[model.bake(path("missing/out")).unwrap_err()], 102, "unwritable");
    let other_extension = br#"{"asset": {"version": "2.0"}, "extensionsRequired": ["ACME_nurbs"]}"#;
    let unread =
        [&b"ISO-10303-21;"[..], b"Notes", br#"{"asset": {"version": "1.0"}}"#, other_extension, &newer];
    assert_code(&unread.map(refused), 103, "unsupported");
    assert_code(&[&b""[..], b"v 0 0 0\nf 1 2 3", &baked[..baked.len() - 1]].map(refused), 104, "malformed");
    let (small, stopped) =
        (Loader::new().limit(Limit::Vertices, 2), Loader::new().progress(|_| ControlFlow::Break(())));
    assert_code(&[refused_by(small, stl::TEXT.as_bytes())], 105, "limit_exceeded");
    let unbaked = model.bake_with_progress(path("out"), |_| ControlFlow::Break(())).unwrap_err();
    assert_code(&[refused_by(stopped, obj::TEXT.as_bytes()), unbaked], 106, "cancelled");
    let nothing = Selection::new(Target::Face);
    let exports =
        ["out.fbx", "out.obj"].map(|name| Export::new(&model, &nothing).save(path(name)).unwrap_err());
    assert_code(&exports, 107, "invalid_request");
}
