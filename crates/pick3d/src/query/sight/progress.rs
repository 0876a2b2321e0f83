//! Telling the caller how far a long query has got, and hearing whether to stop.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::Error;

pub(in crate::query) type Report<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

pub(in crate::query) struct Progress<'a> {
    report: Option<Report<'a>>,
    /// Held while reporting, so that the fractions arrive one at a time and never fall.
    turn: Mutex<()>,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl<'a> Progress<'a> {
    pub(in crate::query) fn new(report: Option<Report<'a>>) -> Self {
        let (turn, done, total, cancelled) = Default::default();
        Self { report, turn, done, total, cancelled }
    }

    pub(in crate::query) fn expect(&self, total: usize) {
        self.total.store(total, Relaxed);
        self.advance(0);
    }

    /// Advancing by nothing only asks whether to stop.
    pub(in crate::query) fn advance(&self, steps: usize) {
        let Some(report) = &self.report else { return };
        self.done.fetch_add(steps, Relaxed);
        if let Ok(_turn) = self.turn.try_lock()
            && !self.is_cancelled()
            && report(self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64).is_break()
        {
            self.cancelled.store(true, Relaxed);
        }
    }

    #[inline]
    pub(in crate::query) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Reports 1, unless the query was cancelled.
    pub(in crate::query) fn finish(&self) -> Result<(), Error> {
        self.done.store(1, Relaxed);
        self.expect(1);
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
