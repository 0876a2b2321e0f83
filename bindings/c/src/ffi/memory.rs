//! The bytes of a baked scene, where they are not the library's own.

use std::ffi::c_void;
use std::fs::File;
use std::sync::{Arc, OnceLock};
use std::{io, ptr};

use memmap2::Mmap;

use super::callbacks::Release;
use super::pointers::span;
use crate::failure::{Failure, Outcome};

/// The caller's bytes, which last for the call or, if they are lent, until they are released.
pub(crate) struct Bytes {
    /// Not a reference, since the caller may free them while this drops.
    bytes: *const [u8],
    release: OnceLock<Release>,
}

// SAFETY: nobody writes to the bytes, and the header says that any thread may release them.
unsafe impl Send for Bytes {}
// SAFETY: as above.
unsafe impl Sync for Bytes {}

/// The pointer must be null, or have `size` bytes that stay as they are for as long as the header says.
pub(super) unsafe fn read_bytes(first: *const c_void, size: usize, name: &str) -> Outcome<Bytes> {
    let bytes: *const [u8] = match span(size, 1, 1, name)? {
        0 => &[],
        _ if first.is_null() => return Err(Failure::null(name)),
        _ => ptr::slice_from_raw_parts(first.cast(), size),
    };
    Ok(Bytes { bytes, release: OnceLock::new() })
}

impl Bytes {
    pub(crate) fn as_slice(&self) -> &[u8] {
        // SAFETY: they are not null, and outlive `self`: only `lend` keeps it after the call.
        unsafe { &*self.bytes }
    }

    /// If `open` succeeds, the bytes are released once nothing has them. If it fails, it must keep nothing.
    pub(crate) fn lend<T>(self, release: Release, open: impl FnOnce(LentBytes) -> Outcome<T>) -> Outcome<T> {
        let shared = Arc::new(self);
        open(LentBytes(shared.clone())).inspect(|_| _ = shared.release.set(release))
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        self.release.take().into_iter().for_each(Release::release);
    }
}

pub(crate) struct LentBytes(Arc<Bytes>);

impl AsRef<[u8]> for LentBytes {
    fn as_ref(&self) -> &[u8] {
        self.0.as_slice()
    }
}

pub(crate) fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: the header asks that nobody writes into the file, and baking replaces a file and never writes into one.
    unsafe { Mmap::map(file) }
}
