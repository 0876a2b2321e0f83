//! Why a command stops early, and the exit status that says so.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{fmt, panic};

use crate::output::notice;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A file or a stream cannot be read or written, or a GPU fails. The message names it, the place and the cause.
    Input(String),
    /// The flags parse, but make no sense together.
    Usage(String),
    /// Whoever reads the output has seen enough, as `head` does.
    OutputClosed,
}

/// Runs a command, and reports how it ends.
///
/// A panic is shown only if it gets this far: the LAZ decoder panics on some damage, and its reader makes that an error.
pub(crate) fn exit_status_of(command: fn() -> Result<(), Failure>) -> ExitCode {
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|panic| {
        let Ok(mut last) = LAST_PANIC.lock() else { return };
        *last = match Backtrace::capture() {
            trace if trace.status() == BacktraceStatus::Captured => format!("{panic}\n{trace}"),
            _ => panic.to_string(),
        };
    }));
    match panic::catch_unwind(command) {
        Ok(done) => done.map_or_else(Failure::report, |()| ExitCode::SUCCESS),
        Err(cause) => {
            eprintln!("pick3d {}", LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default());
            panic::resume_unwind(cause)
        }
    }
}

impl Failure {
    fn report(self) -> ExitCode {
        let status = match self {
            Self::Input(_) => 1,
            Self::Usage(_) => 2,
            Self::OutputClosed => return ExitCode::SUCCESS,
        };
        notice::error(self.to_string());
        ExitCode::from(status)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message) | Self::Usage(message) => f.write_str(message),
            Self::OutputClosed => f.write_str("the output was closed"),
        }
    }
}

impl std::error::Error for Failure {}

impl From<pick3d::Error> for Failure {
    /// Once the model is loaded, all that the library can refuse is the value of a flag.
    fn from(error: pick3d::Error) -> Self {
        Self::Usage(match error {
            pick3d::Error::TooLarge { unit: "pixels", .. } => {
                format!("{error}; raise it with --limit pixels=N")
            }
            pick3d::Error::TooLarge { .. } => format!("{error}; raise it with --limit path-points=N"),
            _ => error.to_string(),
        })
    }
}
