//! Points as CSV, XYZ or other text.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use glam::DMat4;

use super::cloud::{Cloud, CloudColumn, Point};
use super::names::{self, UniqueNames};
use crate::error::diagnostic;
use crate::export::losses::Losses;
use crate::table::{AXES, Dialect, Origin, Preamble, Role, Value, is_number};
use crate::text::UTF8_BOM;
use crate::warning::Warnings;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum ListFormat {
    Csv,
    /// XYZ or TXT, which keep the separator of a list that was read, and otherwise have blanks.
    Plain,
}

pub(super) fn write(
    cloud: &Cloud,
    format: ListFormat,
    path: &Path,
    losses: &mut Losses,
    warnings: &mut Warnings,
    out: &mut dyn Write,
) -> io::Result<()> {
    let origin = cloud.only_table().map(|table| &table.origin);
    let (source, preamble) = match origin {
        Some(Origin::List(dialect, preamble)) => (Some(*dialect), Some(preamble)),
        _ => (None, None),
    };
    let header = header(cloud, source, warnings);
    let kept = source.zip(preamble).and_then(|(source, preamble)| kept_preamble(source, preamble, path));
    let mut dialect =
        dialect(cloud, &header, if kept.is_some() { ListFormat::Plain } else { format }, source);
    if format == ListFormat::Csv && dialect.needs_bom {
        out.write_all(UTF8_BOM)?;
    }
    if let Some(text) = kept {
        out.write_all(text.as_bytes())?;
        dialect.has_header = false;
    } else {
        preamble.iter().flat_map(|preamble| &preamble.titles).for_each(|titles| losses.add(titles));
    }
    // The decimals that LAS means, without the noise of multiplying by its scale.
    let denominators = [0, 1, 2].map(|axis| match origin {
        Some(Origin::Las(container)) if cloud.sets.iter().all(|set| set.to_world == DMat4::IDENTITY) => {
            container.grid.denominator(axis)
        }
        _ => None,
    });

    let mut writer = csv::WriterBuilder::new().delimiter(dialect.separator).from_writer(out);
    let mut has_formula = vec![false; header.len()];
    let mut write_text = |writer: &mut csv::Writer<_>, column: usize, text: &str| {
        if !is_formula(text) {
            return writer.write_field(text);
        }
        has_formula[column] = true;
        writer.write_field(format!("'{text}"))
    };
    if dialect.has_header {
        header.iter().enumerate().try_for_each(|(column, name)| write_text(&mut writer, column, name))?;
        writer.write_record(None::<&[u8]>)?;
    }
    let mut number = String::new();
    for point in cloud.points() {
        for (index, column) in cloud.columns.iter().enumerate() {
            if let Some(cell) = point.cell(column) {
                write_text(&mut writer, index, cell)?;
                continue;
            }
            number.clear();
            _ = match (point.value(column), column.role) {
                (Value::Float(x), Some(Role::Axis(axis))) => {
                    write!(number, "{:?}", denominators[axis].map_or(x, |power| (x * power).round() / power))
                }
                // The fewest digits that read back as the same number.
                (Value::Float(float), _) => write!(number, "{float:?}"),
                (Value::Integer(integer), _) => write!(number, "{integer}"),
                (Value::Missing | Value::Text(_), _) => Ok(()),
            };
            match dialect.decimal_mark {
                b',' => writer.write_field(number.replace('.', ","))?,
                _ => writer.write_field(&number)?,
            }
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()?;

    let guarded = header.iter().zip(has_formula).filter(|&(_, has_formula)| has_formula);
    let guarded = Vec::from_iter(guarded.map(|(name, _)| names::quoted(name)));
    if !guarded.is_empty() {
        warnings.add("formula", || {
            let columns = names::list(guarded);
            diagnostic!(
                "put ' before text that a spreadsheet would run as a formula, in the column {columns}"
            )
        });
    }
    Ok(())
}

/// Its text, if `path` is its own file and none of its cells is a formula.
fn kept_preamble<'a>(source: Dialect, preamble: &'a Preamble, path: &Path) -> Option<&'a str> {
    let (file, text) = preamble.in_file.as_ref()?;
    let mut cells =
        text.split([char::from(source.separator), '\n']).map(|cell| cell.trim_matches([' ', '"']));
    (path.canonicalize().ok()? == *file && !cells.any(is_formula)).then_some(text)
}

fn header(cloud: &Cloud, source: Option<Dialect>, warnings: &mut Warnings) -> Vec<String> {
    if source.is_some_and(|source| source.has_header) {
        return cloud.columns.iter().map(|column| column.name.clone()).collect();
    }
    let mut names = UniqueNames::new(AXES, usize::MAX);
    let header = cloud.columns.iter().enumerate().map(|(index, column)| match column.role {
        Some(Role::Axis(axis)) => AXES[axis].into(),
        _ => names.give(index, &column.name, &column.name),
    });
    let header = header.collect();
    names.warn(warnings);
    header
}

fn dialect(cloud: &Cloud, header: &[String], format: ListFormat, source: Option<Dialect>) -> Dialect {
    let starts_with_position = header.starts_with(&AXES.map(String::from));
    let default = Dialect {
        separator: b' ',
        decimal_mark: b'.',
        has_header: header.len() > AXES.len(),
        needs_bom: false,
    };
    let Dialect { separator, decimal_mark, has_header, needs_bom } = source.unwrap_or(default);
    let has_header = has_header || !starts_with_position || format == ListFormat::Csv;
    let is_word = |text: &str| !text.is_empty() && !text.contains(|it: char| it.is_whitespace() || it == '"');
    let has_word = |point: Point, column: &CloudColumn| {
        point.cell(column).map_or_else(|| point.value(column) != Value::Missing, is_word)
    };
    let is_all_words = || {
        header.iter().all(|name| is_word(name))
            && cloud.points().all(|point| cloud.columns.iter().all(|column| has_word(point, column)))
    };
    let separator = match format {
        // As spreadsheets write it where the comma is the decimal mark.
        ListFormat::Csv if separator == b';' || decimal_mark == b',' => b';',
        ListFormat::Csv => b',',
        ListFormat::Plain if separator == b' ' && !is_all_words() => b'\t',
        ListFormat::Plain => separator,
    };
    Dialect { separator, decimal_mark, has_header, needs_bom }
}

/// Text that has its `'` already is none, so saving again adds no second.
fn is_formula(text: &str) -> bool {
    let mut letters = text.trim_start().chars();
    letters.next().is_some_and(|first| "=+-@＝＋－＠".contains(first))
        && letters.next().is_some()
        && !is_number(text)
}
