//! The bytes behind glTF's buffers and views. A buffer is read when it is first needed.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::meshopt;
use super::schema::{Buffer, Document, Meshopt, Uint};
use crate::budget::Budget;
use crate::error::{Result, diagnostic};
use crate::source::Source;
use crate::text::{decode_lossy, quote, starts_with_ignoring_case};

pub(super) struct Buffers<'a> {
    pub(super) document: &'a Document,
    /// The size of the file that holds the document.
    pub(super) file_size: usize,
    pub(super) source: &'a Source<'a>,
    binary_chunk: Option<&'a [u8]>,
    /// Buffers that are not the binary chunk.
    loaded: Vec<OnceCell<Vec<u8>>>,
    decompressed: Vec<OnceCell<Vec<u8>>>,
}

pub(super) struct ViewBytes<'a> {
    pub(super) bytes: &'a [u8],
    /// From one element to the next; 0 if they are packed.
    pub(super) stride: usize,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        document: &'a Document,
        json_size: usize,
        binary_chunk: Option<&'a [u8]>,
        source: &'a Source,
    ) -> Self {
        let file_size = json_size + binary_chunk.map_or(0, <[u8]>::len);
        Self {
            document,
            file_size,
            source,
            binary_chunk,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            decompressed: vec![OnceCell::new(); document.buffer_views.len()],
        }
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.source.budget
    }

    pub(super) fn view(&self, index: Uint) -> Result<ViewBytes<'_>> {
        let view = index.find(&self.document.buffer_views, "buffer view")?;
        let has_plain_copy = || self.document.buffers.get(view.buffer.0).is_some_and(|it| it.uri.is_some());
        let bytes = match &view.extensions.meshopt {
            Some(compressed) if cfg!(feature = "meshopt") || !has_plain_copy() => {
                self.decompress(index, compressed)
            }
            _ => self.slice(view.buffer, view.byte_offset, view.byte_length),
        };
        let bytes = bytes.map_err(|diagnostic| diagnostic.at(format_args!("buffer view {index}")))?;
        Ok(ViewBytes { bytes, stride: view.byte_stride.0 })
    }

    pub(super) fn image(&self, index: Uint) -> Result<Cow<'_, [u8]>> {
        let image = index.find(&self.document.images, "image")?;
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => Ok(self.view(view)?.bytes.into()),
            (None, Some(uri)) if is_data_uri(uri) => Ok(decode_data_uri(uri)?.into()),
            (None, Some(uri)) => Ok(self.read_file(uri, usize::MAX)?.into()),
            (None, None) => Err(diagnostic!("has no `uri` and no buffer view")),
        }
    }

    fn decompress(&self, index: Uint, view: &Meshopt) -> Result<&[u8]> {
        get_or_try_init(&self.decompressed[index.0], || {
            meshopt::decode(self.slice(view.buffer, view.byte_offset, view.byte_length)?, view, self.budget())
        })
    }

    fn slice(&self, buffer: Uint, Uint(offset): Uint, Uint(length): Uint) -> Result<&[u8]> {
        buffer.find(&self.loaded, "buffer")?;
        let bytes =
            self.buffer(buffer.0).map_err(|diagnostic| diagnostic.at(format_args!("buffer {buffer}")))?;
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| diagnostic!("runs past the end of buffer {buffer}"))
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let Buffer { uri, byte_length: Uint(promised) } = &self.document.buffers[index];
        let cell = &self.loaded[index];
        let bytes = match (uri, self.binary_chunk) {
            (Some(uri), _) if is_data_uri(uri) => get_or_try_init(cell, || decode_data_uri(uri))?,
            (Some(uri), _) => get_or_try_init(cell, || self.read_file(uri, *promised))?,
            (None, Some(chunk)) if index == 0 => chunk,
            (None, _) => return Err(diagnostic!("has no `uri`, and no binary chunk stands for it")),
        };
        let holder = || match uri {
            Some(uri) if is_data_uri(uri) => "its data URI".into(),
            Some(uri) => quote(uri.as_bytes()),
            None => "the binary chunk".into(),
        };
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(diagnostic!(
                "{} is a Git LFS pointer, not the data; fetch it with `git lfs pull`",
                holder()
            ));
        }
        if bytes.len() < *promised {
            return Err(diagnostic!("{} is cut short: it has {} of {promised} bytes", holder(), bytes.len()));
        }
        Ok(bytes)
    }

    /// Some exporters do not escape a `%` in a file's name, so the URI is also tried as it stands.
    fn read_file(&self, uri: &str, length: usize) -> Result<Vec<u8>> {
        let name = decode_lossy(&Cow::from(percent_decode_str(uri)));
        let read = |name| self.source.read_external(name, length);
        read(&name).or_else(
            |diagnostic| if name == uri { Err(diagnostic) } else { read(uri).map_err(|_| diagnostic) },
        )
    }
}

fn get_or_try_init(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| &cell.get_or_init(|| bytes)[..]),
    }
}

fn is_data_uri(uri: &str) -> bool {
    starts_with_ignoring_case(uri.as_bytes(), "data:")
}

fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    let (media_type, data) = uri.split_once(',').ok_or_else(|| diagnostic!("its data URI has no comma"))?;
    let mut data: Vec<u8> = percent_decode_str(data).collect();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|byte| !byte.is_ascii_whitespace());
    while data.pop_if(|byte| *byte == b'=').is_some() {}
    STANDARD_NO_PAD.decode(data).map_err(|error| diagnostic!("its data URI is not base64: {error}"))
}
