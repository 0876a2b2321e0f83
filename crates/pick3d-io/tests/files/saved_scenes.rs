//! Whole models saved as GLB, as an editor would save them.

use glam::{DMat4, DVec3, DVec4};
use pick3d::{Selection, Target};
use pick3d_io::Export;
use serde_json::json;

use super::appearance::{object, open, read};
use super::builder::*;
use super::cut_out::{document, save, save_all};
use super::*;

fn assert_same_places(back: &Model, model: &Model, name: &str, tolerance: f64) {
    let [found, expected] = [back, model].map(|model| vertices(model, name));
    let is_near = found.iter().zip(&expected).all(|(found, &expected)| found.distance(expected) < tolerance);
    assert!(
        is_near && found.len() == expected.len() && !found.is_empty(),
        "{name}: {found:?} is not {expected:?}"
    );
}

/// Whether its first triangle's front looks up z.
fn faces_up(model: &Model, name: &str) -> bool {
    let (id, mesh) = meshes(model).find(|&(id, _)| model.scene().object(id).unwrap().name() == name).unwrap();
    let world = DMat4::from_cols_array_2d(&model.scene().object(id).unwrap().world_transform());
    let corners = mesh.triangles().next().unwrap().vertices;
    let [a, b, c] = corners.map(|vertex| world.transform_point3(mesh.position(vertex).unwrap().into()));
    (b - a).cross(c - a).z * world.determinant() > 0.0
}

#[test]
fn objects_keep_their_names_parents_and_moves_and_share_their_mesh() {
    let nodes = json!([
        {"name": "shelf", "children": [1, 2, 3], "translation": [4e6, 0, 0]},
        {"name": "cup", "mesh": 0},
        {"name": "mirrored", "mesh": 0, "scale": [-1, 2, 1]},
        {"name": "hidden", "mesh": 0},
    ]);
    let (mut model, folder) = (read(Gltf::new(nodes).text()), tempfile::tempdir().unwrap());
    let (all, path) = (Selection::all(model.scene(), Target::Object), folder.path().join("a.glb"));
    let [cup, hidden] = [1, 3].map(|index| object(&model, index));
    let moved = DMat4::from_translation(DVec3::new(0.001, 7.0, 0.0)) * DMat4::from_rotation_x(0.3);
    model.scene_mut().object_mut(cup).unwrap().set_transform(moved.to_cols_array_2d()).unwrap();
    model.scene_mut().object_mut(hidden).unwrap().set_hidden(true);
    assert_eq!(save(Export::new(&model, &all), &path), "");

    let (back, json) = (open(&path), document(&path));
    assert_eq!(names(&back), ["shelf", "cup", "mirrored"]);
    assert_eq!(
        (&json["nodes"][0]["children"], json["meshes"].as_array().unwrap().len()),
        (&json!([1, 2]), 1)
    );
    assert_eq!(back.scene().object(object(&back, 1)).unwrap().transform(), moved.to_cols_array_2d());
    assert_same_places(&back, &model, "mirrored", 1e-12);
    assert!(faces_up(&back, "mirrored"));
}

#[test]
fn a_shear_goes_into_the_vertices_and_a_mirror_with_it() {
    let shear =
        DMat4::from_cols(-DVec4::X, DVec4::new(0.5, 1.0, 0.0, 0.0), DVec4::Z, DVec4::new(3.0, 0.0, 0.0, 1.0));
    let nodes = json!([
        {"name": "leaning", "mesh": 0, "matrix": shear.to_cols_array(), "children": [1]},
        {"name": "child", "mesh": 0, "translation": [0, 2, 0]},
    ]);
    let (model, folder) = (read(Gltf::new(nodes).text()), tempfile::tempdir().unwrap());
    save_all(&model, &folder.path().join("a.glb"));
    let back = open(folder.path().join("a.glb"));
    for name in ["leaning", "child"] {
        assert_same_places(&back, &model, name, 1e-6);
        assert!(faces_up(&back, name));
    }
    assert!(document(&folder.path().join("a.glb"))["nodes"][0].get("matrix").is_none());
}

#[test]
fn survey_coordinates_keep_their_millimetres_and_children_their_places() {
    let obj = "o pad\nv 512345.678 5412345.678 90.001\nv 512395.679 5412345.679 90\nv 512345.001 5412399.999 91\nf 1 2 3
o peg\nv 1 2 3\nv 2 2 3\nv 1 3 3\nf 4 5 6\n";
    let (mut model, folder) = (read(obj), tempfile::tempdir().unwrap());
    let [pad, peg] = [0, 1].map(|index| object(&model, index));
    model.scene_mut().object_mut(peg).unwrap().set_parent(Some(pad)).unwrap();
    assert_eq!(save_all(&model, &folder.path().join("a.glb")), "");
    let back = open(folder.path().join("a.glb"));
    assert_same_places(&back, &model, "pad", 1e-5);
    assert_same_places(&back, &model, "peg", 1e-8);
}

#[test]
fn lines_and_points_are_kept_but_for_what_is_hidden_or_left_out() {
    let obj = "o kite\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 -5 0\nv 0 -9 0\nv 7 7 7\nv 8 8 8
g red\nf 1 2 3\ng blue\nf 2 4 3\ng green\nf 1 2 4\nl 1 5 6\np 7 8\n";
    let (mut model, folder) = (read(obj), tempfile::tempdir().unwrap());
    let [kite, string, stars] = [0, 1, 2].map(|index| object(&model, index));
    model.scene_mut().object_mut(kite).unwrap().set_group_hidden(0, true);
    let [mut chosen, mut faces, mut points] =
        [Target::Object, Target::Face, Target::Vertex].map(Selection::new);
    chosen.insert_object(kite).unwrap();
    faces.insert(kite, 2).unwrap();
    [(string, 2), (stars, 0)].into_iter().for_each(|(id, vertex)| _ = points.insert(id, vertex).unwrap());

    for name in ["a.glb", "a.obj"] {
        let said =
            save(Export::new(&model, &chosen).without(&faces).without(&points), &folder.path().join(name));
        let back = open(folder.path().join(name));
        assert_eq!(corners(&back), [[[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]], "{name}");
        assert_eq!(lines(&back).len(), 1);
        assert_near(&vertices(&back, "kite")[3..], &[[0.0, 0.0, 0.0], [0.0, -5.0, 0.0], [8.0; 3]]);
        match name {
            "a.glb" => assert_eq!(
                (&*said, back.pieces(object(&back, 0)).count()),
                ("left out of the GLB file: groups\n", 3)
            ),
            _ => assert_eq!((&*said, back.group_name(object(&back, 0), 0)), ("", Some("blue"))),
        }
    }
}

#[test]
fn a_hidden_selection_or_an_overflow_writes_nothing() {
    let (mut model, folder) =
        (read("v 0 0 0\nv 1e60 0 0\nv 0 1e60 0\nf 1 2 3\n"), tempfile::tempdir().unwrap());
    let (all, path) = (Selection::all(model.scene(), Target::Face), folder.path().join("a.glb"));
    assert_mentions(&Export::new(&model, &all).save(&path).unwrap_err().to_string(), &["too large for GLB"]);
    let id = object(&model, 0);
    model.scene_mut().object_mut(id).unwrap().set_hidden(true);
    assert_mentions(&Export::new(&model, &all).save(&path).unwrap_err().to_string(), &["no whole face"]);
    assert!(!path.exists());
}
