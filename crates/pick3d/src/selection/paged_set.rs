//! The set in which a selection is worked on.

use crate::base::SetBits;

const WORDS: usize = 64;

/// A bit set whose pages exist only once they are written. It is nearly as quick as a dense one, but a few great numbers
/// cost it only a pointer for each 4,096 below them.
#[derive(Clone, Default)]
pub(super) struct PagedSet {
    pages: Vec<Option<Box<[u64; WORDS]>>>,
}

impl PagedSet {
    /// Returns whether the number is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, number: u32) -> bool {
        let (word, bit) = (self.word_mut(number / 64), 1 << (number % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[inline]
    pub(super) fn contains(&self, number: u32) -> bool {
        let word = number as usize / 64;
        let page = self.pages.get(word / WORDS).and_then(Option::as_ref);
        page.is_some_and(|page| page[word % WORDS] >> (number % 64) & 1 == 1)
    }

    pub(super) fn len(&self) -> usize {
        self.words().map(|(_, word)| word.count_ones() as usize).sum()
    }

    /// Ascending.
    pub(super) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        SetBits::of(self.words())
    }

    pub(super) fn without(mut self, other: &Self) -> Self {
        other.words().for_each(|(index, word)| *self.word_mut(index) &= !word);
        self
    }

    /// Those that are not zero, ascending, each after its index.
    pub(super) fn words(&self) -> impl Iterator<Item = (u32, u64)> + Clone {
        let pages = self.pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.as_deref()?)));
        let words = pages.flat_map(|(index, page)| ((index * WORDS) as u32..).zip(page.iter().copied()));
        words.filter(|&(_, word)| word != 0)
    }

    /// The bits of the numbers from `64 * index` on.
    #[inline(always)]
    pub(super) fn word_mut(&mut self, index: u32) -> &mut u64 {
        let (page, word) = (index as usize / WORDS, index as usize % WORDS);
        if page >= self.pages.len() {
            self.grow(page + 1);
        }
        &mut self.pages[page].get_or_insert_with(Self::new_page)[word]
    }

    #[cold]
    fn new_page() -> Box<[u64; WORDS]> {
        Box::new([0; WORDS])
    }

    #[cold]
    fn grow(&mut self, pages: usize) {
        self.pages.resize_with(pages, || None);
    }
}

impl FromIterator<u32> for PagedSet {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut set = Self::default();
        set.extend(numbers);
        set
    }
}

impl Extend<u32> for PagedSet {
    #[inline]
    fn extend<I: IntoIterator<Item = u32>>(&mut self, numbers: I) {
        numbers.into_iter().for_each(|number| _ = self.insert(number));
    }
}
