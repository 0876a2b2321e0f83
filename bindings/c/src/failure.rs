//! Statuses and their messages.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::ffi::{self, Status};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) struct Failure {
    pub(crate) status: Status,
    pub(crate) message: String,
}

impl Failure {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ffi::INVALID, message)
    }

    pub(crate) fn null(name: &str) -> Self {
        Self::new(ffi::NULL_POINTER, format!("`{name}` is NULL"))
    }

    pub(crate) fn too_small(name: &str, capacity: usize, count: usize) -> Self {
        Self::new(ffi::BUFFER_TOO_SMALL, format!("`{name}` has room for {capacity}, but there are {count}"))
    }
}

/// The header gives its statuses the numbers of the core's codes.
impl From<pick3d::Error> for Failure {
    fn from(error: pick3d::Error) -> Self {
        Self::new(error.code() as Status, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function, and stops any panic.
pub(crate) fn call(function: &str, body: impl FnOnce() -> Outcome) -> Status {
    // What a panic leaves half changed is behind a lock, which is then poisoned.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => ffi::OK,
        Ok(Err(failure)) => report(function, failure),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            report(function, Failure::new(ffi::INTERNAL, format!("a bug in pick3d: {text}")))
        }
    }
}

#[cold]
fn report(function: &str, Failure { status, message }: Failure) -> Status {
    let message = CString::new(format!("{function}: {message}").replace('\0', " ")).unwrap_or_default();
    // A C++ destructor may call after the thread's own have run.
    _ = MESSAGE.try_with(|last| last.replace(message));
    status
}

pub(crate) fn last_message() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
