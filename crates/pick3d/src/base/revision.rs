//! Telling whether something has changed.

use std::sync::atomic::{AtomicU64, Ordering};

/// Equal only for one thing, or copies of it, with no edit between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(crate) fn next() -> Self {
        static LATEST: AtomicU64 = AtomicU64::new(1);
        Self(LATEST.fetch_add(1, Ordering::Relaxed))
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
