use super::*;

/// A damaged file may load or be refused, but it must not panic, and its message must be safe to print.
#[test]
fn damaged_files_never_panic() {
    const PIECES: &[&[u8]] =
        &[b"-", b"9", b"4294967295", b"1e99", b"\\\n", b"#", b"\r", b" ", b"\0", b"\xFF", b"\x1B"];
    let samples = [
        obj::TEXT.into(),
        lines_and_points::OBJ.into(),
        lines_and_points::PLY.into(),
        stl::TEXT.into(),
        stl::binary("solid", 2),
        ply::TEXT.into(),
        ply::binary("big", "\n"),
        gltf::glb(),
        skins::arm().text().into(),
        masks::leaf().text().into(),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for sample in samples.into_iter().chain([gltf::sparse().to_string().into_bytes()]) {
        let mut refused = 0;
        for _ in 0..3000 {
            let mut bytes: Vec<u8> = sample.clone();
            let at = random.usize(..bytes.len());
            match random.u8(..5) {
                0 => bytes.truncate(at),
                1 => bytes[at] = random.u8(..),
                2 => bytes[at] = random.u8(b'0'..=b'9'),
                3 => _ = bytes.remove(at),
                _ => _ = bytes.splice(at..at, PIECES[random.usize(..PIECES.len())].iter().copied()),
            }
            let message = match Loader::new().load_bytes(&bytes, "sample") {
                Ok(mut model) => {
                    _ = model.animate(Some(0), 0.5);
                    warnings(&model).replace('\n', " ")
                }
                Err(error) => {
                    refused += 1;
                    error.to_string()
                }
            };
            assert!(!message.contains(char::is_control), "{message:?}");
        }
        assert!(refused > 0);
    }
}
