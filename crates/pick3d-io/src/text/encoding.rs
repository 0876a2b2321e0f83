//! From the encodings that editors save to bytes in which ASCII is ASCII.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::location::location;
use crate::error::{Result, diagnostic};

pub(crate) const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// The text of a file without its byte-order mark. UTF-16 and UTF-32 become UTF-8; all else is left as it
/// is, since only names can tell UTF-8 from Latin-1. Fails if the file is not text.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => from_utf32(rest, u32::from_le_bytes)?,
        [0, 0, 0xFE, 0xFF, rest @ ..] => from_utf32(rest, u32::from_be_bytes)?,
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, UTF_16LE)?,
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, UTF_16BE)?,
        [1..=127, 0, 1..=127, 0, ..] => from_utf16(bytes, UTF_16LE)?,
        [0, 1..=127, 0, 1..=127, ..] => from_utf16(bytes, UTF_16BE)?,
        // DOS ends text with Ctrl-Z, and some C programs write their string's terminator.
        [text @ .., 0x1A | 0] | text => Cow::Borrowed(text.strip_prefix(UTF8_BOM).unwrap_or(text)),
    };
    match memchr::memchr(0, &text) {
        Some(offset) => Err(diagnostic!("a zero byte, which text cannot hold; the file may be damaged")
            .at(location(&text, offset))),
        None => Ok(text),
    }
}

fn from_utf16(bytes: &[u8], encoding: &'static Encoding) -> Result<Cow<'static, [u8]>> {
    let (text, _) = encoding.decode_without_bom_handling(code_units::<2>(bytes)?.as_flattened());
    Ok(text.into_owned().into_bytes().into())
}

/// `encoding_rs` has no UTF-32.
fn from_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<Cow<'static, [u8]>> {
    let character = |&bytes| char::from_u32(unit(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER);
    Ok(code_units(bytes)?.iter().map(character).collect::<String>().into_bytes().into())
}

fn code_units<const N: usize>(bytes: &[u8]) -> Result<&[[u8; N]]> {
    match bytes.as_chunks() {
        (units, []) => Ok(units),
        _ => Err(diagnostic!("the UTF-{} text ends within a character; the file may be cut short", 8 * N)),
    }
}

/// Reads UTF-8 if it is valid, and otherwise Windows-1252, which has all the letters of Latin-1.
pub(crate) fn decode_lossy(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
        .into_owned()
}

/// A piece of a file, quoted for a message and cut if it is long.
pub(crate) fn quote(bytes: &[u8]) -> String {
    const MAX_CHARACTERS: usize = 100;
    let text = decode_lossy(bytes);
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((cut, _)) => format!("\"{}…\"", &text[..cut]),
        None => format!("\"{text}\""),
    }
}
