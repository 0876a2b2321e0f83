//! A baked file's table, read and written as `docs/baking.md` says.

use std::ops::Range;

use pick3d::Scene;

pub(crate) const VERSION: usize = 8;
pub(crate) const LAYOUT: usize = 12;

pub(crate) fn baked(scene: &Scene) -> Vec<u8> {
    let mut bytes = Vec::new();
    scene.bake(&mut bytes).unwrap();
    bytes
}

pub(crate) fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(*bytes[at..].first_chunk().unwrap())
}

pub(crate) fn set_word(bytes: &mut [u8], at: usize, value: u32) {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
}

/// Each section's kind and place, in a file of less than 4 GB.
pub(crate) fn sections(bytes: &[u8]) -> Vec<([u8; 4], Range<usize>)> {
    let section = |entry: usize| {
        let [start, length] = [8, 16].map(|field| word(bytes, entry + field) as usize);
        (word(bytes, entry).to_le_bytes(), start..start + length)
    };
    (32..).step_by(24).take(word(bytes, 24) as usize).map(section).collect()
}

/// Makes every checksum right again, so that damage gets past them.
pub(crate) fn reseal(bytes: &mut [u8]) {
    let sections = sections(bytes);
    for (index, (_, range)) in sections.iter().enumerate() {
        set_word(bytes, 32 + 24 * index + 4, crc32fast::hash(&bytes[range.clone()]));
    }
    set_word(bytes, 28, crc32fast::hash(&[&bytes[..28], &bytes[32..32 + 24 * sections.len()]].concat()));
}
