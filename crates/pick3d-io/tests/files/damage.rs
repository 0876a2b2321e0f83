//! Seeded mutations of the samples from which the fuzzers start.

use super::exercise::{exercise, exercise_library, loader};
use super::*;

/// By the fuzz target that takes them.
fn samples() -> Vec<(&'static str, Vec<Vec<u8>>)> {
    let texts = |texts: &[&str]| texts.iter().map(|text| text.as_bytes().to_vec()).collect::<Vec<_>>();
    let groups =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1,5 2 \\\n0\nv 1 3 0\ng a\nf 1/1 2//2 4 5 -3\ng a_collision\nf 1 2 3\n";
    let strips = ply::TEXT.replace("face 2", "tristrips 1").replace("3 0 1 2\n3 0 2 3", "8 0 1 3 2 -1 0 1 2");
    let mut gltf = texts(&[&skins::arm().text(), &masks::leaf().text(), &gltf::sparse().to_string()]);
    gltf.extend([gltf::glb(), instancing::row().glb(), skins::arm().glb(), masks::leaf().glb()]);
    #[allow(unused_mut)]
    let mut compressed = Vec::new();
    #[cfg(feature = "draco")]
    compressed.extend([0, 5, 10].map(|speed| draco::sheet(speed).glb()));
    #[cfg(feature = "meshopt")]
    compressed.extend([0, 1].map(|version| meshopt::square(version, "EXT").glb()));
    #[allow(unused_mut)]
    let mut clouds = vec![las::plain(2, 1, 5), las::plain(4, 6, 5)];
    #[cfg(feature = "laz")]
    clouds.extend(
        [(2, 3, true), (2, 1, false), (4, 7, true), (4, 6, false)]
            .map(|it| las::compressed(it.0, it.1, it.2)),
    );
    vec![
        #[cfg(feature = "pcd")]
        ("pcd", ["ascii", "binary", "binary_compressed"].map(pcd::sample).into()),
        #[cfg(feature = "e57")]
        ("e57", vec![e57::sample()]),
        #[cfg(feature = "3mf")]
        ("three_mf", vec![three_mf::sample()]),
        ("obj", texts(&[obj::TEXT, lines_and_points::OBJ, groups])),
        ("mtl", texts(&["newmtl a\nKd 1 0,5 0\nmap_d a.png\nnewmtl b # c\nKd 0.5\nKd spectral d\n"])),
        ("stl", vec![stl::TEXT.into(), stl::binary("solid", 2)]),
        (
            "ply",
            [texts(&[ply::TEXT, lines_and_points::PLY, &strips]), vec![ply::binary("big", "\n")]].concat(),
        ),
        ("gltf", gltf),
        ("compressed", compressed),
        ("points", texts(&points::LISTS.map(|list| list.0))),
        ("las", clouds),
        ("baked", vec![baked::baked(&skins::arm().load()), baked::baked(&load(lines_and_points::OBJ))]),
    ]
}

fn damaged(sample: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    const PIECES: &[&[u8]] = &[
        b"-",
        b"9",
        b"4294967295",
        b"1e99",
        b"\\\n",
        b"#",
        b"\r",
        b" ",
        b"\0",
        b"\xFF",
        b"\x1B",
        b"\"",
        b",",
    ];
    let mut bytes = sample.to_vec();
    let at = random.usize(..bytes.len());
    match random.u8(..5) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.u8(..),
        2 => bytes[at] = random.u8(b'0'..=b'9'),
        3 => _ = bytes.remove(at),
        _ => _ = bytes.splice(at..at, PIECES[random.usize(..PIECES.len())].iter().copied()),
    }
    bytes
}

#[test]
fn damaged_files_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for (target, samples) in samples() {
        for (number, sample) in samples.iter().enumerate() {
            println!("{target} {number}");
            let mut loads = || {
                let bytes = damaged(sample, &mut random);
                match target {
                    "mtl" => exercise_library(&bytes, folder.path()),
                    _ => exercise(loader().load_bytes(&bytes, "sample")),
                }
            };
            let loaded = (0..1000).filter(|_| loads()).count();
            assert!(loaded > 0 && (loaded < 1000 || target == "mtl"), "{loaded} loaded");
        }
    }
}

#[test]
fn whatever_is_exported_from_a_damaged_file_can_be_read() {
    let (folder, mut random) = (appearance::folder(), fastrand::Rng::with_seed(1));
    let (source, mut exported) = (folder.path().join("damaged"), 0);
    for sample in [&appearance::tiles().text(), appearance::OBJ, appearance::PLY] {
        for name in ["a.glb", "a.obj", "a.ply"].repeat(150) {
            std::fs::write(&source, damaged(sample.as_bytes(), &mut random)).unwrap();
            let Ok(model) = loader().load(&source) else { continue };
            let all = pick3d::Selection::all(model.scene(), pick3d::Target::Object);
            if pick3d_io::Export::new(&model, &all).save(folder.path().join(name)).is_ok() {
                assert!(geometries(&appearance::open(folder.path().join(name))).next().is_some());
                exported += 1;
            }
        }
    }
    assert!(exported > 300, "{exported}");
}

#[test]
#[ignore = "writes the fuzzers' first inputs"]
fn write_fuzz_seeds() {
    let every_kind = baked::baked(&pick3d_io::load("../pick3d/tests/baked/version-1.baked").unwrap());
    for (target, mut samples) in samples() {
        samples.extend((target == "baked").then(|| every_kind.clone()));
        let folder = format!("../../fuzz/corpus/{target}");
        std::fs::create_dir_all(&folder).unwrap();
        for (number, sample) in samples.iter().enumerate() {
            std::fs::write(format!("{folder}/seed-{number}"), sample).unwrap();
        }
    }
}
