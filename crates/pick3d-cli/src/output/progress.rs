//! How long work stands, on standard error: a bar on a terminal, and perhaps a line now and then elsewhere.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Work that is quicker than these says nothing.
const BAR_DELAY: Duration = Duration::from_millis(500);
const LINE_INTERVAL: Duration = Duration::from_secs(3);
const BAR_INTERVAL: Duration = Duration::from_millis(100);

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

    fn percent(&self) -> u8 {
        self.percent.load(Ordering::Relaxed)
    }

    fn log_line(&self, doing: &str) -> String {
        match self.percent() {
            0 => doing.to_owned(),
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
            if !io::stderr().is_terminal() {
                while goes_on_for(LINE_INTERVAL) {
                    // If standard error is closed, there is nowhere left to say so.
                    _ = writeln!(io::stderr(), "{}", progress.log_line(doing));
                }
            } else if goes_on_for(BAR_DELAY) {
                let bar = ProgressBar::new(100).with_message(doing);
                while goes_on_for(BAR_INTERVAL) {
                    // Some work never says how far it is.
                    let percent = progress.percent();
                    let template = if percent == 0 { "{msg} {spinner}" } else { "{msg} {bar:25} {pos}%" };
                    bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
                    bar.set_position(percent.into());
                }
                bar.finish_and_clear();
            }
        });
        work(progress)
    })
}

#[cfg(test)]
mod tests {
    use super::Progress;

    #[test]
    fn progress_never_goes_back() {
        let progress = Progress::default();
        assert_eq!(progress.log_line("selecting"), "selecting");
        progress.set(0.4);
        progress.set(0.2);

        assert_eq!(progress.log_line("selecting"), "selecting: 40%");
    }
}
