//! Finds each column a place in a new LAS record: a standard field that holds it exactly, or else extra bytes.

use super::cloud::{Cloud, CloudColumn, Point};
use super::names::{UniqueNames, list, quoted};
use crate::error::diagnostic;
use crate::export::losses::Losses;
use crate::las::{ExtraContent, ExtraField, standard_fields};
use crate::table::{AXES, COLORS, Field, Role, Value, plain_name};
use crate::warning::Warnings;

/// The point formats of LAS 1.4 that have no waveforms.
const PLAIN: u8 = 6;
const WITH_COLOR: u8 = 7;
const WITH_NEAR_INFRARED: u8 = 8;
/// What colours and intensities have at full strength.
const FULL: f64 = u16::MAX as f64;
/// What laspy calls the bytes that hold flags. It cannot read extra bytes of the same name.
const FLAG_BYTES: [&str; 2] = ["bit_fields", "classification_flags"];

pub(super) struct LasLayout<'a> {
    pub(super) format: u8,
    pub(super) record_size: usize,
    standard: Vec<(Field, Filling<'a>)>,
    extra: Vec<(String, ExtraContent, &'a CloudColumn)>,
}

/// What goes in a standard field.
enum Filling<'a> {
    Same(&'a CloudColumn),
    /// Stretched to 16 bits.
    Color(&'a CloudColumn),
    /// Likewise, from the range of its values.
    Intensity(&'a CloudColumn, [f64; 2]),
    /// A point that has no return number is the first of one.
    One,
}

impl<'a> LasLayout<'a> {
    pub(super) fn of(cloud: &'a Cloud, losses: &mut Losses, warnings: &mut Warnings) -> Self {
        let column_for = |field: &str| {
            let color = COLORS.iter().position(|&name| name == field).map(Role::Color);
            let role = color.or((field == "intensity").then_some(Role::Intensity));
            let is_named = |column: &CloudColumn| plain_name(&column.name) == plain_name(field);
            cloud.columns.iter().find(|column| column.role == role && (role.is_some() || is_named(column)))
        };
        let format = match (column_for("red"), column_for("nir")) {
            (None, _) => PLAIN,
            (Some(_), None) => WITH_COLOR,
            (Some(_), Some(_)) => WITH_NEAR_INFRARED,
        };
        let (fields, record_size) = standard_fields(format).unwrap_or_default();
        let reserved = Vec::from_iter(fields.iter().map(|&(name, _)| name).chain(AXES).chain(FLAG_BYTES));
        let mut names = UniqueNames::new(reserved.iter().copied(), ExtraField::MAX_NAME_LENGTH);
        let mut layout = Self { format, record_size, standard: Vec::new(), extra: Vec::new() };

        let mut placed = Vec::new();
        for (name, field) in fields {
            let column = column_for(name);
            let exact = column.filter(|column| cloud.points().all(|point| holds(&field, column, point)));
            let filling = match (column, exact) {
                (Some(column), _) if matches!(column.role, Some(Role::Color(_))) => {
                    Some(Filling::Color(column))
                }
                (_, Some(column)) => Some(Filling::Same(column)),
                (Some(column), _) if name == "intensity" => {
                    Some(Filling::Intensity(column, range(cloud, column)))
                }
                _ => matches!(name, "return_number" | "number_of_returns").then_some(Filling::One),
            };
            layout.standard.extend(filling.map(|filling| (field, filling)));
            exact.inspect(|column| names.note(&column.name, name));
            placed.extend(exact);
        }

        for (index, column) in cloud.columns.iter().enumerate() {
            if matches!(column.role, Some(Role::Axis(_))) || placed.iter().any(|&it| std::ptr::eq(it, column))
            {
                continue;
            }
            let Some(content) = layout.make_room(cloud, column) else {
                losses.add(format!(
                    "the column {}, for which the extra bytes have no room",
                    quoted(&column.name)
                ));
                continue;
            };
            let is_reserved = reserved.iter().any(|name| name.eq_ignore_ascii_case(&column.name));
            let wanted = if is_reserved { format!("source_{}", column.name) } else { column.name.clone() };
            layout.extra.push((names.give(index, &column.name, &wanted), content, column));
        }
        names.warn(warnings);
        let texts = layout.extra.iter().filter(|(.., column)| column.kind.is_none());
        let texts = Vec::from_iter(texts.map(|(name, ..)| quoted(name)));
        if !texts.is_empty() {
            warnings.add("text", || {
                diagnostic!(
                    "saved the text of {} as plain bytes, since LAS has no type for text",
                    list(texts)
                )
            });
        }
        layout
    }

    /// Lengthens the record for a column, if it can.
    fn make_room(&mut self, cloud: &Cloud, column: &CloudColumn) -> Option<ExtraContent> {
        let offset = self.record_size;
        let (content, size) = match column.kind {
            Some(kind) => (ExtraContent::Number(Field::new(offset, kind)), kind.size()),
            None => {
                let longest =
                    cloud.points().filter_map(|point| point.cell(column)).map(str::len).fold(1, usize::max);
                let length = ExtraField::text_length(longest)?;
                (ExtraContent::Text { offset, length }, length.into())
            }
        };
        let has_room = self.extra.len() < ExtraField::MAX_COUNT && u16::try_from(offset + size).is_ok();
        has_room.then_some(content).inspect(|_| self.record_size += size)
    }

    pub(super) fn extra_fields(&self) -> Vec<ExtraField> {
        self.extra
            .iter()
            .map(|(name, content, _)| ExtraField { name: name.clone(), content: *content })
            .collect()
    }

    /// Writes all but the position in a record of zeros.
    pub(super) fn fill(&self, record: &mut [u8], point: Point) {
        let stretched = |column, [least, most]: [f64; 2]| {
            let share = point.value(column).number().map_or(0.0, |number| (number - least) / (most - least));
            Value::Integer(((share * FULL).round() as u16).into())
        };
        for (field, filling) in &self.standard {
            let value = match *filling {
                Filling::Same(column) => point.value(column),
                Filling::Color(column) => stretched(column, [0.0, point.table().color_max]),
                Filling::Intensity(column, range) => stretched(column, range),
                Filling::One => Value::Integer(1),
            };
            field.write(value, record);
        }
        for &(_, content, column) in &self.extra {
            match content {
                ExtraContent::Number(field) => field.write(point.value(column), record),
                ExtraContent::Text { offset, .. } => {
                    let text = point.cell(column).unwrap_or_default().as_bytes();
                    record[offset..][..text.len()].copy_from_slice(text);
                }
            }
        }
    }
}

/// Whether the point's value can be had back from the field.
fn holds(field: &Field, column: &CloudColumn, point: Point) -> bool {
    match (point.value(column), column.role) {
        (Value::Missing, Some(Role::Color(_))) => true,
        (value, Some(Role::Color(_))) => {
            let most = point.table().color_max;
            [255.0, FULL].contains(&most)
                && value.integer().is_some_and(|it| (0..=most as i128).contains(&it))
        }
        (value, _) => field.holds(value),
    }
}

fn range(cloud: &Cloud, column: &CloudColumn) -> [f64; 2] {
    let numbers =
        cloud.points().filter_map(|point| point.value(column).number()).filter(|number| number.is_finite());
    numbers.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], number| {
        [least.min(number), most.max(number)]
    })
}
