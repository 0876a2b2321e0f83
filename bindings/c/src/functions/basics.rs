//! The version, and what went wrong.

use std::ffi::c_char;

use crate::{failure, ffi, handles};

pub(crate) fn version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

pub(crate) fn status_name(status: ffi::Status) -> *const c_char {
    ffi::STATUS_NAMES.iter().find(|row| row.0 == status).map_or(c"unknown", |row| row.1).as_ptr()
}

pub(crate) fn error_message() -> *const c_char {
    failure::last_message()
}

pub(crate) fn handle_count() -> usize {
    handles::count()
}
