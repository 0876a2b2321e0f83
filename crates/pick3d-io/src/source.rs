//! Where a model came from and what it may cost, and the only way in which readers reach other files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use memmap2::Mmap;
use pick3d::Baked;

use crate::budget::Budget;
use crate::error::{Diagnostic, Result, diagnostic};
use crate::limits::Limit;
use crate::progress::{ProgressTracker, READING};

/// A model's file is read in pieces of this size, so that there is something to report.
const CHUNK_BYTES: u64 = 1 << 22;

pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    /// False for bytes from memory, whose name is only a label.
    pub(crate) on_disk: bool,
    /// Those of a point list, if the caller chose them.
    pub(crate) columns: Option<&'a [String; 3]>,
    /// Whether to read what picking does not need.
    pub(crate) with_attributes: bool,
    pub(crate) budget: Budget,
    pub(crate) progress: ProgressTracker<'a>,
}

impl Source<'_> {
    /// The name for objects that have none.
    pub(crate) fn stem(&self) -> String {
        self.path.file_stem().map_or_else(|| "model".into(), |stem| stem.to_string_lossy().into())
    }

    pub(crate) fn has_extension(&self, any_of: &[&str]) -> bool {
        self.path.extension().is_some_and(|own| any_of.iter().any(|one| own.eq_ignore_ascii_case(one)))
    }

    /// For readers that learn a file's size as they go. Now and then it reports, and checks the counts of vertices and
    /// elements.
    #[inline]
    pub(crate) fn advance_to(&self, done: usize, size: impl FnOnce() -> [usize; 2]) -> Result<()> {
        if !self.progress.is_due(done) {
            return Ok(());
        }
        let [vertices, elements] = size();
        self.budget.check_size(vertices, elements).and_then(|()| self.progress.advance_to(done))
    }

    /// The model's own file.
    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = self.prepare(self.path, usize::MAX)?;
        self.progress.begin(READING, file.limit() as usize);
        while (&mut file).take(CHUNK_BYTES).read_to_end(&mut bytes).map_err(unreadable)? > 0 {
            self.progress.advance_to(bytes.len())?;
        }
        Ok(bytes)
    }

    /// Up to `limit` bytes of a file that the model names, relative to the model's folder.
    pub(crate) fn read_external(&self, name: &str, limit: usize) -> Result<Vec<u8>> {
        let relative = name.replace('\\', "/");
        // A colon in the first segment is a URI scheme or a drive; two leading slashes are a network share.
        let first_segment = relative.split('/').next().unwrap_or_default();
        let read = if first_segment.is_empty() || first_segment.contains(':') {
            Err(diagnostic!(
                Unreadable,
                "only paths relative to the model are followed, not addresses or absolute paths"
            ))
        } else if !self.on_disk {
            Err(diagnostic!(
                Unreadable,
                "a model given as bytes cannot refer to other files; load it by its path"
            ))
        } else {
            self.prepare(&self.path.with_file_name(relative), limit).and_then(|(mut file, mut bytes)| {
                file.read_to_end(&mut bytes).map(|_| bytes).map_err(unreadable)
            })
        };
        read.map_err(|diagnostic| diagnostic.at(crate::text::quote(name.as_bytes())))
    }

    /// Up to `limit` bytes of a file, still unread, and room for them.
    fn prepare(&self, path: &Path, limit: usize) -> Result<(io::Take<File>, Vec<u8>)> {
        let (file, length) = open(path)?;
        let (length, mut bytes) = (length.min(limit as u64), Vec::new());
        self.budget.spend(Limit::FileBytes, length)?;
        bytes
            .try_reserve_exact(length as usize)
            .map_err(|_| diagnostic!(Unreadable, "its {length} bytes do not fit in memory"))?;
        Ok((file.take(length), bytes))
    }
}

/// A regular file, and its length. Anything else might never end, or block on being opened.
fn open(path: &Path) -> Result<(File, u64)> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(diagnostic!(Unreadable, "is a folder, not a file"));
    }
    if !metadata.is_file() {
        return Err(diagnostic!(Unreadable, "is a device, pipe or socket, not a file"));
    }
    Ok((File::open(path).map_err(unreadable)?, metadata.len()))
}

/// A file's bytes, unread, if it begins as a baked one does.
pub(crate) fn map_if_baked(path: &Path) -> Result<Option<Mmap>> {
    let ((file, _), mut start) = (open(path)?, Vec::with_capacity(8));
    (&file).take(8).read_to_end(&mut start).map_err(unreadable)?;
    #[allow(unsafe_code)]
    // SAFETY: baking replaces a file and never writes into one, and `Loader::load` asks others to do likewise.
    let map = || unsafe { Mmap::map(&file) }.map_err(unreadable);
    Baked::recognises(&start).then(map).transpose()
}

fn unreadable(error: io::Error) -> Diagnostic {
    diagnostic!(Unreadable, "cannot be read: {error}")
}
