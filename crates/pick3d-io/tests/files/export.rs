//! Exports, loaded back.

use std::fs;

use glam::{DMat4, DVec3};
use pick3d::{Mesh, Object, Pose, Ray, Rig, Scene, Selection, Target};
use pick3d_io::{Export, Model};

use crate::{assert_mentions, load, meshes, names};

/// A triangle, and then an object of a concave hexagon and a triangle.
const SHAPES: &str = "o first\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf 1 2 3\no second
v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nv 9 9 9\nf 4 5 6 7 8 9\nf 4 5 10\n";

fn saved(export: Export, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    export.save(folder.path().join(name)).unwrap();
    fs::read(folder.path().join(name)).unwrap()
}

/// How many faces and vertices it has, and twice the sum of its vector areas.
fn measures(model: &Model) -> (usize, usize, DVec3) {
    let areas = meshes(model).flat_map(|(_, mesh)| {
        mesh.triangles().map(move |triangle| {
            let [a, b, c] = triangle.vertices.map(|vertex| DVec3::from(mesh.position(vertex).unwrap()));
            (b - a).cross(c - a)
        })
    });
    let count = |of: fn(&Mesh) -> usize| meshes(model).map(|(_, mesh)| of(mesh)).sum();
    (count(Mesh::face_count), count(Mesh::vertex_count), areas.sum())
}

fn first_faces(model: &Model) -> Selection {
    let mut selection = Selection::new(Target::Face);
    model.scene().objects().for_each(|id| _ = selection.insert(id, 0).unwrap());
    selection
}

#[test]
fn faces_come_back_in_world_space_and_still_face_out_of_a_mirror() {
    let mut model = load(SHAPES);
    let second = model.scene().objects().nth(1).unwrap();
    let mirror = DMat4::from_translation(DVec3::X * 10.0) * DMat4::from_scale(DVec3::new(-2.0, 1.0, 1.0));
    model.scene_mut().object_mut(second).unwrap().set_transform(mirror.to_cols_array_2d()).unwrap();
    for (name, faces) in [("a.obj", 2), ("a.PLY", 2), ("a.stl", 5)] {
        let back = load(saved(Export::new(&model, &first_faces(&model)), name));
        assert_eq!(measures(&back), (faces, 9, DVec3::Z * 13.0), "{name}");
        let is_hit =
            |x| back.scene().query_world().cast_any(&Ray::new([x, 1.5, 1.0], [0.0, 0.0, -1.0]).unwrap());
        assert_eq!([9.0, 7.0].map(is_hit), [true, false], "{name}");
    }
}

#[test]
fn json_has_the_files_numbers() {
    let model = load(SHAPES);
    let json = String::from_utf8(saved(Export::new(&model, &first_faces(&model)), "a.json")).unwrap();
    let entry = |name, id| {
        format!(r#"{{"object":"{name}","id":{id},"faces":[{id}],"edges":[],"vertices":[],"marker":false}}"#)
    };
    assert_eq!(json, format!("{{\"selected\":[{},{}]}}\n", entry("first", 0), entry("second", 1)));
}

#[test]
fn a_posed_mesh_is_saved_as_posed() {
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::new(&[DVec3::ZERO, DVec3::X, DVec3::Y], &[[0, 1, 2]]).unwrap());
    let lift = Rig::new().morph_target(&[DVec3::ZERO, DVec3::Z, DVec3::ZERO]).unwrap();
    scene.set_rig(mesh, lift).unwrap();
    scene.add(Object::new(mesh).pose(Pose::new().morph_weights(&[0.1]).unwrap())).unwrap();
    let back = load(saved(Export::of_scene(&scene, &Selection::all(&scene, Target::Object)), "a.obj"));
    assert_eq!(meshes(&back).next().unwrap().1.position(1), Some([1.0, 0.0, 0.1]));
}

#[test]
fn names_stay_names() {
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::new(&[DVec3::ZERO, DVec3::X, DVec3::Y], &[[0, 1, 2]]).unwrap());
    for name in ["a\nf 1 1 1", "b\\", "c # d", "椅子 #2", " "] {
        scene.add(Object::new(mesh).name(name)).unwrap();
    }
    let back = load(saved(Export::of_scene(&scene, &Selection::all(&scene, Target::Vertex)), "a.obj"));
    assert_eq!(names(&back), ["a_f 1 1 1", "b_", "c _ d", "椅子 #2", "object 4"]);
    assert_eq!(measures(&back).0, 5);
}

#[test]
fn a_long_polygon_stays_whole_and_one_with_a_hole_keeps_its_area() {
    let mut scene = Scene::new();
    let arc: Vec<_> = (0..300).map(|x| [f64::from(x), f64::from(x * x), 0.0]).collect();
    let frame = [(0, 0), (3, 0), (3, 3), (0, 3), (1, 1), (1, 2), (2, 2), (2, 1)]
        .map(|(x, y)| [x, y, 0].map(f64::from));
    let meshes = [
        (Mesh::from_polygons(&arc, [Vec::from_iter(0..300)]), 1, 299.0 * 298.0 * 100.0),
        (Mesh::from_polygons(&frame, [[0, 1, 2, 3, 0, 4, 5, 6, 7, 4]]), 8, 16.0),
    ];
    for (mesh, faces, area) in meshes {
        let (mesh, mut selection) = (scene.add_geometry(mesh.unwrap()), Selection::new(Target::Object));
        selection.insert_object(scene.add(Object::new(mesh)).unwrap()).unwrap();
        let (found_faces, _, found_area) =
            measures(&load(saved(Export::of_scene(&scene, &selection), "a.ply")));
        assert_eq!((found_faces, found_area.z), (faces, area));
    }
}

#[test]
fn a_refused_export_leaves_the_old_file() {
    let (model, folder) = (load("v 0 0 0\nv 1e60 0 0\nv 0 1e60 0\nf 1 2 3\n"), tempfile::tempdir().unwrap());
    let (all, none) = (first_faces(&model), Selection::new(Target::Face));
    for (selection, name, cause) in
        [(&all, "a.stl", "too large"), (&all, "a.fbx", ".ply"), (&none, "a.obj", "no whole face")]
    {
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        assert_mentions(&Export::new(&model, selection).save(&path).unwrap_err().to_string(), &[name, cause]);
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
