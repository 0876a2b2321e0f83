use pick3d::Ray;
use serde_json::json;

use super::*;

pub(super) const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -5 0\nv 7 8 9
o kite\nf 1 2 3\nl 1/1 4/2 -1\np 5 2 5\no wire\nl 3 2\no dot\np -2\n";

pub(super) const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4
property double x\nproperty double y\nproperty double z
element edge 2\nproperty int vertex2\nproperty uchar red\nproperty int vertex1\nend_header
0 0 0\n5000000.01 0 0\n1 1 0\n0 1 0\n3 255 0\n2 255 3\n";

/// The file's number and the position of every point of every cloud.
fn points(model: &Model) -> Vec<(u32, [f64; 3])> {
    let clouds = geometries(model).filter(|(_, geometry)| matches!(geometry, Geometry::PointCloud(_)));
    let points = clouds.flat_map(|(id, cloud)| {
        let point = move |vertex| (model.vertex_number(id, vertex), cloud.position(vertex).unwrap());
        (0..cloud.vertex_count() as u32).map(point)
    });
    points.collect()
}

#[test]
fn an_obj_object_that_mixes_kinds_owns_a_piece_of_each() {
    let model = load(OBJ);
    assert_eq!(names(&model), ["kite", "wire", "dot", "kite", "kite"]);
    assert_eq!(numbers(&model), [(0, [0, 1, 2])]);
    assert_eq!(lines(&model), [[1, 2], [0, 3], [3, 4]]);
    assert_eq!(points(&model), [(3, [0.0, -5.0, 0.0]), (1, [1.0, 0.0, 0.0]), (4, [7.0, 8.0, 9.0])]);
    assert_eq!(warnings(&model), "");

    let ids: Vec<_> = model.scene().objects().collect();
    assert!(ids.iter().map(|&id| model.owner(id).index()).eq([0, 1, 2, 0, 0]));
    assert!(model.pieces(ids[0]).eq([ids[0], ids[3], ids[4]]));
    assert!(model.pieces(ids[1]).eq([ids[1]]));
}

#[test]
fn bare_obj_vertices_are_points_of_the_object_above_them() {
    let model = load("o a\nv 1 0 0\no b\nv 2 0 0\nv 3 0 0\n");
    assert_eq!(names(&model), ["a", "b"]);
    assert_eq!(points(&model), [(0, [1.0, 0.0, 0.0]), (1, [2.0, 0.0, 0.0]), (2, [3.0, 0.0, 0.0])]);
    assert_mentions(&warnings(&model), &["read as points"]);
}

#[test]
fn a_ply_without_faces_is_a_cloud_that_keeps_its_doubles() {
    let header = "ply\nformat binary_big_endian 1.0\nelement vertex 2
property double x\nproperty double y\nproperty double z\nelement face 0\nend_header\n";
    let positions = [[5000000.01, 0.0, 0.1], [5000000.02, 1.0, 0.1]];
    let body = positions.as_flattened().iter().flat_map(|x: &f64| x.to_be_bytes());
    let model = load(header.bytes().chain(body).collect::<Vec<_>>());
    assert_eq!(points(&model), [(0, positions[0]), (1, positions[1])]);
    assert_eq!(warnings(&model), "");
}

#[test]
fn ply_edges_are_lines_and_the_other_vertices_are_points() {
    let as_list = PLY
        .replace("edge 2", "edge 1")
        .replace("int vertex2\nproperty uchar red\nproperty int vertex1", "list uchar int vertex_indices")
        .replace("3 255 0\n2 255 3", "3 0 3 2");
    for text in [PLY, &as_list] {
        let model = load(text);
        assert_eq!(lines(&model), [[0, 3], [2, 3]]);
        assert_eq!(points(&model), [(1, [5000000.01, 0.0, 0.0])]);
    }
    assert_refused(PLY.replace("2 255 3", "2 255 4"), &["line 17", "edge 1", "vertex 4"]);
    assert_mentions(&warnings(&load(PLY.replace("vertex1", "other"))), &["skipped", "edge"]);
}

#[test]
fn every_gltf_mode_of_lines_and_points_is_read() {
    let in_mode = |mode| {
        load(gltf::with([("meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}, "mode": mode}))]))
    };
    assert_eq!(points(&in_mode(0)), Vec::from_iter((0..).zip(SQUARE)));
    assert_eq!(lines(&in_mode(1)), [[0, 1], [2, 3]]);
    assert_eq!(lines(&in_mode(2)), [[0, 1], [0, 3], [1, 2], [2, 3]]);
    assert_eq!(lines(&in_mode(3)), [[0, 1], [1, 2], [2, 3]]);

    let indexed = |mode| {
        load(gltf::with([("meshes/0/primitives/0/mode", json!(mode)), ("accessors/1/count", json!(3))]))
    };
    assert_eq!(points(&indexed(0)), Vec::from_iter((0..3).zip(SQUARE)));
    assert_mentions(&warnings(&indexed(1)), &["primitive 0", "whole line"]);
}

#[test]
fn cameras_lights_and_joints_are_markers_only_on_request() {
    let above = [0.5, 0.25, 1.0];
    let document = gltf::with([
        ("scenes/0/nodes", json!([0, 1, 2, 3, 4])),
        ("nodes/0/camera", json!(0)),
        ("nodes/1", json!({"name": "eye", "camera": 0, "translation": above})),
        ("nodes/2", json!({"name": "lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}})),
        ("nodes/3", json!({"name": "elbow"})),
        ("nodes/4", json!({"name": "empty"})),
        ("skins", json!([{"joints": [3]}])),
    ]);
    let plain = load(&document);
    let marked = Loader::new().markers(6.0).unwrap().load_bytes(document.as_bytes(), "sample").unwrap();
    let markers = |model: &Model| -> Vec<usize> {
        let markers =
            geometries(model).filter(|(_, it)| matches!(it, Geometry::Marker(it) if it.radius() == 6.0));
        markers.map(|(id, _)| model.owner(id).index()).collect()
    };
    assert_eq!((markers(&plain), markers(&marked)), (vec![], vec![1, 2, 3, 0]));

    let ray = Ray::new([0.5, 0.25, 5.0], [0.0, 0.0, -1.0]).unwrap();
    let [without, with] = [&plain, &marked].map(|model| model.scene().query_world().cast_all(&ray));
    assert_eq!((with.len(), with), (1, without));
    assert!(Loader::new().markers(f64::NAN).is_err());
}
