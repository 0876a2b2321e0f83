//! Finds how a list parts its cells and orders its columns, from its first rows.

use super::columns::Columns;
use super::rows::{self, Row, Separator};

/// Where several would do, the first is taken. A comma is late because it is also a decimal mark.
const SEPARATORS: [Separator; 5] = [
    Separator::Byte(b';'),
    Separator::Byte(b'\t'),
    Separator::Byte(b'|'),
    Separator::Byte(b','),
    Separator::Blanks,
];
const SAMPLE_BYTES: usize = 1 << 18;
const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(super) separator: Separator,
    pub(super) columns: Columns,
}

/// The first rows, as one separator cuts them.
struct Sample {
    separator: Separator,
    rows: Vec<Row>,
}

impl Layout {
    /// Gives nothing unless the text is a list of points.
    pub(crate) fn of(text: &[u8]) -> Option<Self> {
        let samples = &SEPARATORS.map(|separator| Sample::of(text, separator));
        let headers = samples.iter().flat_map(|sample| {
            let header = move |row| {
                Some(Self { separator: sample.separator, columns: Columns::named_by(row, sample.separator)? })
            };
            let accepted = move |row| {
                header(row).filter(|header| samples.iter().any(|it| it.accepts_header(row, header)))
            };
            sample.rows.iter().filter_map(accepted).map(move |header| (header, sample))
        });
        let mut headers: Vec<_> = headers.collect();
        headers.sort_by_key(|(header, _)| header.columns.axes[2].is_none());

        let fitting = headers.iter().find(|(header, sample)| sample.has_point_below(&header.columns));
        // A header in a comment need not be parted as the points are.
        let with_other_separator = || {
            let (header, _) = headers.iter().find(|(header, _)| header.columns.axes[2].is_some())?;
            let sample = samples.iter().find(|sample| sample.has_point_below(&header.columns))?;
            Some(Self { separator: sample.separator, ..*header })
        };
        let guessed = || samples.iter().rev().filter_map(Sample::guess).max_by_key(|&(votes, _)| votes);
        let without_points = || headers.first().filter(|(header, _)| header.columns.axes[2].is_some());
        fitting
            .map(|(header, _)| *header)
            .or_else(with_other_separator)
            .or_else(|| guessed().map(|(_, layout)| layout))
            .or_else(|| without_points().map(|(header, _)| *header))
    }

    pub(crate) fn has_header(&self) -> bool {
        self.columns.is_named
    }
}

impl Sample {
    fn of(text: &[u8], separator: Separator) -> Self {
        let head = &text[..text.len().min(SAMPLE_BYTES)];
        let end = memchr::memchr2_iter(b'\n', b'\r', head).nth(2 * SAMPLE_ROWS).unwrap_or(head.len());
        let mut rows = Vec::new();
        // An error ends the sample, and is met again when the list is read.
        _ = rows::each(&head[..end], separator, |row| {
            rows.push(row.clone());
            Ok(())
        });
        Self { separator, rows }
    }

    /// A comment may be prose that speaks of x and y. It is a header only if it has a word for each cell.
    fn accepts_header(&self, row: &Row, Layout { columns, .. }: &Layout) -> bool {
        !row.is_comment()
            || self.rows.iter().any(|row| row.len() == columns.width && columns.finds_point_in(row))
    }

    fn has_point_below(&self, columns: &Columns) -> bool {
        self.rows.iter().any(|row| row.offset > columns.offset && columns.finds_point_in(row))
    }

    /// The columns that most rows agree on, and how many do.
    fn guess(&self) -> Option<(usize, Layout)> {
        let rows = self.rows.iter().filter(|row| !row.is_comment());
        let guesses: Vec<_> = rows.filter_map(Columns::guessed_from).collect();
        let votes = |columns: &Columns| guesses.iter().filter(|other| *other == columns).count();
        let columns = *guesses.iter().max_by_key(|columns| votes(columns))?;
        // Any text may have three numbers in a row somewhere.
        let rows_from_first = self.rows.iter().skip_while(|row| !columns.finds_point_in(row));
        let is_list = 2 * guesses.len() >= rows_from_first.filter(|row| !row.is_comment()).count();
        is_list.then_some((votes(&columns), Layout { separator: self.separator, columns }))
    }
}
