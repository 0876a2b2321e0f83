//! Why a command stops early, and the exit status that says so.

use std::fmt;
use std::process::ExitCode;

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

impl Failure {
    pub(crate) fn report(self) -> ExitCode {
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
