//! Points as binary PLY.

use std::io::{self, Write};

use super::cloud::{Cloud, CloudColumn, Point};
use super::names::{UniqueNames, quoted};
use crate::error::diagnostic;
use crate::export::losses::Losses;
use crate::ply::type_name;
use crate::scalar::ScalarType;
use crate::table::{AXES, COLORS, NORMALS, Origin, Role};
use crate::warning::Warnings;

#[derive(Clone, Copy)]
enum Encoding {
    Exact(ScalarType),
    ColorByte,
}

pub(super) fn write(
    cloud: &Cloud,
    losses: &mut Losses,
    warnings: &mut Warnings,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    let comments = cloud.only_table().and_then(|table| match &table.origin {
        Origin::Ply { comments } => Some(comments),
        _ => None,
    });
    comments.into_iter().flatten().try_for_each(|comment| writeln!(out, "{comment}"))?;
    writeln!(out, "element vertex {}", cloud.len())?;

    let is_from_ply = comments.is_some();
    let usual_name = |column: &CloudColumn| match column.role? {
        Role::Axis(axis) => Some(AXES[axis]),
        _ if is_from_ply => None,
        Role::Color(channel) => Some(COLORS[channel]),
        Role::Normal(axis) => Some(NORMALS[axis]),
        Role::Intensity => None,
    };
    let mut names = UniqueNames::new(cloud.columns.iter().filter_map(usual_name), usize::MAX);
    let mut columns = Vec::from_iter(cloud.columns.iter().enumerate());
    // Some readers take the first three properties for the position.
    columns
        .sort_by_key(|(_, column)| if let Some(Role::Axis(axis)) = column.role { axis } else { AXES.len() });
    let (mut properties, mut is_rounded) = (Vec::new(), false);
    for (index, column) in columns {
        let Some(kind) = column.kind else {
            losses.add(format!("the text column {}", quoted(&column.name)));
            continue;
        };
        let mut name = usual_name(column).map(str::to_owned);
        let mut wanted = column.name.clone();
        // Most readers take any colour to run from 0 to 255, whatever its type.
        if let Some(usual) = name.take_if(|_| matches!(column.role, Some(Role::Color(_)))) {
            writeln!(out, "property uchar {usual}")?;
            properties.push((column, Encoding::ColorByte));
            if cloud.points().map(|point| channel(point, column)).all(|it| f64::from(it as u8) == it) {
                continue;
            }
            (wanted, is_rounded) = (format!("source_{usual}"), true);
        }
        let kind = if is_from_ply { kind } else { usual_type(cloud, column, kind) };
        let word = wanted.replace(
            |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter),
            "_",
        );
        let name = name.unwrap_or_else(|| names.give(index, &column.name, &word));
        writeln!(out, "property {} {name}", type_name(kind))?;
        properties.push((column, Encoding::Exact(kind)));
    }
    writeln!(out, "end_header")?;
    if is_rounded {
        warnings.add("colours", || {
            diagnostic!("rounded the colours to 8 bits, as PLY readers expect, and kept their own values too")
        });
    }
    names.warn(warnings);

    let mut row = Vec::new();
    cloud.points().try_for_each(|point| {
        row.clear();
        for &(column, encoding) in &properties {
            match encoding {
                Encoding::Exact(kind) => point.value(column).push_as(kind, &mut row),
                Encoding::ColorByte => row.push(channel(point, column).round() as u8),
            }
        }
        out.write_all(&row)
    })
}

/// Few readers know 64-bit integers.
fn usual_type(cloud: &Cloud, column: &CloudColumn, own: ScalarType) -> ScalarType {
    let is_double = matches!(own, ScalarType::I64 | ScalarType::U64)
        && cloud.points().all(|point| point.value(column).fits(ScalarType::F64));
    if is_double { ScalarType::F64 } else { own }
}

/// A channel from 0 to 255, not yet rounded. One that is missing is 0.
fn channel(point: Point, column: &CloudColumn) -> f64 {
    point.value(column).number().map_or(0.0, |number| number * 255.0 / point.table().color_max)
}
