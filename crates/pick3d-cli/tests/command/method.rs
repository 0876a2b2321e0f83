use crate::harness::{Folder, ORTHO_CAMERA};

/// The buffer methods of this build.
pub(crate) fn methods() -> impl Iterator<Item = &'static str> {
    let gl = cfg!(feature = "gl");
    let all = [("cpu-buffer", true), ("wgpu", cfg!(feature = "wgpu")), ("gl", gl), ("gl-565", gl)];
    all.into_iter().filter_map(|(method, is_built)| is_built.then_some(method))
}

#[test]
fn every_method_gives_the_answers_of_rays() {
    let folder = Folder::new();
    let questions = [
        "pick layers.obj --at 45,56 --at 62,41 --at 5,5",
        "pick layers.obj --at 45,56 --cull back --target object",
        "pick layers.obj --click --at 45,56 --at 45,56 --at 45,56",
        "pick kite.obj --click --all --at 22,22",
        "select layers.obj --visible --rect 42,52,48,58",
        "select layers.obj --visible --circle 50,50,9 --target face",
    ];
    for question in questions {
        let by_ray = folder.text(&format!("{question} {ORTHO_CAMERA}"));
        for method in methods() {
            assert_eq!(
                folder.text(&format!("{question} {ORTHO_CAMERA} --method {method}")),
                by_ray,
                "{method}: {question}"
            );
        }
    }
}

#[test]
fn a_buffer_misses_what_owns_no_pixel() {
    let folder = Folder::new();
    folder.write("speck.obj", "o speck\nv 0 0 0\nv 0.01 0 0\nv 0 0.01 0\nf 1 2 3\n");
    let between_pixels = format!("select speck.obj {ORTHO_CAMERA} --visible --circle 50,50,9");
    assert!(folder.text(&between_pixels).contains("speck"));
    assert!(folder.text(&format!("{between_pixels} --method cpu-buffer")).contains("Nothing"));
}

#[test]
fn what_a_buffer_cannot_answer_is_refused() {
    let folder = Folder::new();
    let refusals = [
        ("pick", "--all", "--all"),
        ("pick", "--ray 0,0,5,0,0,-1", "--ray"),
        ("pick", "--explain", "--explain"),
        ("pick", "--accuracy bounds", "--accuracy"),
        ("pick", "--target vertex", "snap"),
        ("render -o out.png", "--radius 3", "snap"),
        ("select", "--circle 50,50,9", "--visible"),
        ("render -o out.png", "--circle 50,50,9 --visible --mode enclose", "--mode enclose"),
    ];
    for (verb, flags, mention) in refusals {
        let run = folder.run(&format!("{verb} layers.obj {flags} --method cpu-buffer"));
        run.assert_refused(2, &["--method cpu-buffer", mention]);
    }
}

#[cfg(feature = "wgpu")]
#[test]
fn a_target_beyond_the_device_says_so() {
    let run =
        Folder::new().run("select layers.obj --size 60000x2 --rect 0,0,60000,2 --visible --method wgpu");
    run.assert_refused(1, &["60000x2", "too large"]);
}

#[cfg(not(feature = "wgpu"))]
#[test]
fn a_method_that_was_not_built_names_its_feature() {
    Folder::new().run("pick layers.obj --method wgpu").assert_refused(2, &["--features wgpu"]);
}
