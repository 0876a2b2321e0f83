//! Lends a `pick3d_hit_columns` to a batch.

use std::slice;

use super::pointers::span;
use super::{HitColumns, Object};
use crate::failure::{Failure, Outcome};

impl HitColumns {
    pub(crate) fn fill(
        self,
        rows: usize,
        batch: impl FnOnce(pick3d::HitColumns<'_>) -> Result<(), pick3d::Error>,
    ) -> Outcome {
        if rows > self.capacity {
            return Err(Failure::too_small("columns", self.capacity, rows));
        }
        let mut columns = pick3d::HitColumns::default();
        macro_rules! lend {
            ($($name:ident)*) => {$(
                // SAFETY: the caller's columns have `capacity` rows of this width, and do not overlap.
                columns.$name = unsafe { column(self.$name.cast(), rows, stringify!($name)) }?;
            )*};
        }
        lend!(object tag distance point normal barycentric vertices face group section edge vertex);
        let mut objects = columns.object.take();
        let mut columns: pick3d::HitColumns<'_> = columns;
        columns.object = objects.as_deref_mut();
        batch(columns)?;
        objects.into_iter().flatten().for_each(|bits| *bits = Object::from_bits(*bits).id);
        Ok(())
    }
}

/// The pointer must be null, or the only way to `rows` items during the call. Zeros must be a `T`.
unsafe fn column<'a, T>(first: *mut T, rows: usize, name: &str) -> Outcome<Option<&'a mut [T]>> {
    if first.is_null() {
        return Ok(None);
    } else if !first.is_aligned() {
        return Err(Failure::invalid(format!("the column `{name}` is not aligned")));
    }
    span(rows, size_of::<T>(), size_of::<T>(), name)?;
    // SAFETY: it is aligned and has room, and is set first because C's memory may never have been.
    unsafe {
        first.write_bytes(0, rows);
        Ok(Some(slice::from_raw_parts_mut(first, rows)))
    }
}
