//! Which cells are inside or outside a region, and which segments pass through the others.

use glam::DVec2;

use super::cell_layout::CellLayout;
use super::segment::Segment;
use crate::math::Overlap;

/// The first and last cells of a rectangle of them.
pub(super) type CellRange = [[usize; 2]; 2];

#[derive(Clone, Debug)]
pub(super) struct RegionGrid {
    layout: CellLayout,
    /// For each cell, the winding number at its top due to the segments that are not listed in it, plus the number
    /// of segments that cover it. If it lists none, it is inside unless this is zero.
    backdrops: Vec<i32>,
    /// Where each cell's segments begin in `listed`.
    starts: Vec<usize>,
    listed: Vec<u32>,
    /// The cells that each segment of a loop begins and ends in. Empty if the segments are not a loop.
    end_cells: Vec<[u32; 2]>,
    /// A summed-area table (Crow 1984), a row and a column larger than the lattice, of `SOME_IN` and `SOME_OUT`.
    sums: Vec<u64>,
}

const SOME_IN: u64 = 1;
const SOME_OUT: u64 = 1 << 32;

impl RegionGrid {
    /// If `filled`, the segments are a closed loop of no radius.
    pub(super) fn new(segments: &[Segment], radius: f64, filled: bool, bounds: [DVec2; 2]) -> Self {
        let layout = CellLayout::new(segments, radius, bounds);
        let CellLayout { columns, rows, .. } = layout;

        // Each segment leaves only the places where the backdrop changes along a row.
        let mut backdrops = vec![0; columns * rows];
        let (mut fringes, mut end_cells) = (Vec::new(), Vec::new());
        for (number, segment) in (0_u32..).zip(segments) {
            let ends @ [[_, from], [_, to]] = segment.ends.map(|end| layout.cell(end));
            end_cells.extend(filled.then(|| ends.map(|[column, row]| (row * columns + column) as u32)));
            for span in layout.row_spans(segment, radius) {
                let first = span.row * columns;
                if filled && span.touched.end < columns {
                    backdrops[first + span.touched.end] +=
                        i32::from(from < span.row) - i32::from(to < span.row);
                }
                if !span.covered.is_empty() {
                    backdrops[first + span.covered.start] += 1;
                    backdrops[first + span.covered.end] -= 1;
                }
                let sides = [span.touched.start..span.covered.start, span.covered.end..span.touched.end];
                let sides = sides.into_iter().filter(|side| !side.is_empty());
                fringes.extend(
                    sides.map(|side| (number, (first + side.start) as u32..(first + side.end) as u32)),
                );
            }
        }
        for row in backdrops.chunks_mut(columns) {
            accumulate(row);
        }

        let entries = || {
            let all =
                fringes.iter().flat_map(|(number, cells)| cells.clone().map(|cell| (*number, cell as usize)));
            all.filter(|&(_, cell)| filled || backdrops[cell] == 0)
        };
        let mut starts = vec![0; columns * rows + 1];
        entries().for_each(|(_, cell)| starts[cell] += 1);
        accumulate(&mut starts);
        let mut listed = vec![0; starts[columns * rows]];
        entries().for_each(|(number, cell)| {
            starts[cell] -= 1;
            listed[starts[cell]] = number;
        });

        let sums = summed_areas(columns, &backdrops, &starts);
        Self { layout, backdrops, starts, listed, end_cells, sums }
    }

    #[inline]
    pub(super) fn cell_range(&self, min: DVec2, max: DVec2) -> CellRange {
        let (first, last) = (self.layout.cell(min), self.layout.cell(max));
        [first, [last[0].max(first[0]), last[1].max(first[1])]]
    }

    #[inline]
    pub(super) fn overlap(&self, [[left, top], [right, bottom]]: CellRange) -> Overlap {
        let up_to = |row: usize| {
            let first = row * (self.layout.columns + 1);
            self.sums[first + right + 1] - self.sums[first + left]
        };
        match up_to(bottom + 1) - up_to(top) {
            sum if sum % SOME_OUT == 0 => Overlap::Outside,
            sum if sum < SOME_OUT => Overlap::Inside,
            _ => Overlap::Partly,
        }
    }

    /// For each row of a range of cells, the numbers of the segments listed in it, with repeats.
    #[inline]
    pub(super) fn lists(&self, [[left, top], [right, bottom]]: CellRange) -> impl Iterator<Item = &[u32]> {
        (top..bottom + 1).map(move |row| {
            let first = row * self.layout.columns;
            &self.listed[self.starts[first + left]..self.starts[first + right + 1]]
        })
    }

    /// The segments listed in a position's cell.
    #[inline]
    pub(super) fn near(&self, position: DVec2) -> &[u32] {
        self.list(self.layout.cell(position)).0
    }

    /// A cell's segments and its backdrop.
    #[inline]
    fn list(&self, [column, row]: [usize; 2]) -> (&[u32], i32) {
        let cell = row * self.layout.columns + column;
        (&self.listed[self.starts[cell]..self.starts[cell + 1]], self.backdrops[cell])
    }

    /// Whether a position is inside, given that none of the segments listed there comes near it.
    ///
    /// In a loop, unlisted segments to the left count differently here than at the cell's top only if their chain
    /// ends between the two. It can end only where it joins a listed segment, which therefore makes up the difference.
    #[inline]
    pub(super) fn surrounds(&self, segments: &[Segment], position: DVec2) -> bool {
        let [column, row] = self.layout.cell(position);
        let (listed, backdrop) = self.list([column, row]);
        if self.end_cells.is_empty() {
            return backdrop != 0;
        }
        let first_in_row = row * self.layout.columns;
        let wound = |sum: i32, &number: &u32| {
            let (segment, cells) = (&segments[number as usize], self.end_cells[number as usize]);
            let [start, end] = [0, 1].map(|end| {
                let is_to_the_left = (cells[end] as usize).wrapping_sub(first_in_row) < column;
                i32::from(is_to_the_left & (segment.ends[end].y <= position.y))
            });
            sum + segment.crossing(position) - start + end
        };
        listed.iter().fold(backdrop, wound) != 0
    }
}

fn accumulate<T: Copy + Default + std::ops::AddAssign>(values: &mut [T]) {
    let mut sum = T::default();
    for value in values {
        sum += *value;
        *value = sum;
    }
}

fn summed_areas(columns: usize, backdrops: &[i32], starts: &[usize]) -> Vec<u64> {
    let mut sums = vec![0; (columns + 1) * (backdrops.len() / columns + 1)];
    for (row, backdrops) in backdrops.chunks(columns).enumerate() {
        let (above, below) = sums[row * (columns + 1)..].split_at_mut(columns + 1);
        let cells = backdrops.iter().zip(starts[row * columns..].windows(2));
        let mut in_row = 0;
        for ((&backdrop, list), (sum, above)) in cells.zip(below[1..].iter_mut().zip(&above[1..])) {
            in_row += match (list[0] == list[1], backdrop) {
                (false, _) => SOME_IN + SOME_OUT,
                (true, 0) => SOME_OUT,
                (true, _) => SOME_IN,
            };
            *sum = above + in_row;
        }
    }
    sums
}
