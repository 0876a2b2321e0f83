use serde_json::{Value, json};

use crate::harness::{Folder, ORTHO_CAMERA, assert_near, names};

#[test]
fn each_position_gets_one_line_in_order_with_the_files_own_numbers() {
    let answers =
        Folder::new().json(&format!("pick layers.obj {ORTHO_CAMERA} --at 45,55 --at=5,5 --at 65,35"));
    assert_eq!(answers.iter().map(names).collect::<Vec<_>>(), [vec!["near"], vec![], vec!["far"]]);
    assert_eq!(answers[1]["at"], json!([5.0, 5.0]));
    let hit = &answers[0]["hits"][0];
    assert_eq!(
        [&hit["face"], &hit["vertices"], &hit["side"]],
        [&json!(1), &json!([4, 5, 6]), &json!("back")]
    );
    assert_near(&hit["point"], [-0.5, -0.5, 1.0]);
    assert_near(&hit["normal"], [0.0, 0.0, -1.0]);
    assert_near(&hit["barycentric"], [0.5, 0.25, 0.25]);
}

#[test]
fn the_table_is_aligned_and_rounded() {
    let table =
        Folder::new().text(&format!("pick layers.obj {ORTHO_CAMERA} --at 45,55 --at 5,5 --at 65.12345,35"));
    let expected = "\
at           object     id  face  distance       x       y      z             normal  side
45,55        near        1     1     8.000  -0.500  -0.500  1.000   0.00  0.00 -1.00  back
5,5          (nothing)
65.12345,35  far         0     0     9.000   1.512   1.500  0.000   0.00  0.00  1.00  front
";
    assert_eq!(table, expected);
}

#[test]
fn json_is_not_rounded() {
    let answers = Folder::new().json("pick layers.obj --ray 1.234567890123,1,5,0,0,-1");
    assert_near(&answers[0]["hits"][0]["point"], [1.234_567_890_123, 1.0, 0.0]);
}

#[test]
fn all_cull_accuracy_and_the_clipping_planes_reach_the_query() {
    let folder = Folder::new();
    for (flags, expected) in [
        ("--at 45,55 --all", &["near", "far"][..]),
        ("--at 45,55 --all --cull back", &["far"]),
        ("--at 45,55 --all --far 9.5", &["near"]),
        ("--at 45,55 --all --near 9.5 --far inf", &["far"]),
        ("--at 55,45", &["far"]),
        ("--at 55,45 --accuracy bounds", &["near"]),
        ("--at 62,50 --accuracy bounds --all", &["far"]),
        ("--at 62,50 --accuracy spheres --all", &["far", "near"]),
        ("--ray -0.5,-0.5,-3,0,0,7 --all", &["far", "near"]),
        ("--ray=-0.5,-0.5,3,0,0,-1 --cull=back", &["far"]),
    ] {
        assert_eq!(
            names(&folder.json(&format!("pick layers.obj {ORTHO_CAMERA} {flags}"))[0]),
            expected,
            "{flags}"
        );
    }
}

#[test]
fn explain_gives_each_candidates_fate() {
    let folder = Folder::new();
    for (flags, expected) in [
        ("--at 45,55", ["near hit", "far behind"]),
        ("--at 55,45", ["near missed", "far hit"]),
        ("--at 45,55 --cull back", ["near culled", "far hit"]),
        ("--ray -0.5,-0.5,3,0,0,-1", ["near hit", "far behind"]),
    ] {
        let command = format!("pick layers.obj {ORTHO_CAMERA} --explain {flags}");
        let explain = &folder.json(&command)[0]["explain"];
        let fate = |it: &Value| format!("{} {}", it["object"], it["outcome"]).replace('"', "");
        let fates: Vec<_> = explain["candidates"].as_array().unwrap().iter().map(fate).collect();
        assert!(fates.len() == 2 && expected.iter().all(|it| fates.contains(&it.to_string())), "{fates:?}");
        assert!(explain["triangles_tested"].as_u64().unwrap() > 0);
        let table = folder.text(&command);
        assert!(expected.iter().all(|fate| table.contains(fate.split(' ').nth(1).unwrap())), "{table}");
    }
}

#[test]
fn a_position_outside_the_viewport_is_answered_with_one_warning() {
    let run = Folder::new().run("pick layers.obj --at -5,-5 --at 1900,1000 --json");
    assert_eq!((run.status, run.stdout.lines().count(), run.stderr.lines().count()), (Some(0), 2, 1));
    assert!(run.stderr.contains("800x600"), "{}", run.stderr);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let folder = Folder::new();
    let name = "a\u{1b}[2Jb\u{9b}1mc\u{202e}d\"\\e";
    folder.write("odd.obj", format!("o {name}\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n"));
    for command in ["info odd.obj", "info odd.obj --json", "pick odd.obj --explain", "pick odd.obj --json"] {
        let text = folder.text(command);
        assert!(text.is_ascii() && !text.contains('\u{1b}') && text.contains("[2Jb"), "{text:?}");
    }
    assert_eq!(names(&folder.json("pick odd.obj")[0]), [name]);
    assert!(!folder.run("info missing\u{1b}[2J.obj").stderr.contains('\u{1b}'));
}
