//! The bytes of a baked scene, where they are not the library's own.

use std::ffi::c_void;
use std::fs::File;
use std::sync::{Arc, OnceLock};
use std::{io, slice};

use memmap2::Mmap;

use super::callbacks::Release;
use super::pointers::span;
use crate::failure::{Failure, Outcome};

/// The caller's bytes, which last for the call, or until they are released if they are lent.
pub(crate) struct Bytes(&'static [u8]);

/// The pointer must be null, or have `size` bytes that stay as they are for as long as the header says.
pub(super) unsafe fn read_bytes(first: *const c_void, size: usize, name: &str) -> Outcome<Bytes> {
    match span(size, 1, 1, name)? {
        0 => Ok(Bytes(&[])),
        _ if first.is_null() => Err(Failure::null(name)),
        // SAFETY: it is not null, and has so many. Only `LentBytes` keeps the slice after the call.
        _ => Ok(Bytes(unsafe { slice::from_raw_parts(first.cast(), size) })),
    }
}

impl Bytes {
    pub(crate) fn to_vec(&self) -> Vec<u8> {
        self.0.to_vec()
    }

    /// If `open` succeeds, the bytes are released once nothing has them. If it fails, it must keep nothing.
    pub(crate) fn lend<T>(self, release: Release, open: impl FnOnce(LentBytes) -> Outcome<T>) -> Outcome<T> {
        let loan = Arc::new(Loan { bytes: self.0, release: OnceLock::new() });
        open(LentBytes(loan.clone())).inspect(|_| _ = loan.release.set(release))
    }
}

pub(crate) struct LentBytes(Arc<Loan>);

impl AsRef<[u8]> for LentBytes {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes
    }
}

struct Loan {
    bytes: &'static [u8],
    release: OnceLock<Release>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.bytes = &[];
        self.release.take().into_iter().for_each(Release::release);
    }
}

pub(crate) fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: the header asks that nobody writes into the file, and baking replaces a file and never writes into one.
    unsafe { Mmap::map(file) }
}
