//! The bits that are set in a word.

/// Their positions, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(index)
    })
}
