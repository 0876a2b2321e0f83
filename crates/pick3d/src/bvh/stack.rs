//! The stack of a walk.

use std::mem::MaybeUninit;

use super::MAX_DEPTH;

const CAPACITY: usize = MAX_DEPTH.next_power_of_two();

/// Costs nothing to make and has no branch in a push. Deeper than any sound tree goes, it overwrites old entries.
pub(crate) struct TraversalStack<'a, T> {
    entries: &'a mut [MaybeUninit<T>; CAPACITY],
    len: usize,
}

impl<'a, T: Copy> TraversalStack<'a, T> {
    /// The entries stand apart so that the length can stay in a register.
    #[inline(always)]
    pub(crate) fn storage() -> [MaybeUninit<T>; CAPACITY] {
        [const { MaybeUninit::uninit() }; CAPACITY]
    }

    #[inline(always)]
    pub(crate) fn new(entries: &'a mut [MaybeUninit<T>; CAPACITY]) -> Self {
        Self { entries, len: 0 }
    }

    /// `None` if it is full.
    #[inline(always)]
    pub(crate) fn try_push(&mut self, entry: T) -> Option<()> {
        self.entries.get_mut(self.len)?.write(entry);
        self.len += 1;
        Some(())
    }

    #[inline(always)]
    pub(crate) fn push_if(&mut self, wanted: bool, entry: T) {
        self.entries[self.len % CAPACITY].write(entry);
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the length grows only past an entry that was just written.
        Some(unsafe { self.entries[self.len % CAPACITY].assume_init() })
    }
}
