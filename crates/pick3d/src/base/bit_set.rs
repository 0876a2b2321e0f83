//! The set in which a query gathers the elements of one object.

use std::ops::Range;

/// One bit for each number from zero up. It grows as it is given greater ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    pub(crate) fn of_words(words: Vec<u64>) -> Self {
        Self { words }
    }

    /// Returns whether the number is new.
    #[inline]
    pub(crate) fn insert(&mut self, number: u32) -> bool {
        let (index, bit) = (number as usize / 64, 1 << (number % 64));
        if index >= self.words.len() {
            self.grow(index + 1);
        }
        let is_new = self.words[index] & bit == 0;
        self.words[index] |= bit;
        is_new
    }

    /// Returns whether the number was in it.
    #[inline]
    pub(crate) fn remove(&mut self, number: u32) -> bool {
        let was_in = self.contains(number);
        if was_in {
            self.words[number as usize / 64] ^= 1 << (number % 64);
        }
        was_in
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        self.words.resize(words, 0);
    }

    /// Inserts those of the numbers that are less than `count`.
    pub(crate) fn insert_below(&mut self, count: u32, numbers: &[u32]) {
        let length = (count as usize).div_ceil(64);
        if self.words.len() < length {
            self.grow(length);
        }
        let words = &mut self.words[..length];
        for &number in numbers {
            if let Some(word) = words.get_mut(number as usize / 64) {
                *word |= 1 << (number % 64);
            }
        }
        if let Some(last) = words.last_mut() {
            *last &= u64::MAX >> (count.wrapping_neg() % 64);
        }
    }

    #[inline]
    pub(crate) fn contains(&self, number: u32) -> bool {
        self.words.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    /// Whether each of the 32 numbers from `first` on is in it.
    #[inline]
    pub(crate) fn bits_from(&self, first: u32) -> u32 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        let index = first as usize / 64;
        ((word(index) | word(index + 1) << 64) >> (first % 64)) as u32
    }

    /// The longest ranges within this one that have none of its numbers, ascending.
    #[inline]
    pub(crate) fn gaps(&self, mut within: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        std::iter::from_fn(move || {
            let start = self.first_in(within.clone(), u64::MAX);
            within.start = self.first_in(start..within.end, 0);
            (start < within.end).then_some(start..within.start)
        })
    }

    /// The first number whose bit is set after an exclusive or with `flip`, or else the end of the range.
    #[inline]
    fn first_in(&self, Range { mut start, end }: Range<u32>, flip: u64) -> u32 {
        while start < end {
            let word = (self.words.get(start as usize / 64).copied().unwrap_or(0) ^ flip) >> (start % 64);
            if word != 0 {
                return end.min(start + word.trailing_zeros());
            }
            start = (start | 63).saturating_add(1);
        }
        end
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Ascending.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        SetBits::of((0..).zip(self.words.iter().copied()))
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }
}

impl FromIterator<u32> for BitSet {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut set = Self::default();
        set.extend(numbers);
        set
    }
}

impl Extend<u32> for BitSet {
    #[inline]
    fn extend<I: IntoIterator<Item = u32>>(&mut self, numbers: I) {
        numbers.into_iter().for_each(|number| _ = self.insert(number));
    }
}

/// The numbers of the bits that are set in some words, each of which comes after its index.
#[derive(Clone)]
pub(crate) struct SetBits<W> {
    words: W,
    /// The number of the current word's lowest bit, and what is left of that word.
    first: u32,
    left: u64,
}

impl<W: Iterator<Item = (u32, u64)> + Clone> SetBits<W> {
    pub(crate) fn of(words: W) -> Self {
        Self { words, first: 0, left: 0 }
    }
}

impl<W: Iterator<Item = (u32, u64)> + Clone> Iterator for SetBits<W> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.left == 0 {
            let (index, word) = self.words.find(|&(_, word)| word != 0)?;
            (self.first, self.left) = (64 * index, word);
        }
        let number = self.first + self.left.trailing_zeros();
        self.left &= self.left - 1;
        Some(number)
    }

    /// It counts them, which is much quicker than growing a list of them.
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let words = self.words.clone().map(|(_, word)| word).chain([self.left]);
        let count = words.map(|word| word.count_ones() as usize).sum();
        (count, Some(count))
    }
}
