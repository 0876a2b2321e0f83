//! Edges between welded vertices, and the straight runs that they make.

use super::edges::Edges;
use super::precision::VertexPrecision;
use crate::base::Csr;
use crate::geometry::positions::Positions;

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
        joins: impl Fn(u32) -> bool,
    ) -> [u32; 2] {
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
        let at = chain.windows(2).position(|step| step == [a, b] || step == [b, a]);
        let [a, b] = at.map_or([a, b], |at| straight_part(&chain, at, positions));
        [a.min(b), a.max(b)]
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
        let onward = self.edges_at.of(at).iter().filter_map(|&edge| {
            let [a, b] = self.edges.ends[edge as usize];
            let next = if a == at { b } else { a };
            // In one order, so that the answer is the same to the bit from either end.
            let ends = [from.min(next), from.max(next)].map(|vertex| positions.get(vertex));
            let is_between = (ends[0] - here).dot(ends[1] - here) < 0.0;
            (is_between && precision.deviation(here, ends) <= 1.0 && joins(edge)).then_some(next)
        });
        let reach = |vertex: &u32| positions.get(*vertex).distance_squared(here);
        onward.max_by(|a, b| reach(a).total_cmp(&reach(b)))
    }
}

/// The ends of the straight part of a chain that holds the step from `at`.
///
/// A fine enough curve looks straight at each of its vertices. It is cut where it strays furthest from its chord,
/// again and again (Douglas and Peucker 1973).
fn straight_part(chain: &[u32], at: usize, positions: &Positions) -> [u32; 2] {
    /// Beyond this many cuts the chain is halved instead, which bounds the time.
    const CHOSEN_CUTS: usize = 32;
    let precision = VertexPrecision::of(positions);
    let (mut first, mut last) = (0, chain.len() - 1);
    for cuts in 0.. {
        let chord = [first, last].map(|at| positions.get(chain[at]));
        let inner = (first + 1..last).map(|at| (precision.deviation(positions.get(chain[at]), chord), at));
        let furthest = inner.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(deviation, _)| deviation > 1.0);
        let Some((deviation, furthest)) = furthest else { break };
        let cut = if cuts < CHOSEN_CUTS && deviation.is_finite() { furthest } else { first.midpoint(last) };
        if cut <= at { first = cut } else { last = cut }
    }
    [chain[first], chain[last]]
}
