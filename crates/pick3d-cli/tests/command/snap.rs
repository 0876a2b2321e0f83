use serde_json::{Value, json};

use crate::harness::{Folder, ORTHO_CAMERA, assert_near, names};

#[track_caller]
fn hits(folder: &Folder, flags: &str) -> Value {
    folder.json(&format!("pick {flags} {ORTHO_CAMERA}"))[0]["hits"].clone()
}

fn each(hits: &Value, key: &str) -> Value {
    hits.as_array().unwrap().iter().map(|hit| hit[key].clone()).collect()
}

#[test]
fn a_vertex_is_found_only_within_the_radius() {
    let folder = Folder::new();
    let found = &hits(&folder, "layers.obj --at 63,64 --target vertex --radius 6")[0];
    assert_eq!(json!([found["object"], found["kind"], found["vertex"]]), json!(["near", "vertex", 6]));
    assert_near(&found["point"], [1.0, -1.0, 1.0]);
    assert_near(&json!([found["position"][0], found["position"][1], found["pixels"]]), [60.0, 60.0, 5.0]);
    assert_eq!(hits(&folder, "layers.obj --at 63,64 --target vertex --radius 4"), json!([]));
    assert_eq!(
        each(&hits(&folder, "layers.obj --at 63,64 --target vertex --radius 12 --all"), "vertex"),
        json!([6, 1])
    );
}

#[test]
fn of_several_kinds_the_most_particular_wins() {
    let folder = Folder::new();
    let kind_at = |at| {
        let found =
            &hits(&folder, &format!("layers.obj --at {at} --target face,edge,midpoint,vertex --radius 3"))[0];
        json!([found["kind"], found["vertex"], found["edge"], found["face"]])
    };
    assert_eq!(kind_at("69,31"), json!(["vertex", 2, null, null]));
    assert_eq!(kind_at("69,51"), json!(["midpoint", null, [1, 2], null]));
    assert_eq!(kind_at("69,40"), json!(["edge", null, [1, 2], null]));
    assert_eq!(kind_at("62,38"), json!(["face", null, null, 0]));
}

#[test]
fn a_radius_catches_a_face_that_the_ray_misses() {
    let folder = Folder::new();
    assert_eq!(hits(&folder, "layers.obj --at 72,50"), json!([]));
    for target in ["face", "object"] {
        let flags = format!("layers.obj --at 72,50 --radius 3 --target {target}");
        assert_near(&hits(&folder, &flags)[0]["point"], [2.0, 0.0, 0.0]);
    }
}

#[test]
fn objects_that_are_just_missed_come_after_those_that_are_hit() {
    let found = hits(&Folder::new(), "layers.obj --at 38,50 --target object --radius 3 --all");
    assert_eq!(each(&found, "object"), json!(["far", "near"]));
    assert_near(&found[1]["point"], [-1.0, 0.0, 1.0]);
}

#[test]
fn hidden_vertices_need_x_ray() {
    let folder = Folder::new();
    let from_behind =
        "pick layers.obj --eye 0,0,-9 --look-at 0,0,0 --ortho 10 --size 100x100 --at 60,60 --target vertex";
    assert_eq!(folder.json(from_behind)[0]["hits"], json!([]));
    assert_eq!(folder.json(&format!("{from_behind} --x-ray"))[0]["hits"][0]["vertex"], 4);
}

#[test]
fn feature_edges_pass_over_flat_seams_and_join_straight_runs() {
    let folder = Folder::new();
    folder.write("strip.obj", "v 0 0 0\nv 1 0 0\nv 3 0 0\nv 3 2 0\nv 1 2 0\nv 0 2 0\nf 1 2 5 6\nf 2 3 4 5\n");
    let edges = |flags: &str| each(&hits(&folder, &format!("strip.obj --radius 3 {flags}")), "edge");
    assert_eq!(edges("--at 61,40 --target edge"), json!([[1, 4]]));
    assert_eq!(edges("--at 61,40 --target edge --feature-edges 30"), json!([]));
    assert_eq!(edges("--at 65,51 --target midpoint --feature-edges 30"), json!([[0, 2]]));
}

#[test]
fn an_object_of_faces_lines_and_points_answers_as_one() {
    let folder = Folder::new();
    let found = |flags: &str, key| {
        let hits = hits(&folder, &format!("kite.obj --all {flags}"));
        json!([each(&hits, "object"), each(&hits, "id"), each(&hits, key)])
    };
    assert_eq!(found("--at 49,51 --target vertex", "vertex"), json!([["kite"], [0], [0]]));
    assert_eq!(found("--at 21,21 --target vertex", "vertex"), json!([["kite"], [0], [4]]));
    assert_eq!(found("--at 52,75 --target edge", "edge"), json!([["kite"], [0], [[0, 3]]]));
    assert_eq!(found("--at 52,48 --target object --radius 5", "kind"), json!([["kite"], [0], ["face"]]));
}

#[test]
fn an_object_is_listed_once_however_often_it_is_crossed() {
    let folder = Folder::new();
    let crossed = |flags| folder.json(&format!("pick chess.glb --at 400,300 --all {flags}")).remove(0);
    assert_eq!(names(&crossed("")), ["white queen", "white queen", "board", "board"]);
    assert_eq!(names(&crossed("--target object")), ["white queen", "board"]);
}

#[test]
fn clicks_in_one_place_cycle_and_start_again_elsewhere() {
    let [same, other] = ["--at 45,55", "--at 42,44"];
    let answers =
        Folder::new().json(&format!("pick layers.obj {ORTHO_CAMERA} --click {same} {same} {same} {other}"));
    assert_eq!(answers.iter().flat_map(names).collect::<Vec<_>>(), ["near", "far", "near", "near"]);
}

#[test]
fn a_line_before_a_wall_is_clicked_with_a_width_or_by_a_finger() {
    let folder = Folder::new();
    let wall = "o wall\nv -4 -4 0\nv 4 -4 0\nv 0 4 0\nf 1 2 3\n";
    folder.write("plan.obj", format!("{wall}o dimension\nv -1 0 1\nv 1 0 1\nl 4 5\n"));
    for (flags, expected) in [
        ("", "wall"),
        ("--line-width 3", "wall"),
        ("--line-width 5", "dimension"),
        ("--prefer-small 20", "dimension"),
    ] {
        let clicked = hits(&folder, &format!("plan.obj --at 50,52 --click {flags}"));
        assert_eq!(each(&clicked, "object"), json!([expected]), "{flags}");
    }
}

#[test]
fn a_marker_wins_a_click_and_disturbs_no_plain_pick() {
    let folder = Folder::new();
    assert_eq!(each(&hits(&folder, "set.gltf --at 56,45 --click"), "object"), json!(["wall"]));
    let clicked = hits(&folder, "set.gltf --at 56,45 --click --markers --all");
    assert_eq!(
        [each(&clicked, "object"), each(&clicked, "kind")],
        [json!(["lamp", "wall"]), json!(["marker", "face"])]
    );

    let framed = folder.json("pick set.gltf --at 390,310");
    assert_eq!(names(&framed[0]), ["wall"]);
    assert_eq!(folder.json("pick set.gltf --at 390,310 --markers"), framed);
}

#[test]
fn flags_that_cannot_snap_are_refused() {
    let folder = Folder::new();
    for (flags, mention) in [
        ("--target vertex --ray 0,0,9,0,0,-1", "--ray"),
        ("--radius 3 --explain", "--explain"),
        ("--click --accuracy bounds", "--accuracy"),
        ("--click --target edge", "--target"),
        ("--target object,edge", "--target object"),
        ("--radius -1", "--radius"),
        ("--target perpendicular", "--from"),
        ("--target edge --feature-edges 181", "--feature-edges"),
    ] {
        folder.run(&format!("pick layers.obj {flags}")).assert_refused(2, &[mention]);
    }
}

/// A ring of radius 2 round the origin, a wire in its plane that runs through it, and one behind both.
fn write_wires(folder: &Folder) {
    let angles = (0..24).map(|step| f64::from(step * 15).to_radians());
    let ring: String =
        angles.map(|angle| format!("v {} {} 0\n", 2.0 * angle.cos(), 2.0 * angle.sin())).collect();
    let chain: String = (1..=24).map(|vertex| format!("{vertex} ")).collect();
    let wires = "o wire\nv 1 0 0\nv 4 0 0\nl 25 26\no behind\nv 3 -1 -1\nv 3 4 -1\nl 27 28\n";
    folder.write("wires.obj", format!("o ring\n{ring}l {chain}1\n{wires}"));
}

#[test]
fn each_kind_for_measuring_has_its_name_and_its_point() {
    let folder = Folder::new();
    write_wires(&folder);
    for (kind, at, object, point) in [
        ("corner", "89,51", "wire", [4.0, 0.0, 0.0]),
        ("intersection", "71,51", "ring", [2.0, 0.0, 0.0]),
        ("apparent-intersection", "81,51", "wire", [3.0, 0.0, 0.0]),
        ("centre", "31,51", "ring", [0.0; 3]),
        ("perpendicular", "81,21", "behind", [3.0, 3.0, -1.0]),
    ] {
        let found =
            &hits(&folder, &format!("wires.obj --at {at} --radius 3 --target {kind} --from -1,3,0"))[0];
        assert_eq!(json!([found["kind"], found["object"]]), json!([kind, object]));
        assert_near(&found["point"], point);
    }
}

#[test]
fn a_face_has_a_centre_and_a_cut_has_corners() {
    let folder = Folder::new();
    let found = &hits(&folder, "layers.obj --at 46,54 --target face-centre")[0];
    assert_eq!(json!([found["kind"], found["object"], found["cap"]]), json!(["face-centre", "near", null]));
    assert_near(&found["point"], [-1.0 / 3.0, -1.0 / 3.0, 1.0]);

    let found = &hits(&folder, "layers.obj --at 56,61 --radius 3 --target corner --clip -1,0,0,0.5 --cap")[0];
    assert_eq!(json!([found["kind"], found["cap"], found["vertex"]]), json!(["corner", true, null]));
    assert_near(&found["point"], [0.5, -1.0, 1.0]);
}

#[test]
fn a_centre_has_its_radius_and_normal_and_an_edge_its_length() {
    let folder = Folder::new();
    write_wires(&folder);
    let centre = &hits(&folder, "wires.obj --at 51,51 --radius 3 --target center")[0];
    assert_near(&centre["normal"], [0.0, 0.0, 1.0]);
    let length = &hits(&folder, "wires.obj --at 81,21 --radius 3 --target edge")[0]["length"];
    assert_near(&json!([centre["radius"], centre["length"], length]), [2.0, 4.0 * std::f64::consts::PI, 5.0]);
}
