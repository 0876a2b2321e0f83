//! Telling whether a scene has changed.

use std::sync::atomic::{AtomicU64, Ordering};

/// Equal only for one scene, or copies of it, with no edit between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(super) fn next() -> Self {
        static LATEST: AtomicU64 = AtomicU64::new(1);
        Self(LATEST.fetch_add(1, Ordering::Relaxed))
    }
}
