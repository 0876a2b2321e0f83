use std::fs;

use crate::harness::*;

#[test]
fn a_baked_file_answers_as_its_source_does_whatever_its_name() {
    let folder = Folder::new();
    for source in ["layers.obj", "kite.obj", "set.gltf", "chess.glb"] {
        folder.text(&format!("bake {source} -o baked.stl"));
        for question in [
            "pick FILE --size 100x100 --at 50,50 --at 45,55 --all",
            "pick FILE --size 100x100 --at 50,50 --target vertex --radius 30 --markers",
            "select FILE --size 100x100 --rect 20,20,55,60 --target edge",
        ] {
            let [expected, found] =
                [source, "baked.stl"].map(|file| folder.json(&question.replace("FILE", file)));
            assert_eq!(found, expected, "{question} on {source}");
        }
    }
    assert_eq!(folder.json("info baked.stl --verify")[0]["format"], "baked");
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let folder = Folder::new();
    let points = (0..60_000_u64).map(|at| format!("v {} {} {}\n", at % 251, at * at % 241, at % 239));
    let faces = (1..59_990).map(|at| format!("f {at} {} {}\n", at + 1, at + 7));
    folder.write("large.obj", points.chain(faces).collect::<String>());
    let [one, many] = ["1", "5"].map(|threads| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pick3d"));
        command.env("RAYON_NUM_THREADS", threads).arg("bake").arg(folder.path("large.obj"));
        assert!(command.arg("-o").arg(folder.path(threads)).status().unwrap().success());
        fs::read(folder.path(threads)).unwrap()
    });
    assert!(one == many);
}

#[test]
fn a_cut_or_damaged_file_is_refused_and_replaces_nothing() {
    let folder = Folder::new();
    folder.text("bake layers.obj -o whole");
    let whole = fs::read(folder.path("whole")).unwrap();
    folder.write("cut", &whole[..whole.len() - 1]);
    folder.run("pick cut --at 1,1").assert_refused(1, &["cut: ", "truncated"]);

    folder.write("damaged", [&whole[..whole.len() - 1], &[0xff]].concat());
    folder.text("info damaged");
    folder.run("info damaged --verify").assert_refused(1, &["damaged: bytes ", "checksum"]);
    folder.run("bake damaged -o whole").assert_refused(1, &["checksum"]);
    folder.run("bake layers.obj -o layers.obj").assert_refused(2, &["would replace"]);
    folder.run("bake layers.obj -o absent/out").assert_refused(1, &["absent/out", "cannot be written"]);
    assert!(fs::read(folder.path("whole")).unwrap() == whole);
}
