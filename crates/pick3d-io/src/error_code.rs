//! The kinds of error, as numbers and names for other languages.

/// The kind of an [`Error`](crate::Error). Its number and its name never change.
///
/// The numbers start at 101, clear of those of `pick3d`'s own errors, so that one integer can hold either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
#[doc(alias("ErrorKind", "errno"))]
pub enum ErrorCode {
    /// The model's file, or one that it names, is missing or cannot be read.
    Unreadable = 101,
    /// A file cannot be written.
    Unwritable = 102,
    /// The file has a format, version or required extension that is not read, or needs a cargo feature that is off.
    Unsupported = 103,
    /// The file is empty, cut short, damaged or ambiguous.
    Malformed = 104,
    /// The file is past a [limit](crate::Error::limit).
    LimitExceeded = 105,
    /// The caller's progress function asked to stop.
    Cancelled = 106,
    /// What was asked cannot be done, such as exporting to an unknown extension or baking a model over itself.
    InvalidRequest = 107,
}

impl ErrorCode {
    /// Its name in snake case, such as `limit_exceeded`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::Unwritable => "unwritable",
            Self::Unsupported => "unsupported",
            Self::Malformed => "malformed",
            Self::LimitExceeded => "limit_exceeded",
            Self::Cancelled => "cancelled",
            Self::InvalidRequest => "invalid_request",
        }
    }
}
