//! Ids to colours and back.

use super::pixels::Pixels;
use crate::base::Error;

/// What a render target holds in a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IdFormat {
    /// One unsigned 32-bit integer.
    R32Uint,
    /// Four bytes, not sRGB. Alpha carries a part of the id.
    Rgba8,
    /// Three bytes, not sRGB. Alpha, if the target has one, is written as 1 and never read.
    Rgb888,
    /// 5, 6 and 5 bits: 65,535 ids a pass.
    Rgb565,
    /// Four bits for each channel: 65,535 ids a pass. Alpha carries a part of the id.
    Rgba4444,
}

impl IdFormat {
    /// Of red, green, blue and alpha. Red holds the lowest bits of a word.
    pub(super) fn channel_bits(self) -> [u32; 4] {
        match self {
            Self::R32Uint | Self::Rgba8 => [8; 4],
            Self::Rgb888 => [8, 8, 8, 0],
            Self::Rgb565 => [5, 6, 5, 0],
            Self::Rgba4444 => [4; 4],
        }
    }

    /// Where each channel starts in a word.
    pub(super) fn channel_shifts(self) -> [u32; 4] {
        let [red, green, blue, _] = self.channel_bits();
        [0, red, red + green, red + green + blue]
    }
}

/// Writes ids as colours that a target keeps whether its driver rounds, floors or shifts, and reads them back.
///
/// Id 0, the background, is zero in every pass, so clear the target to zero. If the ids outnumber the format, draw
/// the same picture once for each of [`passes`](Self::passes).
///
/// ```
/// use pick3d::id_buffer::{Codec, IdFormat, PixelLayout, Pixels};
///
/// let codec = Codec::new(IdFormat::Rgb565);
/// assert_eq!(codec.passes(100_000), 2);
/// let drawn = [codec.bytes(99_999, 0), codec.bytes(99_999, 1)];
/// let read = |pass: usize| Pixels::new(&drawn[pass], [1, 1], PixelLayout::Rgba8);
/// assert_eq!(codec.decode(&[read(0)?, read(1)?])?, [99_999]);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
#[doc(alias("id encoding", "pack color"))]
pub struct Codec {
    format: IdFormat,
    pub(super) check_bits: u32,
}

impl Codec {
    /// One with no check bits.
    pub fn new(format: IdFormat) -> Self {
        Self { format, check_bits: 0 }
    }

    /// Spends up to 8 bits of each pixel on a hash of the rest, so that blending, dithering, multisampling or an sRGB
    /// curve makes [`decode`](Self::decode) fail. Of the pixels that were changed, about one in 2<sup>bits</sup> passes.
    #[doc(alias("checksum"))]
    pub fn check_bits(self, bits: u32) -> Result<Self, Error> {
        Error::unless(bits <= 8, "the number of check bits", "must be at most 8")?;
        Ok(Self { check_bits: bits, ..self })
    }

    /// The format that it writes.
    pub fn format(&self) -> IdFormat {
        self.format
    }

    /// How many passes the ids `1..=id_count` need: from 1 to 4.
    pub fn passes(&self, id_count: u32) -> u32 {
        (u32::BITS - id_count.leading_zeros()).div_ceil(self.digit_bits()).max(1)
    }

    /// What to write to an integer target in this pass, which counts from 0.
    pub fn word(&self, id: u32, pass: u32) -> u32 {
        let digit = id.checked_shr(pass.saturating_mul(self.digit_bits())).unwrap_or(0);
        self.with_check_bits(digit & low_bits(self.digit_bits()))
    }

    /// The colour as red, green, blue and alpha bytes.
    pub fn bytes(&self, id: u32, pass: u32) -> [u8; 4] {
        let (word, shifts) = (self.word(id, pass), self.format.channel_shifts());
        std::array::from_fn(|channel| match low_bits(self.format.channel_bits()[channel]) {
            0 => u8::MAX,
            // The least byte that is not below the level: rounding, flooring and shifting all take it there.
            top => (255 * ((word >> shifts[channel]) & top)).div_ceil(top) as u8,
        })
    }

    /// The colour for a uniform or a vertex attribute: a quarter of a step above each of its
    /// [`bytes`](Self::bytes), so that a driver that floors does not lose one.
    pub fn color(&self, id: u32, pass: u32) -> [f32; 4] {
        self.bytes(id, pass).map(|byte| ((f32::from(byte) + 0.25) / 255.0).min(1.0))
    }

    /// The id at each pixel, in rows from the top, from the pixels of each pass in order.
    ///
    /// A pixel that no id gives is an [`Error::CorruptPixel`].
    pub fn decode(&self, passes: &[Pixels<'_>]) -> Result<Vec<u32>, Error> {
        let possible = (1..=self.passes(u32::MAX) as usize).contains(&passes.len());
        Error::unless(possible, "the number of passes", "must be one that the codec asks for")?;
        let [width, height] = passes[0].size();
        let mut ids = vec![0; width as usize * height as usize];
        for (pass, pixels) in (0..).zip(passes) {
            Error::unless(pixels.size() == [width, height], "every pass", "must have the same size")?;
            let shift = pass * self.digit_bits();
            // Neighbours are mostly equal, and are checked once.
            let mut last_valid = 0;
            for (y, (ids, words)) in (0..).zip(ids.chunks_mut(width as usize).zip(pixels.words(self.format)?))
            {
                for (x, (id, word)) in (0..).zip(ids.iter_mut().zip(words)) {
                    let digit = word & low_bits(self.digit_bits());
                    if word != last_valid
                        && (self.with_check_bits(digit) != word || digit.leading_zeros() < shift)
                    {
                        return Err(Error::CorruptPixel { pixel: [x, y], pass });
                    }
                    last_valid = word;
                    *id |= digit << shift;
                }
            }
        }
        Ok(ids)
    }

    /// How much of an id one pass holds.
    pub(super) fn digit_bits(&self) -> u32 {
        self.format.channel_bits().iter().sum::<u32>() - self.check_bits
    }

    /// The digit, with its check bits above it.
    fn with_check_bits(&self, digit: u32) -> u32 {
        match self.check_bits {
            0 => digit,
            bits => digit | (hash(digit) & low_bits(bits)) << self.digit_bits(),
        }
    }
}

pub(super) fn low_bits(bits: u32) -> u32 {
    ((1_u64 << bits) - 1) as u32
}

/// Keeps 0, and is not linear, since the mean of two words with linear checksums often has a right one.
///
/// Each round is a permutation of 11 bits, after RC6's quadratic and rotation. No value reaches 2^24, so a shader
/// that has only floats gets the same answer.
fn hash(digit: u32) -> u32 {
    digit.to_le_bytes().into_iter().fold(0, |state, byte| {
        let sum = (state + u32::from(byte)) % 2048;
        let mixed = sum * (2 * sum + 1265) % 2048;
        mixed / 32 + mixed % 32 * 64
    })
}
