//! Keeps every cell of a list's points, under the names in its header.

use std::collections::HashMap;

use super::columns::{Columns, header_cells};
use super::layout::SEPARATORS;
use super::numbers;
use super::rows::{self, Row, Separator};
use crate::error::{Result, diagnostic};
use crate::scalar::ScalarType;
use crate::source::Source;
use crate::table::{AXES, COLORS, Cells, Column, Dialect, Origin, Preamble, Table};
use crate::text::{self, UTF8_BOM, decode_lossy};

/// Tells a column from the others, also under a later header that has another order.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Axis(usize),
    /// In lower case, and how many columns before it have that name.
    Name(String, usize),
    Number(usize),
}

struct NewColumn {
    key: Key,
    name: String,
    cells: Cells,
}

impl NewColumn {
    /// Spreadsheets leave such columns, of no name and no values.
    fn is_unused(&self) -> bool {
        matches!(self.key, Key::Number(_)) && self.cells.is_blank()
    }
}

pub(super) struct TableBuilder<'a> {
    text: &'a [u8],
    separator: Separator,
    source: &'a Source<'a>,
    columns: Vec<NewColumn>,
    by_key: HashMap<Key, usize>,
    rows: usize,
    /// What the last point was read by, the names that came with that, and the column of each of its cells.
    layout: Option<Columns>,
    names: Vec<String>,
    cell_columns: Vec<usize>,
    /// The first row above the points that is as wide as they are. It names the columns if no header does.
    title: Option<Row>,
    /// Where the rows are that are neither points nor headers.
    passed_over: Vec<usize>,
    has_header: bool,
    /// Where the first point's line starts.
    body: usize,
    /// Whether the lines above that would suit any of the points. A count or a different header further down does not.
    keeps_preamble: bool,
}

impl<'a> TableBuilder<'a> {
    pub(super) fn new(text: &'a [u8], separator: Separator, source: &'a Source<'a>) -> Self {
        Self {
            text,
            separator,
            source,
            columns: Vec::new(),
            by_key: HashMap::new(),
            rows: 0,
            layout: None,
            names: Vec::new(),
            cell_columns: Vec::new(),
            title: None,
            passed_over: Vec::new(),
            has_header: false,
            body: 0,
            keeps_preamble: source.on_disk,
        }
    }

    /// Takes in a row that is not a point.
    pub(super) fn pass_over(&mut self, row: &Row, layout: &Columns) {
        let is_header = layout.is_named() && layout.offset == row.offset;
        let is_count = row.len() == 1 && numbers::is_count(row.cell(0));
        self.keeps_preamble &= !is_count;
        if is_header || is_count {
            return;
        }
        self.passed_over.push(row.offset);
        if self.rows == 0 && self.title.is_none() && !row.is_comment() && row.len() >= layout.width {
            self.title = Some(row.clone());
        }
    }

    pub(super) fn push(&mut self, row: &Row, layout: &Columns) -> Result<()> {
        if self.layout.as_ref() != Some(layout) {
            self.begin(row, layout);
        }
        // Between blanks, the last named cell may be a remark of several words.
        let has_remark = self.separator == Separator::Blanks
            && (1..row.len()).contains(&self.names.len())
            && numbers::parse(row.cell(self.names.len() - 1)).is_none();
        let width = if has_remark { self.names.len() } else { row.len() };
        self.add_columns(width, layout)?;
        self.source.budget.spend_decoded(self.columns.len(), size_of::<usize>())?;
        // In `1, 2, 3, oak`, the blanks belong to the separator.
        let is_padded = layout.axes.iter().flatten().any(|&axis| row.cell_as_typed(axis) != row.cell(axis));
        for (cell, &column) in self.cell_columns.iter().enumerate().take(width) {
            let NewColumn { key, cells, .. } = &mut self.columns[column];
            match key {
                Key::Axis(_) => {}
                _ if has_remark && cell + 1 == width => {
                    cells.set(
                        self.rows,
                        &Vec::from_iter((cell..row.len()).map(|it| row.cell(it))).join(&b' '),
                    );
                }
                _ if is_padded => cells.set(self.rows, row.cell(cell)),
                _ => cells.set(self.rows, row.cell_as_typed(cell)),
            }
        }
        self.rows += 1;
        Ok(())
    }

    /// At the first point, and at the first below each later header.
    fn begin(&mut self, row: &Row, layout: &Columns) {
        if self.rows == 0 {
            self.body = line_start(self.text, row.offset);
        }
        if layout.is_named() {
            let names = self.header(layout).unwrap_or_default();
            self.keeps_preamble &= layout.axes[2].is_some() && (self.rows == 0 || names == self.names);
            self.names = names;
        } else if let Some(title) = self.title.take().filter(|title| title.len() >= row.len()) {
            self.names = names(&title, self.separator);
            self.passed_over.retain(|&offset| offset != title.offset);
        }
        self.has_header |= !self.names.is_empty();
        self.layout = Some(*layout);
        self.cell_columns.clear();
    }

    /// Reads it again, since one in a comment need not be parted as the points are.
    fn header(&self, layout: &Columns) -> Option<Vec<String>> {
        let start = line_start(self.text, layout.offset);
        [self.separator].into_iter().chain(SEPARATORS).find_map(|separator| {
            let mut found = None;
            _ = rows::each(&self.text[start..], separator, |row| {
                let own = Columns::named_by(row, separator, self.source.columns);
                found = own.filter(|own| own.axes == layout.axes).map(|_| names(row, separator));
                Err(diagnostic!("only the first row is wanted"))
            });
            found
        })
    }

    /// Finds or makes a column for each name, and for each of `width` cells.
    fn add_columns(&mut self, width: usize, layout: &Columns) -> Result<()> {
        let new_cells = self.cell_columns.len()..width.max(self.names.len());
        if new_cells.is_empty() {
            return Ok(());
        }
        let mut repeats = HashMap::new();
        for cell in new_cells {
            let name = self.names.get(cell).cloned().unwrap_or_default();
            let key = match layout.axes.iter().position(|&axis| axis == Some(cell)) {
                Some(axis) => Key::Axis(axis),
                None if name.is_empty() => Key::Number(cell),
                None => {
                    let repeat =
                        repeats.entry(name.to_lowercase()).and_modify(|count| *count += 1).or_insert(0);
                    Key::Name(name.to_lowercase(), *repeat)
                }
            };
            let column = *self.by_key.entry(key.clone()).or_insert(self.columns.len());
            if column == self.columns.len() {
                self.source.budget.spend_decoded(self.rows, size_of::<usize>())?;
                self.columns.push(NewColumn { key, name, cells: Cells::default() });
            }
            self.cell_columns.push(column);
        }
        Ok(())
    }

    /// `mark` is the decimal mark of the coordinates, and `file` is the text before it was decoded.
    pub(super) fn finish(self, mark: Option<u8>, file: &[u8]) -> Table {
        let needs_bom =
            !self.text.is_ascii() && (file.starts_with(UTF8_BOM) || str::from_utf8(file).is_err());
        let separator = if let Separator::Byte(byte) = self.separator { byte } else { b' ' };
        let decimal_mark = mark.unwrap_or(if separator == b';' { b',' } else { b'.' });
        let (preamble, among_points) = self.preamble();
        let columns = self.columns.into_iter().filter(|column| !column.is_unused());
        let columns = columns.map(|NewColumn { key, name, mut cells }| match key {
            Key::Axis(axis) if name.is_empty() => Column::axis(AXES[axis], axis, ScalarType::F64),
            Key::Axis(axis) => Column::axis(name, axis, ScalarType::F64),
            _ => {
                cells.has_decimal_commas = decimal_mark == b',';
                Column::from_text(name, cells, self.rows, None)
            }
        });
        let mut columns = Vec::from_iter(columns);
        if !self.has_header {
            name_by_convention(&mut columns, self.rows);
        }
        let mut table = Table::new(columns, self.rows, Vec::new());
        table.origin = Origin::List(
            Dialect { separator, decimal_mark, has_header: self.has_header, needs_bom },
            preamble,
        );
        table.unread.extend(among_points);
        table
    }

    /// Also names the rows further down that are no points.
    fn preamble(&self) -> (Preamble, Option<String>) {
        let (above, below) =
            self.passed_over.split_at(self.passed_over.partition_point(|&row| row < self.body));
        let name = |rows: &[usize], what| {
            let place = text::location(self.text, *rows.first()?);
            Some(match rows.len() - 1 {
                0 => format!("the {what} in {place}"),
                more => format!("the {what} in {place}, and {more} more"),
            })
        };
        let has_gap =
            self.columns.iter().skip_while(|column| !column.is_unused()).any(|column| !column.is_unused());
        let path = (self.keeps_preamble && !has_gap).then(|| self.source.path.canonicalize().ok()).flatten();
        let in_file = path.map(|path| {
            (path, decode_lossy(&self.text[..self.body]).replace("\r\n", "\n").replace('\r', "\n"))
        });
        (
            Preamble { in_file, titles: name(above, "title or comment") },
            name(below, "row that is not a point"),
        )
    }
}

fn line_start(text: &[u8], offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text[..offset]).map_or(0, |end| end + 1)
}

/// Without the mark of a comment, or the commas between its words.
fn names(header: &Row, separator: Separator) -> Vec<String> {
    let mut names = Vec::from_iter(header_cells(header, separator).into_iter().map(decode_lossy));
    if separator == Separator::Blanks {
        names.iter_mut().for_each(|name| name.truncate(name.trim_end_matches([',', ';']).len()));
    }
    if let Some(first) = names.first_mut().filter(|_| header.is_comment()) {
        let name = first.trim_start_matches(['#', '%', '/', ' ']);
        // Alone, `#` names the column of the points' numbers.
        if !name.is_empty() {
            *first = name.to_owned();
        }
    }
    names
}

/// PTS and XYZ have no header. They put an intensity, a colour or both after the position.
fn name_by_convention(columns: &mut [Column], rows: usize) {
    let Some((position, others)) = columns.split_at_mut_checked(3) else { return };
    if position.iter().any(|column| column.role.is_none())
        || others.iter().any(|column| column.kind.is_none())
    {
        return;
    }
    // Some scans of a file may have no colours.
    let is_within = |column: &Column, least: f64| {
        let mut values = (0..rows as u32).filter_map(|row| numbers::parse(column.cell(row)?.as_bytes()));
        values.all(|number| number.fract() == 0.0 && (least..=255.0).contains(&number))
    };
    let is_color = |channels: &[Column]| channels.iter().all(|channel| is_within(channel, 0.0));
    let names: &[&str] = match &*others {
        [_] => &["intensity"],
        [_, _, _] if is_color(others) => &COLORS,
        [_, _, _, alpha] if is_within(alpha, 255.0) && is_color(others) => &COLORS,
        [_, _, _, _] if is_color(&others[1..]) => &["intensity", "red", "green", "blue"],
        _ => &[],
    };
    others.iter_mut().zip(names).for_each(|(column, &name)| column.name = name.into());
}
