//! How elements join up. Each table is flat, and is built on one thread when it is first asked for.

mod edges;
pub(crate) mod feature_index;
pub(crate) mod features;
pub(crate) mod graph;
#[allow(dead_code)]
mod incidence;
mod parts;
mod position_tables;
pub(crate) mod precision;
mod weld;
pub(crate) mod winged_edges;

use std::sync::{Arc, OnceLock};

use glam::DMat3;

use self::parts::WeldedParts;
use self::winged_edges::WingedEdges;
use super::groups::Groups;
use super::mesh::Mesh;
use super::positions::Positions;
use super::solid::Boundaries;
use crate::base::{Buffer, Csr};

pub(crate) use edges::{Edges, NO_EDGE};
pub(crate) use feature_index::FeatureIndexes;
pub(crate) use graph::{EdgeGraph, RunCache};
pub(super) use position_tables::PositionTables;
pub(crate) use weld::Weld;

/// The mask of a triangle that is a whole face.
pub(super) const ALL_SIDES: u8 = 0b111;

/// What stays true of a mesh when its vertices move, as long as its triangles keep their prim indices.
#[derive(Debug)]
pub(super) struct Topology {
    /// Zero for the outline of a flattened shape, which has no faces to name.
    pub(super) face_count: usize,
    /// By prim index. Empty if every face is a triangle.
    pub(super) sides: Buffer<u8>,
    pub(super) groups: Option<Arc<Groups>>,
    /// The vertices as they were first given. Welding and winged edges are read from these, whichever moved copy asks first.
    pub(super) original: Positions,
    /// Boxed, since most small meshes never need any.
    tables: OnceLock<Box<Tables>>,
}

#[derive(Debug, Default)]
pub(super) struct Tables {
    prims_by_face: OnceLock<Csr<u32>>,
    prims_by_vertex: OnceLock<Csr<u32>>,
    edges: OnceLock<NumberedSides>,
    weld: OnceLock<Weld>,
    welded_parts: OnceLock<WeldedParts>,
    winged_edges: OnceLock<WingedEdges>,
    pub(super) boundaries: OnceLock<Boundaries>,
}

#[derive(Debug)]
struct NumberedSides {
    ends: Vec<[u32; 2]>,
    by_prim: Vec<[u32; 3]>,
}

impl Topology {
    pub(super) fn new(face_count: usize, sides: Buffer<u8>, original: Positions) -> Self {
        let is_plain = sides.iter().all(|&mask| mask == ALL_SIDES);
        Self {
            face_count,
            sides: if is_plain { Buffer::default() } else { sides },
            groups: None,
            original,
            tables: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn tables(&self) -> &Tables {
        self.tables.get_or_init(Box::default)
    }
}

impl Mesh {
    /// Bit `i` is set if corner `i` to the next is a side of the face, and not a diagonal.
    #[inline]
    pub(crate) fn sides(&self, prim_index: u32) -> u8 {
        self.topology().sides.get(prim_index as usize).copied().unwrap_or(ALL_SIDES)
    }

    /// The edge along each side of the triangle at each prim index, or [`NO_EDGE`].
    pub(crate) fn edge_numbers(&self) -> &[[u32; 3]] {
        &self.numbered_sides().by_prim
    }

    pub(super) fn prepare(&self) {
        _ = (
            self.prims_by_face(),
            self.prims_by_vertex(),
            self.edges(),
            self.feature_index(30_f64.to_radians(), &DMat3::IDENTITY),
            self.winged_edges(),
        );
    }

    /// The vertices of each edge.
    pub(crate) fn edges(&self) -> &[[u32; 2]] {
        &self.numbered_sides().ends
    }

    /// The triangles of a face, or none if there is no such face.
    pub(crate) fn prims_of_face(&self, face: u32) -> &[u32] {
        self.prims_by_face().of(face)
    }

    pub(super) fn prims_by_face(&self) -> &Csr<u32> {
        self.topology().tables().prims_by_face.get_or_init(|| {
            Csr::new(
                self.face_count().max(1),
                self.prim_indices().map(|prim_index| (self.face_at(prim_index), prim_index)),
            )
        })
    }

    /// For each vertex, the lowest-numbered one at its position, in any part.
    pub(super) fn welded(&self) -> &[u32] {
        &self.weld().lowest
    }

    #[inline]
    pub(super) fn weld(&self) -> &Weld {
        self.topology().tables().weld.get_or_init(|| Weld::new(&self.topology().original))
    }

    /// A triangle's corners as *welded vertices*: numbers that are equal for equal positions in one part.
    ///
    /// Each is the lowest-numbered vertex at its position, except where separate parts share a vertex. All but one then
    /// get a copy of it, numbered on from the last vertex. So read their places from [`Self::welded_positions`], and
    /// report them through [`Self::vertex_of_welded`].
    #[inline]
    pub(crate) fn welded_corners(&self, prim_index: u32) -> [u32; 3] {
        if let Some(parts) = self.welded_parts() {
            return parts.corners[prim_index as usize];
        }
        let welded = self.welded();
        self.blas().indices_at(prim_index).map(|vertex| welded[vertex as usize])
    }

    /// Every welded vertex is less than this.
    pub(crate) fn welded_count(&self) -> usize {
        self.vertex_count() + self.copied_vertices().len()
    }

    /// The caller's number for a welded vertex.
    #[inline]
    pub(crate) fn vertex_of_welded(&self, welded: u32) -> u32 {
        let copy = (welded as usize).checked_sub(self.vertex_count());
        copy.and_then(|copy| self.copied_vertices().get(copy)).copied().unwrap_or(welded)
    }

    #[inline]
    pub(super) fn copied_vertices(&self) -> &[u32] {
        self.welded_parts().map_or(&[], |parts| &parts.copied)
    }

    #[inline]
    fn welded_parts(&self) -> Option<&WeldedParts> {
        let parts = self.parts()?;
        Some(self.topology().tables().welded_parts.get_or_init(|| WeldedParts::of(self, parts)))
    }

    /// The welded ends of each side of a triangle, diagonals included.
    #[inline]
    pub(crate) fn welded_sides(&self, prim_index: u32) -> [[u32; 2]; 3] {
        let [a, b, c] = self.welded_corners(prim_index);
        [[a, b], [b, c], [c, a]]
    }

    /// The ends of each side of a triangle. A diagonal is given no length, which makes it no edge.
    #[inline]
    fn real_sides(&self, prim_index: u32) -> [[u32; 2]; 3] {
        let ([a, b, c], mask) = (self.blas().indices_at(prim_index), self.sides(prim_index));
        let side = |bit: u8, from, to| [from, if mask & bit == 0 { from } else { to }];
        [side(1, a, b), side(2, b, c), side(4, c, a)]
    }

    fn numbered_sides(&self) -> &NumberedSides {
        self.topology().tables().edges.get_or_init(|| {
            let sides = (0..self.triangle_count() as u32).map(|prim_index| self.real_sides(prim_index));
            let edges = Edges::new(self.vertex_count(), sides.clone().flatten());
            let by_prim = sides.map(|sides| sides.map(|side| edges.number(side))).collect();
            NumberedSides { ends: edges.ends, by_prim }
        })
    }
}
