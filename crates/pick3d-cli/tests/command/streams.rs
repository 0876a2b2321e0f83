use std::io::{BufRead, BufReader, Write};

use crate::harness::{Folder, ORTHO_CAMERA, Run, json_lines, names};

#[test]
fn each_position_is_answered_before_the_next_is_read() {
    let folder = Folder::new();
    let mut child = folder.spawn(&format!("pick layers.obj {ORTHO_CAMERA} --at - --json"));
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (position, expected) in [("45,55\n", "near"), ("\n65 35\r\n", "far")] {
        input.write_all(position.as_bytes()).unwrap();
        assert_eq!(names(&json_lines(&answers.next().unwrap().unwrap())[0]), [expected]);
    }
    drop(input);
    assert!(answers.next().is_none());
    assert!(child.wait().unwrap().success());
}

#[test]
fn streamed_positions_keep_their_place_among_the_others() {
    let run = Folder::new()
        .feed(&format!("pick layers.obj {ORTHO_CAMERA} --at 5,5 --at - --at 65,35 --json"), "45,55");
    assert_eq!(
        json_lines(&run.stdout).iter().map(names).collect::<Vec<_>>(),
        [vec![], vec!["near"], vec!["far"]]
    );
}

#[test]
fn a_bad_line_is_named_and_does_not_lose_earlier_answers() {
    let folder = Folder::new();
    let run = folder.feed("pick layers.obj --at - --json", "1,2\n\n3,oops\n5,6\n");
    run.assert_refused(1, &["standard input, line 3", "oops"]);
    assert_eq!(run.stdout.lines().count(), 1);
    folder.feed("pick layers.obj --at -", &"1".repeat(2000)).assert_refused(1, &["line 1", "longer"]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::new();
    let mut child = folder.spawn("pick layers.obj --at -");
    drop(child.stdout.take());
    child.stdin.as_mut().unwrap().write_all(b"1,2\n").unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}
