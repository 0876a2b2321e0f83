//! Points as binary PLY.

use std::io::{self, Write};

use super::cloud::{Cloud, CloudColumn};
use super::names::{UniqueNames, quoted};
use crate::export::losses::Losses;
use crate::ply::type_name;
use crate::scalar::ScalarType;
use crate::table::{AXES, COLORS, NORMALS, Origin, Role, Value};
use crate::warning::Warnings;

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
    let mut properties = Vec::new();
    for (index, column) in columns {
        let Some(kind) = column.kind else {
            losses.add(format!("the text column {}", quoted(&column.name)));
            continue;
        };
        let kind = if is_from_ply { kind } else { usual_type(cloud, column, kind) };
        let word = column.name.replace(
            |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter),
            "_",
        );
        let name = usual_name(column).map_or_else(|| names.give(index, &column.name, &word), str::to_owned);
        writeln!(out, "property {} {name}", type_name(kind))?;
        properties.push((column, kind));
    }
    writeln!(out, "end_header")?;
    names.warn(warnings);

    let mut row = Vec::new();
    cloud.points().try_for_each(|point| {
        row.clear();
        properties.iter().for_each(|&(column, kind)| point.value(column).push_as(kind, &mut row));
        out.write_all(&row)
    })
}

/// Few readers know 64-bit integers, and most take a colour that is a float to run from 0 to 1.
fn usual_type(cloud: &Cloud, column: &CloudColumn, own: ScalarType) -> ScalarType {
    let usual = match (column.role, own) {
        (Some(Role::Color(_)), _)
            if cloud.tables().all(|table| table.color_max == 255.0) && own.is_float() =>
        {
            ScalarType::U8
        }
        (_, ScalarType::I64 | ScalarType::U64) => ScalarType::F64,
        _ => return own,
    };
    let mut values = cloud.points().map(|point| point.value(column));
    if values.all(|value| value == Value::Missing || value.fits(usual)) { usual } else { own }
}
