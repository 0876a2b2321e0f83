//! The alpha channel of an image file.

use std::io::Cursor;

use image_webp::WebPDecoder;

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

/// Gives nothing for an image that is opaque all over.
pub(crate) fn decode(bytes: &[u8], budget: &Budget) -> Result<Option<AlphaImage>> {
    let alpha = match bytes {
        [0x89, b'P', b'N', b'G', ..] => png(bytes, budget)?,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => webp(bytes, budget)?,
        [0xFF, 0xD8, 0xFF, ..] => None,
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

fn png(bytes: &[u8], budget: &Budget) -> Result<Option<AlphaImage>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    if channels % 2 == 1 {
        return Ok(None);
    }
    spend(reader.info().size().into(), budget)?;
    if reader.info().raw_bytes() / BEST_PNG_RATIO > bytes.len() {
        return Err(diagnostic!("cannot be decoded: it is too short for its size"));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    Ok(Some(last_channel(&pixels[..frame.buffer_size()], channels, [frame.width, frame.height])))
}

fn webp(bytes: &[u8], budget: &Budget) -> Result<Option<AlphaImage>> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    if !decoder.has_alpha() {
        return Ok(None);
    }
    let size = decoder.dimensions().into();
    spend(size, budget)?;
    let mut pixels = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut pixels).map_err(damaged)?;
    Ok(Some(last_channel(&pixels, 4, size)))
}

fn last_channel(pixels: &[u8], channels: usize, size: [u32; 2]) -> AlphaImage {
    AlphaImage { size, texels: pixels.chunks_exact(channels).map(|pixel| pixel[channels - 1]).collect() }
}

fn damaged(error: impl std::error::Error) -> Diagnostic {
    diagnostic!("cannot be decoded: {error}")
}
