use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;
use pick3d_io::PoseError;
use serde_json::json;

use super::builder::*;
use super::*;

fn sail() -> Gltf {
    Gltf::new(json!([{"name": "sail", "mesh": 0}]))
}

fn corner_at(model: &mut Model, animation: usize, time: f64) -> [DVec3; 1] {
    model.animate(Some(animation), time).unwrap();
    [vertices(model, "sail")[1]]
}

#[test]
fn keys_are_stepped_or_blended_and_time_is_clamped() {
    let mut file = sail();
    let output = file.floats(&[[0.0, 2.0, 0.0], [0.0, 6.0, 0.0], [0.0, 7.0, 0.0], [0.0, 1.0, 0.0]]);
    for interpolation in ["STEP", "LINEAR"] {
        file.animate(0, "translation", interpolation, &[1.0, 3.0, 3.0, 6.0], output);
    }
    let mut model = file.load();
    let ends = [(f64::NEG_INFINITY, 2.0, 2.0), (0.0, 2.0, 2.0), (6.0, 1.0, 1.0), (f64::INFINITY, 1.0, 1.0)];
    for (time, step, linear) in ends.into_iter().chain([(1.5, 2.0, 3.0), (3.0, 7.0, 7.0), (5.0, 7.0, 3.0)]) {
        assert_near(&corner_at(&mut model, 0, time), &[[1.0, step, 0.0]]);
        assert_near(&corner_at(&mut model, 1, time), &[[1.0, linear, 0.0]]);
    }
}

#[test]
fn a_cubic_spline_follows_any_cubic_exactly() {
    let (value, slope) = (|t: f32| t * t * t - 4.0 * t + 1.0, |t: f32| 3.0 * t * t - 4.0);
    let mut keys = [0.0, 2.0, 2.5].map(|t| [slope(t), value(t), slope(t)].map(|x| [x, 1.0, 1.0]));
    (keys[0][0], keys[2][2]) = ([99.0; 3], [99.0; 3]);
    let mut file = sail();
    let output = file.floats(keys.as_flattened());
    file.animate(0, "scale", "CUBICSPLINE", &[0.0, 2.0, 2.5], output);
    let mut model = file.load();
    for time in [-1.0, 0.5, 1.75, 2.0, 2.25, 9.0_f32] {
        let expected = value(time.clamp(0.0, 2.5)).into();
        assert_near(&corner_at(&mut model, 0, time.into()), &[[expected, 0.0, 0.0]]);
    }
}

#[test]
fn quantised_rotations_turn_evenly_and_the_short_way() {
    let mut file = sail();
    let quarter_turn = (-32767.0 * FRAC_1_SQRT_2) as i16;
    let bytes = [0, 0, 0, i16::MAX, 0, 0, quarter_turn, quarter_turn].map(i16::to_le_bytes);
    let output = file.accessor::<4>(bytes.as_flattened(), 5122, 2);
    file["accessors"][output]["normalized"] = true.into();
    file.animate(0, "rotation", "LINEAR", &[0.0, 90.0], output);
    let mut model = file.load();
    for degrees in [0.0, 10.0, 70.0, 90.0_f64] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_near(&corner_at(&mut model, 0, degrees), &[[cos, sin, 0.0]]);
    }
}

#[test]
fn a_pose_leaves_nothing_behind_and_markers_follow_it() {
    let mut file = Gltf::new(json!([
        {"name": "sail", "mesh": 0, "children": [1], "rotation": [0.1, 0.2, 0.3, 0.9], "scale": [1, 2, 0.3]},
        {"name": "eye", "camera": 0},
    ]));
    let output = file.floats(&[[5.0, 0.0, 0.0]]);
    file.animate(0, "translation", "LINEAR", &[0.0], output);
    file.animate(1, "translation", "LINEAR", &[0.0], output);
    file["animations"][0]["channels"][0]["target"] = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/translation"}}});
    let mut model = Loader::new().markers(5.0).unwrap().load_bytes(file.text().as_bytes(), "set").unwrap();
    let rest = vertices(&model, "sail");
    for other in [None, Some(1)] {
        assert_near(&corner_at(&mut model, 0, 0.0), &[(rest[1] + 5.0 * DVec3::X).into()]);
        assert_near(&vertices(&model, "eye"), &[[5.0, 0.0, 0.0]]);
        model.animate(other, 0.0).unwrap();
        assert_eq!(vertices(&model, "sail"), rest);
    }
    assert!(matches!(model.animate(Some(2), 0.0), Err(PoseError::UnknownAnimation { count: 2, .. })));
    assert_eq!(model.animate(Some(0), f64::NAN), Err(PoseError::TimeIsNotANumber));

    let eye = model.scene().objects().nth(1).unwrap();
    model.scene_mut().remove(eye).unwrap();
    assert_eq!(corner_at(&mut model, 1, 0.0), [rest[1]]);
}

#[test]
fn morph_weights_come_from_the_animation_the_node_or_the_mesh() {
    let mut file =
        Gltf::new(json!([{"name": "sail", "mesh": 0}, {"name": "own", "mesh": 0, "weights": [0, -1]}]));
    let raise = file.floats(&[[0.0, 0.0, 2.0]; 3]);
    let (which, offset) = (file.view(&[1]), file.view([4f32, 0.0, 0.0].map(f32::to_le_bytes).as_flattened()));
    let sparse = json!({"count": 1, "indices": {"bufferView": which, "componentType": 5121}, "values": {"bufferView": offset}});
    let stretch =
        file.push("accessors", json!({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse}));
    let one_point = file.bytes(&[[1]], false);
    file["meshes"][0] = json!({"weights": [0.5, 0], "primitives": [
        {"attributes": {"POSITION": 0}, "targets": [{"POSITION": raise}, {"POSITION": stretch}]},
        {"attributes": {"POSITION": 0}, "mode": 3},
        {"attributes": {"POSITION": 0}, "mode": 0, "indices": one_point, "targets": [{}, {"POSITION": stretch}]},
    ]});
    let output = file.bytes(&[[0], [0], [255], [102]], true);
    file.animate(0, "weights", "LINEAR", &[0.0, 1.0], output);

    let morphed = |z, x| {
        let line = TRIANGLE.map(|corner| corner.map(f64::from));
        [&[[0.0, 0.0, z], [x, 0.0, z], [0.0, 1.0, z]], &line[..], &[[x, 0.0, 0.0]]].concat()
    };
    let mut model = file.load();
    assert_near(&vertices(&model, "sail"), &morphed(1.0, 1.0));
    model.animate(Some(0), 0.25).unwrap();
    assert_near(&vertices(&model, "sail"), &morphed(0.5, 1.4));
    assert_near(&vertices(&model, "own"), &morphed(0.0, -3.0));
    assert_eq!(warnings(&model), "");
}

#[test]
fn a_sparse_target_may_have_more_vertices_than_the_json_has_bytes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.bin"), vec![0; 12 * 9000]).unwrap();
    let mut file = sail();
    file["buffers"][0] = json!({"uri": "data.bin", "byteLength": 12 * 9000});
    file["bufferViews"][0]["byteLength"] = (12 * 9000).into();
    file["accessors"][0]["count"] = 9000.into();
    let zeros = file.push("accessors", json!({"componentType": 5126, "count": 9000, "type": "VEC3"}));
    file.primitive()["targets"] = json!([{"POSITION": zeros}]);
    std::fs::write(folder.path().join("large.gltf"), file.text()).unwrap();
    assert_eq!(vertices(&pick3d_io::load(folder.path().join("large.gltf")).unwrap(), "sail").len(), 9000);
}

#[test]
fn broken_animations_are_refused_with_the_place() {
    for (node, interpolation, times, cause) in [
        (0, "LINEAR", [0.0, 2.0, 1.0], "out of order"),
        (0, "LINEAR", [0.0, 1.0, f32::INFINITY], "element 2 is not finite"),
        (0, "CUBICSPLINE", [0.0, 1.0, 2.0], "need 27 numbers"),
        (0, "SMOOTH", [0.0, 1.0, 2.0], "SMOOTH"),
        (4, "STEP", [0.0, 1.0, 2.0], "no node 4"),
    ] {
        let mut file = sail();
        file.animate(node, "scale", interpolation, &times, 0);
        assert_refused(file.text(), &["animation 0: channel 0", cause]);
    }
}
