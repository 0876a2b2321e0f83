//! How much of each limit one load has used.

use std::cell::Cell;

use crate::error::{Result, diagnostic};
use crate::limits::{Limit, TABLE};

/// The limits, and how much of each one load has used.
#[derive(Debug)]
pub(crate) struct Budget {
    limits: Limits,
    spent: [Cell<u64>; TABLE.len()],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits([u64; TABLE.len()]);

impl Default for Limits {
    fn default() -> Self {
        Self(TABLE.map(|row| row.3))
    }
}

impl Limits {
    pub(crate) fn set(&mut self, limit: Limit, most: u64) {
        self.0[limit as usize] = most;
    }
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, spent: Default::default() }
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    pub(crate) fn left(&self, limit: Limit) -> u64 {
        self.limits.0[limit as usize] - self.spent[limit as usize].get()
    }

    /// Fails if the amount is more than is left.
    pub(crate) fn check(&self, limit: Limit, amount: impl TryInto<u64>) -> Result<u64> {
        amount.try_into().ok().filter(|&amount| amount <= self.left(limit)).ok_or_else(|| {
            let (most, what) = (self.limits.0[limit as usize], TABLE[limit as usize].2);
            diagnostic!("has more than {most} {what}, which is the limit `{limit}`").with_limit(limit)
        })
    }

    /// The same, and leaves that much less.
    pub(crate) fn spend(&self, limit: Limit, amount: impl TryInto<u64>) -> Result<()> {
        let spent = &self.spent[limit as usize];
        self.check(limit, amount).map(|amount| spent.set(spent.get() + amount))
    }

    /// Checks the counts of a whole file, or of as much as has been read.
    pub(crate) fn check_size(&self, vertices: usize, elements: usize) -> Result<()> {
        self.check(Limit::Vertices, vertices).and(self.check(Limit::Elements, elements)).map(drop)
    }

    /// Pays for `count` things of `size` bytes, before they are made.
    pub(crate) fn spend_decoded(&self, count: usize, size: usize) -> Result<()> {
        self.spend(Limit::DecodedBytes, count as u128 * size as u128)
    }
}
