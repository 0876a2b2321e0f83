use pick3d_io::Limit;
use serde_json::json;

use super::builder::*;
use super::*;

/// Two instances of the triangle under a node at x = 100. The second is doubled, turned a quarter and raised.
pub(super) fn row() -> Gltf {
    let mut file = Gltf::new(json!([{"name": "tile", "mesh": 0, "translation": [100, 0, 0]}]));
    let rotations = file.accessor::<4>(&[0, 0, 0, 127, 0, 0, 90, 90], 5120, 2);
    file["accessors"][rotations]["normalized"] = true.into();
    let attributes = json!({
        "TRANSLATION": file.floats(&[[0.0; 3], [0.0, 0.0, 5.0]]),
        "ROTATION": rotations,
        "SCALE": file.floats(&[[1.0; 3], [2.0; 3]]),
    });
    file["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    file
}

#[test]
fn instances_are_objects_that_share_a_mesh_below_their_node() {
    let model = row().load();
    assert_eq!(names(&model), ["tile"; 3]);
    let corners = [[100, 0, 0], [100, 0, 5], [101, 0, 0], [100, 2, 5], [100, 1, 0], [98, 0, 5]];
    assert_near(&vertices(&model, "tile"), &corners.map(|corner| corner.map(f64::from)));
    let shapes: Vec<_> =
        geometries(&model).map(|(id, _)| model.scene().object(id).unwrap().geometry()).collect();
    assert_eq!(shapes, [shapes[0]; 2]);
}

#[test]
fn instances_follow_their_nodes_morph_weights() {
    let mut file = row();
    file.primitive()["targets"] = json!([{"POSITION": file.floats(&[[0.0, 0.0, 1.0]; 3])}]);
    file["nodes"][0]["weights"] = json!([1]);
    let weights = file.floats(&[[0.0], [3.0]]);
    file.animate(0, "weights", "LINEAR", &[0.0, 1.0], weights);
    let heights = |model: &Model| [0, 1].map(|instance| vertices(model, "tile")[instance].z.round());
    let mut model = file.load();
    assert_eq!(heights(&model), [1.0, 7.0]);
    model.animate(Some(0), 1.0).unwrap();
    assert_eq!(heights(&model), [3.0, 11.0]);
}

#[test]
fn instances_that_make_no_sense_or_are_too_many_are_refused() {
    let mut file = row();
    file["accessors"][1]["count"] = 1.into();
    assert_refused(file.text(), &["node 0", "2 instances, but another has 1"]);

    let mut file = Gltf::new(json!([]));
    let attributes = json!({"TRANSLATION": file.floats(&[[0.0; 3]; 10_000])});
    let node = json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    file["nodes"] = vec![node; 10_000].into();
    let error = Loader::new().load_bytes(file.text().as_bytes(), "forest").unwrap_err();
    assert_eq!(error.limit(), Some(Limit::Instances));
}
