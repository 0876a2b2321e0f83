//! Finds how a list parts its cells and orders its columns, from its first rows.

use super::columns::{ColumnSource, Columns};
use super::numbers;
use super::rows::{self, Row, Separator};

/// Where several would do, the first is taken. A comma is late because it is also a decimal mark.
pub(super) const SEPARATORS: [Separator; 5] = [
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
    /// Which was taken, where either commas or blanks could part the cells.
    pub(super) separator_warning: Option<&'static str>,
    pub(super) column_numbers: Option<ColumnNumbers>,
}

/// A first row of `0,1,2`, which pandas writes as the header of columns that have no names.
#[derive(Clone, Copy)]
pub(super) struct ColumnNumbers {
    pub(super) offset: usize,
    /// If not, it is as likely a point, like the whole numbers below it.
    pub(super) is_header: bool,
}

/// The first rows, as one separator cuts them.
struct Sample {
    separator: Separator,
    rows: Vec<Row>,
}

impl Layout {
    /// Gives nothing unless the text is a list of points, with the columns that the caller chose, if any.
    pub(crate) fn of(text: &[u8], chosen: Option<&[String; 3]>) -> Option<Self> {
        let samples = &SEPARATORS.map(|separator| Sample::of(text, separator));
        let [.., commas, blanks] = samples;
        // At its commas, `5,67 400,01 125,5` would be 5, 67 400, 01 125 and 5.
        let is_spaced = commas.has_spaced_coordinate();
        let has_doubtful_commas = is_spaced && blanks.guess().is_some();
        let plausible =
            || samples.iter().filter(|it| !has_doubtful_commas || it.separator != commas.separator);
        let layout = |(columns, sample): (Columns, &Sample)| Self {
            separator: sample.separator,
            columns,
            separator_warning: match sample.separator {
                _ if has_doubtful_commas => Some("commas are read as decimal marks, not as separators"),
                Separator::Byte(b',') if is_spaced => {
                    Some("commas are read as separators, and a blank within a number as a mark of thousands")
                }
                _ => None,
            },
            column_numbers: sample.column_numbers().filter(|_| !columns.is_named()),
        };
        if let Some(columns) = chosen.and_then(Columns::numbered) {
            let points =
                |sample: &Sample| sample.rows.iter().filter(|row| columns.finds_point_in(row)).count();
            let sample = plausible().rev().max_by_key(|sample| points(sample))?;
            return (points(sample) > 0).then(|| layout((columns, sample)));
        }

        let headers = samples.iter().flat_map(|sample| {
            sample.rows.iter().filter_map(move |row| {
                let columns = Columns::named_by(row, sample.separator, chosen)?;
                let columns = if row.is_comment() { in_comment(columns, plausible())? } else { columns };
                Some((columns, sample))
            })
        });
        let mut headers: Vec<_> = headers.collect();
        headers.sort_by_key(|(it, _)| {
            (it.axes[2].is_none(), it.source == ColumnSource::ShortHeader, it.doubt.is_some())
        });

        let fitting = headers.iter().copied().find(|(columns, sample)| {
            plausible().any(|it| it.separator == sample.separator) && sample.has_point_below(columns)
        });
        let with_z = headers.first().copied().filter(|(columns, _)| columns.axes[2].is_some());
        // A header in a comment need not be parted as the points are.
        let with_other_separator = || {
            let (columns, _) = with_z?;
            Some((columns, plausible().find(|sample| sample.has_point_below(&columns))?))
        };
        let guessed = || {
            let guesses = plausible().rev().filter_map(|sample| Some((sample.guess()?, sample)));
            let ((_, columns), sample) = guesses.max_by_key(|&((votes, _), _)| votes)?;
            chosen.is_none().then_some((columns, sample))
        };
        fitting.or_else(with_other_separator).or_else(guessed).or(with_z).map(layout)
    }

    pub(crate) fn is_guessed(&self) -> bool {
        self.columns.source == ColumnSource::Guess
    }
}

/// A comment may be prose that speaks of x and y. It is a header only if the rows have a cell for each of its words.
fn in_comment<'a>(columns: Columns, samples: impl Iterator<Item = &'a Sample>) -> Option<Columns> {
    let points = samples.flat_map(|sample| &sample.rows).filter(|row| columns.finds_point_in(row));
    let width = points.map(Row::len).filter(|&width| width >= columns.width).min()?;
    let short = columns.axes[2].map(|_| Columns { source: ColumnSource::ShortHeader, ..columns });
    if width == columns.width { Some(columns) } else { short }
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

    /// Without the comments and short titles.
    fn wide_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| !row.is_comment() && row.len() >= 3)
    }

    fn column_numbers(&self) -> Option<ColumnNumbers> {
        let mut rows = self.wide_rows();
        let (first, second) = (rows.next()?, rows.next()?);
        let is_number = |row: &Row, column| numbers::parse(row.cell(column)).is_some();
        let numbered = Vec::from_iter((0..first.len()).filter(|&column| is_number(first, column)));
        let counts_up =
            (0..).zip(&numbered).all(|(number, &at)| first.cell(at) == format!("{number}").as_bytes());
        let has_decimals = numbered.iter().any(|&at| second.cell(at).iter().any(|byte| b".,".contains(byte)));
        let is_header = has_decimals || (!is_number(first, 0) && is_number(second, 0));
        (counts_up && numbered.len() >= 3).then_some(ColumnNumbers { offset: first.offset, is_header })
    }

    fn has_spaced_coordinate(&self) -> bool {
        self.rows.iter().any(|row| {
            let axes = Columns::guessed_from(row, 0).into_iter().flat_map(|columns| columns.axes).flatten();
            axes.map(|column| row.cell(column)).any(|cell| cell.contains(&b' '))
        })
    }

    fn has_point_below(&self, columns: &Columns) -> bool {
        self.rows.iter().any(|row| row.offset > columns.offset && columns.finds_point_in(row))
    }

    /// The columns that most rows agree on, and how many do.
    fn guess(&self) -> Option<(usize, Columns)> {
        // pandas and R leave the header empty above the numbers of the rows.
        let start = self.wide_rows().next().map_or(0, |first| first.cell(0).is_empty().into());
        let rows = self.rows.iter().filter(|row| !row.is_comment());
        let guesses: Vec<_> = rows.filter_map(|row| Columns::guessed_from(row, start)).collect();
        let votes = |columns: &Columns| guesses.iter().filter(|other| *other == columns).count();
        let columns = *guesses.iter().max_by_key(|columns| votes(columns))?;
        // Any text may have three numbers in a row somewhere.
        let rows_from_first = self.rows.iter().skip_while(|row| !columns.finds_point_in(row));
        let is_list = 2 * guesses.len() >= rows_from_first.filter(|row| !row.is_comment()).count();
        is_list.then_some((votes(&columns), columns))
    }
}
