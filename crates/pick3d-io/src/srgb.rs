//! The sRGB curve. Images, PLY, OBJ and LAS store colours on it, and glTF's vertices do not.

pub(crate) fn to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn from_linear(value: f32) -> f32 {
    if value <= 0.0031308 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// From linear RGBA. Alpha is not on the curve.
pub(crate) fn to_bytes([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let [red, green, blue] = [red, green, blue].map(from_linear);
    [red, green, blue, alpha].map(|channel| (channel * 255.0).round() as u8)
}
