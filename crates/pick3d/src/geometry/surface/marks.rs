//! A set of small numbers that is emptied in constant time.

pub(super) struct Marks {
    /// A number is in the set if it has the current stamp.
    stamps: Vec<u32>,
    current: u32,
}

impl Marks {
    pub(super) fn new(count: usize) -> Self {
        Self { stamps: vec![0; count], current: 1 }
    }

    pub(super) fn clear(&mut self) {
        self.current += 1;
    }

    /// Whether it is new.
    #[inline]
    pub(super) fn insert(&mut self, number: u32) -> bool {
        std::mem::replace(&mut self.stamps[number as usize], self.current) != self.current
    }

    #[inline]
    pub(super) fn contains(&self, number: u32) -> bool {
        self.stamps[number as usize] == self.current
    }
}
