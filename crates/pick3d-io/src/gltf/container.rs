//! GLB: a header, a chunk of JSON and perhaps a chunk of binary data.

use crate::error::{Result, diagnostic};
use crate::scalar::length_at;
use crate::warning::Warnings;

const HEADER_SIZE: usize = 12;
const CHUNK_HEADER_SIZE: usize = 8;

pub(super) struct Chunks<'a> {
    pub(super) json: &'a [u8],
    pub(super) binary: Option<&'a [u8]>,
}

pub(super) fn unpack<'a>(bytes: &'a [u8], warnings: &mut Warnings) -> Result<Chunks<'a>> {
    let end = || format!("byte {}", bytes.len());
    let (Some(version), Some(length)) = (length_at(bytes, 4), length_at(bytes, 8)) else {
        return Err(diagnostic!("the file is cut short within its header").at(end()));
    };
    if version != 2 {
        return Err(diagnostic!(Unsupported, "is GLB version {version}, and only version 2 is read"));
    }
    let file = bytes
        .get(..length)
        .ok_or_else(|| diagnostic!("the file is cut short of its {length} bytes").at(end()))?;

    let (mut json, mut binary) = (None, None);
    let mut offset = HEADER_SIZE;
    while let Some(header) = file.get(offset..).and_then(<[u8]>::first_chunk::<CHUNK_HEADER_SIZE>) {
        // Padding that is left out of a chunk's length may be missing from the file's too.
        let rest = &bytes[offset + CHUNK_HEADER_SIZE..];
        let data = length_at(header, 0).and_then(|length| rest.get(..length));
        let data = data.ok_or_else(|| {
            diagnostic!("a chunk runs past the end of the file").at(format!("byte {offset}"))
        })?;
        match &header[4..] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        offset += CHUNK_HEADER_SIZE + data.len();
        let padded = offset.next_multiple_of(4);
        if padded > offset && file.get(padded + 4..).is_some_and(|kind| kind.starts_with(b"BIN\0")) {
            warnings.add_at("a chunk's length leaves out its padding", || format!("byte {offset}"));
            offset = padded;
        }
    }
    let mut json = json.ok_or_else(|| diagnostic!("has no JSON chunk"))?;
    // The padding should be spaces, but some exporters use zeros.
    while let [text @ .., 0] = json {
        json = text;
    }
    Ok(Chunks { json: json.strip_prefix(crate::text::UTF8_BOM).unwrap_or(json), binary })
}
