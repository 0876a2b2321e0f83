//! Why a file is refused, and where in it.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use crate::error_code::ErrorCode;
use crate::limits::Limit;

/// A file that cannot be read or written. It displays as `file: place: cause`, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: PathBuf,
    diagnostic: Diagnostic,
}

impl Error {
    /// The path or name that the loader was given.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Its kind.
    pub fn code(&self) -> ErrorCode {
        self.diagnostic.0.code
    }

    /// The limit that the file is past, if that is why it was refused.
    pub fn limit(&self) -> Option<Limit> {
        self.diagnostic.0.limit
    }

    /// Whether the caller's [progress](crate::Loader::progress) function asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.code() == ErrorCode::Cancelled
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, &self.file.to_string_lossy())?;
        write!(f, ": {}", self.diagnostic)
    }
}

impl std::error::Error for Error {}

/// Something wrong in a file: its locations, from the widest to the narrowest, and then its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic(Box<Message>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    text: String,
    code: ErrorCode,
    limit: Option<Limit>,
}

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Message { text: cause.to_string(), code: ErrorCode::Malformed, limit: None }))
    }

    /// From what the core says of a baked file.
    pub(crate) fn of_baked(error: pick3d::Error) -> Self {
        let is_unsupported = matches!(error, pick3d::Error::NotBaked | pick3d::Error::NewerFormat { .. });
        Self::new(error).with_code(if is_unsupported { ErrorCode::Unsupported } else { ErrorCode::Malformed })
    }

    pub(crate) fn with_code(mut self, code: ErrorCode) -> Self {
        self.0.code = code;
        self
    }

    pub(crate) fn with_limit(mut self, limit: Limit) -> Self {
        self.0.limit = Some(limit);
        self.with_code(ErrorCode::LimitExceeded)
    }

    #[cold]
    pub(crate) fn at(mut self, location: impl fmt::Display) -> Self {
        if self.0.code != ErrorCode::Cancelled {
            self.0.text = format!("{location}: {}", self.0.text);
        }
        self
    }

    pub(crate) fn in_file(self, file: &Path) -> Error {
        Error { file: file.to_owned(), diagnostic: self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, &self.0.text)
    }
}

impl std::error::Error for Diagnostic {}

/// Makes a [`Diagnostic`] from a format string. It is `Malformed`, unless another [`ErrorCode`] comes first.
macro_rules! diagnostic {
    ($code:ident, $($cause:tt)*) => {
        $crate::error::diagnostic!($($cause)*).with_code($crate::error_code::ErrorCode::$code)
    };
    ($($cause:tt)*) => { $crate::error::Diagnostic::new(format_args!($($cause)*)) };
}
pub(crate) use diagnostic;

#[cfg(not(all(
    feature = "draco",
    feature = "meshopt",
    feature = "laz",
    feature = "pcd",
    feature = "e57",
    feature = "3mf"
)))]
pub(crate) fn needs_feature(encoding: &str, feature: &str) -> Diagnostic {
    diagnostic!(
        Unsupported,
        "is stored as {encoding}, which needs the cargo feature `{feature}` of pick3d-io"
    )
}

/// Messages quote files, which must not be able to drive a terminal.
fn write_escaped(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.chars()
        .try_for_each(|c| if c.is_control() { write!(f, "{}", c.escape_debug()) } else { f.write_char(c) })
}
