//! Calls the caller's functions.

use std::ffi::c_void;
use std::io;
use std::ops::ControlFlow;

use pick3d::ObjectRef;

use super::{Bool, Hit, Query};
use crate::failure::{Failure, Outcome};

/// A function, and the pointer that it is to be given.
pub(crate) struct Callback<F> {
    function: F,
    user: *mut c_void,
}

// SAFETY: the header says which functions are called from other threads, and their callers allow for that.
unsafe impl<F: Send> Send for Callback<F> {}
// SAFETY: as above.
unsafe impl<F: Sync> Sync for Callback<F> {}

impl<F> Callback<F> {
    /// The function must be safe to call with `user`, for as long as the header says.
    pub(super) unsafe fn new(function: Option<F>, user: *mut c_void, name: &str) -> Outcome<Self> {
        function.map(|function| Self { function, user }).ok_or_else(|| Failure::null(name))
    }

    /// A closure that used the fields would capture the bare pointer, which is not `Sync`.
    fn parts(&self) -> (&F, *mut c_void) {
        (&self.function, self.user)
    }
}

pub(crate) type Release = Callback<unsafe extern "C" fn(*mut c_void)>;

impl Release {
    pub(super) fn release(self) {
        // SAFETY: it is the caller's function with the caller's pointer, and `self` is gone after this one call.
        unsafe { (self.function)(self.user) }
    }
}

impl io::Write for Callback<unsafe extern "C" fn(*mut c_void, *const c_void, usize) -> Bool> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: it is the caller's function with the caller's pointer, and the bytes outlive the call.
        match unsafe { (self.function)(self.user, bytes.as_ptr().cast(), bytes.len()) } {
            0 => Err(io::Error::other("the write function returned false")),
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Makes a closure of one of a query's functions, if it has that one.
macro_rules! closure {
    ($query:ident.$field:ident, |$($parameter:ident: $type:ty),*| ($($argument:expr),*)) => {
        $query.$field.map(|function| Callback { function, user: $query.user }).map(|callback| {
            move |$($parameter: $type),*| {
                let (function, user) = callback.parts();
                // SAFETY: it is the caller's function with the caller's pointer, called during the query.
                unsafe { function(user, $($argument),*) != 0 }
            }
        })
    };
}

impl Query {
    pub(crate) fn filter(&self) -> Option<impl Fn(ObjectRef<'_>) -> bool + Sync> {
        closure!(self.filter, |object: ObjectRef<'_>| (object.id().into(), object.tag()))
    }

    pub(crate) fn filter_elements(&self) -> Option<impl Fn(ObjectRef<'_>, u32) -> bool + Sync> {
        closure!(self.filter_elements, |object: ObjectRef<'_>, element: u32| (
            object.id().into(),
            object.tag(),
            element
        ))
    }

    pub(crate) fn accept(&self) -> Option<impl Fn(&pick3d::Hit) -> bool + Sync> {
        closure!(self.accept, |hit: &pick3d::Hit| (&Hit::from(*hit)))
    }

    pub(crate) fn progress(&self) -> Option<impl Fn(f64) -> ControlFlow<()> + Sync> {
        let goes_on = closure!(self.progress, |fraction: f64| (fraction))?;
        Some(
            move |fraction| {
                if goes_on(fraction) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )
    }
}
