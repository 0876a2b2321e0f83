//! `nearest`, `distance` and `pick --sweep`.

use serde_json::json;

use crate::harness::{Folder, assert_near, json_lines, names};

#[test]
fn nearest_names_a_face_an_edge_or_a_point_in_the_files_numbers() {
    let folder = Folder::new();
    let found = folder.json("nearest kite.obj --point 0.5,0.5,2 --point=-1,-3,0 --point -3,3,1");
    let hits = [0, 1, 2].map(|line| &found[line]["hits"][0]);
    assert_eq!(
        [&hits[0]["face"], &hits[1]["edge"], &hits[2]["vertex"]],
        [&json!(0), &json!([0, 3]), &json!(4)]
    );
    assert_eq!(hits.map(|hit| hit["distance"].as_f64().unwrap()), [2.0, 1.0, 1.0]);
    assert_near(&hits[1]["point"], [0.0, -3.0, 0.0]);
    assert!(folder.text("nearest kite.obj --point -1,-3,0").contains("edge 0-3"));
}

#[test]
fn nearest_takes_a_limit_a_count_sections_and_standard_input() {
    let folder = Folder::new();
    let run = folder.feed("nearest layers.obj --point - --within 2 --json", "0,-0.5,3\n0 0 9\n");
    assert_eq!(json_lines(&run.stdout).iter().map(names).collect::<Vec<_>>(), [vec!["near"], vec![]]);
    assert_eq!(names(&folder.json("nearest layers.obj --point 0,-0.5,3 --clip 0,0,-1,0.5")[0]), ["far"]);
    folder.write("row.xyz", "0 0 0\n1 0 0\n2 0 0\n");
    let hits = &folder.json("nearest row.xyz --point 1.9,0,0 --count 2")[0]["hits"];
    assert_eq!([&hits[0]["vertex"], &hits[1]["vertex"], &hits[2]], [&json!(2), &json!(1), &json!(null)]);
}

#[test]
fn a_signed_distance_is_negative_inside() {
    let folder = Folder::new();
    folder.write("corner.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    let found = folder.json("nearest corner.obj --signed --point 2,2,1 --point 2,2,-1");
    assert_eq!([&found[0]["hits"][0]["distance"], &found[1]["hits"][0]["distance"]], [-1.0, 1.0]);
}

#[test]
fn distance_gives_the_gap_and_its_two_points() {
    let folder = Folder::new();
    let gap = &folder.json("distance layers.obj --from near --to 0")[0];
    assert_eq!([&gap["distance"], &gap["points"][0][2], &gap["points"][1][2]], [1.0, 1.0, 0.0]);
    assert_eq!([&gap["from"]["object"], &gap["to"]["object"]], ["near", "far"]);
    assert!(
        folder.json("distance layers.obj --from near --to far --clip 0,0,-1,0.5")[0]["distance"].is_null()
    );
    folder
        .run("distance layers.obj --from near --to roof")
        .assert_refused(2, &["layers.obj has no object \"roof\""]);
    folder.run("distance layers.obj --from near --to near").assert_refused(2, &["must be different"]);
}

#[test]
fn a_ball_or_a_cone_picks_what_a_ray_misses() {
    let folder = Folder::new();
    let pick = |flags: &str| folder.json(&format!("pick kite.obj --ray 3,-4,10,0,0,-1 {flags}")).remove(0);
    assert_eq!(
        [names(&pick("")), names(&pick("--sweep 1")), names(&pick("--cone 20"))],
        [vec![], vec![], vec!["kite"]]
    );
    let hit = &folder.json("pick kite.obj --ray -3,-4,10,0,0,-1 --sweep 5")[0]["hits"][0];
    assert_eq!(hit["distance"], 6.0);
    assert_near(&hit["point"], [0.0, -4.0, 0.0]);
    folder.run("pick kite.obj --sweep 1").assert_refused(2, &["--ray"]);
    folder.run("pick kite.obj --at 1,1 --sweep 1").assert_refused(2, &["--at"]);
    folder.run("pick kite.obj --ray 0,0,1,0,0,-1 --sweep -1").assert_refused(2, &["0 or more"]);
    folder.run("pick kite.obj --ray 0,0,1,0,0,-1 --sweep 1 --all").assert_refused(2, &["--all"]);
    folder.run("pick kite.obj --ray 0,0,1,0,0,-1 --cone 90").assert_refused(2, &["right angle"]);
}
