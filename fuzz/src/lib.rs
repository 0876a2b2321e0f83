//! What the targets do with their bytes. The checks are those of the mutation tests.

#[path = "../../crates/pick3d-io/tests/files/exercise.rs"]
mod exercise;
#[allow(dead_code)]
#[path = "../../crates/pick3d/tests/baked/file.rs"]
mod file;
#[path = "../../crates/pick3d/tests/baked/questions.rs"]
mod questions;
#[allow(dead_code)]
#[path = "../../crates/pick3d/tests/baked/sample.rs"]
mod sample;

use std::sync::LazyLock;

use exercise::{exercise, exercise_library, loader};
use tempfile::TempDir;

pub fn model(bytes: &[u8], name: &str) {
    exercise(loader().load_bytes(bytes, name));
}

pub fn library(bytes: &[u8]) {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    exercise_library(bytes, FOLDER.path());
}

/// Also with a GLB's lengths made right again, so that a change to the length of its JSON gets past them.
pub fn gltf(bytes: &[u8]) {
    model(bytes, "sample.gltf");
    let Some(binary) = bytes.windows(4).position(|kind| kind == b"BIN\0").filter(|&at| at >= 24) else {
        return;
    };
    let mut mended = bytes.to_vec();
    for (at, length) in [(8, bytes.len()), (12, binary - 24), (binary - 4, bytes.len() - binary - 4)] {
        file::set_word(&mut mended, at, length as u32);
    }
    if mended != bytes {
        model(&mended, "sample.glb");
    }
}

/// Likewise with the checksums made to fit.
pub fn baked(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    let has_table = bytes.len() >= 32 && 32 + 24 * file::word(&bytes, 24) as usize <= bytes.len();
    if has_table && file::sections(&bytes).iter().all(|(_, range)| range.end <= bytes.len()) {
        file::reseal(&mut bytes);
    }
    if let Ok(mut scene) = pick3d::Scene::from_baked(bytes.clone()) {
        questions::answers(&scene);
        questions::edit(&mut scene);
    }
    exercise(loader().load_baked(bytes, "sample.baked"));
}
