//! Finds the vertices that are at one position.

use std::hash::{BuildHasher, RandomState};

use crate::geometry::positions::Positions;

/// For each vertex, the lowest-numbered one at an equal position. A non-finite vertex equals no other.
pub(crate) fn weld(positions: &Positions) -> Vec<u32> {
    const VACANT: u32 = u32::MAX;
    // The seed keeps a file from choosing its collisions, and has no effect on the result.
    let seed = RandomState::new().hash_one(0_u8);
    let mask = (2 * positions.len()).next_power_of_two() - 1;
    let mut table = vec![VACANT; mask + 1];
    let welded = positions.iter().zip(0..).map(|(point, vertex)| {
        if !point.is_finite() {
            return vertex;
        }
        // Adding zero turns -0 into 0.
        let mut slot = (point + 0.0).to_array().iter().fold(seed, |hash, x| mix(hash ^ x.to_bits())) as usize;
        loop {
            let first = &mut table[slot & mask];
            if *first == VACANT {
                *first = vertex;
            }
            if *first == vertex || positions.get(*first) == point {
                return *first;
            }
            slot = slot.wrapping_add(1);
        }
    });
    welded.collect()
}

/// A folded multiplication, which spreads the high bits of a round number over the low ones.
fn mix(bits: u64) -> u64 {
    let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
