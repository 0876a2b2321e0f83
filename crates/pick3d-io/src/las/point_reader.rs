//! From point records to positions.

use super::header::Header;
use crate::error::Result;
use crate::source::Source;

/// The points that have been read.
pub(super) struct PointReader<'a> {
    pub(super) header: &'a Header,
    pub(super) source: &'a Source<'a>,
    pub(super) positions: Vec<[f64; 3]>,
}

impl PointReader<'_> {
    /// Every kind of record begins with its coordinates.
    #[inline]
    pub(super) fn push(&mut self, record: &[u8]) -> Result<()> {
        let (words, Header { scale, offset, .. }) = (record.as_chunks().0, self.header);
        let coordinate =
            |axis: usize| f64::from(i32::from_le_bytes(words[axis])) * scale[axis] + offset[axis];
        self.positions.push(std::array::from_fn(coordinate));
        self.source.progress.advance_to(self.positions.len())
    }
}
