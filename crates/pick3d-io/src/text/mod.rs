//! What the text formats share: encodings, lines, words and numbers.

mod digits;
mod encoding;
mod location;
mod number;
mod scanner;

pub(crate) use digits::LongestNumber;
pub(crate) use encoding::{UTF8_BOM, decode, decode_lossy, quote};
pub(crate) use location::location;
pub(crate) use number::parse_unusual;
pub(crate) use scanner::{Scanner, mixed_decimal_marks};

pub(crate) fn starts_with_ignoring_case(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// A word in lower case, for matching against keywords, without allocating.
pub(crate) struct Keyword {
    letters: [u8; Self::MAX_LENGTH],
    length: usize,
}

impl Keyword {
    /// Longer than every keyword, so a word that is cut to this length matches none.
    const MAX_LENGTH: usize = 24;

    #[inline]
    pub(crate) fn new(word: &[u8]) -> Self {
        let mut letters = [0; Self::MAX_LENGTH];
        for (letter, byte) in letters.iter_mut().zip(word) {
            *letter = byte.to_ascii_lowercase();
        }
        Self { letters, length: word.len().min(Self::MAX_LENGTH) }
    }

    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.letters[..self.length]
    }
}
