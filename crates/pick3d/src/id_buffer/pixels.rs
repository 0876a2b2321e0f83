//! Pixels that were read back from a target.

use super::codec::{IdFormat, low_bits};
use crate::base::Error;

/// How a pixel lies in memory. It may have more bits than the target had, as when RGB565 is read as bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelLayout {
    /// A `u32` in the machine's byte order.
    R32Uint,
    /// Red, green, blue and alpha bytes.
    Rgba8,
    /// Blue, green, red and alpha bytes.
    Bgra8,
    /// Red, green and blue bytes.
    Rgb8,
    /// A `u16` in the machine's byte order with red at the top: OpenGL's `UNSIGNED_SHORT_5_6_5`.
    Rgb565,
    /// A `u16` in the machine's byte order with red at the top: OpenGL's `UNSIGNED_SHORT_4_4_4_4`.
    Rgba4444,
}

impl PixelLayout {
    /// The format with the same bits in each channel.
    fn format(self) -> IdFormat {
        match self {
            Self::R32Uint | Self::Rgba8 | Self::Bgra8 => IdFormat::Rgba8,
            Self::Rgb8 => IdFormat::Rgb888,
            Self::Rgb565 => IdFormat::Rgb565,
            Self::Rgba4444 => IdFormat::Rgba4444,
        }
    }

    fn bytes(self) -> usize {
        self.format().channel_bits().iter().sum::<u32>() as usize / 8
    }

    /// Red, green, blue and alpha.
    #[inline]
    fn channels(self, pixel: &[u8]) -> [u8; 4] {
        let field = |shift: u16, max: u16| ((u16::from_ne_bytes([pixel[0], pixel[1]]) >> shift) & max) as u8;
        match self {
            Self::R32Uint => u32::from_ne_bytes([pixel[0], pixel[1], pixel[2], pixel[3]]).to_le_bytes(),
            Self::Rgba8 => [pixel[0], pixel[1], pixel[2], pixel[3]],
            Self::Bgra8 => [pixel[2], pixel[1], pixel[0], pixel[3]],
            Self::Rgb8 => [pixel[0], pixel[1], pixel[2], 0],
            Self::Rgb565 => [field(11, 31), field(5, 63), field(0, 31), 0],
            Self::Rgba4444 => [12, 8, 4, 0].map(|shift| field(shift, 15)),
        }
    }
}

/// The corner of the picture at which its bytes start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// As in wgpu, Vulkan, Metal and Direct3D.
    #[default]
    TopLeft,
    /// As in OpenGL.
    BottomLeft,
}

/// A view over bytes that were read back, for [`Codec::decode`](super::Codec::decode).
///
/// ```
/// use pick3d::id_buffer::{Codec, IdFormat, Origin, PixelLayout, Pixels};
///
/// // OpenGL pads rows to four bytes, and starts at the bottom.
/// let bytes = [7, 0, 0, 255, 9, 0, 0, 255];
/// let pixels = Pixels::new(&bytes, [1, 2], PixelLayout::Rgb8)?.stride(4)?.origin(Origin::BottomLeft);
/// assert_eq!(Codec::new(IdFormat::Rgb888).decode(&[pixels])?, [9, 7]);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Pixels<'a> {
    bytes: &'a [u8],
    size: [u32; 2],
    layout: PixelLayout,
    stride: usize,
    origin: Origin,
}

impl<'a> Pixels<'a> {
    /// Rows from the top, with nothing between them.
    ///
    /// The bytes must end with the last row or its padding. Decoding refuses more, as the sign of a forgotten stride.
    pub fn new(bytes: &'a [u8], size: [u32; 2], layout: PixelLayout) -> Result<Self, Error> {
        Error::unless(!size.contains(&0), "the size of the pixels", "must not be zero")?;
        let pixels = Self { bytes, size, layout, stride: 0, origin: Origin::TopLeft };
        pixels.stride(pixels.row_bytes())
    }

    /// Each row starts this many bytes after the one before.
    pub fn stride(self, bytes: usize) -> Result<Self, Error> {
        Error::unless(bytes >= self.row_bytes(), "the stride", "must be at least the length of a row")?;
        let needed = bytes.saturating_mul(self.size[1] as usize - 1).saturating_add(self.row_bytes());
        Error::unless(
            needed <= self.bytes.len(),
            "the pixels",
            "have too few bytes for their size and stride",
        )?;
        Ok(Self { stride: bytes, ..self })
    }

    /// The first row is at this corner.
    pub fn origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    fn row_bytes(&self) -> usize {
        (self.size[0] as usize).saturating_mul(self.layout.bytes())
    }

    /// The word of each pixel, in rows from the top.
    pub(super) fn words(
        &self,
        format: IdFormat,
    ) -> Result<impl Iterator<Item = impl Iterator<Item = u32>>, Error> {
        let height = self.size[1] as usize;
        let used = self.bytes.len() <= self.stride.saturating_mul(height);
        Error::unless(used, "the pixels", "have more bytes than their size and stride explain")?;
        let (wanted, stored) = (format.channel_bits(), self.layout.format().channel_bits());
        let enough = wanted.iter().zip(&stored).all(|(wanted, stored)| wanted <= stored);
        Error::unless(enough, "the pixel layout", "has fewer bits in some channel than the codec's format")?;
        // Drivers differ in the byte that they widen a level to, so a value is read as the nearest level.
        let part = move |channel: usize, value: u8| {
            let (max, stored_max) = (low_bits(wanted[channel]), low_bits(stored[channel]).max(1));
            let value = u32::from(value);
            let level = if max == stored_max { value } else { (max * value + stored_max / 2) / stored_max };
            level << format.channel_shifts()[channel]
        };
        Ok((0..height).map(move |y| {
            let row = if self.origin == Origin::TopLeft { y } else { height - 1 - y };
            self.bytes[row * self.stride..][..self.row_bytes()].chunks_exact(self.layout.bytes()).map(
                move |pixel| {
                    let [red, green, blue, alpha] = self.layout.channels(pixel);
                    part(0, red) | part(1, green) | part(2, blue) | part(3, alpha)
                },
            )
        }))
    }
}
