//! The set in which a selection keeps the elements of one object.

use std::collections::BTreeMap;

use super::bit_set::{BitSet, members};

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

impl SparseSet {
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

    /// Ascending.
    pub(super) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        self.blocks.iter().flat_map(|(index, block)| members(index * BITS, block))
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

impl std::fmt::Debug for SparseSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
