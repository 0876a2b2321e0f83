//! Square cells laid over a region, and which of them a segment passes through.

use std::ops::{Range, RangeInclusive};

use glam::DVec2;

use super::segment::Segment;

/// Cells along the longer side. The least keeps a build quick, and the most keeps the tables in the cache.
const RESOLUTION: RangeInclusive<f64> = 80.0..=512.0;
/// How far, in pixels, cells go from the screen's corner. A stray point a long way off must not make them coarse.
const WINDOW: f64 = 16384.0;
/// A little more than half a cell's diagonal, in cells.
const CELL_RADIUS: f64 = 0.72;

/// Every position is in one cell: those of the outermost rows and columns go on for ever.
#[derive(Clone, Debug)]
pub(super) struct CellLayout {
    origin: DVec2,
    cells_per_pixel: f64,
    /// The last column and row.
    last: DVec2,
    pub(super) columns: usize,
    pub(super) rows: usize,
}

/// What a segment does to one row of cells.
pub(super) struct RowSpan {
    pub(super) row: usize,
    /// Holds every column that it touches.
    pub(super) touched: Range<usize>,
    /// A part of `touched` that it covers completely.
    pub(super) covered: Range<usize>,
}

impl CellLayout {
    pub(super) fn new(segments: &[Segment], radius: f64, [min, max]: [DVec2; 2]) -> Self {
        let anchor = DVec2::ZERO.max(min).min(max);
        let (min, max) = (min.max(anchor - WINDOW), max.min(anchor + WINDOW));
        // Cells stay far larger than the rounding of their coordinates.
        let size = (max - min).max_element().max(1.0).max(anchor.abs().max_element() * 1e-6);
        // Finer cells pay only until a typical segment spans several.
        let total: f64 = segments.iter().map(|segment| ((segment.length() + radius) / size).min(1.0)).sum();
        let count = segments.len() as f64;
        let wanted = (2.0 * count / total).min(4.0 * count.sqrt());
        let cells_per_pixel = wanted.clamp(*RESOLUTION.start(), *RESOLUTION.end()) / size;
        let [columns, rows] = ((max - min) * cells_per_pixel).to_array().map(|cells| cells as usize + 4);
        let last = DVec2::new(columns as f64, rows as f64) - 1.0;
        Self { origin: min - 1.5 / cells_per_pixel, cells_per_pixel, last, columns, rows }
    }

    /// The column and the row.
    #[inline]
    pub(super) fn cell(&self, position: DVec2) -> [usize; 2] {
        // Beside 2^52 there is room only for the nearest whole number, which is much quicker than a cast.
        const WHOLE: f64 = (1_u64 << 52) as f64;
        let cells = (position - self.origin) * self.cells_per_pixel - 0.5;
        let cells = cells.max(DVec2::ZERO).min(self.last) + WHOLE;
        cells.to_array().map(|cell| cell.to_bits() as u32 as usize)
    }

    /// The row spans of a segment, from its top row to its bottom one.
    pub(super) fn row_spans(&self, segment: &Segment, radius: f64) -> impl Iterator<Item = RowSpan> {
        let cell_size = self.cells_per_pixel.recip();
        let [start, end] = segment.ends;
        let margin = radius + cell_size * 0.01;
        let ([left, top], [right, bottom]) =
            (self.cell(start.min(end) - margin), self.cell(start.max(end) + margin));
        (top..bottom + 1).map(move |row| {
            if row == 0 || row == self.rows - 1 {
                return RowSpan { row, touched: left..right + 1, covered: left..left };
            }
            let first_centre = self.origin + DVec2::new(0.5, row as f64 + 0.5) * cell_size;
            let centres_within = |reach: f64| {
                let chord = if reach > 0.0 { segment.chord(reach, first_centre, DVec2::X) } else { None };
                let [from, to] = chord?.map(|x| x * self.cells_per_pixel + 1.0);
                Some(from as usize..to as usize)
            };
            let touched = centres_within(radius + CELL_RADIUS * cell_size).map_or(left..left, |columns| {
                columns.start.clamp(left, right)..columns.end.clamp(left + 1, right + 1)
            });
            let covered = centres_within(radius - CELL_RADIUS * cell_size)
                .map(|columns| {
                    columns.start.max(touched.start).max(1)
                        ..columns.end.min(touched.end).min(self.columns - 1)
                })
                .filter(|columns| !columns.is_empty());
            RowSpan { row, covered: covered.unwrap_or(touched.start..touched.start), touched }
        })
    }
}
