//! Edges between welded vertices, and the straight runs that they make.

use std::collections::BTreeMap;

use super::edges::NO_EDGE;
use super::precision::VertexPrecision;
use crate::base::{Csr, prefetch};
use crate::geometry::positions::Positions;
use crate::math::for_each_straight_part;

/// The ends of the run that each edge is in, by its own ends, for the runs that have been followed.
pub(crate) type RunCache = BTreeMap<[u32; 2], [u32; 2]>;

#[derive(Clone, Debug)]
pub(crate) struct EdgeGraph {
    /// By edge, lower first.
    pub(crate) ends: Vec<[u32; 2]>,
    /// The far end and the number of each edge at a vertex, ascending.
    neighbours: Csr<[u32; 2]>,
    /// The numbers of the edges that have been removed.
    unused: Vec<u32>,
}

/// An edge as each of its ends lists it.
fn listed(([a, b], edge): ([u32; 2], u32)) -> [(u32, [u32; 2]); 2] {
    [(a, [b, edge]), (b, [a, edge])]
}

impl EdgeGraph {
    /// From distinct pairs of welded vertices, lower first, in sorted order.
    pub(crate) fn new(vertex_count: usize, ends: Vec<[u32; 2]>) -> Self {
        let neighbours = Csr::new(vertex_count, ends.iter().copied().zip(0..).flat_map(listed));
        Self { ends, neighbours, unused: Vec::new() }
    }

    /// The edge between two vertices, or [`NO_EDGE`].
    #[inline]
    pub(crate) fn number(&self, [a, b]: [u32; 2]) -> u32 {
        let neighbours = self.neighbours.of(a);
        neighbours.binary_search_by_key(&b, |it| it[0]).map_or(NO_EDGE, |at| neighbours[at][1])
    }

    /// Starts to fetch the edges at a vertex.
    #[inline]
    pub(crate) fn fetch(&self, vertex: u32) {
        prefetch(self.neighbours.of(vertex).as_ptr());
    }

    /// The far end and the number of each edge at a vertex.
    pub(super) fn neighbours(&self, vertex: u32) -> impl ExactSizeIterator<Item = [u32; 2]> {
        self.neighbours.of(vertex).iter().copied()
    }

    /// Returns the numbers of the added edges. Those of the others stay.
    pub(super) fn update(&mut self, removed: &[u32], added: &[[u32; 2]]) -> Vec<u32> {
        let unlisted: Vec<_> =
            removed.iter().flat_map(|&edge| listed((self.ends[edge as usize], edge))).collect();
        self.unused.extend(removed);
        let number = |&ends: &[u32; 2]| {
            let edge = self.unused.pop().unwrap_or(self.ends.len() as u32);
            self.ends.resize(self.ends.len().max(edge as usize + 1), ends);
            self.ends[edge as usize] = ends;
            edge
        };
        let numbers: Vec<u32> = added.iter().map(number).collect();
        self.neighbours.update(
            unlisted.into_iter(),
            added.iter().copied().zip(numbers.iter().copied()).flat_map(listed),
        );
        numbers
    }

    /// The ends, lower first, of the straight run through two neighbours, along the edges that `joins` accepts.
    ///
    /// Every edge of a run finds the same chain of vertices and cuts it in the same way, so all agree. Where edges overlap,
    /// those beyond a fork find another chain. They are not noted, so that no answer depends on which was asked first.
    pub(crate) fn run(
        &self,
        positions: &Positions,
        [a, b]: [u32; 2],
        known: &mut RunCache,
        joins: impl Fn(u32) -> bool,
    ) -> [u32; 2] {
        let sorted = |a: u32, b: u32| [a.min(b), a.max(b)];
        if let Some(&run) = known.get(&sorted(a, b)) {
            return run;
        }
        let (mut chain, mut forks) = (sorted(a, b).to_vec(), [None; 2]);
        if self.extend(&mut chain, &mut forks[0], positions, &joins) {
            // A loop has been followed only one way.
            forks[1] = forks[0].map(|_| chain[0]);
            let lowest = (0..chain.len()).min_by_key(|&at| chain[at]).unwrap_or(0);
            chain.rotate_left(lowest);
            chain.push(chain[0]);
        } else {
            chain.reverse();
            self.extend(&mut chain, &mut forks[1], positions, &joins);
        }
        if chain.iter().gt(chain.iter().rev()) {
            chain.reverse();
        }
        if chain.len() > 2 {
            let (precision, point) = (VertexPrecision::of(positions), |at: usize| positions.get(chain[at]));
            let deviation = |at, chord: [usize; 2]| precision.deviation(point(at), chord.map(point));
            let own = chain.windows(2).position(|step| sorted(step[0], step[1]) == sorted(a, b)).unwrap_or(0);
            let is_fork = |&at: &usize| forks.contains(&Some(chain[at]));
            let start = (0..=own).rfind(is_fork).unwrap_or(0);
            let end = (own + 1..chain.len()).find(is_fork).unwrap_or(chain.len());
            for_each_straight_part([0, chain.len() - 1], &deviation, 0, &mut |[first, last]| {
                for at in first.max(start)..last.min(end) {
                    known
                        .entry(sorted(chain[at], chain[at + 1]))
                        .or_insert(sorted(chain[first], chain[last]));
                }
            });
        }
        known.get(&sorted(a, b)).copied().unwrap_or(sorted(a, b))
    }

    /// Goes on from the end of a chain while each step looks straight. Returns whether that led back to its start.
    /// `fork` gets the first vertex at which the way back is another.
    fn extend(
        &self,
        chain: &mut Vec<u32>,
        fork: &mut Option<u32>,
        positions: &Positions,
        joins: &impl Fn(u32) -> bool,
    ) -> bool {
        // The count ends a walk that has entered a loop from outside.
        for _ in 0..self.ends.len() {
            let [from, at] = [chain[chain.len() - 2], chain[chain.len() - 1]];
            let Some(next) = self.straight_on(from, at, positions, joins) else { break };
            if fork.is_none() && self.straight_on(next, at, positions, joins) != Some(from) {
                *fork = Some(at);
            }
            if [at, next] == chain[..2] {
                chain.pop();
                return true;
            }
            chain.push(next);
        }
        false
    }

    /// Of several edges that overlap, this takes the longest.
    fn straight_on(
        &self,
        from: u32,
        at: u32,
        positions: &Positions,
        joins: &impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let (precision, here) = (VertexPrecision::of(positions), positions.get(at));
        // Each edge at a vertex looks at all the others, so a run ends at one that has very many.
        const MOST_EDGES: usize = 1024;
        let onward = Some(self.neighbours(at)).filter(|edges| edges.len() <= MOST_EDGES)?.filter_map(
            |[next, edge]| {
                // In one order, so that the answer is the same to the bit from either end.
                let ends = [from.min(next), from.max(next)].map(|vertex| positions.get(vertex));
                let is_between = (ends[0] - here).dot(ends[1] - here) < 0.0;
                (is_between && precision.deviation(here, ends) <= 1.0 && joins(edge)).then_some(next)
            },
        );
        let reach = |vertex: &u32| positions.get(*vertex).distance_squared(here);
        onward.max_by(|a, b| reach(a).total_cmp(&reach(b)))
    }
}
