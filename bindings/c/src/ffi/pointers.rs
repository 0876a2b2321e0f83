//! Reads arguments and writes results, through pointers that need no alignment.
//!
//! Each unsafe function here needs the same: its pointer is null, or is valid until the exported function returns. For
//! a struct with a size, that is as far as its `struct_size` says.

use std::ffi::{CStr, c_char};

use super::{Array, BAD_STRUCT_SIZE, Object, ObjectDef, Query, Rig};
use crate::failure::{Failure, Outcome};

/// A type of the header's, for which any bytes are a value.
pub(crate) trait Plain: Copy {
    /// Whether it starts with its `struct_size`.
    const IS_SIZED: bool = false;
}

impl Plain for u8 {}
impl Plain for i8 {}
impl Plain for i32 {}
impl Plain for u32 {}
impl Plain for usize {}
impl Plain for f64 {}
impl<T: Plain, const N: usize> Plain for [T; N] {}

/// No struct has grown yet. One that does must put its new fields past its old size, padding included, and go on taking
/// that size, with defaults for them.
fn check_size(size: usize, own: usize, name: &str) -> Outcome {
    if size == own {
        return Ok(());
    }
    let advice = "start from its default function, and use a library as new as the header";
    Err(Failure::new(BAD_STRUCT_SIZE, format!("`{name}` has a size of {size}, and not {own}: {advice}")))
}

unsafe fn check<T: Plain>(pointer: *const T, name: &str) -> Outcome {
    if pointer.is_null() {
        Err(Failure::null(name))
    } else if T::IS_SIZED {
        // SAFETY: every version of the struct starts with its size.
        check_size(unsafe { pointer.cast::<usize>().read_unaligned() }, size_of::<T>(), name)
    } else {
        Ok(())
    }
}

/// The bytes that some items span, if memory can have so many.
pub(super) fn span(count: usize, stride: usize, size: usize, name: &str) -> Outcome<usize> {
    let end = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    let too_many = || Failure::invalid(format!("`{name}` has {count} items, which no memory can hold"));
    isize::try_from(end).map(|_| end).map_err(|_| too_many())
}

pub(super) unsafe fn read<T: Plain>(pointer: *const T, name: &str) -> Outcome<T> {
    // SAFETY: once checked, it is not null and has all of a `T`.
    unsafe { check(pointer, name).map(|()| pointer.read_unaligned()) }
}

pub(super) unsafe fn read_items<T: Plain>(first: *const T, count: usize, name: &str) -> Outcome<Vec<T>> {
    span(count, size_of::<T>(), size_of::<T>(), name)?;
    // SAFETY: the caller has `count` items. A first that is null or of another size ends this before any other is read.
    (0..count).map(|index| unsafe { read(first.wrapping_add(index), name) }).collect()
}

pub(super) unsafe fn read_text(pointer: *const c_char, name: &str) -> Outcome<String> {
    // SAFETY: once checked, it is not null, and C's text ends in a zero.
    let text = unsafe { check(pointer, name).map(|()| CStr::from_ptr(pointer)) }?;
    text.to_str().map(String::from).map_err(|_| Failure::invalid(format!("`{name}` is not UTF-8")))
}

pub(super) unsafe fn init<T: Plain>(pointer: *mut T, size: usize, defaults: T) -> Outcome {
    if pointer.is_null() {
        return Err(Failure::null("value"));
    }
    // SAFETY: it is not null, and the caller's struct is as large as this one.
    check_size(size, size_of::<T>(), "value").map(|()| unsafe { pointer.write_unaligned(defaults) })
}

/// Where one result goes. It is checked before any work is done.
pub(crate) struct Out<T>(*mut T);

impl<T: Plain> Out<T> {
    pub(super) unsafe fn new(pointer: *mut T, name: &str) -> Outcome<Self> {
        // SAFETY: the caller's promise is the same.
        unsafe { check(pointer, name) }.map(|()| Self(pointer))
    }

    /// It cannot fail, but is what most functions end with.
    pub(crate) fn set(self, value: impl Into<T>) -> Outcome {
        // SAFETY: `new` found that it is not null and has all of a `T`.
        unsafe { self.0.write_unaligned(value.into()) };
        Ok(())
    }
}

/// Where a list of results goes, and their count.
pub(crate) struct List<T> {
    first: *mut T,
    capacity: usize,
    count: Out<usize>,
    name: &'static str,
}

impl<T: Plain> List<T> {
    pub(super) unsafe fn new(
        first: *mut T,
        capacity: usize,
        count: *mut usize,
        name: &'static str,
    ) -> Outcome<Self> {
        if capacity > 0 {
            // SAFETY: there is a first item.
            unsafe { check(first, name) }?;
        }
        // SAFETY: the caller's promise is the same.
        Ok(Self { first, capacity, count: unsafe { Out::new(count, "count") }?, name })
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(crate) fn fill(self, items: impl IntoIterator<Item = impl Into<T>>) -> Outcome {
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                // SAFETY: the caller has room for `capacity` items, and `new` checked their size.
                unsafe { self.first.add(count).write_unaligned(item.into()) };
            }
            count += 1;
        }
        self.count.set(count)?;
        let fits = count <= self.capacity || self.first.is_null();
        if fits { Ok(()) } else { Err(Failure::too_small(self.name, self.capacity, count)) }
    }
}

impl ObjectDef {
    pub(crate) fn name(&self) -> Outcome<String> {
        // SAFETY: only the caller sets this pointer.
        if self.name.is_null() { Ok(String::new()) } else { unsafe { read_text(self.name, "name") } }
    }
}

impl Query {
    pub(crate) fn only(&self) -> Outcome<Option<Vec<Object>>> {
        match self.only_count {
            usize::MAX if self.only.is_null() => Ok(None),
            usize::MAX => Err(Failure::invalid("`only` is set, but `only_count` is not")),
            // SAFETY: only the caller sets this pointer and its count.
            count => unsafe { read_items(self.only, count, "only") }.map(Some),
        }
    }

    pub(crate) fn except(&self) -> Outcome<Vec<Object>> {
        // SAFETY: only the caller sets this pointer and its count.
        unsafe { read_items(self.except, self.except_count, "except") }
    }
}

impl Rig {
    pub(crate) fn morph_targets(&self) -> Outcome<Vec<Array>> {
        // SAFETY: only the caller sets this pointer and its count.
        unsafe { read_items(self.morph_targets, self.morph_target_count, "morph_targets") }
    }
}
