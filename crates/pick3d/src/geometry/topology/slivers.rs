//! A sliver often seals a T-junction, where one long side faces several short ones. Those are not boundaries, so the
//! edges that slivers tie into one line share their wings.

use std::collections::BTreeSet;

use glam::DVec3;

use super::edges::sorted;
use super::mend::distinct;
use super::precision::longest_side;
use super::winged_edges::{WingedEdge, WingedEdges};
use crate::base::{UnionFind, sort_indirectly};
use crate::geometry::mesh::Mesh;
use crate::math::unit;

fn direction([a, b]: [DVec3; 2]) -> DVec3 {
    unit(b - a).unwrap_or(DVec3::NAN)
}

impl Mesh {
    /// The welded ends, lower first, of the sides of a sliver that run along it.
    pub(super) fn tied_edges(&self, prim_index: u32) -> impl Iterator<Item = [u32; 2]> {
        /// The sine above which a side is the blunt end of a needle, and not along it.
        const ACROSS: f64 = 0.125;
        let along = direction(longest_side(self.original_points(prim_index)).0);
        let edges = self.welded_sides(prim_index).map(sorted).into_iter();
        edges.filter(move |&ends| direction(self.original_ends(ends)).cross(along).length() < ACROSS)
    }

    fn original_ends(&self, welded: [u32; 2]) -> [DVec3; 2] {
        welded.map(|welded| self.topology().original.get(self.vertex_of_welded(welded)))
    }
}

impl WingedEdges {
    /// Some welded edges with all that are tied to them, ascending, and the slivers that tie those.
    pub(super) fn lines_through(&self, mesh: &Mesh, edges: Vec<[u32; 2]>) -> (Vec<[u32; 2]>, BTreeSet<u32>) {
        let mut waiting = distinct(edges);
        waiting.retain(|[a, b]| a != b);
        if waiting.is_empty() || self.slivers.is_empty() {
            return (waiting, BTreeSet::new());
        }
        let (mut reached, mut slivers) = (BTreeSet::from_iter(waiting.iter().copied()), BTreeSet::new());
        while let Some(ends) = waiting.pop() {
            for (prim_index, _) in mesh.welded_sides_between(ends) {
                if self.slivers.contains(prim_index)
                    && mesh.tied_edges(prim_index).any(|tied| tied == ends)
                    && slivers.insert(prim_index)
                {
                    waiting.extend(mesh.tied_edges(prim_index).filter(|&tied| reached.insert(tied)));
                }
            }
        }
        (reached.into_iter().collect(), slivers)
    }

    /// The slivers must make whole lines, whose edges have only their own wings so far.
    pub(super) fn bridge(&mut self, mesh: &Mesh, slivers: impl Iterator<Item = u32>) {
        let mut ties: Vec<([u32; 2], u32)> = slivers
            .zip(0..)
            .flat_map(|(sliver, nth)| mesh.tied_edges(sliver).map(move |ends| (ends, nth)))
            .collect();
        let mut lines = UnionFind::new(ties.last().map_or(0, |&(_, nth)| nth as usize + 1));
        sort_indirectly(&mut ties, Ord::cmp);
        ties.windows(2)
            .filter(|pair| pair[0].0 == pair[1].0)
            .for_each(|pair| lines.union(pair[0].1, pair[1].1));
        let tied = distinct(ties.into_iter().map(|(ends, nth)| (lines.find(nth), ends)).collect());
        for line in tied.chunk_by(|a, b| a.0 == b.0) {
            let axis = direction(mesh.original_ends(line[0].1)).abs().max_position();
            self.share_wings(mesh, line.iter().map(|&(_, ends)| ends), axis);
        }
    }

    /// Gives each edge of a line the wings of all those that pass its middle, in one sweep along an axis.
    fn share_wings(&mut self, mesh: &Mesh, line: impl Iterator<Item = [u32; 2]>, axis: usize) {
        /// In the order in which they apply at one coordinate.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        enum Event {
            Start,
            End,
            Middle,
        }
        let mut events = Vec::new();
        for ends in line {
            let edge = self.graph.number(ends);
            let [a, b] = mesh.original_ends(ends).map(|point| point[axis] + 0.0);
            events.push((a.midpoint(b), Event::Middle, edge));
            if self.by_edge[edge as usize].wing_count > 0 {
                events.extend([(a.min(b), Event::Start, edge), (a.max(b), Event::End, edge)]);
            }
        }
        sort_indirectly(&mut events, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut passing, mut shared) = (BTreeSet::new(), Vec::new());
        for (_, event, edge) in events {
            match event {
                Event::Start => _ = passing.insert(edge),
                Event::End => _ = passing.remove(&edge),
                Event::Middle => {
                    let mut winged = WingedEdge { wing_count: 0, ..self.by_edge[edge as usize] };
                    // Three wings are already too many for a surface, so the rest need not be seen.
                    for other in passing.iter().take(3).map(|&other| self.by_edge[other as usize]) {
                        (0..usize::from(other.wing_count).min(3))
                            .for_each(|at| winged.add_wing(other.wings[at % 2]));
                    }
                    shared.push((edge, winged));
                }
            }
        }
        shared.into_iter().for_each(|(edge, winged)| self.by_edge[edge as usize] = winged);
    }
}
