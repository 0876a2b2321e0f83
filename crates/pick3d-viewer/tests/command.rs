//! The command line of the built program.

use std::process::Command;

/// Its exit status, output and errors, where there is no display.
fn run(arguments: &[&str]) -> (Option<i32>, String, String) {
    let mut viewer = Command::new(env!("CARGO_BIN_EXE_pick3d-viewer"));
    let output = viewer.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code(), out, errors)
}

#[test]
fn help_succeeds_and_a_wrong_argument_gets_the_same_text() {
    let (status, help, _) = run(&["--help"]);
    assert!(status == Some(0) && help.contains("pick3d-viewer [FILE]"), "{help}");
    for wrong in [&["--wrong"][..], &["a.obj", "b.obj"]] {
        assert_eq!(run(wrong), (Some(2), String::new(), help.clone()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn having_no_display_is_an_error() {
    let (status, _, errors) = run(&[]);
    assert!(status == Some(1) && errors.starts_with("pick3d-viewer: cannot open a window"), "{errors}");
}
