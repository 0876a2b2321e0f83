//! Telling the caller how far a long query has got, and hearing whether to stop.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::error::Error;

pub(crate) type ProgressFn<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

pub(crate) struct Progress<'a> {
    report: Option<ProgressFn<'a>>,
    /// Held while reporting, so that the fractions arrive one at a time and never fall.
    lock: Mutex<()>,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(report: Option<ProgressFn<'a>>) -> Self {
        let (lock, done, total, cancelled) = Default::default();
        Self { report, lock, done, total, cancelled }
    }

    pub(crate) fn expect(&self, total: usize) {
        self.total.store(total, Relaxed);
        self.advance(0);
    }

    /// Advancing by nothing only asks whether to stop.
    pub(crate) fn advance(&self, steps: usize) {
        let Some(report) = &self.report else { return };
        self.done.fetch_add(steps, Relaxed);
        if let Ok(_turn) = self.lock.try_lock()
            && !self.is_cancelled()
            && report(self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64).is_break()
        {
            self.cancelled.store(true, Relaxed);
        }
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Reports 1, unless the query was cancelled.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        self.done.store(1, Relaxed);
        self.expect(1);
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
