//! Large arrays, shared between copies and perhaps borrowed from a mapped file.

use std::fmt;
use std::ops::{Deref, Range};
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::Pod;

use super::memory::vec_in_huge_pages;

/// Bytes that stay where they are for as long as they are held.
pub(crate) type SharedBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// An array that reads as cheaply as a `Vec`. Clones share it until one of them writes.
#[derive(Clone)]
pub(crate) struct Buffer<T: Pod> {
    /// Points into `owner`, so that reading never asks which kind that is.
    items: NonNull<[T]>,
    owner: Owner<T>,
}

#[derive(Clone)]
enum Owner<T> {
    Vector(Arc<Vec<T>>),
    Bytes { _held: SharedBytes },
}

#[allow(unsafe_code)]
// SAFETY: the pointer is only a borrow of the owner, which can be sent.
unsafe impl<T: Pod + Send + Sync> Send for Buffer<T> {}

#[allow(unsafe_code)]
// SAFETY: nothing is written through a shared reference.
unsafe impl<T: Pod + Send + Sync> Sync for Buffer<T> {}

// A caller's bytes are only ever read, so a panic cannot leave them half changed.
impl<T: Pod> std::panic::UnwindSafe for Buffer<T> {}
impl<T: Pod> std::panic::RefUnwindSafe for Buffer<T> {}

impl<T: Pod> Buffer<T> {
    /// Borrows these bytes. `None` unless they exist, are aligned for `T` and are a whole number of them.
    pub(crate) fn within(owner: SharedBytes, bytes: Range<usize>) -> Option<Self> {
        let items = bytemuck::try_cast_slice((*owner).as_ref().get(bytes)?).ok()?.into();
        Some(Self { items, owner: Owner::Bytes { _held: owner } })
    }

    /// The items, copied first if they are shared or borrowed.
    pub(crate) fn make_mut(&mut self) -> &mut [T] {
        let own = match &mut self.owner {
            Owner::Vector(vector) => Arc::get_mut(vector),
            Owner::Bytes { .. } => None,
        };
        if let Some(vector) = own {
            self.items = vector.as_mut_slice().into();
        } else {
            let mut copy = vec_in_huge_pages(self.len());
            copy.extend_from_slice(self);
            *self = copy.into();
        }
        #[allow(unsafe_code)]
        // SAFETY: the pointer has just come from a vector that nothing else holds.
        unsafe {
            self.items.as_mut()
        }
    }

    /// One that must grow gets room for as much again, as a `Vec` does, and stays in huge pages.
    pub(crate) fn resize(&mut self, length: usize, item: T) {
        if length == self.len() {
            return;
        }
        let own = match &mut self.owner {
            Owner::Vector(vector) => Arc::get_mut(vector).filter(|vector| vector.capacity() >= length),
            Owner::Bytes { .. } => None,
        };
        if let Some(vector) = own {
            vector.resize(length, item);
            self.items = vector.as_mut_slice().into();
        } else {
            let mut copy = vec_in_huge_pages(length.max(2 * self.len()));
            copy.extend_from_slice(self);
            copy.resize(length, item);
            *self = copy.into();
        }
    }

    /// The items, with more at the end if there are not this many.
    pub(crate) fn grow(&mut self, length: usize, item: T) -> &mut [T] {
        self.resize(length.max(self.len()), item);
        self.make_mut()
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        #[allow(unsafe_code)]
        // SAFETY: the owner is alive, and cannot be changed while an `Arc` of it is shared.
        unsafe {
            self.items.as_ref()
        }
    }
}

impl<T: Pod> From<Vec<T>> for Buffer<T> {
    fn from(mut vector: Vec<T>) -> Self {
        Self { items: vector.as_mut_slice().into(), owner: Owner::Vector(Arc::new(vector)) }
    }
}

impl<T: Pod> FromIterator<T> for Buffer<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter();
        let mut vector = vec_in_huge_pages(items.size_hint().0);
        vector.extend(items);
        vector.into()
    }
}

impl<T: Pod> Extend<T> for Buffer<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.make_mut();
        // Taken out, so that a panic in the iterator leaves no pointer into a vector that has moved.
        if let Owner::Vector(vector) = std::mem::take(self).owner {
            let mut vector = Arc::unwrap_or_clone(vector);
            vector.extend(items);
            *self = vector.into();
        }
    }
}

impl<T: Pod> Default for Buffer<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shared_buffer_is_copied_to_be_written() {
        let mut buffer = Buffer::from(vec![1_u32, 2, 3]);
        let kept = buffer.clone();
        assert_eq!(buffer.as_ptr(), kept.as_ptr());
        buffer.make_mut()[0] = 7;
        let address = buffer.as_ptr();
        buffer.make_mut()[1] = 8;
        assert_eq!((&*buffer, &*kept, buffer.as_ptr()), (&[7, 8, 3][..], &[1, 2, 3][..], address));
    }

    #[test]
    fn bytes_are_borrowed_only_if_they_fit() {
        let bytes: SharedBytes = Arc::new(vec![1_u8; 32]);
        let start = (*bytes).as_ref().as_ptr().align_offset(4);
        let within = |range| Buffer::<u32>::within(bytes.clone(), range);
        assert!(
            [start + 1..start + 5, start..start + 6, start..start + 36]
                .map(within)
                .iter()
                .all(Option::is_none)
        );
        let mut buffer = within(start..start + 8).unwrap();
        buffer.make_mut()[0] = 0;
        assert_eq!((&*buffer, (*bytes).as_ref()), (&[0, 0x0101_0101][..], &[1; 32][..]));
    }
}
