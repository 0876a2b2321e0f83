//! The vertices that one primitive adds to its mesh, and their attributes.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::primitive::PrimitiveReader;
use crate::error::{Result, diagnostic};

/// The vertices of a primitive that the joined mesh has.
pub(super) struct PrimitiveVertices {
    /// Their numbers in the primitive.
    pub(super) kept: Vec<u32>,
    /// The number of the first in the joined mesh.
    pub(super) first: u32,
    /// How many the primitive has, kept or not.
    pub(super) source_count: usize,
}

impl PrimitiveVertices {
    pub(super) fn end(&self) -> usize {
        self.first as usize + self.kept.len()
    }

    /// An attribute of each. `name` is for messages.
    pub(super) fn read<const N: usize>(
        &self,
        buffers: &Buffers,
        name: &str,
        accessor: &Accessor<N>,
    ) -> Result<Vec<[f32; N]>> {
        buffers.budget().spend_decoded(self.kept.len(), size_of::<[f32; N]>())?;
        let read = |&vertex: &u32| {
            let value = accessor.get(vertex as usize).map(|x| x as f32);
            let is_finite = value.iter().all(|x| x.is_finite());
            is_finite.then_some(value).ok_or_else(|| diagnostic!("{name}: element {vertex} is not finite"))
        };
        self.kept.iter().map(read).collect()
    }

    /// The same by its name, if the primitive has it.
    pub(super) fn attribute<const N: usize>(
        &self,
        reader: &PrimitiveReader,
        name: &str,
    ) -> Result<Option<Vec<[f32; N]>>> {
        let accessor = reader.attribute(name, self.source_count)?;
        accessor.map(|accessor| self.read(reader.buffers, name, &accessor)).transpose()
    }
}
