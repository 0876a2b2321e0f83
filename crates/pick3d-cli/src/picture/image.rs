//! A picture in memory, and its PNG.

use std::io::{self, Write};

use glam::Vec3;

#[derive(Clone, Copy, Default)]
pub(super) struct Pixel {
    srgb: [u8; 3],
    highlighted: u8,
}

impl Pixel {
    pub(super) fn new(linear: Vec3, highlighted: f32) -> Self {
        let encode = |x: f32| if x <= 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
        let byte = |x: f32| (x * 255.0).round() as u8;
        Self { srgb: linear.to_array().map(encode).map(byte), highlighted: byte(highlighted) }
    }

    /// How much of the pixel highlighted surfaces cover, out of 255.
    pub(super) fn highlighted(self) -> u8 {
        self.highlighted
    }

    /// Paints over this share of the pixel.
    pub(super) fn blend(&mut self, srgb: [u8; 3], share: f32) {
        let share = share.clamp(0.0, 1.0);
        for (old, new) in self.srgb.iter_mut().zip(srgb) {
            *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
        }
    }
}

pub(crate) struct Image {
    size: [u32; 2],
    /// Row by row from the top.
    pub(super) pixels: Vec<Pixel>,
}

impl Image {
    pub(super) fn new(size: [u32; 2]) -> Self {
        Self { size, pixels: vec![Pixel::default(); size[0] as usize * size[1] as usize] }
    }

    pub(super) fn size(&self) -> [usize; 2] {
        self.size.map(|side| side as usize)
    }

    pub(crate) fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        for row in self.pixels.chunks(self.size()[0]) {
            stream.write_all(&row.iter().flat_map(|pixel| pixel.srgb).collect::<Vec<_>>())?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }
}
