//! The bytes behind glTF's buffers and views. A buffer is read when it is first needed.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::schema::{Buffer, Document, Whole};
use crate::error::{Result, fault};
use crate::source::Source;
use crate::text::{quote, starts_with_ignoring_case, to_name};

pub(super) struct Buffers<'a> {
    pub(super) document: &'a Document,
    /// The size of the file that holds the document.
    pub(super) file_size: usize,
    source: &'a Source<'a>,
    binary_chunk: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
}

pub(super) struct View<'a> {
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
        }
    }

    pub(super) fn view(&self, index: Whole) -> Result<View<'_>> {
        let view = index.find(&self.document.buffer_views, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        let bytes = buffer.get(view.byte_offset.0..).and_then(|rest| rest.get(..view.byte_length.0));
        let bytes =
            bytes.ok_or_else(|| fault!("buffer view {index} runs past the end of buffer {}", view.buffer))?;
        Ok(View { bytes, stride: view.byte_stride.0 })
    }

    /// Up to `limit` bytes of an image's file.
    pub(super) fn image(&self, index: Whole, limit: usize) -> Result<Cow<'_, [u8]>> {
        let image = index.find(&self.document.images, "image")?;
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => Ok(self.view(view)?.bytes.into()),
            (None, Some(uri)) if is_data_uri(uri) => Ok(decode_data_uri(uri)?.into()),
            (None, Some(uri)) => Ok(self.read_file(uri, limit)?.into()),
            (None, None) => Err(fault!("has no `uri` and no buffer view")),
        }
    }

    fn buffer(&self, index: Whole) -> Result<&[u8]> {
        let cell = index.find(&self.loaded, "buffer")?;
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let bytes = self.load(index.0).map_err(|fault| fault.at(format_args!("buffer {index}")))?;
        Ok(cell.get_or_init(|| bytes))
    }

    fn load(&self, index: usize) -> Result<Cow<'a, [u8]>> {
        let Buffer { uri, byte_length: Whole(promised), .. } = &self.document.buffers[index];
        let (bytes, holder) = match (uri, self.binary_chunk) {
            (Some(uri), _) if is_data_uri(uri) => (Cow::Owned(decode_data_uri(uri)?), "its data URI".into()),
            (Some(uri), _) => (Cow::Owned(self.read_file(uri, *promised)?), quote(uri.as_bytes())),
            (None, Some(chunk)) if index == 0 => (Cow::Borrowed(chunk), "the binary chunk".into()),
            (None, _) => return Err(fault!("has no `uri`, and no binary chunk stands for it")),
        };
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(fault!("{holder} is a Git LFS pointer, not the data; fetch it with `git lfs pull`"));
        }
        if bytes.len() < *promised {
            return Err(fault!("{holder} is cut short: it has {} of {promised} bytes", bytes.len()));
        }
        Ok(bytes)
    }

    /// Some exporters do not escape a `%` in a file's name, so the URI is also tried as it stands.
    fn read_file(&self, uri: &str, length: usize) -> Result<Vec<u8>> {
        let name = to_name(&Cow::from(percent_decode_str(uri)));
        let read = |name| self.source.read_companion(name, length);
        read(&name).or_else(|fault| if name == uri { Err(fault) } else { read(uri).map_err(|_| fault) })
    }
}

fn is_data_uri(uri: &str) -> bool {
    starts_with_ignoring_case(uri.as_bytes(), "data:")
}

fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    let (media_type, data) = uri.split_once(',').ok_or_else(|| fault!("its data URI has no comma"))?;
    let mut data: Vec<u8> = percent_decode_str(data).collect();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|byte| !byte.is_ascii_whitespace());
    while data.pop_if(|byte| *byte == b'=').is_some() {}
    STANDARD_NO_PAD.decode(data).map_err(|error| fault!("its data URI is not base64: {error}"))
}
