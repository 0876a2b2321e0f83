//! Cleaning a scan with `select`.

use std::fs;

use serde_json::json;

use crate::harness::{Folder, ORTHO_CAMERA};

/// `far` is right behind `near`, and `off` is outside the view.
const SCAN: &str = "x,y,z,intensity,name\n0,0,1,10,near\n0,0,0,11,far\n3,3,0,12,=stray\n99,0,0,13,off\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("scan.csv", SCAN);
    folder
}

fn select(file: &str, flags: &str) -> String {
    format!("select {file} --target vertex {ORTHO_CAMERA} {flags}")
}

#[test]
fn the_selected_points_keep_their_columns_through_laz() {
    let folder = folder();
    let run = folder.run(&select("scan.csv", "--circle 50,50,5 -o middle.laz"));
    assert!(run.stderr.contains("\"name\" as plain bytes"), "{}", run.stderr);
    folder.text(&select("middle.laz", "--rect 0,0,100,100 -o middle.csv"));
    let saved = fs::read_to_string(folder.path("middle.csv")).unwrap();
    let ends = saved
        .lines()
        .map(|line| Vec::from_iter(line.split(',')))
        .map(|cells| [cells[2], cells[3], cells[cells.len() - 1]]);
    assert!(ends.eq([["z", "intensity", "name"], ["1.0", "10", "near"], ["0.0", "11", "far"]]), "{saved}");
}

#[test]
fn a_scan_is_cleaned_in_place_twice_and_what_is_off_the_screen_stays() {
    let folder = folder();
    let run = folder.run(&select("scan.csv", "--circle 50,50,5 --invert -o scan.csv"));
    assert!(run.stderr.starts_with("warning: scan.csv: put ' before"), "{}", run.stderr);
    folder.text(&select("scan.csv", "--circle 5,5,1 --invert -o scan.csv"));
    let saved = fs::read_to_string(folder.path("scan.csv")).unwrap();
    assert_eq!(saved, "x,y,z,intensity,name\n3.0,3.0,0.0,12,'=stray\n99.0,0.0,0.0,13,off\n");
}

#[test]
fn a_mesh_is_still_not_replaced_by_a_part_of_itself() {
    let folder = folder();
    folder.text(&format!("select layers.obj --rect 0,0,100,100 {ORTHO_CAMERA} -o layers.ply"));
    folder.run(&select("layers.ply", "--circle 50,50,5 -o layers.ply")).assert_refused(2, &["would replace"]);
}

#[test]
fn what_is_left_out_is_said() {
    let folder = folder();
    for (flags, said) in [
        (
            "--circle 50,50,5 -o out.ply",
            "warning: out.ply: left out of the PLY file: the text column \"name\"",
        ),
        ("--circle 50,50,5 --visible --point-size 4", "note: --visible left out 1 hidden point"),
        ("--circle 50,50,5 --visible --point-size 4 --invert", "note: --invert also selected 1 hidden point"),
    ] {
        let run = folder.run(&select("scan.csv", flags));
        assert!(run.status == Some(0) && run.stderr.starts_with(said), "{flags}: {}", run.stderr);
    }
    assert_eq!(folder.run(&select("scan.csv", "--circle 80,20,5 --visible --point-size 4")).stderr, "");
    let whole = folder.run(&format!("select scan.csv --circle 50,50,5 {ORTHO_CAMERA} -o out.las"));
    assert!(whole.stderr.contains("--target vertex"), "{}", whole.stderr);
    folder.run(&select("scan.csv", "--circle 5,5,1 -o out.las")).assert_refused(1, &["out.las", "no points"]);
}

#[test]
fn invert_takes_the_other_faces_and_never_another_piece_of_a_selected_object() {
    let folder = folder();
    let selected = |flags: &str| {
        folder.json(&format!("select {flags} --invert {ORTHO_CAMERA}")).remove(0)["selected"].take()
    };
    let others = selected("layers.obj --circle 68,32,1 --target face");
    assert_eq!(
        [&others[0]["object"], &others[0]["faces"], &others[1]],
        [&json!("near"), &json!([1]), &json!(null)]
    );
    assert_eq!(selected("kite.obj --circle 50,85,2"), json!([]));
}
