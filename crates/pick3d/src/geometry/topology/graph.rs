//! Edges between welded vertices, and the straight runs that they make.

use std::collections::BTreeMap;

use super::edges::Edges;
use super::precision::VertexPrecision;
use crate::base::Csr;
use crate::geometry::positions::Positions;
use crate::math::for_each_straight_part;

/// The ends of the run that each edge is in, by its own ends, for the runs that have been followed.
pub(crate) type RunCache = BTreeMap<[u32; 2], [u32; 2]>;

#[derive(Debug)]
pub(crate) struct EdgeGraph {
    pub(super) edges: Edges,
    edges_at: Csr<u32>,
}

impl EdgeGraph {
    /// The ends of the sides must be welded already.
    pub(crate) fn new(vertex_count: usize, sides: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let edges = Edges::new(vertex_count, sides);
        let ends = edges.ends.iter().zip(0..).flat_map(|(&[a, b], edge)| [(a, edge), (b, edge)]);
        Self { edges_at: Csr::new(vertex_count, ends), edges }
    }

    /// The ends, lower first, of the straight run through two neighbours, along the edges that `joins` accepts.
    ///
    /// Every edge of a run finds the same chain of vertices and cuts it in the same way, so all agree.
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
        let mut chain = vec![a, b];
        if self.extend(&mut chain, positions, &joins) {
            let lowest = (0..chain.len()).min_by_key(|&at| chain[at]).unwrap_or(0);
            chain.rotate_left(lowest);
            chain.push(chain[0]);
        } else {
            chain.reverse();
            self.extend(&mut chain, positions, &joins);
        }
        if chain.iter().gt(chain.iter().rev()) {
            chain.reverse();
        }
        if chain.len() > 2 {
            let (precision, point) = (VertexPrecision::of(positions), |at: usize| positions.get(chain[at]));
            let deviation = |at, chord: [usize; 2]| precision.deviation(point(at), chord.map(point));
            for_each_straight_part([0, chain.len() - 1], &deviation, 0, &mut |[first, last]| {
                let (part, run) = (&chain[first..=last], sorted(chain[first], chain[last]));
                part.windows(2).for_each(|step| _ = known.entry(sorted(step[0], step[1])).or_insert(run));
            });
        }
        known.get(&sorted(a, b)).copied().unwrap_or(sorted(a, b))
    }

    /// Goes on from the end of a chain while each step looks straight. Returns whether that led back to its start.
    fn extend(&self, chain: &mut Vec<u32>, positions: &Positions, joins: &impl Fn(u32) -> bool) -> bool {
        // The count ends a walk that has entered a loop from outside.
        for _ in 0..self.edges.ends.len() {
            let [from, at] = [chain[chain.len() - 2], chain[chain.len() - 1]];
            let Some(next) = self.straight_on(from, at, positions, joins) else { break };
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
        let onward = Some(self.edges_at.of(at)).filter(|edges| edges.len() <= MOST_EDGES)?.iter().filter_map(
            |&edge| {
                let [a, b] = self.edges.ends[edge as usize];
                let next = if a == at { b } else { a };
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
