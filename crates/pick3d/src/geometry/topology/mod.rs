//! How elements join up. Each table is flat, is built on one thread when it is first asked for, and is [mended](mend) by edits.

mod edge_numbers;
mod edges;
pub(crate) mod feature_index;
pub(crate) mod features;
pub(crate) mod graph;
mod incidence;
mod mend;
mod parts;
mod position_tables;
pub(crate) mod precision;
mod slivers;
mod weld;
pub(crate) mod winged_edges;

use std::sync::{Arc, OnceLock};

use glam::DMat3;

use self::edge_numbers::EdgeNumbers;
use self::parts::WeldedParts;
use self::winged_edges::WingedEdges;
use super::groups::Groups;
use super::mesh::Mesh;
use super::positions::Positions;
use super::solid::Boundaries;
use crate::base::{Buffer, Csr};

pub(super) use edge_numbers::EdgeUndo;
pub(crate) use edges::{Edges, NO_EDGE, sorted};
pub(crate) use feature_index::{FeatureIndex, FeatureIndexes};
pub(crate) use graph::{EdgeGraph, RunCache};
pub(super) use mend::{MeshChange, distinct};
pub(super) use position_tables::PositionTables;
pub(crate) use weld::Weld;

/// The mask of a triangle that is a whole face.
pub(super) const ALL_SIDES: u8 = 0b111;

/// What stays true of a mesh when its vertices move, as long as its triangles keep their prim indices.
#[derive(Clone, Debug)]
pub(super) struct Topology {
    /// Zero for the outline of a flattened shape, which has no faces to name.
    pub(super) face_count: usize,
    /// By prim index. Empty if every face is a triangle.
    pub(super) sides: Buffer<u8>,
    pub(super) groups: Option<Arc<Groups>>,
    /// The vertices as they were first given, or as the last edit left them. Welding and winged edges are read from these, whichever moved copy asks first.
    pub(super) original: Positions,
    /// Boxed, since most small meshes never need any.
    tables: OnceLock<Box<Tables>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tables {
    prims_by_face: OnceLock<Csr<u32>>,
    prims_by_vertex: OnceLock<Csr<u32>>,
    edges: OnceLock<EdgeNumbers>,
    /// What an edited mesh numbers its edges by, once it needs to.
    edge_order: Option<Buffer<[u32; 2]>>,
    weld: OnceLock<Weld>,
    welded_parts: OnceLock<WeldedParts>,
    winged_edges: OnceLock<WingedEdges>,
    pub(super) boundaries: OnceLock<Boundaries>,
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

    /// The same faces and edges, with no groups and no tables, for triangles that may be in another order.
    pub(super) fn restarted(&self, sides: Buffer<u8>, original: Positions) -> Self {
        Self::new(self.face_count, sides, original).with_edge_order(self.edge_order())
    }

    /// The ends of each edge, unless they are in sorted order.
    pub(super) fn edge_order(&self) -> Option<Buffer<[u32; 2]>> {
        let tables = self.tables.get()?;
        let built = |edges: &EdgeNumbers| (!edges.is_sorted).then(|| edges.ends.clone().into());
        tables.edges.get().map_or_else(|| tables.edge_order.clone(), built)
    }

    /// An order that does not list each edge once is ignored.
    pub(super) fn with_edge_order(mut self, edge_order: Option<Buffer<[u32; 2]>>) -> Self {
        if edge_order.is_some() {
            self.tables = Box::new(Tables { edge_order, ..Tables::default() }).into();
        }
        self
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

    pub(super) fn prepare(&self) {
        _ = (
            self.prims_by_face(),
            self.prims_by_vertex(),
            self.edges(),
            self.feature_index(30_f64.to_radians(), &DMat3::IDENTITY),
            self.winged_edges(),
        );
    }

    /// The triangles of a face, or none if there is no such face.
    #[inline]
    pub(crate) fn prims_of_face(&self, face: u32) -> &[u32] {
        self.prims_by_face().of(face)
    }

    #[inline]
    pub(super) fn prims_by_face(&self) -> &Csr<u32> {
        self.topology().tables().prims_by_face.get_or_init(|| {
            Csr::new(
                self.face_count().max(1),
                self.prim_indices().map(|prim_index| (self.face_at(prim_index), prim_index)),
            )
        })
    }

    /// For each vertex, the lowest-numbered one at its position, in any part.
    #[inline]
    pub(crate) fn welded(&self) -> &[u32] {
        &self.weld().lowest
    }

    #[inline]
    pub(super) fn weld(&self) -> &Weld {
        self.topology().tables().weld.get_or_init(|| Weld::new(&self.topology().original))
    }

    /// A triangle's corners as *welded vertices*: numbers that are equal for equal positions in one part.
    ///
    /// Each is the lowest-numbered vertex at its position, except where separate parts share a vertex. All but one then
    /// get a copy of it, numbered beyond the last vertex. So read their places from [`Self::welded_positions`], and
    /// report them through [`Self::vertex_of_welded`].
    #[inline(always)]
    pub(crate) fn welded_corners(&self, prim_index: u32) -> [u32; 3] {
        if let Some(parts) = self.welded_parts() {
            return parts.corners[prim_index as usize];
        }
        let (welded, [a, b, c]) = (self.welded(), self.blas().indices_at(prim_index));
        [welded[a as usize], welded[b as usize], welded[c as usize]]
    }

    /// Every welded vertex is less than this.
    pub(crate) fn welded_count(&self) -> usize {
        let parts = self.welded_parts().filter(|parts| !parts.copied.is_empty());
        parts.map_or(self.vertex_count(), |parts| parts.first_copy as usize + parts.copied.len())
    }

    /// The caller's number for a welded vertex.
    #[inline]
    pub(crate) fn vertex_of_welded(&self, welded: u32) -> u32 {
        let copied =
            |parts: &WeldedParts| parts.copied.get(welded.checked_sub(parts.first_copy)? as usize).copied();
        self.welded_parts().and_then(copied).unwrap_or(welded)
    }

    #[inline]
    fn welded_parts(&self) -> Option<&WeldedParts> {
        let parts = self.parts()?;
        Some(self.topology().tables().welded_parts.get_or_init(|| WeldedParts::of(self, parts)))
    }

    /// The welded ends of each side of a triangle, diagonals included.
    #[inline]
    pub(crate) fn welded_sides(&self, prim_index: u32) -> [[u32; 2]; 3] {
        sides_of(self.welded_corners(prim_index))
    }
}

/// The ends of each side of a triangle.
#[inline]
pub(crate) fn sides_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
