//! Rust aborts when an allocation fails, so work of unknown size asks beforehand what memory there is.

use std::hint::black_box;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pick3d_io::Limit;

use crate::error::{Error, Result};

/// About the most that a load holds for each thing that a limit counts.
const BYTES_EACH: [(Limit, u64); 6] = [
    (Limit::FileBytes, 2),
    (Limit::DecodedBytes, 2),
    (Limit::Vertices, 128),
    (Limit::Elements, 128),
    (Limit::Objects, 2048),
    (Limit::RigValues, 32),
];

fn can_allocate(bytes: u64) -> bool {
    let mut block = Vec::<u8>::new();
    let fits = usize::try_from(bytes).is_ok_and(|bytes| block.try_reserve_exact(bytes).is_ok());
    // The compiler may otherwise take an unused allocation to succeed.
    black_box(block);
    fits
}

/// Fails unless there is room for this many more bytes of `what`.
pub(crate) fn reserve(bytes: u64, what: &str) -> Result<()> {
    can_allocate(bytes).then_some(()).ok_or_else(|| Error::memory(format!("there is no memory for {what}")))
}

/// The bytes of a batch's answers so far.
#[derive(Default)]
pub(crate) struct AnswerBytes(AtomicU64);

impl AnswerBytes {
    /// Adds to the total. Each time that it passes a power of two, this checks that there is room to reach the next. It
    /// asks for three times the total, since a growing `Vec` takes up to twice what it holds.
    pub(crate) fn grow(&self, bytes: u64) -> Result<()> {
        let before = self.0.fetch_add(bytes, Relaxed);
        let has_doubled = (before + bytes).leading_zeros() < before.leading_zeros();
        if has_doubled {
            reserve(3 * (before + bytes), "so many answers; ask for fewer rows or fields")
        } else {
            Ok(())
        }
    }
}

/// The loader's limits whose defaults are more than memory holds, each with how much it does hold.
pub(crate) fn load_limits() -> Vec<(Limit, u64)> {
    let mut room = BYTES_EACH.iter().map(|(limit, each)| limit.default_value() * each).fold(0, u64::max);
    while !can_allocate(room) {
        room = room * 7 / 8;
    }
    let limits = BYTES_EACH.iter().map(|&(limit, each)| (limit, room / each));
    limits.filter(|&(limit, most)| most < limit.default_value()).collect()
}

/// Bytes whose writing fails with an error that becomes a `MemoryError`.
pub(crate) struct FallibleBuffer(pub(crate) Vec<u8>);

impl Write for FallibleBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
