//! The opacity in an image file.

use std::io::Cursor;

use image_webp::WebPDecoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::budget::Budget;
use crate::error::{Diagnostic, Result, diagnostic};
use crate::limits::Limit;

/// The best that PNG's compression can do.
const BEST_PNG_RATIO: usize = 1032;

pub(crate) struct AlphaImage {
    pub(crate) size: [u32; 2],
    /// In rows, from the top.
    pub(crate) texels: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Opacity {
    Alpha,
    /// Alpha, or the grey or green channel where that is opaque all over.
    AlphaOrGrey,
}

/// Gives nothing for an image that is opaque all over.
pub(crate) fn decode(bytes: &[u8], opacity: Opacity, budget: &Budget) -> Result<Option<AlphaImage>> {
    let alpha = match bytes {
        [0x89, b'P', b'N', b'G', ..] => png(bytes, opacity, budget)?,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => webp(bytes, opacity, budget)?,
        [0xFF, 0xD8, 0xFF, ..] if opacity == Opacity::Alpha => None,
        [0xFF, 0xD8, 0xFF, ..] => Some(jpeg(bytes, budget)?),
        _ => return Err(diagnostic!("is not a PNG, JPEG or WebP image")),
    };
    Ok(alpha.filter(|alpha| alpha.texels.iter().any(|&texel| texel < u8::MAX)))
}

/// Pays for an image or a mask of this size.
pub(crate) fn spend([width, height]: [u32; 2], budget: &Budget) -> Result<()> {
    let texels = u64::from(width) * u64::from(height);
    let spent =
        budget.check(Limit::ImageTexels, texels).and_then(|_| budget.spend(Limit::MaskTexels, texels));
    spent.map_err(|diagnostic| diagnostic.at(format_args!("{width} by {height}")))
}

fn png(bytes: &[u8], opacity: Opacity, budget: &Budget) -> Result<Option<AlphaImage>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    if channels % 2 == 1 && opacity == Opacity::Alpha {
        return Ok(None);
    }
    spend(reader.info().size().into(), budget)?;
    if reader.info().raw_bytes() / BEST_PNG_RATIO > bytes.len() {
        return Err(diagnostic!("cannot be decoded: it is too short for its size"));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    Ok(Some(opacity.of(&pixels[..frame.buffer_size()], channels, [frame.width, frame.height])))
}

fn webp(bytes: &[u8], opacity: Opacity, budget: &Budget) -> Result<Option<AlphaImage>> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    if !decoder.has_alpha() && opacity == Opacity::Alpha {
        return Ok(None);
    }
    let size = decoder.dimensions().into();
    spend(size, budget)?;
    let mut pixels = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut pixels).map_err(damaged)?;
    Ok(Some(opacity.of(&pixels, 3 + usize::from(decoder.has_alpha()), size)))
}

fn jpeg(bytes: &[u8], budget: &Budget) -> Result<AlphaImage> {
    let options = DecoderOptions::default().set_strict_mode(true);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let size = decoder.info().map_or([0; 2], |info| [info.width.into(), info.height.into()]);
    spend(size, budget)?;
    let pixels = decoder.decode().map_err(damaged)?;
    let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
    Ok(Opacity::AlphaOrGrey.of(&pixels, channels, size))
}

impl Opacity {
    fn of(self, pixels: &[u8], channels: usize, size: [u32; 2]) -> AlphaImage {
        let channel = |index: usize| pixels.chunks_exact(channels).map(move |pixel| pixel[index]);
        let has_alpha = || channels.is_multiple_of(2) && channel(channels - 1).any(|alpha| alpha < u8::MAX);
        let index = if self == Self::Alpha || has_alpha() { channels - 1 } else { usize::from(channels > 2) };
        AlphaImage { size, texels: channel(index).collect() }
    }
}

fn damaged(error: impl std::fmt::Display) -> Diagnostic {
    diagnostic!("cannot be decoded: {error}")
}
