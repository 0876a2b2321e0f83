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
    reported: Mutex<f64>,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(report: Option<ProgressFn<'a>>) -> Self {
        let (reported, done, total, cancelled) = Default::default();
        Self { report, reported, done, total, cancelled }
    }

    pub(crate) fn expect(&self, total: usize) {
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
        self.advance(0);
    }

    /// Advancing by nothing only asks whether to stop.
    pub(crate) fn advance(&self, steps: usize) {
        let Some(report) = &self.report else { return };
        self.done.fetch_add(steps, Relaxed);
        if let Ok(mut reported) = self.reported.try_lock()
            && !self.is_cancelled()
        {
            *reported = reported
                .max(self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64)
                .min(1.0);
            self.cancelled.store(report(*reported).is_break(), Relaxed);
        }
    }

    /// Whether to stop, at this step of a loop. Only now and then is the caller asked.
    #[inline]
    pub(crate) fn poll(&self, step: usize) -> bool {
        if step.is_multiple_of(128) {
            self.advance(0);
        }
        self.is_cancelled()
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Reports 1, unless the query was cancelled.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        self.advance(self.total.load(Relaxed).max(1));
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
