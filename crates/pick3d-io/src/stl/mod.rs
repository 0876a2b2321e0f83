//! STL, as text and binary.

mod binary;
mod text;
mod weld;

pub(crate) use binary::{has_exact_binary_size, has_trailing_bytes, may_be_binary, read_binary};
pub(crate) use text::read_text;
