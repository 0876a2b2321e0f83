//! The set in which a query gathers the elements of one object.

/// One bit for each number from zero up. It grows as it is given greater ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    /// Returns whether the number is new.
    #[inline]
    pub(crate) fn insert(&mut self, number: u32) -> bool {
        let (index, bit) = (number as usize / 64, 1 << (number % 64));
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        let is_new = self.words[index] & bit == 0;
        self.words[index] |= bit;
        is_new
    }

    #[inline]
    pub(crate) fn contains(&self, number: u32) -> bool {
        self.words.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub(crate) fn union_with(&mut self, other: &Self) {
        self.words.resize(self.words.len().max(other.words.len()), 0);
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// Ascending.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        members(0, &self.words)
    }

    pub(super) fn words(&self) -> &[u64] {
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

/// The numbers of the bits that are set, where the lowest bit of the first word stands for `first`.
pub(super) fn members(first: u32, words: &[u64]) -> impl Iterator<Item = u32> + Clone {
    words.iter().zip(0..).flat_map(move |(&word, index): (_, u32)| {
        let mut left = word;
        std::iter::from_fn(move || {
            let bit = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(first + 64 * index + bit)
        })
    })
}
