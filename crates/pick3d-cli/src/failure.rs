//! Why a command stops early.

use std::fmt;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A file or a stream cannot be read or written, or a GPU fails. The message names it, the place and the cause.
    Input(String),
    /// The flags parse, but make no sense together.
    Usage(String),
    /// Whoever reads the output has seen enough, as `head` does.
    OutputClosed,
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
