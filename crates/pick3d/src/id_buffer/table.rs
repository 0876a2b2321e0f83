//! What each id stands for.

use std::ops::Range;

use super::owner::Owner;
use crate::base::{Error, Revision};
use crate::geometry::Primitives;
use crate::scene::ObjectId;

/// The meaning of each id in one frame. Ids are given out from 1, and 0 is the background.
///
/// Make one for each frame that you draw, and keep it until that frame's pixels have come back.
///
/// ```
/// use pick3d::id_buffer::{IdTable, Part};
///
/// let (lamp, terrain) = (7, 8);
/// let mut table = IdTable::new();
/// assert_eq!(table.add_object(lamp)?, 1);
/// let first = table.add_faces(terrain, 0..5000)?;
///
/// let named = table.name(first + 1234).unwrap();
/// assert_eq!((named.tag, named.part), (terrain, Part::Face(1234)));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias("id map", "name stack"))]
pub struct IdTable {
    /// By their first ids.
    entries: Vec<Entry>,
    id_count: u32,
}

/// What an id stood for when it was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Named {
    /// The object, if it was in a scene. It may have been removed since.
    pub object: Option<ObjectId>,
    /// The caller's own id for the object.
    pub tag: u64,
    /// How much of it.
    pub part: Part,
}

/// The part of an object that has an id of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias("primitive id"))]
pub enum Part {
    /// All of it.
    Whole,
    /// A piece that the caller numbers, such as a submesh or a tile.
    Chunk(u32),
    /// A face, by the caller's number.
    Face(u32),
    /// A segment of a polyline, numbered as by [`Geometry::edge`](crate::Geometry::edge).
    Edge(u32),
    /// A point of a cloud, or a marker, which is vertex 0.
    Vertex(u32),
}

#[derive(Clone, Debug)]
struct Entry {
    first_id: u32,
    owner: Owner,
    unit: IdUnit,
    /// The number of the unit that has the first id.
    first: u32,
}

/// What an entry counts.
#[derive(Clone, Copy, Debug, PartialEq)]
enum IdUnit {
    Object,
    Chunk,
    Face,
    /// Elements in the geometry's own order, which is how a plan draws them.
    Prim,
}

/// All that a table knows of one id.
#[derive(Clone, Copy)]
pub(super) struct ResolvedId<'a> {
    pub(super) owner: &'a Owner,
    pub(super) part: Part,
    pub(super) prim_index: Option<u32>,
}

impl IdTable {
    /// One with no ids.
    pub fn new() -> Self {
        Self::default()
    }

    /// The greatest id.
    pub fn id_count(&self) -> u32 {
        self.id_count
    }

    /// Gives a whole object one id. Here and below, running out of 32-bit ids is an error that changes nothing.
    pub fn add_object(&mut self, owner: impl Into<Owner>) -> Result<u32, Error> {
        self.add(owner.into(), IdUnit::Object, 0..1)
    }

    /// Gives each of these chunks the next id, and returns the first.
    pub fn add_chunks(&mut self, owner: impl Into<Owner>, chunks: Range<u32>) -> Result<u32, Error> {
        self.add(owner.into(), IdUnit::Chunk, chunks)
    }

    /// Gives each of these faces the next id, and returns the first: add a primitive's index to it in the shader.
    pub fn add_faces(&mut self, owner: impl Into<Owner>, faces: Range<u32>) -> Result<u32, Error> {
        let owner = owner.into();
        let count = owner.geometry().map_or(0, |geometry| geometry.face_count());
        let exist = owner.object().is_none() || faces.end as usize <= count;
        Error::unless(exist, "the faces", "are not all in the object")?;
        self.add(owner, IdUnit::Face, faces)
    }

    /// What an id stands for. `None` for the background, and for an id that was not given out.
    pub fn name(&self, id: u32) -> Option<Named> {
        let ResolvedId { owner, part, .. } = self.resolve(id)?;
        Some(Named { object: owner.object(), tag: owner.tag, part })
    }

    pub(super) fn add_prims(&mut self, owner: Owner, prim_indices: Range<u32>) -> Result<u32, Error> {
        self.add(owner, IdUnit::Prim, prim_indices)
    }

    fn add(&mut self, owner: Owner, unit: IdUnit, numbers: Range<u32>) -> Result<u32, Error> {
        let too_many = Error::Invalid { what: "the ids", why: "do not fit in 32 bits" };
        let ids = self.id_count.checked_add(1).zip(self.id_count.checked_add(numbers.len() as u32));
        let (first_id, last_id) = ids.ok_or(too_many)?;
        self.entries.push(Entry { first_id, owner, unit, first: numbers.start });
        self.id_count = last_id;
        Ok(first_id)
    }

    pub(super) fn resolve(&self, id: u32) -> Option<ResolvedId<'_>> {
        let begun = &self.entries[..self.entries.partition_point(|entry| entry.first_id <= id)];
        let Entry { first_id, owner, unit, first } = begun.last().filter(|_| id <= self.id_count)?;
        let number = first + (id - first_id);
        let part = match unit {
            IdUnit::Object => Part::Whole,
            IdUnit::Chunk => Part::Chunk(number),
            IdUnit::Face => Part::Face(number),
            IdUnit::Prim => {
                let primitives = owner.geometry()?.primitives()?;
                let element = *primitives.prim_ids(number..number + 1).first()?;
                match primitives {
                    Primitives::Triangles(mesh) if mesh.face_count() == 0 => Part::Whole,
                    Primitives::Triangles(mesh) => Part::Face(mesh.face_at(number)),
                    // Only a damaged file has such a number.
                    _ if element >= primitives.len() => return None,
                    Primitives::Points(_) => Part::Vertex(element),
                    Primitives::Lines(_) => Part::Edge(element),
                }
            }
        };
        Some(ResolvedId { owner, part, prim_index: (*unit == IdUnit::Prim).then_some(number) })
    }

    /// That of the scene when the first of its objects was added.
    pub(super) fn revision(&self) -> Option<Revision> {
        self.entries.iter().find_map(|entry| Some(entry.owner.snapshot.as_ref()?.revision))
    }
}
