use serde_json::{Value, json};

use super::builder::*;
use super::*;

fn with_proxies(text: &str) -> Model {
    Loader::new().proxies(true).load_bytes(text.as_bytes(), "sample").unwrap()
}

fn scene(nodes: Value) -> Model {
    with_proxies(&Gltf::new(nodes).text())
}

/// The name, the file's face and the height of each hit.
fn found(model: &Model, at: [f64; 2]) -> Vec<(&str, u32, f64)> {
    let describe = |hit: pick3d::Hit| {
        let name = model.scene().object(hit.object).unwrap().name();
        (name, model.face_number(hit.object, hit.face.unwrap()), hit.point[2].round())
    };
    hits(model, at).into_iter().map(describe).collect()
}

/// A triangle for each name, each one higher than the last.
fn stack(names: &[&str]) -> String {
    let object = |(z, name)| format!("o {name}\nv 0 0 {z}\nv 1 0 {z}\nv 0 1 {z}\nf -3 -2 -1\n");
    names.iter().enumerate().map(object).collect()
}

#[test]
fn proxies_are_known_by_the_usual_names() {
    let suffixed =
        ["door_collision", "Door-Collision", "DOOR COLLISION", "DoorCollider", "door_collision.001"];
    for name in
        suffixed.into_iter().chain(["door-colonly", "UCX_Door", "ubx_door_02", "collision_door", "Collision"])
    {
        let model = with_proxies(&stack(&["Door", name]));
        assert_eq!(found(&model, [0.2; 2]), [("Door", 1, 1.0)], "{name}");
        assert_eq!(warnings(&model), "");
    }
    for name in ["doorcol", "door_color", "door_column", "ucxdoor", "gate_collision"] {
        assert_eq!(
            found(&with_proxies(&stack(&["door", name])), [0.2; 2]),
            [(name, 1, 1.0), ("door", 0, 0.0)]
        );
    }
    let lone = stack(&["door", "gate_collision"]);
    assert_mentions(&warnings(&with_proxies(&lone)), &["gate_collision", "no object"]);
    assert_eq!(warnings(&load(lone)), "");
}

#[test]
fn several_proxies_keep_their_numbers_and_can_be_switched_off() {
    let text = stack(&["UCX_door_01", "door", "door.1", "door_collision.1", "UCX_door_02"]);
    let mut model = with_proxies(&text);
    assert_eq!(found(&model, [0.2; 2]), [("door", 4, 4.0), ("door.1", 3, 3.0), ("door", 0, 0.0)]);
    assert_eq!(meshes(&model).count(), 2);
    model.use_proxies(false).unwrap();
    assert_eq!(found(&model, [0.2; 2]), found(&load(&text), [0.2; 2]));
    assert_eq!(found(&model, [0.2; 2]).len(), 5);
}

#[test]
fn a_proxy_stays_where_the_file_has_it_and_then_moves_with_its_object() {
    let mut file = Gltf::new(json!([
        {"name": "door", "mesh": 0, "translation": [5, 0, 0], "rotation": [0, 0, 1, 1], "scale": [2, 3, 1]},
        {"name": "physics", "children": [2], "translation": [0, 0, 2]},
        {"name": "door_collision", "mesh": 0, "scale": [-4, 4, 1]},
    ]));
    let output = file.floats(&[[5.0, 0.0, 7.0]]);
    file.animate(0, "translation", "STEP", &[0.0], output);
    let mut model = with_proxies(&file.text());
    assert_near(&vertices(&model, "door"), &[[0.0, 0.0, 2.0], [-4.0, 0.0, 2.0], [0.0, 4.0, 2.0]]);
    assert!(hits(&model, [-1.0, 1.0])[0].normal[2] > 0.0);
    model.animate(Some(0), 0.0).unwrap();
    assert_eq!(found(&model, [-1.0, 1.0]), [("door", 0, 9.0)]);

    file["nodes"][0]["scale"] = json!([2, 3, 0]);
    assert_mentions(&warnings(&with_proxies(&file.text())), &["door", "no inverse"]);
}

#[test]
fn a_bare_proxy_stands_in_for_its_parents_meshes() {
    let at = |name, z| json!({"name": name, "mesh": 0, "translation": [0, 0, z]});
    let group = json!({"name": "cart", "children": [1, 2, 3]});
    let model = scene(json!([group, at("bed", 1), at("collision", 2), at("wheel", 3), at("road", -1)]));
    assert_eq!(found(&model, [0.2; 2]), [("cart", 0, 2.0), ("road", 0, -1.0)]);

    let cart = json!({"name": "cart", "mesh": 0, "children": [1, 4]});
    let hulls = json!({"name": "Collision", "children": [2, 3]});
    let model = scene(json!([cart, hulls, at("box", 1), at("collision.001", 2), at("rider", 3)]));
    assert_eq!(found(&model, [0.2; 2]), [("rider", 0, 3.0), ("cart", 0, 2.0), ("cart", 0, 1.0)]);
}

#[test]
fn of_objects_with_one_name_the_nearest_has_the_proxy() {
    let model = scene(json!([
        {"name": "door", "mesh": 0},
        {"children": [2, 3], "translation": [5, 0, 0]},
        {"name": "door", "mesh": 0},
        {"name": "door_collision", "mesh": 0, "translation": [0, 0, 1]},
    ]));
    assert_eq!(
        [found(&model, [0.2; 2]), found(&model, [5.2, 0.2])],
        [[("door", 0, 0.0)], [("door", 0, 1.0)]]
    );
}

#[test]
fn a_skinned_proxy_takes_its_objects_pose() {
    let mut file = skins::arm();
    let mesh = file["meshes"][0].clone();
    let proxy = json!({"name": "arm_collision", "mesh": file.push("meshes", mesh), "skin": 0});
    file["nodes"][0]["children"] = json!([1, 2, file.push("nodes", proxy)]);
    let mut model = with_proxies(&file.text());
    model.animate(Some(0), 1.0).unwrap();
    assert_eq!(found(&model, [10.7, 0.1]), [("arm", 0, 3.0)]);
    model.use_proxies(false).unwrap();
    assert_eq!(found(&model, [10.7, 0.1]), [("arm", 0, 3.0), ("arm_collision", 0, 3.0)]);
}
