use crate::harness::{Folder, assert_near, names};

#[test]
fn a_bare_pick_on_the_sample_hits_the_centre_of_the_view() {
    let folder = Folder::new();
    let answers = folder.json("pick chess.glb");
    assert_eq!(names(&answers[0]), ["white queen"]);
    assert_eq!(answers, folder.json("pick chess.glb --at 400,300"));
}

#[test]
fn no_subset_of_the_camera_flags_loses_the_model() {
    let folder = Folder::new();
    for flags in [
        "--eye 3,-4,-5",
        "--look-at 1,1,0",
        "--up 0,0,1",
        "--up -1,0,0",
        "--fov 5",
        "--fov 170",
        "--ortho 6",
        "--near 0.5",
        "--far 1000",
        "--size 1x1",
        "--eye 0,0,1e7",
    ] {
        assert_eq!(names(&folder.json(&format!("pick layers.obj {flags}"))[0]).len(), 1, "{flags}");
    }
}

#[test]
fn framing_keeps_the_model_inside_a_viewport_of_any_shape() {
    let folder = Folder::new();
    for [width, height] in [[40, 10], [10, 40]] {
        let across = (0..=width).map(|x| format!("{x},0\n{x},{height}\n"));
        let border: String = across.chain((0..=height).map(|y| format!("0,{y}\n{width},{y}\n"))).collect();
        let run = folder.feed(&format!("pick layers.obj --size {width}x{height} --at -"), &border);
        assert_eq!(run.stdout.matches("(nothing)").count(), border.lines().count());
    }
}

#[test]
fn framing_works_at_any_scale_and_place() {
    let folder = Folder::new();
    for (x, size) in [(0.0, 1e-12), (0.0, 1e12), (5e6, 0.01)] {
        let (left, right) = (x - size, x + size);
        folder.write(
            "one.obj",
            format!("o one\nv {left} -{size} 0\nv {right} -{size} 0\nv {x} {size} 0\nf 1 2 3\n"),
        );
        assert_eq!(names(&folder.json("pick one.obj")[0]), ["one"], "{size} at {x}");
    }
}

#[test]
fn a_plan_view_needs_no_up() {
    let answers = Folder::new().json("pick chess.glb --eye 0,9,0 --look-at 0,0,0 --ortho 6 --at 520,290");
    assert_near(&answers[0]["hits"][0]["point"], [1.2, 0.25, -0.1]);
}

#[test]
fn an_eye_at_the_models_centre_looks_ahead() {
    assert_eq!(names(&Folder::new().json("pick layers.obj --eye 0,0,0.5")[0]), ["far"]);
}
