//! Why ids could not be drawn or read.

use std::fmt;

/// Why ids could not be drawn or read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong, or the pixels do not decode.
    Input(pick3d::Error),
    /// A headless context could not be made.
    #[non_exhaustive]
    NoDriver {
        /// The step that failed, and what EGL said.
        why: String,
    },
    /// The context was reset or is not current. Everything made on it must be made again.
    ContextLost,
    /// The context lacks something.
    #[non_exhaustive]
    Unsupported {
        /// What it lacks.
        what: String,
    },
    /// A size or a count is beyond a limit.
    #[non_exhaustive]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// How large it is.
        size: u64,
        /// How large it may be.
        limit: u64,
    },
    /// The driver refused a request, as it does when memory runs out.
    #[non_exhaustive]
    Refused {
        /// The request, and what the driver said.
        why: String,
    },
}

impl Error {
    pub(crate) fn unless_within(what: &'static str, size: u64, limit: u64) -> Result<(), Self> {
        if size <= limit { Ok(()) } else { Err(Self::TooLarge { what, size, limit }) }
    }

    pub(crate) fn unless_supported(is_supported: bool, what: impl fmt::Display) -> Result<(), Self> {
        if is_supported { Ok(()) } else { Err(Self::Unsupported { what: what.to_string() }) }
    }
}

impl From<pick3d::Error> for Error {
    fn from(error: pick3d::Error) -> Self {
        Self::Input(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::NoDriver { why } => write!(f, "there is no OpenGL driver: {why}"),
            Self::ContextLost => f.write_str("the OpenGL context was lost, or is not current"),
            Self::Unsupported { what } => write!(f, "this OpenGL context does not offer {what}"),
            Self::TooLarge { what, size, limit } => {
                write!(f, "{what} is too large: {size}, and the limit is {limit}")
            }
            Self::Refused { why } => write!(f, "the OpenGL driver refused: {why}"),
        }
    }
}

impl std::error::Error for Error {}
