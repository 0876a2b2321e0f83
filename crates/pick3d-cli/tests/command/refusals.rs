use crate::harness::Folder;

#[test]
fn bad_input_exits_with_1_and_names_the_file_and_cause() {
    let folder = Folder::new();
    folder.write("broken.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 977\n");
    for command in ["info", "pick", "render -o out.png"] {
        folder.run(&format!("{command} missing.obj")).assert_refused(1, &["missing.obj"]);
        folder.run(&format!("{command} broken.obj")).assert_refused(1, &["broken.obj", "4", "977"]);
    }
    assert!(!folder.path("out.png").exists());
}

#[test]
fn damage_that_upsets_a_decoder_is_a_plain_error() {
    let folder = Folder::new();
    folder.write("scan.laz", include_bytes!("../data/damaged.laz"));
    let run = folder.run("info scan.laz");
    run.assert_refused(1, &["scan.laz", "point 10 of 20", "damaged"]);
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
}

#[test]
fn a_limit_is_named_and_can_be_changed() {
    let folder = Folder::new();
    for (command, limit, needed, status) in [
        ("info layers.obj", "vertices", 7, 1),
        ("select layers.obj --lasso '0,0 9,0 9,9'", "path-points", 3, 2),
        ("select layers.obj --brush '0,0 9,0' --radius 2", "path-points", 2, 2),
        ("select layers.obj --size 9x9 --rect 0,0,9,9 --visible --method cpu-buffer", "pixels", 81, 2),
        ("render layers.obj --size 9x9 -o out.png", "pixels", 81, 2),
    ] {
        let run = folder.run(&format!("{command} --limit {limit}={}", needed - 1));
        run.assert_refused(status, &[&format!("--limit {limit}=N")]);
        folder.text(&format!("{command} --limit {limit}=0 --limit {limit}={needed}"));
    }
}

#[test]
fn bad_usage_exits_with_2_and_says_what_is_wrong() {
    let folder = Folder::new();
    for (flags, mention) in [
        ("--at 1", "2 numbers"),
        ("--at 1,nan", "finite"),
        ("--at 1,2 --ray 0,0,0,0,0,1", "--ray"),
        ("--ray 0,0,0,0,0,0", "zero"),
        ("--size 0x10", "--size"),
        ("--size 99999999999x10", "--size"),
        ("--fov 180", "--fov"),
        ("--fov 30 --ortho 2", "--ortho"),
        ("--ortho -1", "--ortho"),
        ("--near 5 --far 2", "far"),
        ("--near 0", "near"),
        ("--eye 1,2,3 --look-at 1,2,3", "--eye"),
        ("--eye 0,5,0 --look-at 0,0,0 --up 0,1,0", "--up"),
        ("--up 0,0,0", "--up"),
        ("--limit faces=3", "elements"),
        ("--limit depth=0.5", "whole"),
        ("--cull sideways", "--cull"),
    ] {
        let run = folder.run(&format!("pick layers.obj {flags}"));
        run.assert_refused(2, &[mention]);
        assert_eq!(run.stdout, "");
    }
}
