//! Cut-out masks on the GPU: all those of one drawable in one data texture, at a bit for each texel.

use pick3d::{AlphaMask, Wrap};

use crate::data_texture::Texel;

/// Equal for equal lists of masks. It outlives a pose, and meshes with the same materials share it.
pub(crate) type MasksKey = Vec<(u64, [Wrap; 2])>;

pub(crate) fn key(masks: &[AlphaMask]) -> MasksKey {
    masks.iter().map(|mask| (mask.key(), mask.wraps())).collect()
}

/// For each mask its width, height, wraps and where its bits start; then each one's bits.
pub(crate) fn pack(masks: &[AlphaMask]) -> Vec<Texel> {
    let mut data = vec![[0; 4]; masks.len()];
    for (number, mask) in masks.iter().enumerate() {
        let ([width, height], first) = (mask.size(), data.len());
        let [u, v] = mask.wraps().map(|wrap| match wrap {
            Wrap::Mirror => 1,
            Wrap::Clamp => 2,
            _ => 0,
        });
        data[number] = [width, height, u | v << 2, first as u32];
        data.resize(first + (width as usize * height as usize).div_ceil(128), [0; 4]);
        let words = data[first..].as_flattened_mut();
        for (texel, is_opaque) in mask.texels().enumerate() {
            words[texel / 32] |= u32::from(is_opaque) << (texel % 32);
        }
    }
    data
}
