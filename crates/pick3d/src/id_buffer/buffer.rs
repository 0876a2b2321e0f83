//! A picture of ids, with what they stood for when it was drawn.

use super::IdTable;
use super::plan::PixelGrid;
use crate::math::Revision;
use crate::{Error, View};

/// The id of each pixel in part of a view.
#[derive(Clone, Debug)]
pub struct IdBuffer {
    ids: Vec<u32>,
    grid: PixelGrid,
    table: IdTable,
    view: View,
    revision: Revision,
}

impl IdBuffer {
    pub(super) fn of(
        ids: Vec<u32>,
        grid: PixelGrid,
        table: IdTable,
        view: View,
        revision: Revision,
    ) -> Result<Self, Error> {
        let fits = ids.len() as u64 == u64::from(grid.size[0]) * u64::from(grid.size[1]);
        Error::unless(fits, "the ids", "must be one for each pixel")?;
        Ok(Self { ids, grid, table, view, revision })
    }

    /// Its width and height, in physical pixels.
    pub fn size(&self) -> [u32; 2] {
        self.grid.size
    }

    /// In rows from the top.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }
}
