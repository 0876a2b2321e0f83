//! Lists of points in text: CSV as spreadsheets save it, XYZ and PTS.

mod columns;
mod layout;
mod numbers;
mod rows;

use columns::{ADD_HEADER, AXES, Columns};
pub(crate) use layout::Layout;
use numbers::DecimalMarks;
use rows::{Row, Separator};

use crate::description::Description;
use crate::error::{Diagnostic, Result, diagnostic};
use crate::progress::PARSING;
use crate::source::Source;
use crate::text::{self, LongestNumber, quote};
use crate::warning::Warnings;

pub(crate) fn read(
    text: &[u8],
    layout: Layout,
    source: &Source,
    warnings: &mut Warnings,
) -> Result<Description> {
    let Layout { separator, columns } = layout;
    let mut list = PointListReader {
        text,
        separator,
        columns,
        positions: Vec::new(),
        marks: DecimalMarks::default(),
        longest: LongestNumber::default(),
        has_counts: false,
        title: None,
        last_id: Some(f64::NEG_INFINITY),
    };
    source.progress.begin(PARSING, text.len());
    rows::each(text, separator, |row| {
        source.advance_to(row.offset, || [list.positions.len(); 2])?;
        list.take(row, warnings).map_err(|diagnostic| diagnostic.at(text::location(text, row.offset)))
    })?;
    list.marks.validate(text, separator, warnings)?;
    list.validate_columns(warnings)?;
    Description::from_points(list.positions, list.longest.precision(), source.stem())
}

struct PointListReader<'a> {
    text: &'a [u8],
    separator: Separator,
    columns: Columns,
    positions: Vec<[f64; 3]>,
    marks: DecimalMarks,
    longest: LongestNumber,
    /// Whether a number alone on its line came before the points, as the count does in PTS.
    has_counts: bool,
    /// Where the last row before the points is, if it looks like a header that was not understood.
    title: Option<usize>,
    /// The last point's first number, while those are whole and increasing.
    last_id: Option<f64>,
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
                if cell.iter().any(|byte| b".,".contains(byte)) {
                    self.longest.note(cell, value);
                }
            }
            self.last_id = self.last_id.filter(|&last| x > last && numbers::is_count(cells[0])).map(|_| x);
            self.positions.push([x, y, z]);
            return Ok(());
        }

        if let Some(columns) = Columns::named_by(row, self.separator)
            && (!row.is_comment() || (self.columns.is_named && columns.width == self.columns.width))
        {
            // Files that were joined repeat their header, and need not agree on the order.
            self.columns = columns;
            return Ok(());
        }
        let is_first = self.positions.is_empty();
        let is_below_header = self.columns.is_named && self.columns.offset < row.offset;
        // Below a header, empty cells after a number stand for coordinates that are missing.
        let is_alone = row.len() == 1 && (row.width() == 1 || !is_below_header);
        if is_alone && numbers::is_count(row.cell(0)) && (is_first || self.has_counts) {
            self.has_counts = true;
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
        let is_title = match self.columns.is_named {
            true => row.offset < self.columns.offset,
            false => self.positions.is_empty() && starts_with_word && row.len() != self.columns.width,
        };
        if is_title {
            warnings
                .add_at("skipped a title that has numbers in it", || text::location(self.text, row.offset));
        }
        if is_title { Ok(()) } else { Err(diagnostic) }
    }

    /// With no header the first three numbers are taken, unless there is a sign that they are the wrong ones.
    fn validate_columns(&self, warnings: &mut Warnings) -> Result<()> {
        let Columns { is_named, numbers, warning, offset, .. } = self.columns;
        let location = |offset| text::location(self.text, offset);
        if let Some(warning) = warning {
            warnings.add_at(warning, || location(offset));
        }
        if is_named {
            return Ok(());
        }
        match self.title {
            Some(title) if numbers > 3 => Err(diagnostic!(
                "the header does not say which of {numbers} numbers are x, y and z; rename those"
            )
            .at(location(title))),
            _ if numbers > 3 && self.positions.len() > 1 && self.last_id.is_some() => Err(diagnostic!(
                "the first of {numbers} numbers counts upwards, so it may be an id and not x; {ADD_HEADER}"
            )),
            _ if numbers > 3 && self.separator != Separator::Blanks => {
                warnings.add("header", || {
                    diagnostic!(
                        "there is no header, so the first three of {numbers} numbers are read as x, y and z"
                    )
                });
                Ok(())
            }
            Some(title) => {
                warnings
                    .add_at("the header does not name x, y and z, so they are read in that order", || {
                        location(title)
                    });
                Ok(())
            }
            None => Ok(()),
        }
    }
}
