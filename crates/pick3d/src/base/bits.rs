//! The bits that are set in a word.

use glam::DVec3;

/// Their positions, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(index)
    })
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014), which spreads each bit over all of them.
#[inline(always)]
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Equal for equal points, and otherwise only by a chance of one in 2^64.
#[inline(always)]
pub(crate) fn hash_point(point: DVec3) -> u64 {
    // Adding zero turns -0 into 0.
    let [x, y, z] = (point + 0.0).to_array().map(f64::to_bits);
    mix(mix(mix(x) ^ y) ^ z)
}

/// Eight bytes of eight bits, with bit `i` of byte `j` moved to bit `j` of byte `i` (Warren, Hacker's Delight, 7-3).
#[inline(always)]
pub(crate) fn transposed_bits(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped ^ swapped << shift;
    }
    bits
}
