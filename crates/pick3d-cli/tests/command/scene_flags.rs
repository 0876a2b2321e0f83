//! Poses, sections, cut-outs and proxies.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Folder, ORTHO_CAMERA, assert_near, names};

/// The wall of `set.gltf`, edited. Accessor 1 holds the times -3 and 5, and accessor 2 the wall's last two corners.
fn write_set(folder: &Folder, edit: impl FnOnce(&mut Value)) {
    let mut set: Value = serde_json::from_slice(&fs::read(folder.path("set.gltf")).unwrap()).unwrap();
    let times = json!({"bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR"});
    let places =
        json!({"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 2, "type": "VEC3"});
    set["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 0, "byteLength": 36, "byteStride": 12}));
    set["accessors"].as_array_mut().unwrap().extend([times, places]);
    edit(&mut set);
    folder.write("set.gltf", set.to_string());
}

fn picture(folder: &Folder, arguments: &str) -> Vec<u8> {
    folder.text(&format!("render {arguments} {ORTHO_CAMERA} -o out.png"));
    fs::read(folder.path("out.png")).unwrap()
}

#[test]
fn an_animation_is_chosen_by_index_or_name() {
    let folder = Folder::new();
    write_set(&folder, |set| {
        let channels = json!([{"sampler": 0, "target": {"node": 0, "path": "translation"}}]);
        set["animations"] =
            json!([{}, {"name": "slide", "channels": channels, "samplers": [{"input": 1, "output": 2}]}]);
    });
    for (flags, corner) in [
        ("", [-3.0, -3.0, 0.0]),
        ("--animation slide", [-1.0, -3.0, 0.0]),
        ("--animation 1 --time -1", [0.0, -4.0, 0.0]),
        ("--animation 1 --time=99", [-6.0, 2.0, 0.0]),
    ] {
        assert_near(&folder.json(&format!("info set.gltf {flags}"))[0]["bounds"]["min"], corner);
    }
    let hits =
        |flags| names(&folder.json(&format!("pick set.gltf {ORTHO_CAMERA} --at 30,70 {flags}"))[0]).len();
    assert_eq!([hits(""), hits("--animation slide")], [1, 0]);
    folder.run("pick set.gltf --animation run").assert_refused(2, &["set.gltf", "run", "1 \"slide\""]);
    folder.run("pick set.gltf --time 1").assert_refused(2, &["--animation"]);
}

#[test]
fn what_is_clipped_is_not_hit_selected_or_drawn() {
    let folder = Folder::new();
    let answer =
        &folder.json(&format!("pick layers.obj {ORTHO_CAMERA} --at 45,55 --clip 0,0,-1,0.5 --explain"))[0];
    assert_eq!(names(answer), ["far"]);
    let candidates = answer["explain"]["candidates"].as_array().unwrap();
    assert!(candidates.iter().any(|it| it["object"] == "near" && it["outcome"] == "clipped"), "{answer}");

    let select = format!(
        "select layers.obj {ORTHO_CAMERA} --rect 0,0,99,99 --target vertex --clip -1,0,0,-1.5 --clip 0,1,0,0"
    );
    assert_eq!(folder.json(&select)[0]["selected"][0]["vertices"], json!([3]));
    assert!(picture(&folder, "kite.obj --clip 1,0,0,-9") == picture(&folder, "layers.obj --clip 1,0,0,-9"));
    folder.run("pick layers.obj --clip 0,0,0,1").assert_refused(2, &["--clip"]);
}

#[test]
fn a_cut_out_is_explained() {
    let folder = Folder::new();
    write_set(&folder, |set| {
        set["meshes"][0]["primitives"][0]["material"] = 0.into();
        set["materials"] =
            json!([{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}}]);
    });
    let text = folder.text(&format!("pick set.gltf {ORTHO_CAMERA} --explain"));
    assert!(text.contains("(nothing)") && text.contains("cut-out: the ray passes"), "{text}");
}

#[test]
fn a_proxy_is_picked_and_the_real_mesh_is_drawn() {
    let folder = Folder::new();
    let door = "o door\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    folder.write("door.obj", door);
    folder.write("both.obj", format!("{door}o UCX_door\nv -4 -4 1\nv 4 -4 1\nv 0 4 1\nf 4 5 6\n"));
    let hit = |flags| {
        folder.json(&format!("pick both.obj {ORTHO_CAMERA} --at 30,80 {flags}"))[0]["hits"][0].clone()
    };
    assert_eq!(hit("")["object"], "UCX_door");
    let stood_in = hit("--proxies");
    assert_eq!(
        json!([stood_in["object"], stood_in["face"], stood_in["vertices"]]),
        json!(["door", 1, [3, 4, 5]])
    );

    assert!(picture(&folder, "both.obj --proxies") == picture(&folder, "door.obj"));
    let region = "--rect 40,30,70,60";
    let selected = picture(&folder, &format!("both.obj --proxies {region} --target face"));
    assert!(selected == picture(&folder, &format!("door.obj {region}")));
}

#[test]
fn a_cap_takes_the_ray_and_a_surface_has_all_its_faces() {
    let folder = Folder::new();
    let corners = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 2 2 4\n";
    folder.write("pyramid.obj", format!("{corners}f 1 3 2\nf 1 4 3\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n"));
    let hit =
        |flags: &str| folder.json(&format!("pick pyramid.obj --clip 0,0,-1,1 {flags}"))[0]["hits"][0].clone();

    let (cap, base) = (hit("--ray 2,1,9,0,0,-1 --cap"), hit("--ray 2,1,9,0,0,-1 --target surface"));
    assert_eq!([&cap["cap"], &cap["face"], &base["cap"]], [&json!(true), &Value::Null, &Value::Null]);
    assert_near(&cap["point"], [2.0, 1.0, 1.0]);
    let surface = &base["surface"];
    assert_eq!(
        [&surface["kind"], &surface["faces"], &surface["area"]],
        [&json!("plane"), &json!([0, 1]), &json!(16.0)]
    );
}
