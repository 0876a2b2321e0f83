//! Writes a call's reply.

use std::any::Any;

#[derive(Default)]
pub(crate) struct Reply {
    words: Vec<f64>,
    /// What the words point to.
    arrays: Vec<Box<dyn Any>>,
}

impl Reply {
    pub(crate) fn address(&self) -> *const f64 {
        self.words.as_ptr()
    }

    pub(crate) fn put<T: Put + ?Sized>(&mut self, value: &T) -> &mut Self {
        value.put(self);
        self
    }

    /// For JavaScript to copy into a typed array: the address, and the length in bytes.
    pub(crate) fn array<T: 'static>(&mut self, items: Vec<T>) -> &mut Self {
        self.put(&items.as_ptr().expose_provenance()).put(&size_of_val(&items[..]));
        self.arrays.push(Box::new(items));
        self
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.array(text.as_bytes().to_vec())
    }
}

pub(crate) trait Put {
    fn put(&self, reply: &mut Reply);
}

impl Put for f64 {
    #[inline(never)]
    fn put(&self, reply: &mut Reply) {
        reply.words.push(*self);
    }
}

impl Put for u32 {
    #[inline(never)]
    fn put(&self, reply: &mut Reply) {
        reply.put(&f64::from(*self));
    }
}

impl Put for usize {
    fn put(&self, reply: &mut Reply) {
        reply.put(&(*self as u32));
    }
}

impl Put for bool {
    fn put(&self, reply: &mut Reply) {
        reply.put(&u32::from(*self));
    }
}

impl<T: Put, const N: usize> Put for [T; N] {
    #[inline(never)]
    fn put(&self, reply: &mut Reply) {
        self.iter().for_each(|item| item.put(reply));
    }
}

impl<T: Put> Put for Option<T> {
    #[inline(never)]
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.is_some());
        self.iter().for_each(|value| value.put(reply));
    }
}

impl<T: Put> Put for Vec<T> {
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.len());
        self.iter().for_each(|item| item.put(reply));
    }
}
