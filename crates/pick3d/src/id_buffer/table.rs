//! What each id stands for.

use std::ops::Range;

use crate::{Error, Geometry, ObjectId};

/// The meaning of each id in one frame. 0 is the background.
#[derive(Clone, Debug, Default)]
pub struct IdTable {
    /// By their first ids.
    entries: Vec<Entry>,
    id_count: u32,
}

#[derive(Clone, Debug)]
struct Entry {
    first_id: u32,
    object: ObjectId,
    tag: u64,
    /// The geometry as it was drawn, and the place of the first id's element. `None` for one id for the object.
    places: Option<(Geometry, u32)>,
}

impl IdTable {
    /// The greatest id.
    pub fn id_count(&self) -> u32 {
        self.id_count
    }

    pub(super) fn add_whole(&mut self, object: ObjectId, tag: u64) -> Result<u32, Error> {
        self.add(1, object, tag, None)
    }

    /// Returns the first id.
    pub(super) fn add_places(
        &mut self,
        object: ObjectId,
        tag: u64,
        geometry: &Geometry,
        places: Range<u32>,
    ) -> Result<u32, Error> {
        self.add(places.len() as u32, object, tag, Some((geometry.clone(), places.start)))
    }

    fn add(
        &mut self,
        count: u32,
        object: ObjectId,
        tag: u64,
        places: Option<(Geometry, u32)>,
    ) -> Result<u32, Error> {
        let last = self
            .id_count
            .checked_add(count)
            .ok_or(Error::Invalid { what: "the ids", why: "do not fit in 32 bits" })?;
        let first_id = last - count + 1;
        self.entries.push(Entry { first_id, object, tag, places });
        self.id_count = last;
        Ok(first_id)
    }
}
