//! Recognises image files, and decodes PNG, JPEG and WebP.

use std::io::Cursor;

use image_webp::WebPDecoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::error::{Diagnostic, Result, diagnostic};

/// The best that PNG's compression can do.
const BEST_PNG_RATIO: usize = 1032;

/// A decoded texture image, from [`Model::decode_image`](crate::Model::decode_image).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Its width and height.
    pub size: [u32; 2],
    /// Four bytes for each texel, in rows from the top. The colour is sRGB, and is not multiplied by alpha.
    pub rgba: Vec<u8>,
}

/// Rows from the top, of grey or RGB, each with or without alpha.
pub(crate) struct Pixels {
    pub(crate) size: [u32; 2],
    pub(crate) channels: usize,
    pub(crate) bytes: Vec<u8>,
}

/// The usual extension for a file that begins as an image does.
pub(crate) fn extension(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xFF, 0xD8, 0xFF, ..] => "jpg",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "webp",
        [0xAB, b'K', b'T', b'X', b' ', b'2', ..] => "ktx2",
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => "avif",
        [b'D', b'D', b'S', b' ', ..] => "dds",
        [b'G', b'I', b'F', b'8', ..] => "gif",
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "tif",
        [0x76, 0x2F, 0x31, 0x01, ..] => "exr",
        [b'B', b'M', _, _, _, _, 0, 0, ..] => "bmp",
        // TGA has no signature, so this goes by its kinds of colour map and of image.
        [_, 0 | 1, 1..=3 | 9..=11, ..] => "tga",
        _ => return None,
    })
}

/// `is_wanted` is told the size and whether there is alpha before any texel is decoded.
pub(crate) fn decode(
    bytes: &[u8],
    is_wanted: impl FnOnce([u32; 2], bool) -> Result<bool>,
) -> Result<Option<Pixels>> {
    match extension(bytes) {
        Some("png") => png(bytes, is_wanted),
        Some("webp") => webp(bytes, is_wanted),
        Some("jpg") => jpeg(bytes, is_wanted),
        _ => Err(diagnostic!(Unsupported, "is not a PNG, JPEG or WebP image")),
    }
}

fn png(bytes: &[u8], is_wanted: impl FnOnce([u32; 2], bool) -> Result<bool>) -> Result<Option<Pixels>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    if !is_wanted(reader.info().size().into(), channels.is_multiple_of(2))? {
        return Ok(None);
    }
    if reader.info().raw_bytes() / BEST_PNG_RATIO > bytes.len() {
        return Err(diagnostic!("cannot be decoded: it is too short for its size"));
    }
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    bytes.truncate(frame.buffer_size());
    Ok(Some(Pixels { size: [frame.width, frame.height], channels, bytes }))
}

fn webp(bytes: &[u8], is_wanted: impl FnOnce([u32; 2], bool) -> Result<bool>) -> Result<Option<Pixels>> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let size = decoder.dimensions().into();
    if !is_wanted(size, decoder.has_alpha())? {
        return Ok(None);
    }
    let mut bytes = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut bytes).map_err(damaged)?;
    Ok(Some(Pixels { size, channels: 3 + usize::from(decoder.has_alpha()), bytes }))
}

fn jpeg(bytes: &[u8], is_wanted: impl FnOnce([u32; 2], bool) -> Result<bool>) -> Result<Option<Pixels>> {
    let options = DecoderOptions::default().set_strict_mode(true);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let size = decoder.info().map_or([0; 2], |info| [info.width.into(), info.height.into()]);
    if !is_wanted(size, false)? {
        return Ok(None);
    }
    let bytes = decoder.decode().map_err(damaged)?;
    let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
    Ok(Some(Pixels { size, channels, bytes }))
}

fn damaged(error: impl std::fmt::Display) -> Diagnostic {
    diagnostic!("cannot be decoded: {error}")
}

impl From<Pixels> for Image {
    fn from(Pixels { size, channels, bytes }: Pixels) -> Self {
        let widened = |pixel: &[u8]| {
            let alpha = if channels == 2 { pixel[1] } else { u8::MAX };
            let [red, green, blue] = pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]);
            [red, green, blue, alpha]
        };
        let rgba =
            if channels == 4 { bytes } else { bytes.chunks_exact(channels).flat_map(widened).collect() };
        Self { size, rgba }
    }
}
