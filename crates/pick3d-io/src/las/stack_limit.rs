//! The LAZ decoder recurses for each change of time sequence, and damage can ask for millions in a row.

use std::io::{self, Read};

/// Bytes that refuse to be read from much deeper in the stack than where they were wrapped.
pub(super) struct StackLimitedReader<'a> {
    pub(super) rest: &'a [u8],
    top: usize,
}

impl<'a> StackLimitedReader<'a> {
    /// Sound points need a few frames.
    const MAX_STACK_BYTES: usize = 64 << 10;

    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, top: stack_address() }
    }
}

impl Read for StackLimitedReader<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if stack_address().abs_diff(self.top) > Self::MAX_STACK_BYTES {
            return Err(io::Error::other("one of them has no end"));
        }
        self.rest.read(buffer)
    }
}

#[inline(always)]
fn stack_address() -> usize {
    let local = 0_u8;
    std::hint::black_box(&raw const local).addr()
}
