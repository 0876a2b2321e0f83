//! Lists of points in text: CSV as spreadsheets save it, XYZ and PTS.

mod columns;
mod layout;
mod names;
mod numbers;
mod rows;
mod table;

use columns::{ADVICE, ColumnSource, Columns};
pub(crate) use layout::Layout;
use numbers::DecimalMarks;
pub(crate) use numbers::parse as parse_number;
use rows::{Row, Separator};
use table::TableBuilder;

use crate::description::{Description, MAX_COORDINATE};
use crate::error::{Diagnostic, Result, diagnostic};
use crate::progress::PARSING;
use crate::source::Source;
use crate::table::AXES;
use crate::text::{self, LongestNumber, quote};
use crate::warning::Warnings;

/// `text` is the decoded `file`.
pub(crate) fn read(
    file: &[u8],
    text: &[u8],
    layout: Layout,
    source: &Source,
    warnings: &mut Warnings,
) -> Result<Description> {
    let Layout { separator, columns, separator_warning, column_numbers } = layout;
    let mut list = PointListReader {
        text,
        separator,
        columns,
        chosen: source.columns,
        positions: Vec::new(),
        marks: DecimalMarks::default(),
        longest: LongestNumber::default(),
        has_counts: false,
        title: None,
        starts_scan: false,
    };
    source.progress.begin(PARSING, text.len());
    let mut numbered_header = None;
    let mut table = source.with_attributes.then(|| TableBuilder::new(text, separator, source));
    rows::each(text, separator, |row| {
        source.advance_to(row.offset, || [list.positions.len(); 2])?;
        if let Some(first) = column_numbers.filter(|first| first.offset == row.offset) {
            let cause = match first.is_header {
                true => "0, 1, 2 is read as the numbers of the columns, not as a point",
                false => "0, 1, 2 is read as a point, not as the numbers of the columns",
            };
            warnings.add_at(cause, || text::location(text, row.offset));
            numbered_header = first.is_header.then(|| row.clone());
        }
        // Files that were joined repeat it.
        if numbered_header.as_ref().is_some_and(|header| row.has_same_cells(header)) {
            return Ok(());
        }
        let points = list.positions.len();
        let taken = list.take(row, warnings).and_then(|()| match &mut table {
            Some(table) if list.positions.len() > points => table.push(row, &list.columns),
            Some(table) => {
                table.pass_over(row, &list.columns);
                Ok(())
            }
            None => Ok(()),
        });
        taken.map_err(|diagnostic| diagnostic.at(text::location(text, row.offset)))
    })?;
    list.marks.validate(text, separator, warnings)?;
    if let Some(warning) = separator_warning {
        warnings.add(warning, || Diagnostic::new(warning));
    }
    list.warn_of_assumptions(source.has_extension(&["pts"]), warnings);
    let table = table.map(|table| table.finish(list.marks.mark(), file));
    Ok(Description::from_points(list.positions, list.longest.precision(), source.stem())?.with_table(table))
}

struct PointListReader<'a> {
    text: &'a [u8],
    separator: Separator,
    columns: Columns,
    chosen: Option<&'a [String; 3]>,
    positions: Vec<[f64; 3]>,
    marks: DecimalMarks,
    longest: LongestNumber,
    /// Whether a number alone on its line came before the points, as the count does in PTS.
    has_counts: bool,
    /// Where the last row before the points is, if it looks like a header that was not understood.
    title: Option<usize>,
    /// Whether the last row was such a count. Each scan has its own number of columns.
    starts_scan: bool,
}

impl PointListReader<'_> {
    fn take(&mut self, row: &Row, warnings: &mut Warnings) -> Result<()> {
        let cells = self.columns.axes.map(|column| column.map_or(&b"0"[..], |column| row.cell(column)));
        let numbers = cells.map(numbers::parse);
        let location = || text::location(self.text, row.offset);
        if let [Some(x), Some(y), Some(z)] = numbers {
            if self.columns.is_summary(row) {
                warnings.add_at("skipped a row of totals", location);
                return Ok(());
            }
            if std::mem::take(&mut self.starts_scan) && self.columns.source == ColumnSource::Guess {
                let own = Columns::guessed_from(row, 0).filter(|own| own.axes == self.columns.axes);
                self.columns = own.unwrap_or(self.columns);
            }
            if let Err(diagnostic) = self.columns.check(row, self.separator) {
                return self.refuse_unless_title(row, diagnostic, warnings);
            }
            self.columns
                .axes
                .iter()
                .flatten()
                .zip(cells)
                .try_for_each(|(_, cell)| self.marks.note(cell, row))?;
            for (cell, value) in cells.into_iter().zip([x, y, z]) {
                if value.is_finite() && value.abs() > MAX_COORDINATE {
                    return Err(diagnostic!(
                        "{} is out of range: a coordinate is at most {MAX_COORDINATE:e}",
                        quote(cell)
                    ));
                }
                if cell.iter().any(|byte| b".,".contains(byte)) {
                    self.longest.note(cell, value);
                }
            }
            self.positions.push([x, y, z]);
            return Ok(());
        }

        if self.columns.source != ColumnSource::Caller
            && let Some(columns) = Columns::named_by(row, self.separator, self.chosen)
            && (!row.is_comment() || (self.columns.is_named() && columns.width == self.columns.width))
            && (columns.doubt.is_none() || self.columns.doubt.is_some())
        {
            // Files that were joined repeat their header, and need not agree on the order.
            let source = if row.is_comment() { self.columns.source } else { columns.source };
            self.columns = Columns { source, ..columns };
            return Ok(());
        }
        let is_first = self.positions.is_empty();
        let is_below_header = self.columns.is_named() && self.columns.offset < row.offset;
        // Below a header, empty cells after a number stand for coordinates that are missing.
        let is_alone = row.len() == 1 && (row.width() == 1 || !is_below_header);
        if is_alone && numbers::is_count(row.cell(0)) && (is_first || self.has_counts) {
            (self.has_counts, self.starts_scan) = (true, true);
            return Ok(());
        }
        let given =
            numbers.iter().zip(self.columns.axes).filter(|(it, axis)| it.and(*axis).is_some()).count();
        match given {
            _ if row.is_comment() => {}
            0 if is_first => self.title = (row.len() >= self.columns.width).then_some(row.offset),
            0 => warnings.add_at("skipped a row that has no coordinates", location),
            // Such as "Survey 12".
            1 if is_first && !is_below_header => {}
            _ => {
                let axis = numbers.iter().position(Option::is_none).unwrap_or_default();
                let diagnostic = match cells[axis] {
                    [] => diagnostic!("it has no {}; fill that in, or remove the row", AXES[axis]),
                    cell => diagnostic!("expected a number for {}, found {}", AXES[axis], quote(cell)),
                };
                return self.refuse_unless_title(row, diagnostic, warnings);
            }
        }
        Ok(())
    }

    /// A row above the header is no point, whatever it holds. Nor is one that starts with a word where points do not.
    fn refuse_unless_title(&self, row: &Row, diagnostic: Diagnostic, warnings: &mut Warnings) -> Result<()> {
        let starts_with_word = self.columns.axes[0] == Some(0) && numbers::parse(row.cell(0)).is_none();
        let is_title = match self.columns.is_named() {
            true => row.offset < self.columns.offset,
            false => self.positions.is_empty() && starts_with_word && row.len() != self.columns.width,
        };
        if is_title {
            warnings
                .add_at("skipped a title that has numbers in it", || text::location(self.text, row.offset));
        }
        if is_title { Ok(()) } else { Err(diagnostic) }
    }

    /// Says which columns were taken, wherever others could have been meant.
    fn warn_of_assumptions(&self, is_pts: bool, warnings: &mut Warnings) {
        let Columns { axes, source, numbers, doubt, warning, offset, .. } = self.columns;
        if let Some(warning) = warning {
            warnings.add_at(warning, || text::location(self.text, offset));
        }
        let reason = match source {
            _ if self.chosen.is_some() => None,
            ColumnSource::Header => doubt,
            ColumnSource::ShortHeader => Some("the comment has fewer names than the rows have cells"),
            // PTS puts the position first. One label may come before three numbers.
            ColumnSource::Guess if self.title.is_some() || axes[0] > Some(1) || (numbers > 3 && !is_pts) => {
                Some("no header names x, y and z")
            }
            ColumnSource::Caller | ColumnSource::Guess => None,
        };
        let Some(reason) = reason else { return };
        let taken =
            AXES.iter().zip(axes).filter_map(|(axis, it)| Some(format!("{axis} is column {}", it? + 1)));
        warnings.add("columns", || {
            diagnostic!("{reason}, so {}; to choose others, {ADVICE}", Vec::from_iter(taken).join(", "))
        });
    }
}
