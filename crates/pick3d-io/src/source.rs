//! Where a model came from, and the only way in which readers reach other files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Fault, Result, fault};

pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    /// False for bytes from memory, whose name is only a label.
    pub(crate) on_disk: bool,
}

impl Source<'_> {
    /// The name for objects that have none.
    pub(crate) fn stem(&self) -> String {
        self.path.file_stem().map_or_else(|| "model".into(), |stem| stem.to_string_lossy().into())
    }

    pub(crate) fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// Up to `limit` bytes of a file that the model names, relative to the model's folder.
    pub(crate) fn read_companion(&self, name: &str, limit: usize) -> Result<Vec<u8>> {
        let relative = name.replace('\\', "/");
        // A colon in the first segment is a URI scheme or a drive; two leading slashes are a network share.
        let first_segment = relative.split('/').next().unwrap_or_default();
        let read = if first_segment.is_empty() || first_segment.contains(':') {
            Err(fault!("only paths relative to the model are followed, not addresses or absolute paths"))
        } else if !self.on_disk {
            Err(fault!("a model given as bytes cannot refer to other files; load it by its path"))
        } else {
            read_file(&self.path.with_file_name(relative), limit)
        };
        read.map_err(|fault| fault.at(crate::text::quote(name.as_bytes())))
    }
}

/// Up to `limit` bytes of a regular file. Anything else might never end, or block on being opened.
pub(crate) fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(fault!("is a folder, not a file"));
    }
    if !metadata.is_file() {
        return Err(fault!("is a device, pipe or socket, not a file"));
    }
    let length = metadata.len().min(limit as u64);
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(length as usize)
        .map_err(|_| fault!("its {length} bytes do not fit in memory"))?;
    File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> Fault {
    fault!("cannot be read: {error}")
}
