//! Tells a caller how far a load or a bake has come, and lets it stop them.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use crate::error::{Result, diagnostic};

/// The caller's function.
#[derive(Clone)]
pub(crate) struct ProgressCallback(pub(crate) Arc<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>);

impl fmt::Debug for ProgressCallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ProgressCallback")
    }
}

/// The parts of the whole that each stage of a load stands for: about their shares of the time for a large OBJ file.
pub(crate) const READING: Range<f64> = 0.0..0.1;
pub(crate) const PARSING: Range<f64> = 0.1..0.45;
pub(crate) const INDEXING: Range<f64> = 0.45..1.0;

/// How many reports a stage makes, at most.
const STEPS: usize = 100;

/// Follows one piece of work through its stages.
pub(crate) struct ProgressTracker<'a> {
    report: Option<&'a dyn Fn(f64) -> ControlFlow<()>>,
    /// The fractions at the stage's start and end, and how much work it has.
    stage: Cell<(f64, f64, usize)>,
    /// How much of that is done when the next report is due.
    next: Cell<usize>,
    is_cancelled: Cell<bool>,
}

impl<'a> ProgressTracker<'a> {
    pub(crate) fn new(report: Option<&'a dyn Fn(f64) -> ControlFlow<()>>) -> Self {
        Self { report, stage: Cell::default(), next: Cell::new(0), is_cancelled: Cell::new(false) }
    }

    pub(crate) fn begin(&self, stage: Range<f64>, work: usize) {
        self.stage.set((stage.start, stage.end, work));
        self.next.set(0);
    }

    #[inline]
    pub(crate) fn is_due(&self, done: usize) -> bool {
        done >= self.next.get()
    }

    /// Says how much of the stage's work is done. Cheap, unless a report is due.
    #[inline]
    pub(crate) fn advance_to(&self, done: usize) -> Result<()> {
        if self.is_due(done) { self.notify(done) } else { Ok(()) }
    }

    pub(crate) fn finish(&self) -> Result<()> {
        self.begin(1.0..1.0, 0);
        self.notify(0)
    }

    #[cold]
    fn notify(&self, done: usize) -> Result<()> {
        let (start, end, work) = self.stage.get();
        let fraction = end.min(start + (end - start) * done as f64 / work.max(1) as f64);
        if self.is_cancelled.get() || self.report.is_some_and(|report| report(fraction).is_break()) {
            self.is_cancelled.set(true);
            return Err(diagnostic!(Cancelled, "was cancelled"));
        }
        self.next.set(done.saturating_add(1 + work / STEPS));
        Ok(())
    }
}

/// Passes a baked file on, and measures it against the length that its header gives.
pub(crate) struct BakedWriter<'a> {
    out: &'a mut dyn Write,
    progress: &'a ProgressTracker<'a>,
    header: Vec<u8>,
    written: usize,
}

impl<'a> BakedWriter<'a> {
    const LENGTH: Range<usize> = 16..24;
    /// An array is written in pieces of this size, so that there is something to report.
    const CHUNK_BYTES: usize = 1 << 20;

    pub(crate) fn new(out: &'a mut dyn Write, progress: &'a ProgressTracker<'a>) -> Self {
        Self { out, progress, header: Vec::new(), written: 0 }
    }
}

impl Write for BakedWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(&bytes[..bytes.len().min(Self::CHUNK_BYTES)])?;
        self.written += count;
        if self.header.len() < Self::LENGTH.end {
            self.header.extend(bytes[..count].iter().take(Self::LENGTH.end));
            let length = self.header.get(Self::LENGTH).and_then(<[u8]>::first_chunk);
            let Some(&length) = length else { return Ok(count) };
            self.progress.begin(0.0..1.0, u64::from_le_bytes(length) as usize);
        }
        self.progress.advance_to(self.written).map(|()| count).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
