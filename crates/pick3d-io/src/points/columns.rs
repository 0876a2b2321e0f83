//! Which columns of a list hold x, y and z.

use super::rows::{Row, Separator};
use super::{names, numbers};
use crate::error::{Result, diagnostic};
use crate::table::AXES;

pub(super) const ADVICE: &str = "name the columns x, y and z in a header, or give the option `columns`";

const SUMMARIES: &[&str] = &["total", "totals", "grand total", "subtotal", "sum", "average", "mean"];

/// What says which columns hold the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColumnSource {
    Header,
    /// A comment that has fewer names than the rows have cells.
    ShortHeader,
    /// The caller, by their numbers.
    Caller,
    Guess,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Columns {
    /// Only z can be missing.
    pub(super) axes: [Option<usize>; 3],
    /// How many cells a row has.
    pub(super) width: usize,
    pub(super) source: ColumnSource,
    /// Where the header is.
    pub(super) offset: usize,
    /// For a guess, how many numbers in a row follow one another, from x on.
    pub(super) numbers: usize,
    /// Why the header may mean other columns.
    pub(super) doubt: Option<&'static str>,
    /// What the header leaves to be assumed.
    pub(super) warning: Option<&'static str>,
    /// An axis that it names twice.
    pub(super) repeated: Option<usize>,
}

impl Columns {
    fn new(axes: [Option<usize>; 3], width: usize, source: ColumnSource) -> Self {
        Self { axes, width, source, offset: 0, numbers: 0, doubt: None, warning: None, repeated: None }
    }

    /// Gives nothing unless the row names x and y, or has all the columns that the caller chose.
    pub(super) fn named_by(row: &Row, separator: Separator, chosen: Option<&[String; 3]>) -> Option<Self> {
        let cells = header_cells(row, separator);
        let mut best = [None; 3];
        let mut repeated = [false; 3];
        for (column, cell) in cells.iter().enumerate() {
            let named = match chosen {
                Some(chosen) => chosen.iter().position(|it| names::is_chosen(it, column, cell)).zip(Some(0)),
                None => names::axis_of(cell),
            };
            let Some((axis, rank)) = named else { continue };
            match best[axis] {
                Some((other, _)) if other < rank => {}
                Some((other, _)) if other == rank => repeated[axis] = true,
                _ => (best[axis], repeated[axis]) = (Some((rank, column)), false),
            }
        }
        // Beside a plain x and y, such a z is as likely that of another vector, unless it comes next.
        if let [Some((rank, x)), Some((_, y)), Some((names::PARTIAL.., z))] = best
            && rank < names::PARTIAL
            && z != x.max(y) + 1
        {
            best[2] = None;
        }
        let doubt = if best.iter().flatten().any(|&(rank, _)| rank >= names::PARTIAL) {
            Some("the names only start or end with x, y and z")
        } else {
            let follows_words = best.iter().flatten().all(|&(_, column)| column > 0);
            (row.is_comment() && separator == Separator::Blanks && follows_words)
                .then_some("each word of the comment is read as a column's name")
        };
        let warning = match best {
            [None, ..] | [_, None, _] => return None,
            [.., None] if chosen.is_some() => return None,
            [_, Some((rank, _)), _] if names::is_latitude(rank) => {
                Some("longitude and latitude are read as x and y, in degrees and with no projection")
            }
            [.., None] => Some("the header names no z, so every point has z = 0"),
            _ => None,
        };
        Some(Self {
            offset: row.offset,
            doubt,
            warning,
            repeated: repeated.iter().position(|&repeated| repeated),
            ..Self::new(best.map(|found| found.map(|(_, column)| column)), cells.len(), ColumnSource::Header)
        })
    }

    /// Gives nothing unless the caller chose all three by number.
    pub(super) fn numbered(chosen: &[String; 3]) -> Option<Self> {
        let axes = chosen.each_ref().map(|choice| choice.parse::<usize>().ok()?.checked_sub(1));
        let last = axes.iter().max().copied().flatten()?;
        let [x, y, z] = axes;
        (!axes.contains(&None) && x != y && y != z && z != x)
            .then(|| Self::new(axes, last + 1, ColumnSource::Caller))
    }

    /// The first three numbers that follow one another from column `start` on, if the row has them.
    pub(super) fn guessed_from(row: &Row, start: usize) -> Option<Self> {
        let first = (start..row.len()).find(|&first| (0..3).all(|axis| is_number(row, first + axis)))?;
        let axes = [0, 1, 2].map(|axis| Some(first + axis));
        Some(Self { numbers: numbers_from(row, first), ..Self::new(axes, row.len(), ColumnSource::Guess) })
    }

    pub(super) fn is_named(&self) -> bool {
        matches!(self.source, ColumnSource::Header | ColumnSource::ShortHeader)
    }

    pub(super) fn finds_point_in(&self, row: &Row) -> bool {
        self.axes.iter().flatten().all(|&column| is_number(row, column))
    }

    /// Whether a label says that the row sums up the others.
    pub(super) fn is_summary(&self, row: &Row) -> bool {
        let label = row.cell(0).strip_suffix(b":").unwrap_or(row.cell(0));
        label.len() > 2 && SUMMARIES.iter().any(|word| label.eq_ignore_ascii_case(word.as_bytes()))
    }

    /// Fails if the numbers in a row may not be the ones that are meant: one cell too many shifts all after it.
    pub(super) fn check(&self, row: &Row, separator: Separator) -> Result<()> {
        let (found, width) = (row.len(), self.width);
        if self.source == ColumnSource::Caller {
            return Ok(());
        }
        if self.source == ColumnSource::Guess {
            let first = self.axes[0].unwrap_or_default();
            let found = 3 + numbers_from(row, first + 3);
            // Between separators, a cell that is left empty shifts nothing.
            let is_gap = found < self.numbers && separator != Separator::Blanks && row.width() >= width;
            return match found == self.numbers || is_gap {
                true => Ok(()),
                false => Err(diagnostic!(
                    "it has {found} numbers, where other rows have {}; {ADVICE}",
                    self.numbers
                )),
            };
        }
        if row.offset < self.offset {
            return Err(diagnostic!("it comes before the header"));
        }
        if let Some(axis) = self.repeated {
            return Err(diagnostic!("the header has two columns for {}; {ADVICE}", AXES[axis]));
        }
        let after_y = self.axes[0].max(self.axes[1]).unwrap_or_default() + 1;
        if self.axes[2].is_none() && after_y < width && is_number(row, after_y) {
            return Err(diagnostic!("the header names x and y but no z; {ADVICE}"));
        }
        // Between blanks the last cell may be a remark of several words, but a short row may have lost any cell.
        let fits = match separator {
            _ if self.source == ColumnSource::ShortHeader => row.width() >= width,
            Separator::Blanks if found > width => !is_number(row, width - 1),
            Separator::Blanks => found == width,
            Separator::Byte(_) => found <= width,
        };
        let advice = if separator == Separator::Byte(b',') {
            "; quote the cells that have a comma in them"
        } else {
            "; if that is meant, give the option `columns` by number"
        };
        if fits {
            Ok(())
        } else {
            Err(diagnostic!("it has {found} cells, but the header has {width}{advice}"))
        }
    }
}

/// The name of each column, if the row is a header.
pub(super) fn header_cells(row: &Row, separator: Separator) -> Vec<&[u8]> {
    let mut cells: Vec<&[u8]> = (0..row.width()).map(|column| row.cell(column)).collect();
    if separator == Separator::Blanks {
        // A comment's mark, a caption such as `Format:` and a unit are words, but have no column.
        let is_caption = |cell: &&[u8]| cell.ends_with(b":") || cell.eq_ignore_ascii_case(b"columns");
        let caption = cells.iter().position(is_caption);
        let caption = caption.filter(|&at| row.is_comment() && names::axis_of(cells[at]).is_none());
        cells.drain(..caption.map_or(0, |at| at + 1));
        cells.retain(|cell| !matches!(cell, [b'#' | b'%'] | [b'/', b'/'] | [b'(' | b'[', ..]));
    }
    cells
}

fn is_number(row: &Row, column: usize) -> bool {
    numbers::parse(row.cell(column)).is_some()
}

fn numbers_from(row: &Row, first: usize) -> usize {
    (first..).take_while(|&column| is_number(row, column)).count()
}
