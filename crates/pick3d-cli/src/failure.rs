//! Why a command stops early, and the exit status that says so.

use std::process::ExitCode;

use crate::output::notice;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A file or a stream cannot be read or written. The message names it, the place and the cause.
    Input(String),
    /// The flags parse, but make no sense together.
    Usage(String),
    /// Whoever reads the output has seen enough, as `head` does.
    OutputClosed,
}

impl Failure {
    pub(crate) fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Input(message) => (message, 1),
            Self::Usage(message) => (message, 2),
            Self::OutputClosed => return ExitCode::SUCCESS,
        };
        notice::error(message);
        ExitCode::from(status)
    }
}

impl From<pick3d::Error> for Failure {
    /// Once the model is loaded, all that the library can refuse is the value of a flag.
    fn from(error: pick3d::Error) -> Self {
        Self::Usage(error.to_string())
    }
}
