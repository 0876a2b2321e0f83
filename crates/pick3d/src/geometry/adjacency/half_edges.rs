//! Steps across a mesh or polylines, between [welded vertices](Mesh::welded_corners).

use super::ascending;
use crate::base::count_visits;
use crate::geometry::topology::{ALL_SIDES, sorted};
use crate::geometry::{Geometry, Mesh, Polylines};

/// A side of a face, or a segment of a line, between two different welded vertices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfEdge {
    /// In the order of the face's corners.
    pub(crate) ends: [u32; 2],
    pub(crate) face: Option<u32>,
    /// A prim index and a side of that triangle, or a segment's edge and 0.
    side: (u32, usize),
}

impl HalfEdge {
    pub(crate) fn other_end(self, end: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == end)]
    }
}

impl Mesh {
    #[inline]
    fn half_edge(&self, prim_index: u32, side: usize, ends: [u32; 2]) -> Option<HalfEdge> {
        let is_edge = ends[0] != ends[1] && self.sides(prim_index) >> side & 1 == 1;
        is_edge.then(|| HalfEdge { ends, face: Some(self.face_at(prim_index)), side: (prim_index, side) })
    }

    #[inline]
    fn half_edges_of(&self, prim_index: u32) -> impl Iterator<Item = HalfEdge> {
        count_visits(1);
        let sides = self.welded_sides(prim_index);
        (0..3).filter_map(move |side| self.half_edge(prim_index, side, sides[side]))
    }

    /// In no particular order.
    pub(crate) fn half_edges_of_face(&self, face: u32) -> impl Iterator<Item = HalfEdge> {
        self.prims_of_face(face).iter().flat_map(|&prim_index| self.half_edges_of(prim_index))
    }

    pub(super) fn half_edges_along(&self, ends: [u32; 2]) -> impl Iterator<Item = HalfEdge> {
        self.welded_sides_between(ends).filter_map(|(prim_index, side)| {
            count_visits(1);
            self.half_edge(prim_index, side, self.welded_sides(prim_index)[side])
        })
    }

    /// The third corner of the triangle that has it.
    pub(crate) fn tip_of(&self, HalfEdge { side: (prim_index, side), .. }: HalfEdge) -> u32 {
        self.blas().indices_at(prim_index)[(side + 2) % 3]
    }

    pub(crate) fn is_side_of_triangle(&self, half_edge: HalfEdge) -> bool {
        self.sides(half_edge.side.0) == ALL_SIDES
    }

    /// Whether welding leaves its face just a line, as it does half the triangles at the poles of many spheres.
    pub(crate) fn is_collapsed(&self, HalfEdge { side: (prim_index, _), .. }: HalfEdge) -> bool {
        let repeats_a_corner = |&prim_index: &u32| self.welded_sides(prim_index).iter().any(|[a, b]| a == b);
        repeats_a_corner(&prim_index)
            && self.prims_of_face(self.face_at(prim_index)).iter().all(repeats_a_corner)
    }
}

impl Polylines {
    fn half_edge(&self, edge: u32) -> Option<HalfEdge> {
        count_visits(1);
        let ends = self.edges().get(edge as usize)?.map(|vertex| self.welded()[vertex as usize]);
        (ends[0] != ends[1]).then_some(HalfEdge { ends, face: None, side: (edge, 0) })
    }
}

impl Geometry {
    fn as_lines(&self) -> Option<&Polylines> {
        if let Self::Polylines(lines) = self { Some(lines) } else { None }
    }

    /// The mesh, if it is in separate parts. A vertex may then be welded differently in each of its faces.
    fn parted(&self) -> Option<&Mesh> {
        self.as_mesh().filter(|mesh| mesh.has_separate_parts())
    }

    /// Those that start or end at a welded vertex.
    #[inline]
    pub(crate) fn half_edges_at(&self, welded: u32) -> impl Iterator<Item = HalfEdge> {
        let sides = self.as_mesh().into_iter().flat_map(move |mesh| {
            let sides = mesh.prims_at_welded(welded).flat_map(|prim_index| mesh.half_edges_of(prim_index));
            sides.filter(move |half_edge| half_edge.ends.contains(&welded))
        });
        let segments = self.as_lines().into_iter().flat_map(move |lines| {
            let edges = self.coincident(welded).flat_map(|vertex| lines.edges_at(vertex));
            edges.filter_map(|&edge| lines.half_edge(edge))
        });
        sides.chain(segments)
    }

    /// Those between two welded vertices, in either direction. It looks round the one that has fewer.
    pub(crate) fn half_edges_along(&self, ends @ [a, b]: [u32; 2]) -> impl Iterator<Item = HalfEdge> {
        let segments = self.as_lines().into_iter().flat_map(move |_| {
            let fewest = self.half_edges_at(a).zip(self.half_edges_at(b)).count();
            let [from, to] = if self.half_edges_at(a).nth(fewest).is_none() { [a, b] } else { [b, a] };
            self.half_edges_at(from).filter(move |half_edge| half_edge.other_end(from) == to)
        });
        self.as_mesh().into_iter().flat_map(move |mesh| mesh.half_edges_along(ends)).chain(segments)
    }

    /// The caller's edge that it lies on.
    pub(crate) fn edge_of(&self, HalfEdge { side: (number, side), .. }: HalfEdge) -> u32 {
        self.as_mesh().map_or(number, |mesh| mesh.edge_numbers()[number as usize][side])
    }

    /// The caller's edges between two welded vertices, each at least once.
    pub(super) fn edges_along(&self, ends: [u32; 2]) -> impl Iterator<Item = u32> {
        self.half_edges_along(ends).map(|half_edge| self.edge_of(half_edge))
    }

    /// The triangles that have one of the caller's edges, each with that side.
    pub(crate) fn sides_of_edge(&self, edge: u32) -> impl Iterator<Item = (u32, usize)> {
        self.as_mesh().zip(self.edge(edge)).into_iter().flat_map(|(mesh, ends)| {
            mesh.sides_between(ends).filter(|&(prim_index, side)| mesh.sides(prim_index) >> side & 1 == 1)
        })
    }

    /// The welded edges that some of the caller's are, ascending. Each is one in each part, or none if it has no length.
    pub(crate) fn welded_edges(&self, edges: impl IntoIterator<Item = u32>) -> Vec<[u32; 2]> {
        let (edges, mut found) = (edges.into_iter(), Vec::new());
        if let Some(mesh) = self.parted() {
            let sides = edges.flat_map(|edge| self.sides_of_edge(edge));
            found.extend(sides.map(|(prim_index, side)| mesh.welded_sides(prim_index)[side]));
        } else if let Some(welded) = self.welded() {
            found.extend(edges.filter_map(|edge| Some(self.edge(edge)?.map(|end| welded[end as usize]))));
        }
        ascending(found.into_iter().filter(|[a, b]| a != b).map(sorted))
    }

    /// Visits, at least once, the welded vertex that one of the caller's is in each part.
    #[inline]
    pub(crate) fn for_each_welded_of(&self, vertex: u32, mut visit: impl FnMut(u32)) {
        let Some(mesh) = self.parted() else {
            return self.welded().and_then(|it| it.get(vertex as usize)).copied().into_iter().for_each(visit);
        };
        for &prim_index in mesh.prims_at_vertex(vertex) {
            let corners = mesh.blas().indices_at(prim_index).into_iter().zip(mesh.welded_corners(prim_index));
            corners.filter(|&(own, _)| own == vertex).for_each(|(_, welded)| visit(welded));
        }
    }

    /// Visits, at least once, each of the caller's vertices that a welded vertex stands for.
    #[inline]
    pub(crate) fn for_each_vertex_of(&self, welded: u32, mut visit: impl FnMut(u32)) {
        let Some(mesh) = self.parted() else { return self.coincident(welded).for_each(visit) };
        for prim_index in mesh.prims_at_welded(welded) {
            let corners = mesh.blas().indices_at(prim_index).into_iter().zip(mesh.welded_corners(prim_index));
            corners.filter(|&(_, own)| own == welded).for_each(|(vertex, _)| visit(vertex));
        }
    }
}
