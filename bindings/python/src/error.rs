//! The library's errors as Python's exceptions.

use std::any::Any;
use std::io;

use pick3d_io::{ErrorCode, PoseError};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// An exception. It can be made on any thread, without the GIL.
pub(crate) struct Error(pub(crate) PyErr);

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }

    pub(crate) fn memory(message: impl ToString) -> Self {
        Self(PyMemoryError::new_err(message.to_string()))
    }

    pub(crate) fn of_panic(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Self(PyRuntimeError::new_err(format!("a bug in pick3d: {text}")))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.into())
    }
}

impl From<pick3d::Error> for Error {
    fn from(error: pick3d::Error) -> Self {
        Self::value(error)
    }
}

impl From<PoseError> for Error {
    fn from(error: PoseError) -> Self {
        Self::value(error)
    }
}

impl From<pick3d_io::Error> for Error {
    fn from(error: pick3d_io::Error) -> Self {
        if !matches!(error.code(), ErrorCode::Unreadable | ErrorCode::Unwritable) {
            return Self::value(error);
        }
        // The system's code is only in the text. From it, Python chooses a subclass such as `FileNotFoundError`.
        let (message, file) = (error.to_string(), error.file().as_os_str().to_owned());
        let cause = message.strip_prefix(&format!("{}: ", file.display())).unwrap_or(&message);
        let coded = cause.strip_suffix(')').and_then(|cause| cause.rsplit_once(" (os error "));
        Self(match coded.and_then(|(cause, code)| Some((cause.to_owned(), code.parse::<i32>().ok()?))) {
            // The last is Windows' own code, which other systems ignore.
            Some((cause, code)) => PyOSError::new_err((code, cause, file, code)),
            None => PyOSError::new_err(message),
        })
    }
}
