//! Errors, warnings and progress, on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::escape;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(3);

pub(crate) fn error(message: impl Display) {
    print(&format!("error: {message}"));
}

pub(crate) fn warning(message: impl Display) {
    print(&format!("warning: {message}"));
}

/// Does the work, and says how it stands every few seconds. Quick work says nothing.
pub(crate) fn with_progress<T>(status: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                print(&status());
            }
        });
        work()
    })
}

fn print(line: &str) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "{}", escape::in_text(line));
}
