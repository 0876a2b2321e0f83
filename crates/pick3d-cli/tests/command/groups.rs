use serde_json::{Value, json};

use crate::harness::{Folder, ORTHO_CAMERA};

/// One object: a roof at z = 1, over a floor in two halves that meet along x = 0.
fn house() -> Folder {
    let folder = Folder::new();
    folder.write(
        "house.obj",
        "o house\nv -1 -1 1\nv 1 -1 1\nv 0 1 1\nv -3 -3 0\nv 0 -3 0\nv 3 -3 0\nv 3 3 0\nv 0 3 0\nv -3 3 0
g roof\nf 1 2 3\ng west\nf 4 5 8 9\ng east\nf 5 6 7 8\n",
    );
    folder
}

#[test]
fn a_hit_names_its_group_and_passes_through_hidden_ones() {
    let folder = house();
    folder.text("bake house.obj --hide-group 0 -o open.baked");
    let hit = |flags: &str| {
        let hit = &folder.json(&format!("pick {flags} {ORTHO_CAMERA} --at 52,55"))[0]["hits"][0];
        json!([hit["group"], hit["group_name"]])
    };
    assert_eq!(hit("house.obj"), json!([0, "roof"]));
    for flags in [
        "house.obj --hide-group 0",
        "house.obj --isolate-group 1,2 --method cpu-buffer",
        "open.baked --hide-group 1",
    ] {
        assert_eq!(hit(flags), json!([2, "east"]), "{flags}");
    }
    assert_eq!(hit("house.obj --hide-group 0 --hide-group 2"), json!([null, null]));
    assert!(folder.text(&format!("pick house.obj {ORTHO_CAMERA} --at 52,55")).contains("0 roof"));
    assert!(folder.run("pick house.obj --hide-group 9").stderr.contains("no face is in group 9"));
    folder.run("pick house.obj --hide-group roof").assert_refused(2, &["--hide-group"]);
}

#[test]
fn a_region_selects_groups() {
    let folder = house();
    let groups = |flags: &str| -> Value {
        let select = format!("select house.obj {ORTHO_CAMERA} --target group {flags}");
        folder.json(&select)[0]["selected"][0]["groups"].clone()
    };
    assert_eq!(groups("--rect 51,54,53,56"), json!([0, 2]));
    assert_eq!(groups("--rect 51,54,53,56 --visible"), json!([0]));
    assert_eq!(groups("--rect 51,54,53,56 --visible --hide-group 0 --method cpu-buffer"), json!([2]));
    assert_eq!(groups("--rect 10,10,70,90 --mode enclose"), json!([0, 1]));
}

#[test]
fn the_borders_of_separate_parts_are_feature_edges() {
    let snap =
        format!("pick house.obj {ORTHO_CAMERA} --at 51,30 --target edge --feature-edges 30 --radius 3");
    let edge = |flags| house().json(&format!("{snap} {flags}"))[0]["hits"][0]["edge"].clone();
    assert_eq!([edge(""), edge("--separate-parts")], [json!(null), json!([4, 7])]);
}

#[test]
fn info_lists_them_by_name() {
    let folder = house();
    let info = &folder.json("info house.obj")[0];
    assert_eq!(
        (&info["objects"][0]["groups"], &info["groups"][1]),
        (&json!(3), &json!({"group": 1, "name": "west"}))
    );
    assert!(folder.text("info house.obj").contains("    2  east\n"));
}
