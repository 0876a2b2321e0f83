//! Keeps every field of an E57 scan's points, in a second pass.

use e57::{PointCloud, RecordDataType, RecordName, RecordValue};

use super::{Reader, damaged};
use crate::budget::Budget;
use crate::error::Result;
use crate::scalar::ScalarType;
use crate::table::{AXES, Column, Field, Table, Value};

pub(super) fn read(reader: &mut Reader, scan: &PointCloud, budget: &Budget) -> Result<Table> {
    let axes = AXES.into_iter().enumerate().map(|(axis, name)| Column::axis(name, axis, ScalarType::F64));
    let (mut columns, mut size) = (Vec::from_iter(axes), 0);
    let kinds = scan.prototype.iter().map(|record| {
        let (name, field) = (name(&record.name)?, field(&record.data_type, size));
        columns.push(Column::stored(name, field));
        size += field.kind.size();
        Some(field.kind)
    });
    let kinds = Vec::from_iter(kinds);

    let (rows, mut records) = (scan.records as usize, Vec::new());
    budget.spend_decoded(rows, size)?;
    for point in reader.pointcloud_raw(scan).map_err(damaged)? {
        for (value, kind) in point.map_err(damaged)?.iter().zip(&kinds) {
            kind.iter().for_each(|&kind| stored(value).push_as(kind, &mut records));
        }
    }

    let mut table = Table::new(columns, rows, records);
    let red_max = scan.color_limits.as_ref().and_then(|limits| limits.red_max.as_ref());
    let red_max = red_max.filter(|max| !matches!(max, RecordValue::ScaledInteger(_)));
    table.color_max =
        red_max.and_then(|max| stored(max).number()).filter(|&max| max > 0.0).unwrap_or(table.color_max);
    let has_system = reader.coordinate_metadata().is_some_and(|system| !system.is_empty());
    table.unread.extend(has_system.then(|| "the coordinate system".into()));
    table.unread.extend((!reader.images().is_empty()).then(|| "the images".into()));
    table.unread.extend(has_notes(scan).then(|| "the notes on the scanner and the scan".into()));
    Ok(table)
}

fn has_notes(scan: &PointCloud) -> bool {
    let texts = [
        &scan.description,
        &scan.sensor_vendor,
        &scan.sensor_model,
        &scan.sensor_serial,
        &scan.sensor_hw_version,
        &scan.sensor_sw_version,
        &scan.sensor_fw_version,
    ];
    texts.into_iter().flatten().any(|text| !text.is_empty())
        || [&scan.acquisition_start, &scan.acquisition_end].into_iter().any(Option::is_some)
        || [scan.temperature, scan.humidity, scan.atmospheric_pressure].iter().any(Option::is_some)
}

fn stored(value: &RecordValue) -> Value<'static> {
    match *value {
        RecordValue::Single(float) => Value::Float(float.into()),
        RecordValue::Double(float) => Value::Float(float),
        RecordValue::ScaledInteger(integer) | RecordValue::Integer(integer) => Value::Integer(integer.into()),
    }
}

fn field(data_type: &RecordDataType, at: usize) -> Field {
    let narrowest = |range: [i64; 2]| {
        use ScalarType::{I16, I32, I64, U8, U16, U32};
        let holds = |&kind: &ScalarType| range.iter().all(|&end| Value::Integer(end.into()).fits(kind));
        Field::new(at, [U8, U16, I16, I32, U32].into_iter().find(holds).unwrap_or(I64))
    };
    match *data_type {
        RecordDataType::Single { .. } => Field::new(at, ScalarType::F32),
        RecordDataType::Double { .. } => Field::new(at, ScalarType::F64),
        RecordDataType::Integer { min, max } => narrowest([min, max]),
        RecordDataType::ScaledInteger { min, max, scale, offset } => {
            Field { scale: Some([scale, offset]), ..narrowest([min, max]) }
        }
    }
}

/// Positions have none, since the geometry has them, and it has only the valid ones.
fn name(name: &RecordName) -> Option<&str> {
    Some(match name {
        RecordName::CartesianX
        | RecordName::CartesianY
        | RecordName::CartesianZ
        | RecordName::CartesianInvalidState => return None,
        RecordName::SphericalRange => "spherical_range",
        RecordName::SphericalAzimuth => "spherical_azimuth",
        RecordName::SphericalElevation => "spherical_elevation",
        RecordName::SphericalInvalidState => "spherical_invalid_state",
        RecordName::Intensity => "intensity",
        RecordName::IsIntensityInvalid => "is_intensity_invalid",
        RecordName::ColorRed => "red",
        RecordName::ColorGreen => "green",
        RecordName::ColorBlue => "blue",
        RecordName::IsColorInvalid => "is_color_invalid",
        RecordName::RowIndex => "row_index",
        RecordName::ColumnIndex => "column_index",
        RecordName::ReturnCount => "return_count",
        RecordName::ReturnIndex => "return_index",
        RecordName::TimeStamp => "time_stamp",
        RecordName::IsTimeStampInvalid => "is_time_stamp_invalid",
        RecordName::Unknown { name, .. } => name,
    })
}
