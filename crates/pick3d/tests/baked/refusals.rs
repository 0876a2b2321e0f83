use pick3d::{Baked, Error, Scene};

use crate::file::{self, baked};
use crate::sample::sample;

#[test]
fn a_file_cut_anywhere_is_truncated() {
    let bytes = baked(&sample(3).unwrap());
    for length in 2..bytes.len() {
        let error = Baked::new(bytes[..length].to_vec()).unwrap_err();
        assert!(matches!(error, Error::Truncated { .. }), "{length}: {error}");
    }
}

#[test]
fn a_newer_file_names_both_versions() {
    let mut bytes = baked(&Scene::new());
    file::set_word(&mut bytes, file::VERSION, 7);
    let message = Scene::from_baked(bytes).unwrap_err().to_string();
    assert!(message.contains("format 7") && message.contains("up to 4"), "{message}");
}

#[test]
fn other_bytes_are_not_baked() {
    for bytes in [&b""[..], b"\x89", b"\x89PNG\r\n\x1a\n", b"v 0 0 0\n"] {
        assert_eq!(Scene::from_baked(bytes).unwrap_err(), Error::NotBaked);
    }
}

#[test]
fn a_change_to_any_byte_is_found() {
    let mut bytes = Vec::new();
    sample(3).unwrap().bake_with(&[("note", b"attached")], &mut bytes).unwrap();
    for at in 0..=bytes.len() {
        let mut changed = bytes.clone();
        changed.resize(bytes.len().max(at + 1), 0);
        changed[at] ^= 1 << (at % 8);
        assert!(Baked::new(changed).and_then(|file| file.verify()).is_err(), "byte {at}");
    }
}
