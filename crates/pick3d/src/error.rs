//! What can be wrong with a caller's input.

use std::fmt;

/// Input that pick3d refuses, and which part of it is wrong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// The argument that holds it.
        what: &'static str,
    },
    /// A value is outside the range in which it has a meaning.
    #[non_exhaustive]
    Invalid {
        /// The argument that holds it.
        what: &'static str,
        /// The rule that it breaks.
        why: &'static str,
    },
}

impl Error {
    /// Passes if `holds`; otherwise says that `what` breaks the rule `why`.
    pub(crate) fn unless(holds: bool, what: &'static str, why: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Invalid { what, why }) }
    }

    pub(crate) fn unless_finite(finite: bool, what: &'static str) -> Result<(), Self> {
        if finite { Ok(()) } else { Err(Self::NotFinite { what }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite { what } => write!(f, "{what} is not finite"),
            Self::Invalid { what, why } => write!(f, "{what} {why}"),
        }
    }
}

impl std::error::Error for Error {}
