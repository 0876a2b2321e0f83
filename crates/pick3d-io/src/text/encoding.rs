//! From the encodings that editors save to bytes in which ASCII is ASCII.

use std::borrow::Cow;

use crate::error::{Result, fault};

pub(crate) const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The text of a file without its byte-order mark. UTF-16 and UTF-32 become UTF-8; all else is left as it
/// is, since only names can tell UTF-8 from Latin-1. Fails if the file is not text.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => from_utf32(rest, u32::from_le_bytes)?,
        [0, 0, 0xFE, 0xFF, rest @ ..] => from_utf32(rest, u32::from_be_bytes)?,
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes)?,
        [1..=127, 0, 1..=127, 0, ..] => from_utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=127, 0, 1..=127, ..] => from_utf16(bytes, u16::from_be_bytes)?,
        // DOS ends text with Ctrl-Z, and some C programs write their string's terminator.
        [text @ .., 0x1A | 0] | text => Cow::Borrowed(text.strip_prefix(UTF8_MARK).unwrap_or(text)),
    };
    match memchr::memchr(0, &text) {
        Some(offset) => Err(fault!("a zero byte, which text cannot hold; the file may be damaged")
            .at(super::place(&text, offset))),
        None => Ok(text),
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, [u8]>> {
    collect(char::decode_utf16(code_units(bytes)?.iter().copied().map(unit)).map(Result::ok))
}

fn from_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<Cow<'static, [u8]>> {
    collect(code_units(bytes)?.iter().copied().map(unit).map(char::from_u32))
}

fn code_units<const N: usize>(bytes: &[u8]) -> Result<&[[u8; N]]> {
    match bytes.as_chunks() {
        (units, []) => Ok(units),
        _ => Err(fault!("the UTF-{} text ends within a character; the file may be cut short", 8 * N)),
    }
}

fn collect(characters: impl Iterator<Item = Option<char>>) -> Result<Cow<'static, [u8]>> {
    let text: String = characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    Ok(Cow::Owned(text.into_bytes()))
}

/// Reads UTF-8 if it is valid, and otherwise Windows-1252, which has all the letters of Latin-1.
pub(crate) fn to_name(bytes: &[u8]) -> String {
    const FROM_0X80: [char; 32] = [
        '€', '�', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '�', 'Ž', '�', //
        '�', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '�', 'ž', 'Ÿ',
    ];
    let windows = |&byte: &u8| match byte {
        0x80..0xA0 => FROM_0X80[usize::from(byte - 0x80)],
        _ => char::from(byte),
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(windows).collect(), str::to_owned)
}

/// A piece of a file, quoted for a message and cut if it is long.
pub(crate) fn quote(bytes: &[u8]) -> String {
    const MOST_CHARACTERS: usize = 100;
    let text = to_name(bytes);
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => format!("\"{}…\"", &text[..cut]),
        None => format!("\"{text}\""),
    }
}
