//! The flags of nodes and materials, and what exporters write that the specification does not allow.

use pick3d::{Cull, Ray};
use serde_json::json;

use super::builder::*;
use super::*;

fn hit_names(model: &Model) -> Vec<&str> {
    hits(model, [0.25, 0.25]).iter().map(|hit| model.scene().object(hit.object).unwrap().name()).collect()
}

#[test]
fn rays_pass_through_a_subtree_that_is_invisible_or_not_selectable() {
    for (extension, flag) in [("KHR_node_visibility", "visible"), ("KHR_node_selectability", "selectable")] {
        let mut file = Gltf::new(json!([
            {"name": "group", "children": [1], "extensions": {extension: {flag: false}}},
            {"name": "front", "mesh": 0, "translation": [0, 0, 1], "extensions": {extension: {flag: true}}},
            {"name": "behind", "mesh": 0},
        ]));
        file["extensionsRequired"] = json!([extension]);
        assert_eq!(hit_names(&file.load()), ["behind"]);
        file["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 0.into();
        assert_eq!(hit_names(&file.load()), ["behind"]);

        // A skinned mesh leaves such a parent.
        let mut file = skins::arm();
        file["nodes"][0]["children"][0] =
            file.push("nodes", json!({"children": [1], "extensions": {extension: {flag: false}}})).into();
        assert!(hits(&file.load(), [10.25, 0.25]).is_empty());
    }
}

#[test]
fn a_double_sided_material_is_not_culled() {
    let from_behind = Ray::new([0.25, 0.25, -1.0], [0.0, 0.0, 1.0]).unwrap();
    let mut file = Gltf::new(json!([{"mesh": 0}]));
    file.primitive()["material"] = 0.into();
    for double_sided in [false, true] {
        file["materials"] = json!([{"doubleSided": double_sided}]);
        let model = file.load();
        assert_eq!(model.scene().query_world().cull(Cull::Back).cast(&from_behind).is_some(), double_sided);
        assert_eq!(warnings(&model), "");
    }
    file["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({"attributes": {"POSITION": 0}}));
    assert_mentions(&warnings(&file.load()), &["mesh 0", "double-sided"]);
}

fn morphing() -> Gltf {
    let mut file = Gltf::new(json!([{"name": "face", "mesh": 0}]));
    let lifts = [1.0, 10.0].map(|z| json!({"POSITION": file.floats(&[[0.0, 0.0, z]; 3])}));
    file.primitive()["targets"] = json!(lifts);
    file["meshes"][0]["weights"] = json!([0.5, 0]);
    file
}

#[test]
fn a_pointer_drives_one_weight_and_leaves_the_others() {
    for pointer in ["/nodes/0/weights/1", "/meshes/0/weights/1"] {
        let mut file = morphing();
        let output = file.floats(&[[0.0], [1.0]]);
        file.animate(0, "pointer", "LINEAR", &[0.0, 1.0], output);
        file["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        for mut model in [load(baked::baked(&file.load())), file.load()] {
            model.animate(Some(0), 0.5).unwrap();
            assert_near(&vertices(&model, "face")[..1], &[[0.0, 0.0, 5.5]]);
        }
    }
}

#[test]
fn an_animation_may_be_mostly_the_zeros_of_a_sparse_accessor() {
    let mut file = morphing();
    file.primitive()["targets"] = json!(vec![json!({"POSITION": 1}); 50]);
    let times: Vec<f32> = (0..200u8).map(f32::from).collect();
    let indices = json!({"bufferView": file.view(&[50]), "componentType": 5121});
    let sparse =
        json!({"count": 1, "indices": indices, "values": {"bufferView": file.view(&3f32.to_le_bytes())}});
    let output = file.push(
        "accessors",
        json!({"componentType": 5126, "count": 10_000, "type": "SCALAR", "sparse": sparse}),
    );
    file.animate(0, "weights", "STEP", &times, output);
    assert!(file.text().len() < 9_999);
    let mut model = file.load();
    model.animate(Some(0), 1.0).unwrap();
    assert_near(&vertices(&model, "face")[..1], &[[0.0, 0.0, 3.0]]);
}

#[test]
fn what_is_plainly_meant_opens_with_a_warning() {
    let lifted = Gltf::new(json!([{"children": [1], "translation": [0, 0, 2]}, {"name": "a", "mesh": 0}]));
    let edited = |edit: &dyn Fn(&mut Gltf)| {
        let mut file = lifted.clone();
        edit(&mut file);
        file.text().into_bytes()
    };
    let matrix = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1e-9, 0, 0, 2, 0.99999994]);
    let mut unpadded = gltf::container(&format!("{:999}", lifted.text()), &[0; 4]);
    unpadded[12] -= 1;
    for (bytes, warning) in [
        (edited(&|file| file["scenes"] = json!([{"nodes": [1, 0]}])), "node 1 as a root"),
        (edited(&|file| file["nodes"][0] = json!({"children": [1], "matrix": matrix})), "last row"),
        (edited(&|file| file["nodes"][1]["children"] = json!(null)), "null"),
        (lifted.text().replace(r#""name":"a""#, r#""name":"b","name":"a""#).into(), "repeated key"),
        (unpadded, "padding"),
        (
            edited(&|file| {
                file["nodes"][0]["translation"] = json!([0, 0, -5]);
                file["extensions"]["CESIUM_RTC"]["center"] = json!([0, 0, 7]);
            }),
            "CESIUM_RTC",
        ),
    ] {
        let model = load(bytes);
        assert_near(&vertices(&model, "a"), &[[0.0, 0.0, 2.0], [1.0, 0.0, 2.0], [0.0, 1.0, 2.0]]);
        assert_mentions(&warnings(&model), &[warning]);
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let text = Gltf::new(json!([{"mesh": 0, "scale": [1, 77, 1]}])).text();
    for word in ["NaN", "Infinity", "-Infinity", "nan", "inf"] {
        assert_refused(
            text.replace(",77,", &format!(",{word},")),
            &[&format!("no number {word}:"), "line 1"],
        );
    }
    assert_refused(gltf::with([("asset/minVersion", json!("2.10"))]), &["glTF \"2.10\""]);
    assert_eq!(corners(&load(gltf::with([("asset/minVersion", json!("2.0"))]))), SQUARE_TRIANGLES);
}
