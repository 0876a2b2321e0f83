//! Finds the vertices that are at one position.

use std::hash::{BuildHasher, RandomState};
use std::iter::{repeat_n, successors};
use std::mem::{replace, take};

use glam::DVec3;

use super::mend::distinct;
use crate::base::{collect_in_huge_pages, count_visits, mix, prefetch};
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

fn table_for(count: usize) -> Vec<u32> {
    collect_in_huge_pages(repeat_n(NONE, (2 * count).next_power_of_two()))
}

impl Weld {
    pub(crate) fn new(positions: &Positions) -> Self {
        let count = positions.len();
        count_visits(count);
        let mut weld = Self {
            lowest: collect_in_huge_pages(repeat_n(0, count)),
            next: collect_in_huge_pages(repeat_n(NONE, count)),
            table: table_for(count),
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

    /// The same for each of some scattered vertices, end to end.
    pub(super) fn gather(&self, vertices: &[u32]) -> Vec<u32> {
        self.fetch_links(vertices.iter().copied());
        let mut all = Vec::with_capacity(vertices.len());
        vertices.iter().for_each(|&vertex| self.coincident(vertex).for_each(|it| all.push(it)));
        all
    }

    /// Takes out all the vertices at the position of one, unless that has been done, and adds them to a list.
    pub(super) fn take_out(&mut self, positions: &Positions, vertex: u32, taken: &mut Vec<u32>) {
        let point = positions.get(vertex);
        if !point.is_finite() {
            return;
        }
        let (mut hole, mask) = (self.slot(positions, point), self.table.len() - 1);
        let mut member = replace(&mut self.table[hole], NONE);
        if member == NONE {
            return;
        }
        while member != NONE {
            count_visits(1);
            taken.push(member);
            member = replace(&mut self.next[member as usize], NONE);
        }
        // Whatever was found by way of the hole moves back into it (Knuth's Algorithm R).
        let mut slot = (hole + 1) & mask;
        while self.table[slot] != NONE {
            let home = self.home(positions.get(self.table[slot]));
            if slot.wrapping_sub(home) & mask >= slot.wrapping_sub(hole) & mask {
                self.table.swap(hole, slot);
                hole = slot;
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Welds the vertices that were taken out or are new, and adds to them those that they join. Returns each whose
    /// lowest vertex is now another, with the old one.
    pub(super) fn put_back(&mut self, positions: &Positions, vertices: &mut Vec<u32>) -> Vec<[u32; 2]> {
        self.lowest.resize(positions.len(), NONE);
        self.next.resize(positions.len(), NONE);
        if 3 * positions.len() > 2 * self.table.len() {
            let old = replace(&mut self.table, table_for(positions.len()));
            for vertex in old.into_iter().filter(|&vertex| vertex != NONE) {
                let slot = self.slot(positions, positions.get(vertex));
                self.table[slot] = vertex;
            }
        }
        self.fetch(positions, vertices.iter().copied());
        (0..vertices.len()).for_each(|at| self.take_out(positions, vertices[at], vertices));
        *vertices = distinct(take(vertices));
        let mut renamed: Vec<_> =
            vertices.iter().map(|&vertex| [vertex, self.lowest[vertex as usize]]).collect();
        self.insert(positions, vertices.iter().copied());
        renamed.retain(|&[vertex, old]| self.lowest[vertex as usize] != old);
        renamed
    }

    /// Starts to fetch what is kept of these vertices, so that the waits overlap.
    pub(super) fn fetch(&self, positions: &Positions, vertices: impl Iterator<Item = u32> + Clone) {
        positions.fetch(vertices.clone());
        self.fetch_links(vertices.clone());
        vertices.for_each(|vertex| prefetch(&self.table[self.home(positions.get(vertex))]));
    }

    pub(super) fn fetch_links(&self, vertices: impl Iterator<Item = u32>) {
        for vertex in vertices {
            prefetch(self.next.as_ptr().wrapping_add(vertex as usize));
            prefetch(self.lowest.as_ptr().wrapping_add(vertex as usize));
        }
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
                self.next[vertex as usize] = replace(&mut self.next[lowest as usize], vertex);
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
