//! LAS point clouds, versions 1.0 to 1.4, and their compressed form, LAZ.

#[cfg(feature = "laz")]
mod compression;
mod container;
mod extra_bytes;
mod fields;
mod grid;
mod header;
#[cfg(feature = "laz")]
mod laz;
mod point_reader;
#[cfg(feature = "laz")]
mod stack_limit;
mod table;
mod vlr;

pub(crate) use container::LasContainer;
pub(crate) use extra_bytes::{ExtraContent, ExtraField};
pub(crate) use fields::standard_fields;
pub(crate) use grid::Grid;
use header::Header;
use point_reader::PointReader;

use crate::description::Description;
use crate::error::{Result, diagnostic};
use crate::format::Format;
use crate::progress::PARSING;
use crate::source::Source;
use crate::warning::Warnings;

pub(crate) fn read(bytes: &[u8], source: &Source, warnings: &mut Warnings) -> Result<(Format, Description)> {
    let header = Header::read(bytes)?;
    let records = source.with_attributes.then(Vec::new);
    let mut reader = PointReader { header: &header, source, positions: Vec::new(), records };
    source.progress.begin(PARSING, header.count);
    let format = if header.is_compressed {
        decompress(bytes, &mut reader).map(|()| Format::Laz)
    } else {
        read_records(bytes, &mut reader, warnings).map(|()| Format::Las)
    }?;
    // Neither form has a checksum, so this is the only sign of damage.
    if let Some(point) = reader.positions.iter().position(|&position| !header.bounds_hold(position)) {
        let cause = "lies outside the header's bounds, so the file may be damaged";
        warnings.add_at(cause, || format!("point {point}"));
    }
    let precision = header.grid.scale.map(f64::abs).into_iter().fold(0.0, f64::max) / 2.0;
    let table = reader.records.map(|records| table::read(bytes, &header, records));
    Ok((format, Description::from_points(reader.positions, precision, source.stem())?.with_table(table)))
}

fn read_records(bytes: &[u8], reader: &mut PointReader, warnings: &mut Warnings) -> Result<()> {
    let &Header { mut count, record_size, ref points, .. } = reader.header;
    let held = points.len() / record_size;
    if held < count {
        let diagnostic = diagnostic!("the file is cut short: it has {held} of its {count} points");
        return Err(diagnostic.at(format_args!("byte {}", bytes.len())));
    }
    if count == 0 && held > 0 && points.len().is_multiple_of(record_size) {
        // A program that streams its output cannot go back to fill in the count.
        warnings.add("count", || {
            diagnostic!("the header counts no points, so the {held} that follow it were read")
        });
        count = held;
    } else if held > count {
        let surplus = points.len() - count * record_size;
        warnings.add("surplus", || diagnostic!("skipped {surplus} bytes after the last of {count} points"));
    }
    reader.source.budget.check_size(count, count)?;
    reader.positions.reserve_exact(count);
    reader.records.iter_mut().for_each(|records| records.reserve_exact(count * record_size));
    bytes[points.clone()].chunks_exact(record_size).take(count).try_for_each(|record| reader.push(record))
}

#[cfg(feature = "laz")]
use {compression::compress, laz::decompress};

#[cfg(not(feature = "laz"))]
fn decompress(_: &[u8], _: &mut PointReader) -> Result<()> {
    Err(crate::error::needs_feature("LAZ", "laz"))
}

#[cfg(not(feature = "laz"))]
fn compress(_: &[u8], _: u8, _: usize, _: usize) -> std::io::Result<(vlr::Vlr, Vec<u8>)> {
    Err(std::io::Error::other(crate::error::needs_feature("LAZ", "laz")))
}
