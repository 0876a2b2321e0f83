use pick3d_io::Format;

use super::*;

#[test]
fn content_counts_for_more_than_the_name() {
    for (bytes, format) in [
        (format!("A title\n{}", obj::TEXT).into(), Format::Obj),
        (stl::TEXT.into(), Format::Stl),
        (stl::binary("", 2), Format::Stl),
        (ply::binary("big", "\n"), Format::Ply),
        (gltf::square().to_string().into(), Format::Gltf),
        (gltf::glb(), Format::Glb),
    ] {
        for name in ["a.obj", "a.stl", "a.glb"] {
            let model = Loader::new().load_bytes(&bytes, name).unwrap();
            assert_eq!((model.format(), corners(&model)), (format, SQUARE_TRIANGLES.into()));
        }
    }
}

#[test]
fn files_that_are_not_models_are_named() {
    for (bytes, what) in [
        (&b""[..], "empty"),
        (b"\xEF\xBB\xBF \r\n", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\n<!DOCTYPE html><title>404</title>", "HTML"),
        (b"Kaydara FBX Binary  \0\x1A\0", "FBX"),
        (b"ISO-10303-21;\n", "STEP"),
        (b"\x1F\x8B\x08\0", "gzip"),
        (b"newmtl red\nKd 1 0 0\n", "material library"),
        (b"{\"message\": \"Not Found\"}", "not glTF"),
        (b"OFF 3 1 0\n0 0 0\n1 0 0\n", "OFF"),
        (b"Notes\nsee 1 2 3\nand\nso\non\n", "not an OBJ"),
        (b"404: Not Found", "not an OBJ"),
    ] {
        assert_refused(bytes, &[what]);
    }
}

#[test]
fn formats_with_no_signature_are_named_by_their_extension() {
    for (name, bytes, what) in [
        ("points.xlsx", &b"PK\x03\x04\x14\0\0\0\0"[..], "as CSV"),
        ("plan.DXF", b"  0\nSECTION\n", "AutoCAD"),
        ("scan.ptx", b"1\n1\n0 0 0\n1 0 0\n", "PTX"),
        ("names.csv", b"name,age\nAda,36\n", "not a list of points"),
    ] {
        assert_mentions(&Loader::new().load_bytes(bytes, name).unwrap_err().to_string(), &[what]);
    }
}

#[test]
fn a_folder_is_named_as_such() {
    let folder = tempfile::tempdir().unwrap();
    let error = pick3d_io::load(folder.path()).unwrap_err();
    assert_eq!(error.file(), folder.path());
    assert_mentions(&error.to_string(), &["is a folder"]);
}

#[cfg(unix)]
#[test]
fn a_special_file_is_refused_before_it_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("special");
    let _listener = std::os::unix::net::UnixListener::bind(&path).unwrap();
    assert_mentions(&pick3d_io::load(&path).unwrap_err().to_string(), &["not a file"]);
}

#[cfg(not(any(feature = "pcd", feature = "e57", feature = "3mf")))]
#[test]
fn a_format_names_the_feature_that_it_needs() {
    assert_refused("VERSION .7\nFIELDS x y z\nSIZE 4 4 4\n", &["feature `pcd`"]);
    assert_refused("ASTM-E57\x01\0\0\0", &["feature `e57`"]);
    assert_refused("PK\x03\x04\x003D/3dmodel.model", &["feature `3mf`"]);
}
