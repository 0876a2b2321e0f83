use serde_json::{Value, json};

use crate::harness::{Folder, ORTHO_CAMERA};

/// Each selected object's name, with what it has under `key`.
#[track_caller]
fn selected(folder: &Folder, flags: &str, key: &str) -> Value {
    let answer = &folder.json(&format!("select {flags} {ORTHO_CAMERA}"))[0];
    answer["selected"].as_array().unwrap().iter().map(|entry| json!([entry["object"], entry[key]])).collect()
}

#[test]
fn every_kind_of_region_selects_by_the_files_numbers() {
    let folder = Folder::new();
    for region in [
        "--rect 75,65,35,25",
        "--lasso '35,25 75, 25 75,65 35,65'",
        "--circle 60,40,29",
        "--brush '40,40 70,30 70,50 40,66' --radius 6",
    ] {
        let found = selected(&folder, &format!("layers.obj --target vertex {region}"), "vertices");
        assert_eq!(found, json!([["far", [2]], ["near", [4, 5, 6]]]), "{region}");
    }
}

#[test]
fn targets_and_modes_choose_what_counts() {
    let folder = Folder::new();
    let round_near =
        |flags: &str, key| selected(&folder, &format!("layers.obj --rect 35,35,65,65 {flags}"), key);
    assert_eq!(round_near("", "id"), json!([["far", 0], ["near", 1]]));
    assert_eq!(round_near("--mode enclose", "id"), json!([["near", 1]]));
    assert_eq!(round_near("--target face", "faces"), json!([["far", [0]], ["near", [1]]]));
    // The square's diagonal crosses the region, and is no edge.
    assert_eq!(round_near("--target edge", "edges"), json!([["near", [[4, 5], [4, 6], [5, 6]]]]));
}

#[test]
fn visible_leaves_out_what_is_hidden_unless_its_cover_is_culled() {
    let folder = Folder::new();
    let in_near = |flags: &str| selected(&folder, &format!("layers.obj --rect 42,54,46,58 {flags}"), "id");
    assert_eq!(in_near("--visible"), json!([["near", 1]]));
    assert_eq!(in_near("--visible --cull back"), json!([["far", 0]]));
}

#[test]
fn points_hide_each_other_only_when_given_a_size() {
    let folder = Folder::new();
    folder.write("dots.obj", "v 0 0 3\nv 0.1 0 0\nv 2 0 0\np 1 2 3\n");
    let flags = "dots.obj --target vertex --visible --rect 0,0,100,100";
    assert_eq!(selected(&folder, flags, "vertices"), json!([["dots", [0, 1, 2]]]));
    assert_eq!(selected(&folder, &format!("{flags} --point-size 4"), "vertices"), json!([["dots", [0, 2]]]));
}

#[test]
fn an_object_of_faces_lines_and_points_is_selected_as_one() {
    let folder = Folder::new();
    let kite = |flags: &str, key| selected(&folder, &format!("kite.obj {flags}"), key);
    let [all, sail, tail] = ["0,0,100,100", "45,25,75,55", "45,70,55,95"].map(|it| format!("--rect {it}"));
    assert_eq!(kite(&format!("{all} --target vertex"), "vertices"), json!([["kite", [0, 1, 2, 3, 4]]]));
    assert_eq!(
        kite(&format!("{all} --target edge"), "edges"),
        json!([["kite", [[0, 1], [0, 2], [0, 3], [1, 2]]]])
    );
    assert_eq!(kite(&tail, "id"), json!([["kite", 0]]));
    assert_eq!(kite(&format!("{all} --mode enclose --visible"), "id"), json!([["kite", 0]]));
    assert_eq!(kite(&format!("{sail} --mode enclose"), "id"), json!([]));
}

#[test]
fn markers_are_selected_only_on_request() {
    let folder = Folder::new();
    assert_eq!(selected(&folder, "set.gltf --circle 55,45,3", "marker"), json!([["wall", false]]));
    let flags = "set.gltf --circle 55,45,3 --markers --target vertex";
    assert_eq!(selected(&folder, flags, "marker"), json!([["lamp", true]]));
}

#[test]
fn the_table_shortens_runs_of_numbers() {
    let run =
        Folder::new().run(&format!("select layers.obj {ORTHO_CAMERA} --rect 0,0,100,100 --target vertex"));
    assert_eq!(
        run.stdout,
        "object  id  vertices  numbers\nfar      0         4  0..3\nnear     1         3  4..6\n"
    );
}

#[test]
fn a_region_off_the_screen_selects_nothing() {
    assert_eq!(Folder::new().text("select layers.obj --rect -90,-90,-5,-5"), "Nothing is selected.\n");
}

#[test]
fn bad_regions_are_bad_usage() {
    let folder = Folder::new();
    for (flags, mention) in [
        ("", "--lasso"),
        ("--rect 0,0,9,9 --circle 1,1,1", "--circle"),
        ("--rect 0,0,inf,9", "finite"),
        ("--lasso '0,0 5 9,9'", "'5'"),
        ("--circle 1,1,-1", "radius"),
        ("--brush 1,1", "--radius"),
        ("--rect 0,0,9,9 --target midpoint", "one --target"),
        ("--rect 0,0,9,9 --point-size 0", "--point-size"),
    ] {
        folder.run(&format!("select layers.obj {flags}")).assert_refused(2, &[mention]);
    }
    folder.run("render layers.obj -o out.png --rect 0,0,9,9 --at 1,1").assert_refused(2, &["--at"]);
    folder.run("render layers.obj -o out.png --visible").assert_refused(2, &["--rect"]);
}

#[test]
fn the_output_file_holds_the_json_or_the_faces() {
    let folder = Folder::new();
    let select = format!("select layers.obj --rect 35,35,65,65 --mode enclose {ORTHO_CAMERA}");
    let printed = folder.text(&format!("{select} --json -o near.json"));
    assert_eq!(std::fs::read_to_string(folder.path("near.json")).unwrap(), printed);
    for name in ["near.obj", "near.ply", "near.stl"] {
        folder.text(&format!("{select} -o {name}"));
        let found = selected(&folder, &format!("{name} --rect 0,0,100,100 --target face"), "faces");
        assert_eq!(found, json!([["near", [0]]]), "{name}");
    }
    folder.run(&format!("{select} -o near.fbx")).assert_refused(2, &["near.fbx", ".obj"]);
    folder.run(&format!("{select} -o layers.obj")).assert_refused(2, &["would replace the model"]);
    folder
        .run(&format!("select layers.obj --rect 0,0,5,5 {ORTHO_CAMERA} -o none.obj"))
        .assert_refused(1, &["no whole face"]);
}
