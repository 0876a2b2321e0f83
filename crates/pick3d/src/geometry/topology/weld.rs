//! Finds the vertices that are at one position.

use std::hash::{BuildHasher, RandomState};
use std::iter::successors;

use glam::DVec3;

use crate::base::mix;
use crate::geometry::positions::Positions;

const NONE: u32 = u32::MAX;

/// Vertices by position. A non-finite vertex equals no other.
#[derive(Clone, Debug)]
pub(crate) struct Weld {
    /// For each vertex, the lowest-numbered one at its position.
    pub(crate) lowest: Vec<u32>,
    /// For each vertex, the next one at its position.
    next: Vec<u32>,
    /// The lowest vertex at each finite position, by linear probing. Its length is a power of two.
    table: Vec<u32>,
    /// It keeps a file from choosing its collisions, and has no effect on the result.
    seed: u64,
}

impl Weld {
    pub(crate) fn new(positions: &Positions) -> Self {
        let count = positions.len();
        let mut weld = Self {
            lowest: vec![0; count],
            next: vec![NONE; count],
            table: vec![NONE; (2 * count).next_power_of_two()],
            seed: RandomState::new().hash_one(0_u8),
        };
        weld.insert(positions, 0..count as u32);
        weld
    }

    /// The vertices at the position of this one, ascending. None if it does not exist.
    #[inline]
    pub(crate) fn coincident(&self, vertex: u32) -> impl Iterator<Item = u32> + Clone {
        let next = |&vertex: &u32| Some(self.next[vertex as usize]).filter(|&next| next != NONE);
        successors(self.lowest.get(vertex as usize).copied(), next)
    }

    /// The vertices must ascend, have no next, and be at positions that the table lacks.
    fn insert(&mut self, positions: &Positions, vertices: impl DoubleEndedIterator<Item = u32> + Clone) {
        for vertex in vertices.clone() {
            let point = positions.get(vertex);
            self.lowest[vertex as usize] = if point.is_finite() {
                let slot = self.slot(positions, point);
                self.table[slot] = self.table[slot].min(vertex);
                self.table[slot]
            } else {
                vertex
            };
        }
        for vertex in vertices.rev() {
            let lowest = self.lowest[vertex as usize];
            if lowest != vertex {
                self.next[vertex as usize] = std::mem::replace(&mut self.next[lowest as usize], vertex);
            }
        }
    }

    /// Where the search for a point starts.
    #[inline]
    fn home(&self, point: DVec3) -> usize {
        // Adding zero turns -0 into 0.
        let hash = (point + 0.0).to_array().iter().fold(self.seed, |hash, x| mix(hash ^ x.to_bits()));
        hash as usize & (self.table.len() - 1)
    }

    /// The slot that has a point, or else the vacant one where it would go.
    #[inline]
    fn slot(&self, positions: &Positions, point: DVec3) -> usize {
        let mut slot = self.home(point);
        while self.table[slot] != NONE && positions.get(self.table[slot]) != point {
            slot = (slot + 1) & (self.table.len() - 1);
        }
        slot
    }
}
