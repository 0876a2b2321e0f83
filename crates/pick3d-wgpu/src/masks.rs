//! Cut-out masks on the GPU: all those of one drawable in one table, at a bit for each texel.

use pick3d::{AlphaMask, Wrap};

use crate::table::Entry;

/// Equal for equal lists of masks. It outlives a pose, and meshes with the same materials share it.
pub(crate) type MasksKey = Vec<(u64, [Wrap; 2])>;

pub(crate) fn key(masks: &[AlphaMask]) -> MasksKey {
    masks.iter().map(|mask| (mask.key(), mask.wraps())).collect()
}

/// For each mask its width, height, wraps and first entry; then each one's bits.
pub(crate) fn entries(masks: &[AlphaMask]) -> Vec<Entry> {
    let mut entries = vec![[0; 4]; masks.len()];
    for (number, mask) in masks.iter().enumerate() {
        let ([width, height], first) = (mask.size(), entries.len());
        let [u, v] = mask.wraps().map(|wrap| match wrap {
            Wrap::Mirror => 1,
            Wrap::Clamp => 2,
            _ => 0,
        });
        entries[number] = [width, height, u | v << 2, first as u32];
        entries.resize(first + (width as usize * height as usize).div_ceil(128), [0; 4]);
        let words = entries[first..].as_flattened_mut();
        for (texel, is_opaque) in mask.texels().enumerate() {
            words[texel / 32] |= u32::from(is_opaque) << (texel % 32);
        }
    }
    entries
}
