//! Telling whether something has changed.

use std::sync::atomic::{AtomicU64, Ordering};

static NEXT: AtomicU64 = AtomicU64::new(1);

/// Equal only for one thing, or copies of it, with no edit between. The later of two is the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(crate) fn next() -> Self {
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// Greater than every revision so far, and than none that is to come.
    pub(crate) fn peek() -> Self {
        Self(NEXT.load(Ordering::Relaxed))
    }

    /// A number that changes when this or `other` does.
    pub(crate) fn key_with(self, other: u64) -> u64 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        self.0.wrapping_add(other.wrapping_mul(GOLDEN_RATIO))
    }

    pub(crate) fn key(self) -> u64 {
        self.0
    }
}
