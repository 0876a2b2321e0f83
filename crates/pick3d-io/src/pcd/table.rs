//! Keeps every field of a PCD file's points.

use pcd_rs::{DataKind, DynRecord, FieldDef, PcdMeta, ValueKind};

use crate::scalar::ScalarType;
use crate::table::{AXES, COLORS, Cells, Column, Field, Table, Value};
use crate::text::Scanner;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Axis(usize),
    Padding,
    /// Blue, green, red and perhaps alpha, as the bytes of one number.
    PackedColor {
        channels: usize,
    },
    Numbers,
}

pub(super) struct TableBuilder<'a> {
    fields: Vec<(&'a FieldDef, Content)>,
    is_text: bool,
    rows: usize,
    records: Vec<u8>,
    /// In text, those of each of the numbers. They are made at the first point, which shows that the counts are real.
    cells: Vec<Cells>,
}

impl<'a> TableBuilder<'a> {
    /// `axes` are the fields of x, y and z.
    pub(super) fn new(header: &'a PcdMeta, axes: [usize; 3]) -> Self {
        let fields = header.field_defs.iter().enumerate().map(|(index, field)| {
            let is_packed = field.count == 1 && field.kind.byte_size() == 4;
            let content = match (axes.iter().position(|&axis| axis == index), &*field.name) {
                (Some(axis), _) => Content::Axis(axis),
                (_, "_") => Content::Padding,
                (_, name @ ("rgb" | "rgba")) if is_packed => Content::PackedColor { channels: name.len() },
                _ => Content::Numbers,
            };
            (field, content)
        });
        let is_text = header.data == DataKind::Ascii;
        Self { fields: fields.collect(), is_text, rows: 0, records: Vec::new(), cells: Vec::new() }
    }

    /// Takes in the point at the start of `text`, which is known to be whole.
    pub(super) fn push_line(&mut self, text: &[u8]) {
        let (mut scanner, mut column) = (Scanner::new(text), 0);
        scanner.seek_word();
        for &(field, content) in &self.fields {
            match content {
                Content::Padding => {}
                Content::Axis(_) => _ = scanner.number(),
                Content::PackedColor { .. } => {
                    let number = scanner.number().unwrap_or(0.0);
                    Value::Float(number).push_as(scalar_type(field.kind), &mut self.records);
                }
                Content::Numbers => (0..field.count).for_each(|_| {
                    if column == self.cells.len() {
                        self.cells.push(Cells::default());
                    }
                    self.cells[column].set(self.rows, scanner.word());
                    column += 1;
                }),
            }
        }
        self.rows += 1;
    }

    pub(super) fn push_record(&mut self, record: &DynRecord) {
        for (values, &(_, content)) in record.0.iter().zip(&self.fields) {
            macro_rules! push {
                ($($kind:ident)*) => {
                    match values {
                        _ if matches!(content, Content::Axis(_) | Content::Padding) => {}
                        $(pcd_rs::Field::$kind(all) => self.records.extend(all.iter().flat_map(|it| it.to_le_bytes())),)*
                    }
                };
            }
            push!(I8 I16 I32 I64 U8 U16 U32 U64 F32 F64);
        }
        self.rows += 1;
    }

    pub(super) fn finish(self) -> Table {
        let (mut columns, mut offset, mut cells) = (Vec::new(), 0, self.cells.into_iter());
        for (field, content) in self.fields.into_iter().filter(|_| self.rows > 0) {
            let kind = scalar_type(field.kind);
            match content {
                Content::Padding => {}
                Content::Axis(axis) => columns.push(Column::axis(AXES[axis], axis, kind)),
                Content::PackedColor { channels } => {
                    let channel =
                        |(name, byte)| Column::stored(name, Field::new(offset + byte, ScalarType::U8));
                    columns.extend(COLORS.into_iter().zip([2, 1, 0, 3]).take(channels).map(channel));
                    offset += kind.size();
                }
                Content::Numbers => columns.extend((0..field.count).map(|index| {
                    let name =
                        if field.count == 1 { field.name.clone() } else { format!("{}_{index}", field.name) };
                    if self.is_text {
                        return Column::from_text(
                            name,
                            cells.next().unwrap_or_default(),
                            self.rows,
                            Some(kind),
                        );
                    }
                    offset += kind.size();
                    Column::stored(name, Field::new(offset - kind.size(), kind))
                })),
            }
        }
        Table::new(columns, self.rows, self.records)
    }
}

fn scalar_type(kind: ValueKind) -> ScalarType {
    match kind {
        ValueKind::I8 => ScalarType::I8,
        ValueKind::U8 => ScalarType::U8,
        ValueKind::I16 => ScalarType::I16,
        ValueKind::U16 => ScalarType::U16,
        ValueKind::I32 => ScalarType::I32,
        ValueKind::U32 => ScalarType::U32,
        ValueKind::I64 => ScalarType::I64,
        ValueKind::U64 => ScalarType::U64,
        ValueKind::F32 => ScalarType::F32,
        ValueKind::F64 => ScalarType::F64,
    }
}
