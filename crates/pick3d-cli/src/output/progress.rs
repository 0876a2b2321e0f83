//! How long work stands, on standard error: a bar on a terminal, and perhaps a line now and then elsewhere.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Work that is quicker than these says nothing.
const BAR_DELAY: Duration = Duration::from_millis(500);
const LINE_INTERVAL: Duration = Duration::from_secs(3);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 25;

#[derive(Clone, Default)]
pub(crate) struct Progress {
    percent: Arc<AtomicU8>,
}

impl Progress {
    /// Says what fraction is done. Threads may say so out of order.
    pub(crate) fn set(&self, fraction: f64) {
        self.percent.fetch_max((fraction.min(1.0) * 100.0) as u8, Ordering::Relaxed);
    }

    /// The same, as the libraries take it.
    pub(crate) fn report(&self) -> impl Fn(f64) -> ControlFlow<()> + use<> {
        let progress = self.clone();
        move |fraction| {
            progress.set(fraction);
            ControlFlow::Continue(())
        }
    }

    fn status(&self, doing: &str, with_bar: bool) -> String {
        match usize::from(self.percent.load(Ordering::Relaxed)) {
            0 => doing.to_owned(),
            percent if with_bar => {
                format!("{doing} [{:<BAR_WIDTH$}] {percent}%", "#".repeat(percent * BAR_WIDTH / 100))
            }
            percent => format!("{doing}: {percent}%"),
        }
    }
}

/// For work that every run has, and that a log has no use for.
pub(crate) fn show_on_terminal<T>(doing: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    if io::stderr().is_terminal() { show(doing, work) } else { work(&Progress::default()) }
}

/// Does the work, and shows how it stands.
pub(crate) fn show<T>(doing: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on_for = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            // If standard error is closed, there is nowhere left to say so.
            let mut out = io::stderr();
            if !out.is_terminal() {
                while goes_on_for(LINE_INTERVAL) {
                    _ = writeln!(out, "{}", progress.status(doing, false));
                }
            } else if goes_on_for(BAR_DELAY) {
                let mut width = 0;
                while goes_on_for(BAR_INTERVAL) {
                    let status = progress.status(doing, true);
                    width = status.len();
                    _ = write!(out, "\r{status}");
                }
                _ = write!(out, "\r{:width$}\r", "");
            }
        });
        work(progress)
    })
}

#[cfg(test)]
mod tests {
    use super::Progress;

    #[test]
    fn the_bar_never_goes_back() {
        let progress = Progress::default();
        assert_eq!(progress.status("selecting", true), "selecting");
        progress.set(0.4);
        progress.set(0.2);
        assert_eq!(progress.status("selecting", true), "selecting [##########               ] 40%");
        assert_eq!(progress.status("selecting", false), "selecting: 40%");
    }
}
