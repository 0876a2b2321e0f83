//! Which triangles meet along each edge of a welded mesh.

use glam::DVec3;

use super::edges::NO_EDGE;
use super::graph::EdgeGraph;
use super::mend::PrimChange;
use super::precision::VertexPrecision;
use crate::base::{BitSet, Csr, vec_in_huge_pages};
use crate::geometry::mesh::Mesh;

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
    /// Takes in a side of a finite triangle.
    #[inline(always)]
    fn add_side(&mut self, mesh: &Mesh, prim_index: u32, side: usize, is_sliver: bool) {
        self.is_side |= mesh.sides(prim_index) >> side & 1 == 1;
        self.has_sliver |= is_sliver;
        if !is_sliver {
            let tip = mesh.blas().indices_at(prim_index)[(side + 2) % 3];
            self.add_wing(Wing { face: mesh.face_at(prim_index), tip });
        }
    }

    #[inline]
    pub(super) fn add_wing(&mut self, wing: Wing) {
        if let Some(slot) = self.wings.get_mut(usize::from(self.wing_count)) {
            *slot = wing;
        }
        self.wing_count = self.wing_count.saturating_add(1);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct WingedEdges {
    pub(crate) graph: EdgeGraph,
    /// One for each edge of the graph. An unused one has no wings.
    pub(crate) by_edge: Vec<WingedEdge>,
    /// The prim indices of the finite triangles that have no area.
    pub(crate) slivers: BitSet,
}

#[inline]
fn are_finite(points: [DVec3; 3]) -> bool {
    points.iter().all(|point| point.is_finite())
}

impl Mesh {
    /// What lies along the edge between two welded vertices. It has no wings if there is no such edge.
    #[inline]
    pub(crate) fn winged_edge(&self, ends: [u32; 2]) -> WingedEdge {
        let winged_edges = self.winged_edges();
        winged_edges.by_edge.get(winged_edges.graph.number(ends) as usize).copied().unwrap_or_default()
    }

    /// Whether a triangle is finite and has no area.
    pub(crate) fn is_sliver(&self, prim_index: u32) -> bool {
        self.winged_edges().slivers.contains(prim_index)
    }

    #[inline]
    pub(super) fn original_points(&self, prim_index: u32) -> [DVec3; 3] {
        self.topology().original.three(self.blas().indices[prim_index as usize])
    }
}

impl WingedEdges {
    pub(crate) fn of(mesh: &Mesh) -> Self {
        let precision = VertexPrecision::of(&mesh.topology().original);
        let (mut slivers, mut not_finite) = (BitSet::default(), BitSet::default());
        let mut triangles = Vec::with_capacity(mesh.prim_count());
        for prim_index in mesh.prim_indices() {
            let points = mesh.original_points(prim_index);
            if !are_finite(points) {
                not_finite.insert(prim_index);
            } else if precision.is_sliver(points) {
                slivers.insert(prim_index);
            }
            triangles.push((prim_index, mesh.welded_corners(prim_index)));
        }
        // Two counting sorts bring the sides of each edge together, with no comparisons and no look-ups.
        let sides = triangles.iter().flat_map(|&(prim_index, [a, b, c])| {
            let side = |from: u32, to: u32, side: u8| (from.max(to), (from.min(to), prim_index, side));
            [side(a, b, 0), side(b, c, 1), side(c, a, 2)]
        });
        let by_higher = Csr::new(mesh.welded_count(), sides);
        let sides = by_higher.iter().flat_map(|(higher, sides)| {
            sides.iter().map(move |&(lower, prim_index, side)| (lower, (higher, prim_index, side)))
        });
        let by_lower = Csr::new(mesh.welded_count(), sides);
        // A closed mesh has three edges to two triangles.
        let expected = triangles.len() * 25 / 16;
        drop((by_higher, triangles));
        let (mut ends, mut by_edge) = (vec_in_huge_pages(expected), vec_in_huge_pages(expected));
        for (lower, sides) in by_lower.iter() {
            for along in sides.chunk_by(|a, b| a.0 == b.0).filter(|along| along[0].0 != lower) {
                let mut winged = WingedEdge::default();
                for &(_, prim_index, side) in along {
                    if !not_finite.contains(prim_index) {
                        winged.add_side(mesh, prim_index, side.into(), slivers.contains(prim_index));
                    }
                }
                ends.push([lower, along[0].0]);
                by_edge.push(winged);
            }
        }
        drop(by_lower);
        ends.shrink_to_fit();
        by_edge.shrink_to_fit();
        let graph = EdgeGraph::new(mesh.welded_count(), ends);
        let mut winged_edges = Self { graph, by_edge, slivers: slivers.clone() };
        winged_edges.bridge(mesh, slivers.iter());
        winged_edges
    }

    /// Lists the slivers among the new triangles and those that have a new shape, and adds to `stale` those
    /// that are or were one. The others' wings are as they were.
    pub(super) fn mend_slivers(
        &mut self,
        mesh: &Mesh,
        prims: &PrimChange<'_>,
        shaped: &[u32],
        stale: &mut Vec<u32>,
    ) {
        let slivers = &mut self.slivers;
        prims.old.iter().for_each(|old| _ = slivers.remove(old.index));
        let relocated: Vec<u32> =
            prims.relocated.iter().filter(|it| slivers.remove(it[0])).map(|it| it[1]).collect();
        slivers.extend(relocated);
        // An edit has just made these the original positions.
        let (positions, prim_indices) = (&mesh.blas().positions, prims.new.iter().chain(shaped));
        let corners: Vec<[u32; 3]> =
            prim_indices.clone().map(|&it| mesh.blas().indices[it as usize]).collect();
        positions.fetch(corners.as_flattened().iter().copied());
        let precision = VertexPrecision::of(positions);
        for (&prim_index, corners) in prim_indices.zip(corners) {
            let points = positions.three(corners);
            if are_finite(points) && precision.is_sliver(points) {
                slivers.insert(prim_index);
                stale.push(prim_index);
            } else if slivers.remove(prim_index) {
                stale.push(prim_index);
            }
        }
    }

    /// Finds again what lies along these pairs of welded vertices, lower first. Returns them and those tied to them.
    pub(super) fn mend(&mut self, mesh: &Mesh, edges: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
        let (edges, slivers) = self.lines_through(mesh, edges);
        let (mut removed, mut added, mut added_wings) = (Vec::new(), Vec::new(), Vec::new());
        for &ends in &edges {
            let mut found = None::<WingedEdge>;
            for (prim_index, side) in mesh.welded_sides_between(ends) {
                let winged = found.get_or_insert_default();
                if are_finite(mesh.blas().points(prim_index)) {
                    winged.add_side(mesh, prim_index, side, self.slivers.contains(prim_index));
                }
            }
            let edge = self.graph.number(ends);
            if edge != NO_EDGE {
                self.by_edge[edge as usize] = found.unwrap_or_default();
                removed.extend(found.is_none().then_some(edge));
            } else if let Some(winged) = found {
                added.push(ends);
                added_wings.push(winged);
            }
        }
        let added = self.graph.update(&removed, &added);
        self.by_edge.resize(self.graph.ends.len(), WingedEdge::default());
        added.into_iter().zip(added_wings).for_each(|(edge, winged)| self.by_edge[edge as usize] = winged);
        self.bridge(mesh, slivers.into_iter());
        edges
    }
}
