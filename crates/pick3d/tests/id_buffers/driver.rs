//! A model of what graphics drivers do to a colour between the shader and the bytes that are read back.

use pick3d::Error;
use pick3d::id_buffer::{Codec, IdFormat, PixelLayout, Pixels};

/// Each format, and the bits of its channels.
pub(crate) const TARGETS: [(IdFormat, [u32; 4]); 4] = [
    (IdFormat::Rgba8, [8; 4]),
    (IdFormat::Rgb888, [8, 8, 8, 0]),
    (IdFormat::Rgb565, [5, 6, 5, 0]),
    (IdFormat::Rgba4444, [4; 4]),
];

/// From a channel's value to a level of so many bits.
pub(crate) type Quantizer = fn(f64, u32) -> u32;

/// From a level of so many bits to a byte.
pub(crate) type Widen = fn(u32, u32) -> u32;

pub(crate) fn top(bits: u32) -> f64 {
    f64::from((1 << bits) - 1)
}

pub(crate) const QUANTIZERS: [Quantizer; 5] = [
    |value, bits| (value * top(bits)).round() as u32,
    |value, bits| (value * top(bits)).floor() as u32,
    |value, bits| (value * 255.0).round() as u32 >> (8 - bits),
    |value, bits| (value * 255.0).floor() as u32 >> (8 - bits),
    |value, bits| ((value * 255.0).round() * top(bits) / 255.0).round() as u32,
];

pub(crate) const WIDENINGS: [Widen; 3] = [
    |level, bits| (f64::from(level) * 255.0 / top(bits)).round() as u32,
    |level, bits| (f64::from(level) * 255.0 / top(bits)).floor() as u32,
    |level, bits| level << (8 - bits) | level >> (2 * bits - 8),
];

/// The RGBA bytes that come back from a target with these bits.
pub(crate) fn round_trip(
    color: [f32; 4],
    bits: [u32; 4],
    quantize: impl Fn(f64, u32) -> u32,
    widen: Widen,
) -> [u8; 4] {
    std::array::from_fn(|channel| match bits[channel] {
        0 => 255,
        bits => widen(quantize(color[channel].into(), bits), bits) as u8,
    })
}

/// Decodes one row for each pass.
pub(crate) fn decode(codec: Codec, passes: &[Vec<[u8; 4]>]) -> Result<Vec<u32>, Error> {
    let rows =
        passes.iter().map(|row| Pixels::new(row.as_flattened(), [row.len() as u32, 1], PixelLayout::Rgba8));
    codec.decode(&rows.collect::<Result<Vec<_>, _>>()?)
}
