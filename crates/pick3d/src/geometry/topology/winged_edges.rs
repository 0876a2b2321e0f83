//! Which triangles meet along each edge of a welded mesh.

use std::collections::BTreeSet;

use glam::DVec3;

use super::edges::NO_EDGE;
use super::graph::EdgeGraph;
use super::precision::{VertexPrecision, longest_side};
use crate::base::UnionFind;
use crate::geometry::mesh::Mesh;
use crate::math::unit;

/// A triangle with an area, seen from one of its sides.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wing {
    pub(crate) face: u32,
    /// The vertex opposite.
    pub(crate) tip: u32,
}

/// The triangles with an area that lie along an edge.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WingedEdge {
    /// The first two.
    pub(crate) wings: [Wing; 2],
    /// It stops counting at 255.
    pub(crate) wing_count: u8,
    /// Whether it is a side of some face, and not only a diagonal.
    pub(crate) is_side: bool,
    /// Whether a triangle with no area lies along it too.
    pub(crate) has_sliver: bool,
}

impl WingedEdge {
    fn add_wing(&mut self, wing: Wing) {
        if let Some(slot) = self.wings.get_mut(usize::from(self.wing_count)) {
            *slot = wing;
        }
        self.wing_count = self.wing_count.saturating_add(1);
    }
}

#[derive(Debug)]
pub(crate) struct WingedEdges {
    pub(crate) graph: EdgeGraph,
    /// One for each edge of the graph.
    pub(crate) by_edge: Vec<WingedEdge>,
    /// The prim indices of the finite triangles that have no area, ascending.
    pub(crate) slivers: Vec<u32>,
}

fn original_points(mesh: &Mesh, prim_index: u32) -> [DVec3; 3] {
    mesh.topology().original.three(mesh.blas().indices[prim_index as usize])
}

#[allow(dead_code)]
impl Mesh {
    /// What lies along the edge between two welded vertices. It has no wings if there is no such edge.
    #[inline]
    pub(crate) fn winged_edge(&self, ends: [u32; 2]) -> WingedEdge {
        let winged_edges = self.winged_edges();
        winged_edges.by_edge.get(winged_edges.graph.edges.number(ends) as usize).copied().unwrap_or_default()
    }

    /// Whether a triangle is finite and has no area.
    pub(crate) fn is_sliver(&self, prim_index: u32) -> bool {
        self.winged_edges().slivers.binary_search(&prim_index).is_ok()
    }
}

impl WingedEdges {
    pub(crate) fn of(mesh: &Mesh) -> Self {
        let prim_indices = 0..mesh.triangle_count() as u32;
        let sides: Vec<_> = prim_indices.clone().map(|prim_index| mesh.welded_sides(prim_index)).collect();
        let graph = EdgeGraph::new(mesh.welded_count(), sides.as_flattened().iter().copied());
        // In a loop of their own, these look-ups miss the cache side by side.
        let edges: Vec<_> =
            sides.into_iter().map(|sides| sides.map(|side| graph.edges.number(side))).collect();
        let by_edge = vec![WingedEdge::default(); graph.edges.ends.len()];
        let mut winged_edges = Self { graph, by_edge, slivers: Vec::new() };
        let precision = VertexPrecision::of(&mesh.topology().original);
        for (prim_index, edges) in prim_indices.zip(edges) {
            let (face, corners) = (mesh.face_at(prim_index), mesh.blas().indices_at(prim_index));
            let points = original_points(mesh, prim_index);
            if !points.iter().all(|point| point.is_finite()) {
                continue;
            }
            let is_sliver = precision.is_sliver(points);
            winged_edges.slivers.extend(is_sliver.then_some(prim_index));
            for (side, edge) in edges.into_iter().enumerate().filter(|&(_, edge)| edge != NO_EDGE) {
                let winged = &mut winged_edges.by_edge[edge as usize];
                winged.is_side |= mesh.sides(prim_index) >> side & 1 == 1;
                winged.has_sliver |= is_sliver;
                if !is_sliver {
                    winged.add_wing(Wing { face, tip: corners[(side + 2) % 3] });
                }
            }
        }
        winged_edges.bridge_slivers(mesh);
        winged_edges
    }

    /// The edges along those sides of a triangle that have a length.
    #[inline]
    pub(crate) fn edges_of(&self, mesh: &Mesh, prim_index: u32) -> impl Iterator<Item = u32> + use<> {
        let edges = mesh.welded_sides(prim_index).map(|side| self.graph.edges.number(side));
        edges.into_iter().filter(|&edge| edge != NO_EDGE)
    }

    fn points(&self, mesh: &Mesh, edge: u32) -> [DVec3; 2] {
        self.graph.edges.ends[edge as usize]
            .map(|welded| mesh.topology().original.get(mesh.vertex_of_welded(welded)))
    }

    /// A sliver often seals a T-junction, where one long side faces several short ones. Those are not boundaries,
    /// so the edges that slivers tie into one line share their wings.
    fn bridge_slivers(&mut self, mesh: &Mesh) {
        /// The sine above which a side is the blunt end of a needle, and not along it.
        const ACROSS: f64 = 0.125;
        if self.slivers.is_empty() {
            return;
        }
        let direction = |[a, b]: [DVec3; 2]| unit(b - a).unwrap_or(DVec3::NAN);
        let mut lines = UnionFind::new(self.by_edge.len());
        let mut tied = Vec::new();
        for &prim_index in &self.slivers {
            let along = direction(longest_side(original_points(mesh, prim_index)).0);
            let first = tied.len();
            for edge in self.edges_of(mesh, prim_index) {
                if direction(self.points(mesh, edge)).cross(along).length() < ACROSS {
                    tied.push(edge);
                    lines.union(tied[first], edge);
                }
            }
        }
        let mut tied: Vec<[u32; 2]> = tied.into_iter().map(|edge| [lines.find(edge), edge]).collect();
        tied.sort_unstable();
        tied.dedup();
        for line in tied.chunk_by(|a, b| a[0] == b[0]) {
            let axis = direction(self.points(mesh, line[0][1])).abs().max_position();
            self.share_wings(mesh, line.iter().map(|&[_, edge]| edge), axis);
        }
    }

    /// Gives each edge of a line the wings of all those that pass its middle, in one sweep along an axis.
    fn share_wings(&mut self, mesh: &Mesh, line: impl Iterator<Item = u32>, axis: usize) {
        /// In the order in which they apply at one coordinate.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        enum Event {
            Start,
            End,
            Middle,
        }
        let mut events = Vec::new();
        for edge in line {
            let [a, b] = self.points(mesh, edge).map(|point| point[axis] + 0.0);
            events.push((a.midpoint(b), Event::Middle, edge));
            if self.by_edge[edge as usize].wing_count > 0 {
                events.extend([(a.min(b), Event::Start, edge), (a.max(b), Event::End, edge)]);
            }
        }
        events.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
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
