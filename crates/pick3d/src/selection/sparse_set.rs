//! The set in which a selection keeps the elements of one object.

use std::collections::BTreeMap;

use super::paged_set::PagedSet;
use crate::base::{BitSet, SetBits};

const WORDS: usize = 8;
const BITS: u32 = 64 * WORDS as u32;
const EMPTY: [u64; WORDS] = [0; WORDS];

/// A bit set without its empty stretches, so that its size does not depend on how great its numbers are.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct SparseSet {
    /// No block is empty, so equal sets have equal maps.
    blocks: BTreeMap<u32, [u64; WORDS]>,
}

/// The block, the word in it, and the bit in that.
fn locate(number: u32) -> (u32, usize, u64) {
    (number / BITS, (number % BITS / 64) as usize, 1 << (number % 64))
}

/// The bits, in the word that starts at `first`, of the numbers below `count`.
fn bits_below(count: usize, first: usize) -> u64 {
    match count.saturating_sub(first) {
        left @ ..64 => (1 << left) - 1,
        _ => u64::MAX,
    }
}

impl SparseSet {
    /// Every number below this one.
    pub(super) fn below(count: usize) -> Self {
        let blocks = (0..count)
            .step_by(BITS as usize)
            .map(|first| std::array::from_fn(|at| bits_below(count, first + 64 * at)));
        Self { blocks: (0..).zip(blocks).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.values().flatten().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn contains(&self, number: u32) -> bool {
        let (block, word, bit) = locate(number);
        self.blocks.get(&block).is_some_and(|block| block[word] & bit != 0)
    }

    /// Returns whether the number is new.
    pub(super) fn insert(&mut self, number: u32) -> bool {
        let (block, word, bit) = locate(number);
        let word = &mut self.blocks.entry(block).or_insert(EMPTY)[word];
        std::mem::replace(word, *word | bit) & bit == 0
    }

    /// Returns whether the number was there.
    pub(super) fn remove(&mut self, number: u32) -> bool {
        let (index, word, bit) = locate(number);
        let Some(block) = self.blocks.get_mut(&index).filter(|block| block[word] & bit != 0) else {
            return false;
        };
        block[word] &= !bit;
        if *block == EMPTY {
            self.blocks.remove(&index);
        }
        true
    }

    /// Ascending.
    pub(super) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        Self::members(Some(self))
    }

    /// The same, where there may be no set. Flattening an option would halve the speed.
    pub(super) fn members(set: Option<&Self>) -> impl Iterator<Item = u32> + Clone {
        let blocks = set.map(|set| set.blocks.iter()).unwrap_or_default();
        SetBits::of(blocks.flat_map(|(index, block)| (index * WORDS as u32..).zip(block.iter().copied())))
    }

    /// Its numbers that are less than `count`.
    pub(super) fn paged_below(&self, count: usize) -> PagedSet {
        let mut paged = PagedSet::default();
        for (index, block) in self.blocks.range(..count.div_ceil(BITS as usize) as u32) {
            for (index, word) in (index * WORDS as u32..).zip(block) {
                *paged.word_mut(index) = word & bits_below(count, 64 * index as usize);
            }
        }
        paged
    }

    /// Replaces each word by `merge` of it and the other's, in the blocks that the other has.
    pub(super) fn merge(&mut self, other: &Self, merge: impl Fn(u64, u64) -> u64) {
        for (&index, theirs) in &other.blocks {
            let ours = self.blocks.entry(index).or_insert(EMPTY);
            *ours = std::array::from_fn(|word| merge(ours[word], theirs[word]));
            if *ours == EMPTY {
                self.blocks.remove(&index);
            }
        }
    }
}

/// The set as words of 32 bits, where word `n` starts at the number `32 * n`.
#[cfg(feature = "serde")]
impl SparseSet {
    /// Those that are not zero, ascending, each after its `n`.
    pub(super) fn short_words(&self) -> impl Iterator<Item = (u32, u32)> {
        let words = self.blocks.iter().flat_map(|(index, block)| {
            (index * (BITS / 32)..).zip(block.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]))
        });
        words.filter(|&(_, word)| word != 0)
    }

    pub(super) fn insert_short_word(&mut self, n: u32, bits: u32) {
        if bits != 0 {
            let (block, word, lowest_bit) = locate(32 * n);
            self.blocks.entry(block).or_insert(EMPTY)[word] |= u64::from(bits) * lowest_bit;
        }
    }
}

impl FromIterator<u32> for SparseSet {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut set = Self::default();
        numbers.into_iter().for_each(|number| _ = set.insert(number));
        set
    }
}

impl From<&BitSet> for SparseSet {
    fn from(set: &BitSet) -> Self {
        let blocks = set.words().chunks(WORDS).map(|words| {
            let mut block = EMPTY;
            block[..words.len()].copy_from_slice(words);
            block
        });
        Self { blocks: (0..).zip(blocks).filter(|(_, block)| *block != EMPTY).collect() }
    }
}

impl From<&PagedSet> for SparseSet {
    fn from(set: &PagedSet) -> Self {
        let mut blocks = BTreeMap::new();
        for (index, word) in set.words() {
            blocks.entry(index / WORDS as u32).or_insert(EMPTY)[index as usize % WORDS] = word;
        }
        Self { blocks }
    }
}

impl std::fmt::Debug for SparseSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
