//! An alpha mask as a texture.

use pick3d::{AlphaMask, Wrap};

use crate::driver::{Features, Program, StateGuard, Texture, Uniform, Value};
use crate::error::Error;

/// The mask's texels in one of the texture's: a row in each channel, and a column in each bit.
const BLOCK: [u32; 2] = [8, 4];

pub(crate) fn upload(state: &StateGuard, features: &Features, mask: &AlphaMask) -> Result<Texture, Error> {
    let ([width, height], limit) =
        (mask.size(), BLOCK.map(|side| u64::from(side * features.max_texture_side)));
    Error::unless_within("a mask's width", width.into(), limit[0])?;
    Error::unless_within("a mask's height", height.into(), limit[1])?;
    let [across, down] = blocks(mask).map(|count| count as usize);
    let mut packed = vec![[0_u8; 4]; across * down];
    let mut texels = mask.texels();
    for y in 0..height as usize {
        for (x, is_opaque) in texels.by_ref().take(width as usize).enumerate() {
            packed[y / 4 * across + x / 8][y % 4] |= u8::from(is_opaque) << (x % 8);
        }
    }
    Texture::new(state, blocks(mask), &packed)
}

pub(crate) fn byte_count(mask: &AlphaMask) -> u64 {
    4 * blocks(mask).map(u64::from).iter().product::<u64>()
}

/// Tells a program in use how to read the mask's texture.
pub(crate) fn set_uniforms(mask: &AlphaMask, program: &Program) {
    let ([width, height], [across, down]) = (mask.size(), blocks(mask));
    let period = |axis: usize| match mask.wraps()[axis] {
        Wrap::Clamp => 0.0,
        Wrap::Mirror => 2.0,
        _ => 1.0,
    };
    program.set(Uniform::MaskSize, Value::Vec4s(&[[width, height, across, down].map(|side| side as f32)]));
    program.set(Uniform::MaskPeriod, Value::Vec2([period(0), period(1)]));
}

fn blocks(mask: &AlphaMask) -> [u32; 2] {
    [0, 1].map(|axis| mask.size()[axis].div_ceil(BLOCK[axis]))
}
