//! From point records to positions.

use super::header::Header;
use crate::error::Result;
use crate::source::Source;

/// The points that have been read.
pub(super) struct PointReader<'a> {
    pub(super) header: &'a Header,
    pub(super) source: &'a Source<'a>,
    pub(super) positions: Vec<[f64; 3]>,
    /// Their whole records, if the caller asked for attributes.
    pub(super) records: Option<Vec<u8>>,
}

impl PointReader<'_> {
    #[inline]
    pub(super) fn push(&mut self, record: &[u8]) -> Result<()> {
        self.positions.push(self.header.grid.position(record));
        if let Some(records) = &mut self.records {
            records.extend_from_slice(record);
        }
        self.source.progress.advance_to(self.positions.len())
    }
}
