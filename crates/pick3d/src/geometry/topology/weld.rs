//! Finds the vertices that are at one position.

use std::hash::{BuildHasher, RandomState};

use crate::base::mix;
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
