//! The chunks of a LAZ file. The `laz` crate decodes them, but believes their sizes, so those are checked here.

use std::io::{self, Cursor};
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::laszip::ChunkTable;
use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{DecompressionSelection, LazItem, LazItemType, LazVlr};

use super::header::unsigned;
use super::point_reader::Cloud;
use super::shallow::Shallow;
use crate::error::{Fault, Result, fault};

const RECORD_HEADER_SIZE: usize = 54;
const TABLE_OFFSET_SIZE: usize = 8;
/// The part of a record that holds the position, in formats 6 to 10, and how many layers that has.
const CORE_SIZE: usize = 30;
const CORE_LAYERS: usize = 9;

pub(super) fn decompress(file: &[u8], cloud: &mut Cloud) -> Result<()> {
    let count = cloud.header.count;
    cloud.source.budget.check_size(count, count)?;
    cloud.source.budget.decode(count, size_of::<[f64; 3]>())?;
    // Damage can lead the arithmetic decoder outside its tables.
    let read = catch_unwind(AssertUnwindSafe(|| read_chunks(file, cloud)));
    read.unwrap_or_else(|_| Err(damaged("they cannot be decoded")))
        .map_err(|fault| fault.at(format_args!("point {} of {count}", cloud.positions.len())))
}

fn read_chunks(file: &[u8], cloud: &mut Cloud) -> Result<()> {
    let header = cloud.header;
    let description = description(&file[..header.points.start]);
    let description = description.ok_or_else(|| damaged("no record says how they are compressed"))?;
    let settings = LazVlr::from_buffer(description).map_err(damaged)?;
    let items = settings.items();
    if items.iter().map(|item| size(item.item_type())).sum::<usize>() != header.record_size
        || items.iter().any(|item| item.size() == 0 || usize::from(item.size()) != size(item.item_type()))
    {
        return Err(damaged("their fields do not add up to the header's size of a point"));
    }

    let data = &file[header.points.clone()];
    let compressor = unsigned(description, 0, 2);
    if (compressor, items[0].item_type()) == (1, LazItemType::Point10) {
        return pointwise(data, items, header.count, cloud).map(drop);
    }
    let (mut chunks, table) = chunks_and_table(file, cloud)?;
    match (compressor, items[0].item_type()) {
        (2, LazItemType::Point10) => {
            let listed = settings.uses_variable_size_chunks().then(|| listed_counts(table, chunks.len()));
            let mut listed = listed.transpose()?.map(Vec::into_iter);
            while cloud.positions.len() < header.count {
                let count = listed.as_mut().map_or(Some(settings.chunk_size() as usize), Iterator::next);
                chunks = pointwise(chunks, items, count.ok_or_else(cut_short)?, cloud)?;
            }
        }
        (3, LazItemType::Point14) => {
            while cloud.positions.len() < header.count {
                chunks = layered(chunks, items, cloud)?;
            }
        }
        _ => return Err(damaged(format_args!("compressor {compressor} does not go with their fields"))),
    }
    Ok(())
}

/// The variable-length record in which LASzip says what it did.
fn description(head: &[u8]) -> Option<&[u8]> {
    let mut rest = &head[unsigned(head, 94, 2)..];
    loop {
        let (header, after) = rest.split_at_checked(RECORD_HEADER_SIZE)?;
        let data;
        (data, rest) = after.split_at_checked(unsigned(header, 20, 2))?;
        let is_laszip = header[2..].starts_with(LazVlr::USER_ID.as_bytes());
        if is_laszip && unsigned(header, 18, 2) == usize::from(LazVlr::RECORD_ID) {
            return Some(data);
        }
    }
}

/// The table is empty if it is lost. A writer that could not go back puts its offset at the end of the file.
fn chunks_and_table<'a>(file: &'a [u8], cloud: &Cloud) -> Result<(&'a [u8], &'a [u8])> {
    let points = &cloud.header.points;
    let chunks = points.start + TABLE_OFFSET_SIZE..points.end;
    file.get(chunks.clone()).ok_or_else(cut_short)?;
    let offset = match unsigned(file, points.start, TABLE_OFFSET_SIZE) {
        usize::MAX => unsigned(file, file.len() - TABLE_OFFSET_SIZE, TABLE_OFFSET_SIZE),
        offset => offset,
    };
    let end = if chunks.contains(&offset) { offset } else { chunks.end };
    Ok((&file[chunks.start..end], &file[end..chunks.end]))
}

fn listed_counts(table: &[u8], most_chunks: usize) -> Result<Vec<usize>> {
    if table.len() < 8 || unsigned(table, 4, 4) > most_chunks {
        return Err(damaged("the table of their chunks is lost"));
    }
    let table = ChunkTable::read(&mut Cursor::new(table), true).map_err(undecodable)?;
    Ok(table.as_ref().iter().map(|chunk| chunk.point_count as usize).filter(|&count| count > 0).collect())
}

/// Reads a chunk of formats 0 to 5, and gives what follows it.
fn pointwise<'a>(data: &'a [u8], items: &Vec<LazItem>, count: usize, cloud: &mut Cloud) -> Result<&'a [u8]> {
    let mut decoder = SequentialPointRecordDecompressor::new(Shallow::new(data));
    decoder.set_fields_from(items).map_err(damaged)?;
    decode(&mut decoder, count, cloud)?;
    Ok(decoder.into_inner().rest)
}

/// The same for formats 6 to 10. A chunk is a plain record, a count, the sizes of the layers and the layers. The decoder
/// gets one that has only the first item's.
fn layered<'a>(data: &'a [u8], items: &[LazItem], cloud: &mut Cloud) -> Result<&'a [u8]> {
    let layer_count: usize = items.iter().map(|item| layer_count(item.item_type())).sum();
    let (first, rest) = data.split_at_checked(cloud.header.record_size).ok_or_else(cut_short)?;
    let (numbers, rest) = rest.split_at_checked(4 * (1 + layer_count)).ok_or_else(cut_short)?;
    let end_of =
        |layers| (1..=layers).map(|layer| unsigned(numbers, 4 * layer, 4)).fold(0, usize::saturating_add);
    let (layers, rest) = rest.split_at_checked(end_of(layer_count)).ok_or_else(cut_short)?;

    let core = [&first[..CORE_SIZE], &numbers[..4 * (1 + CORE_LAYERS)], &layers[..end_of(CORE_LAYERS)]];
    let mut decoder = LayeredPointRecordDecompressor::new(Cursor::new(core.concat()));
    decoder.set_fields_from(&items[..1].to_vec()).map_err(damaged)?;
    // Times must stay out: they recurse here too, and layers are copied, so `Shallow` could not stop them.
    decoder.set_selection(DecompressionSelection::xy_returns_channel().decompress_z());
    decode(&mut decoder, unsigned(numbers, 0, 4), cloud).map(|()| rest)
}

fn decode<R>(decoder: &mut impl RecordDecompressor<R>, count: usize, cloud: &mut Cloud) -> Result<()> {
    let mut record = vec![0; decoder.record_size()];
    for _ in 0..count.min(cloud.header.count - cloud.positions.len()) {
        // The other fields take time too, and there can be thousands.
        cloud.source.budget.decode(1, record.len().saturating_sub(size_of::<[f64; 3]>()))?;
        decoder.decompress_next(&mut record).map_err(undecodable)?;
        cloud.push(&record)?;
    }
    Ok(())
}

fn size(item: LazItemType) -> usize {
    match item {
        LazItemType::Byte(size) | LazItemType::Byte14(size) => size.into(),
        LazItemType::Point10 => 20,
        LazItemType::Point14 => CORE_SIZE,
        LazItemType::RGB12 | LazItemType::RGB14 => 6,
        LazItemType::GpsTime | LazItemType::RGBNIR14 => 8,
        LazItemType::WavePacket13 | LazItemType::WavePacket14 => 29,
    }
}

fn layer_count(item: LazItemType) -> usize {
    match item {
        LazItemType::Point14 => CORE_LAYERS,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(size) => size.into(),
        _ => 1,
    }
}

fn undecodable(error: io::Error) -> Fault {
    if error.kind() == io::ErrorKind::UnexpectedEof { cut_short() } else { damaged(error) }
}

fn cut_short() -> Fault {
    fault!("the compressed points end here, so the file is cut short or damaged")
}

fn damaged(why: impl std::fmt::Display) -> Fault {
    fault!("the compressed points are damaged: {why}")
}
