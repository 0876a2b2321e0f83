//! Lines and aligned tables for a terminal. All text is escaped on its way in.

use std::{iter, mem};

use unicode_width::UnicodeWidthStr;

use super::escape;

const GAP: &str = "  ";
/// A longer cell pushes the rest of its row along, so that one huge name does not pad every row.
const MAX_COLUMN_WIDTH: usize = 64;

/// A column's heading, and the side that its cells keep to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Column {
    Left(&'static str),
    Right(&'static str),
}

impl Column {
    fn heading(self) -> &'static str {
        let (Self::Left(heading) | Self::Right(heading)) = self;
        heading
    }
}

/// Text that is waiting to be printed. Rows in a run with the same columns form one table.
#[derive(Default)]
pub(crate) struct Text {
    finished: String,
    columns: &'static [Column],
    rows: Vec<Vec<String>>,
    /// The widths under the table's latest heading; empty before its first.
    widths: Vec<usize>,
}

impl Text {
    pub(crate) fn line(&mut self, line: &str) {
        self.start_table(&[]);
        self.finished += &escape::in_text(line);
        self.finished.push('\n');
    }

    /// Adds a row, which may stop short of the last columns.
    pub(crate) fn row(&mut self, columns: &'static [Column], cells: impl IntoIterator<Item = String>) {
        self.start_table(columns);
        self.rows.push(cells.into_iter().map(|cell| escape::in_text(&cell)).collect());
    }

    /// The text so far. A table can go on afterwards, and repeats its heading if it must widen.
    pub(super) fn take(&mut self) -> String {
        self.lay_out_rows();
        mem::take(&mut self.finished)
    }

    fn start_table(&mut self, columns: &'static [Column]) {
        if self.columns != columns {
            self.lay_out_rows();
            self.columns = columns;
            self.widths.clear();
        }
    }

    fn lay_out_rows(&mut self) {
        let rows = mem::take(&mut self.rows);
        let headings: Vec<_> = self.columns.iter().map(|column| column.heading().to_owned()).collect();
        let mut widths = self.widths.clone();
        widths.resize(headings.len(), 0);
        for row in iter::once(&headings).chain(&rows) {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().clamp(*width, MAX_COLUMN_WIDTH);
            }
        }
        if widths != self.widths {
            self.widths = widths;
            if headings.iter().any(|heading| !heading.is_empty()) {
                self.lay_out(&headings);
            }
        }
        rows.iter().for_each(|row| self.lay_out(row));
    }

    fn lay_out(&mut self, row: &[String]) {
        let cells = row.iter().zip(self.columns).zip(&self.widths).map(|((cell, column), width)| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            match column {
                Column::Left(_) => format!("{cell}{padding}"),
                Column::Right(_) => format!("{padding}{cell}"),
            }
        });
        self.finished += cells.collect::<Vec<_>>().join(GAP).trim_end();
        self.finished.push('\n');
    }
}

#[cfg(test)]
mod tests {
    use super::{Column, Text};

    const COLUMNS: &[Column] = &[Column::Left("name"), Column::Right("n")];

    #[test]
    fn wide_characters_do_not_break_the_alignment() {
        let mut text = Text::default();
        text.row(COLUMNS, ["椅子椅子", "1"].map(String::from));
        text.row(COLUMNS, ["door", "100"].map(String::from));
        assert_eq!(text.take(), "name        n\n椅子椅子    1\ndoor      100\n");
    }

    #[test]
    fn a_streamed_table_repeats_its_heading_only_when_it_widens() {
        let mut text = Text::default();
        let parts = ["a", "b", "longer"].map(|name| {
            text.row(COLUMNS, [name, "1"].map(String::from));
            text.take()
        });
        assert_eq!(parts, ["name  n\na     1\n", "b     1\n", "name    n\nlonger  1\n"]);
    }
}
