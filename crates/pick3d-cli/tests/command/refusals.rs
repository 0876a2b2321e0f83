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
        ("--cull sideways", "--cull"),
    ] {
        let run = folder.run(&format!("pick layers.obj {flags}"));
        run.assert_refused(2, &[mention]);
        assert_eq!(run.stdout, "");
    }
}
