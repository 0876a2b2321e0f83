//! The functions of `pick3d.h`.
//!
//! The header is the source: the build script makes the structs, the constants and the exported functions from it.
//! Each of those checks its pointers, and calls the safe function of the same name in `functions`.

#[allow(unsafe_code)]
mod ffi;

mod convert;
mod failure;
mod functions;
mod handles;
mod request;
mod results;
