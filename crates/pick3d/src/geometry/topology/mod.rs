//! How elements join up. Each table is flat, and is built on one thread when it is first asked for.

mod edges;
mod features;
mod graph;
mod groups;
mod hinges;
mod partition;
mod rounding;
mod weld;

use std::sync::OnceLock;

use super::{Mesh, Positions};
use crate::math::Buffer;
pub(crate) use edges::{Edges, NO_EDGE};
pub(super) use graph::Graph;
pub(crate) use groups::Groups;
use hinges::Hinges;
pub(crate) use partition::Partition;
pub(super) use weld::weld;

/// The mask of a triangle that is a whole face.
pub(super) const ALL_SIDES: u8 = 0b111;

/// What stays true of a mesh when its vertices move, as long as its triangles keep their places.
#[derive(Debug)]
pub(super) struct Topology {
    /// Zero for the outline of a flattened shape, which has no faces to name.
    pub(super) face_count: usize,
    /// By place. Empty if every face is a triangle.
    pub(super) sides: Buffer<u8>,
    places_by_face: OnceLock<Groups<u32>>,
    edges: OnceLock<NumberedSides>,
    /// The vertices as they were made. Welding and hinges are read from these, whichever moved copy asks first.
    pub(super) made: Positions,
    welded: OnceLock<Vec<u32>>,
    hinges: OnceLock<Hinges>,
}

#[derive(Debug)]
struct NumberedSides {
    ends: Vec<[u32; 2]>,
    by_place: Vec<[u32; 3]>,
}

impl Topology {
    pub(super) fn new(face_count: usize, sides: Buffer<u8>, made: Positions) -> Self {
        let is_plain = sides.iter().all(|&mask| mask == ALL_SIDES);
        Self {
            face_count,
            sides: if is_plain { Buffer::default() } else { sides },
            places_by_face: OnceLock::new(),
            edges: OnceLock::new(),
            made,
            welded: OnceLock::new(),
            hinges: OnceLock::new(),
        }
    }
}

impl Mesh {
    /// Bit `i` is set if corner `i` to the next is a side of the face, and not a diagonal.
    #[inline]
    pub(crate) fn sides(&self, place: u32) -> u8 {
        self.topology().sides.get(place as usize).copied().unwrap_or(ALL_SIDES)
    }

    /// The edge along each side of the triangle at each place, or [`NO_EDGE`].
    pub(crate) fn edge_numbers(&self) -> &[[u32; 3]] {
        &self.numbered_sides().by_place
    }

    /// The vertices of each edge.
    pub(crate) fn edges(&self) -> &[[u32; 2]] {
        &self.numbered_sides().ends
    }

    /// The triangles of a face, or none if there is no such face.
    pub(crate) fn places_of(&self, face: u32) -> &[u32] {
        self.places_by_face().of(face)
    }

    pub(super) fn places_by_face(&self) -> &Groups<u32> {
        self.topology().places_by_face.get_or_init(|| {
            let places = 0..self.triangle_count() as u32;
            Groups::new(self.face_count().max(1), places.map(|place| (self.face_at(place), place)))
        })
    }

    /// For each vertex, the lowest-numbered one at its position.
    pub(super) fn welded(&self) -> &[u32] {
        self.topology().welded.get_or_init(|| weld(&self.topology().made))
    }

    /// The welded ends of each side of a triangle, diagonals included.
    #[inline]
    fn welded_sides(&self, place: u32) -> [[u32; 2]; 3] {
        let welded = self.welded();
        let [a, b, c] = self.elements().corners_at(place).map(|vertex| welded[vertex as usize]);
        [[a, b], [b, c], [c, a]]
    }

    /// The ends of each side of a triangle. A diagonal is given no length, which makes it no edge.
    #[inline]
    fn real_sides(&self, place: u32) -> [[u32; 2]; 3] {
        let ([a, b, c], mask) = (self.elements().corners_at(place), self.sides(place));
        let side = |bit: u8, from, to| [from, if mask & bit == 0 { from } else { to }];
        [side(1, a, b), side(2, b, c), side(4, c, a)]
    }

    fn numbered_sides(&self) -> &NumberedSides {
        self.topology().edges.get_or_init(|| {
            let sides = (0..self.triangle_count() as u32).map(|place| self.real_sides(place));
            let edges = Edges::new(self.vertex_count(), sides.clone().flatten());
            let by_place = sides.map(|sides| sides.map(|side| edges.number(side))).collect();
            NumberedSides { ends: edges.ends, by_place }
        })
    }
}
