//! The statements `o`, `g` and `usemtl`.

use std::borrow::Cow;

/// A name that holds for the elements after it.
pub(super) struct Section<'a> {
    /// How many faces, lines and points come before it.
    pub(super) before: [usize; 3],
    pub(super) vertices_before: usize,
    pub(super) name: Cow<'a, [u8]>,
}
