//! Why a file is refused, and where in it.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use crate::Limit;

/// A file that cannot be read or written. It displays as `file: place: cause`, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: PathBuf,
    fault: Fault,
}

impl Error {
    /// The path or name that the loader was given.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The limit that the file is past, if that is why it was refused.
    pub fn limit(&self) -> Option<Limit> {
        match self.fault.0.cause {
            Cause::Limit(limit) => Some(limit),
            _ => None,
        }
    }

    /// Whether the caller's [progress](crate::Loader::progress) function asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.fault.0.cause == Cause::Cancelled
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, &self.file.to_string_lossy())?;
        write!(f, ": {}", self.fault)
    }
}

impl std::error::Error for Error {}

/// Something wrong in a file: its places, from the widest to the narrowest, and then its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault(Box<Message>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    text: String,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    File,
    Limit(Limit),
    Cancelled,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Message { text: cause.to_string(), cause: Cause::File }))
    }

    pub(crate) fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    #[cold]
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        match self.0.cause {
            Cause::Cancelled => self,
            cause => Self::new(format_args!("{place}: {}", self.0.text)).caused_by(cause),
        }
    }

    pub(crate) fn in_file(self, file: &Path) -> Error {
        Error { file: file.to_owned(), fault: self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, &self.0.text)
    }
}

impl std::error::Error for Fault {}

/// Makes a [`Fault`] from a format string.
macro_rules! fault {
    ($($cause:tt)*) => { $crate::error::Fault::new(format_args!($($cause)*)) };
}
pub(crate) use fault;

#[cfg(not(all(feature = "draco", feature = "meshopt", feature = "laz")))]
pub(crate) fn needs_feature(compression: &str, feature: &str) -> Fault {
    fault!("is compressed with {compression}, which needs the cargo feature `{feature}` of pick3d-io")
}

/// Messages quote files, which must not be able to drive a terminal.
fn write_escaped(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.chars()
        .try_for_each(|c| if c.is_control() { write!(f, "{}", c.escape_debug()) } else { f.write_char(c) })
}
