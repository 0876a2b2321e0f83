use serde_json::json;

use crate::harness::{Folder, assert_near};

#[test]
fn polygons_and_triangles_are_counted_apart() {
    let info = &Folder::new().json("info layers.obj")[0];
    assert_eq!(
        json!([info["meshes"], info["vertices"], info["faces"], info["triangles"]]),
        json!([2, 7, 2, 3])
    );
    assert_near(&info["bounds"]["min"], [-2.0, -2.0, 0.0]);
    assert_near(&info["bounds"]["max"], [2.0, 2.0, 1.0]);
}

#[test]
fn the_hierarchy_and_shared_meshes_show() {
    let folder = Folder::new();
    let info = &folder.json("info chess.glb")[0];
    let named =
        |name: &str| info["objects"].as_array().unwrap().iter().find(|it| it["object"] == name).unwrap();
    assert_eq!(named("white queen")["parent"], named("white")["id"]);
    assert_eq!(named("white pawn b1")["mesh"], named("white pawn e1")["mesh"]);
    assert_ne!(named("white pawn b1")["mesh"], named("white queen")["mesh"]);
    assert!(named("white")["mesh"].is_null());

    let table = folder.text("info chess.glb");
    let rows = ["\nboard ", "\n  white ", "\n    white queen ", "\n  black ", "\n    black rook "];
    assert!(rows.map(|row| table.find(row).unwrap()).is_sorted(), "{table}");
}

#[test]
fn a_scene_without_geometry_is_not_an_error() {
    let folder = Folder::new();
    folder.write("bare.gltf", r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{}]}"#);
    assert!(folder.json("info bare.gltf")[0]["bounds"].is_null());
    assert_eq!(folder.json("pick bare.gltf")[0]["hits"], json!([]));
}

#[test]
fn lines_points_and_markers_are_counted_under_their_object() {
    let folder = Folder::new();
    let kite = &folder.json("info kite.obj")[0];
    assert_eq!(kite["objects"].as_array().unwrap().len(), 1);
    for counts in [kite, &kite["objects"][0]] {
        assert_eq!(json!([counts["faces"], counts["lines"], counts["points"]]), json!([1, 2, 1]));
        assert_near(&counts["bounds"]["min"], [-3.0, -4.0, 0.0]);
    }
    assert_eq!(folder.json("info set.gltf")[0]["markers"], 0);
    assert_eq!(folder.json("info set.gltf --markers")[0]["markers"], 1);
}
