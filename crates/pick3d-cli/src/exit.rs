//! How a command ends: its message and its exit status.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic;
use std::process::ExitCode;
use std::sync::Mutex;

use crate::failure::Failure;
use crate::output::notice;

/// Runs a command, and reports how it ends.
///
/// A panic is shown only if it gets this far: the LAZ decoder panics on some damage, and its reader makes that an error.
pub(crate) fn status_of(command: fn() -> Result<(), Failure>) -> ExitCode {
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|panic| {
        let Ok(mut last) = LAST_PANIC.lock() else { return };
        *last = match Backtrace::capture() {
            trace if trace.status() == BacktraceStatus::Captured => format!("{panic}\n{trace}"),
            _ => panic.to_string(),
        };
    }));
    match panic::catch_unwind(command) {
        Ok(done) => done.map_or_else(report, |()| ExitCode::SUCCESS),
        Err(cause) => {
            eprintln!("pick3d {}", LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default());
            panic::resume_unwind(cause)
        }
    }
}

fn report(failure: Failure) -> ExitCode {
    let status = match failure {
        Failure::Input(_) => 1,
        Failure::Usage(_) => 2,
        Failure::OutputClosed => return ExitCode::SUCCESS,
    };
    notice::error(failure);
    ExitCode::from(status)
}
