//! Joins corners at equal positions, since STL repeats a vertex for each of its facets.

use std::hash::Hash;

use foldhash::HashMap;

use crate::description::{MeshData, Polygons, Positions, SourceMetadata, element_number};
use crate::error::Result;

pub(super) trait Coordinate: Copy + Default {
    type Bits: Eq + Hash + Default;

    /// Bits that are equal for equal values, 0 and -0 included.
    fn bits(self) -> Self::Bits;

    fn positions(all: Vec<[Self; 3]>) -> Positions;
}

impl Coordinate for f32 {
    type Bits = u32;

    fn bits(self) -> u32 {
        (self + 0.0).to_bits()
    }

    fn positions(all: Vec<[Self; 3]>) -> Positions {
        Positions::Single(all)
    }
}

impl Coordinate for f64 {
    type Bits = u64;

    fn bits(self) -> u64 {
        (self + 0.0).to_bits()
    }

    fn positions(all: Vec<[Self; 3]>) -> Positions {
        Positions::Double(all)
    }
}

#[derive(Default)]
pub(super) struct Welder<C: Coordinate> {
    pub(super) polygons: Polygons,
    positions: Vec<[C; 3]>,
    vertex_at: HashMap<[C::Bits; 3], u32>,
    metadata: SourceMetadata,
    corner_count: usize,
}

impl<C: Coordinate> Welder<C> {
    /// Adds a corner to the open polygon. A new vertex takes the corner's number.
    pub(super) fn push_corner(&mut self, position: [C; 3]) -> Result<()> {
        let corner = element_number(self.corner_count)?;
        self.corner_count += 1;
        let vertex = *self.vertex_at.entry(position.map(C::bits)).or_insert_with(|| {
            let vertex = self.positions.len() as u32;
            self.positions.push(position);
            self.metadata.vertices.set_from(vertex, corner);
            vertex
        });
        self.polygons.push_corner(vertex);
        Ok(())
    }

    /// How many vertices and faces there are.
    pub(super) fn size(&self) -> [usize; 2] {
        [self.positions.len(), self.polygons.len()]
    }

    pub(super) fn into_mesh(self) -> MeshData {
        MeshData::new(C::positions(self.positions), self.polygons.into(), self.metadata)
    }
}
