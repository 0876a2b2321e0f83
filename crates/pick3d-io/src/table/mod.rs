//! Every column that a file gives its points or vertices, kept so that they can be shown and saved.

mod cells;
mod field;
mod roles;
mod value;

pub(crate) use cells::{Cells, is_number};
pub(crate) use field::Field;
pub(crate) use roles::{AXES, COLORS, NORMALS, Role, plain_name};
pub(crate) use value::Value;

use std::path::PathBuf;

use crate::las::LasContainer;
use crate::scalar::ScalarType;
use crate::srgb;

/// A row for each of the file's vertex numbers.
#[derive(Debug, Default)]
pub(crate) struct Table {
    /// In the file's order.
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: usize,
    /// The rows of the columns that are [`Values::Stored`], one after another.
    records: Vec<u8>,
    record_size: usize,
    /// What a colour has at full strength.
    pub(crate) color_max: f64,
    pub(crate) origin: Origin,
    /// Names the parts of the file that are not read, and so cannot be saved.
    pub(crate) unread: Vec<String>,
}

/// What saving in the file's own format needs, besides the columns.
#[derive(Debug, Default)]
pub(crate) enum Origin {
    List(Dialect, Preamble),
    Ply {
        /// Whole `comment` and `obj_info` lines.
        comments: Vec<String>,
    },
    Las(LasContainer),
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub(crate) separator: u8,
    pub(crate) decimal_mark: u8,
    pub(crate) has_header: bool,
    /// Whether a CSV file needs a byte-order mark for Excel to show the same letters as in the source.
    pub(crate) needs_bom: bool,
}

/// All that a list has above its first point. Saving over the list keeps it, and a new file gets a plain header.
#[derive(Debug, Default)]
pub(crate) struct Preamble {
    /// The list's canonical path, and the text. There are none if that would not fit the points that are saved.
    pub(crate) in_file: Option<(PathBuf, String)>,
    /// Names what it has besides the header.
    pub(crate) titles: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Column {
    /// As the file has it. It may be empty, or repeat.
    pub(crate) name: String,
    /// A type that holds each of its values. Text has none.
    pub(crate) kind: Option<ScalarType>,
    pub(crate) role: Option<Role>,
    values: Values,
}

#[derive(Debug)]
enum Values {
    /// The geometry has them.
    Positions,
    Stored(Field),
    Text(Cells),
}

impl Column {
    pub(crate) fn axis(name: impl Into<String>, axis: usize, kind: ScalarType) -> Self {
        Self { name: name.into(), kind: Some(kind), role: Some(Role::Axis(axis)), values: Values::Positions }
    }

    pub(crate) fn stored(name: impl Into<String>, field: Field) -> Self {
        Self { name: name.into(), kind: Some(field.value_type()), role: None, values: Values::Stored(field) }
    }

    /// It has the `declared` type, unless that would lose some of the cells' digits.
    pub(crate) fn from_text(
        name: impl Into<String>,
        cells: Cells,
        rows: usize,
        declared: Option<ScalarType>,
    ) -> Self {
        Self {
            name: name.into(),
            kind: cells.value_type(rows, declared),
            role: None,
            values: Values::Text(cells),
        }
    }

    /// Its text in a row, if it came as text.
    pub(crate) fn cell(&self, row: u32) -> Option<&str> {
        match &self.values {
            Values::Text(cells) => Some(cells.get(row as usize)),
            _ => None,
        }
    }
}

impl Table {
    pub(crate) fn new(columns: Vec<Column>, rows: usize, records: Vec<u8>) -> Self {
        let record_size = records.len().checked_div(rows).unwrap_or(0);
        let mut table = Self { columns, rows, records, record_size, ..Self::default() };
        table.assign_roles();
        table
    }

    pub(crate) fn record(&self, row: u32) -> &[u8] {
        &self.records[row as usize * self.record_size..][..self.record_size]
    }

    /// That of one of its own columns. A position is missing, and so is a row past the end.
    pub(crate) fn value<'a>(&self, column: &'a Column, row: u32) -> Value<'a> {
        match &column.values {
            _ if row as usize >= self.rows => Value::Missing,
            Values::Positions => Value::Missing,
            Values::Stored(field) => field.read(self.record(row)),
            Values::Text(cells) if column.kind.is_none() => Value::Text(cells.get(row as usize)),
            Values::Text(cells) => cells.value(row as usize),
        }
    }

    /// By its name, in any letter case.
    pub(crate) fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn column_for(&self, role: Role) -> Option<&Column> {
        self.columns.iter().find(|column| column.role == Some(role))
    }

    /// Linear red, green and blue, and alpha.
    pub(crate) fn color(&self, row: u32) -> Option<[f32; 4]> {
        let channel = |channel| {
            let value = self.value(self.column_for(Role::Color(channel))?, row).number();
            Some((value.filter(|value| !value.is_nan())? / self.color_max).clamp(0.0, 1.0) as f32)
        };
        let [red, green, blue] = [channel(0)?, channel(1)?, channel(2)?].map(srgb::to_linear);
        Some([red, green, blue, channel(3).unwrap_or(1.0)])
    }
}
