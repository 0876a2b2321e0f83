//! PCD, the Point Cloud Library's format. The `pcd-rs` crate believes a header's sizes, so those are checked here.

mod table;

use std::io::Read;

use pcd_rs::{DataKind, DynReader, Field, PcdMeta};
use table::TableBuilder;

use crate::description::Description;
use crate::description::motion::Trs;
use crate::error::{Diagnostic, Result, diagnostic};
use crate::progress::PARSING;
use crate::scalar::length_at;
use crate::source::Source;
use crate::text::{Scanner, quote};
use crate::warning::Warnings;

/// The best that LZF's compression can do.
const BEST_LZF_RATIO: usize = 88;

pub(crate) fn read(bytes: &[u8], source: &Source, warnings: &mut Warnings) -> Result<Description> {
    let mut scanner = Scanner::new(bytes);
    let (header, lines) = header(&mut scanner)?;
    let axes = ["x", "y", "z"].map(|axis| {
        header.field_defs.iter().position(|field| field.name.eq_ignore_ascii_case(axis) && field.count == 1)
    });
    let [Some(x), Some(y), Some(z)] = axes else {
        return Err(diagnostic!("the header must have the fields x, y and z, of one number each"));
    };
    let count = usize::try_from(header.num_points).unwrap_or(usize::MAX);
    source.progress.begin(PARSING, count);
    let mut positions = Vec::new();
    let mut table = source.with_attributes.then(|| TableBuilder::new(&header, [x, y, z]));
    let mut push = |position: Result<[f64; 3]>| {
        let point = positions.len();
        source.advance_to(point, || [point; 2])?;
        positions
            .push(position.map_err(|diagnostic| diagnostic.at(format_args!("point {point} of {count}")))?);
        Result::<()>::Ok(())
    };
    if header.data == DataKind::Ascii {
        for _ in 0..count {
            let line = scanner.rest();
            push(text_point(&mut scanner, &header, [x, y, z]).map_err(|it| it.at(scanner.location())))?;
            table.iter_mut().for_each(|table| table.push_line(line));
        }
        scanner.warn_of_decimal_commas(warnings);
        if scanner.seek_word() && scanner.rest() != b"\x1A" {
            warnings.add_at("skipped data after the points that the header counts", || scanner.location());
        }
    } else if count > 0 {
        let body = memchr::memchr(b'\n', scanner.rest()).map_or(&[][..], |end| &scanner.rest()[end + 1..]);
        check_sizes(&header, count, body, source)?;
        for record in DynReader::from_reader(lines.chain(body)).map_err(Diagnostic::new)? {
            table.iter_mut().zip(&record).for_each(|(table, record)| table.push_record(record));
            push(record.map(|record| [x, y, z].map(|axis| value(&record.0[axis]))).map_err(Diagnostic::new))?;
        }
    }

    let mut description = Description::from_points(positions, scanner.precision(), source.stem())?
        .with_table(table.map(TableBuilder::finish));
    let pose = &header.viewpoint;
    let pose = Trs::new([pose.tx, pose.ty, pose.tz], [pose.qx, pose.qy, pose.qz, pose.qw], [1.0; 3])
        .ok_or_else(|| diagnostic!("the rotation of its VIEWPOINT is not a unit quaternion"))?;
    description.nodes.iter_mut().for_each(|node| node.transform = Some(pose.matrix()));
    Ok(description)
}

/// Also gives it in the form that the crate needs. Stops before the line end after `DATA`.
fn header(scanner: &mut Scanner) -> Result<(PcdMeta, Vec<u8>)> {
    // Early files have no version.
    let mut lines = b"VERSION 0.7\n".to_vec();
    while scanner.seek_word() {
        let (keyword, values) = (scanner.word(), scanner.name());
        if !keyword.eq_ignore_ascii_case(b"DATA") {
            lines.extend([keyword, b" ", &values, b"\n"].concat());
            continue;
        }
        let data = match &*values {
            b"ascii" => DataKind::Ascii,
            b"binary" => DataKind::Binary,
            b"binary_compressed" => DataKind::BinaryCompressed,
            other => {
                return Err(diagnostic!("DATA {} is not ascii, binary or binary_compressed", quote(other)));
            }
        };
        // Told that the data is text, the crate unpacks nothing yet.
        let as_text = [&lines[..], b"DATA ascii\n"].concat();
        let reader = DynReader::from_bytes(&as_text).map_err(|error| match error {
            pcd_rs::Error::ParseError { desc, .. } => Diagnostic::new(desc).at("the header"),
            other => Diagnostic::new(other).at("the header"),
        })?;
        return Ok((
            PcdMeta { data, ..reader.meta().clone() },
            [&lines[..], b"DATA ", &values, b"\n"].concat(),
        ));
    }
    Err(diagnostic!("the header has no `DATA`; the file may be cut short"))
}

/// Read as all text is, with any line end and in `f64`.
fn text_point(scanner: &mut Scanner, header: &PcdMeta, axes: [usize; 3]) -> Result<[f64; 3]> {
    if !scanner.seek_word() {
        return Err(diagnostic!("the file is cut short"));
    }
    let mut position = [0.0; 3];
    // Padding, whose name is `_`, is not written as text.
    for (index, field) in header.field_defs.iter().enumerate().filter(|(_, field)| field.name != "_") {
        match axes.iter().position(|&axis| axis == index) {
            Some(axis) => position[axis] = scanner.coordinate()?,
            None => (0..field.count).try_for_each(|_| scanner.number().map(drop))?,
        }
    }
    if scanner.has_word() {
        Err(scanner.expected("no more values than the header lists"))
    } else {
        Ok(position)
    }
}

fn check_sizes(header: &PcdMeta, count: usize, body: &[u8], source: &Source) -> Result<()> {
    let sizes =
        header.field_defs.iter().map(|field| field.count.saturating_mul(field.kind.byte_size() as u64));
    let size = sizes.fold(0, u64::saturating_add).saturating_mul(header.num_points);
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    let is_whole = match header.data {
        DataKind::BinaryCompressed => {
            length_at(body, 0).zip(length_at(body, 4)).is_some_and(|(packed, unpacked)| {
                packed <= body.len() - 8 && unpacked == size && size / BEST_LZF_RATIO <= packed
            })
        }
        _ => size <= body.len(),
    };
    if !is_whole {
        return Err(diagnostic!("the file is cut short or damaged: its data does not hold {count} points"));
    }
    source.budget.check_size(count, count)?;
    source.budget.spend_decoded(size, usize::from(header.data == DataKind::BinaryCompressed))
}

fn value(field: &Field) -> f64 {
    match field {
        Field::I8(values) => values[0].into(),
        Field::I16(values) => values[0].into(),
        Field::I32(values) => values[0].into(),
        Field::I64(values) => values[0] as f64,
        Field::U8(values) => values[0].into(),
        Field::U16(values) => values[0].into(),
        Field::U32(values) => values[0].into(),
        Field::U64(values) => values[0] as f64,
        Field::F32(values) => values[0].into(),
        Field::F64(values) => values[0],
    }
}
