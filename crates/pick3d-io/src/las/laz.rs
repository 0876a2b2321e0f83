//! The chunks of a LAZ file. The `laz` crate decodes them, but believes their sizes, so those are checked here.

use std::io::{self, Cursor};
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::laszip::ChunkTable;
use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{DecompressionSelection, LazItem, LazItemType, LazVlr};

use super::header::read_uint;
use super::point_reader::PointReader;
use super::stack_limit::StackLimitedReader;
use super::vlr::{LASZIP, Vlr};
use crate::error::{Diagnostic, Result, diagnostic};

const TABLE_OFFSET_SIZE: usize = 8;
/// The part of a record that holds the position, in formats 6 to 10, and how many layers that has.
const CORE_SIZE: usize = 30;
const CORE_LAYERS: usize = 9;

pub(super) fn decompress(file: &[u8], reader: &mut PointReader) -> Result<()> {
    let count = reader.header.count;
    reader.source.budget.check_size(count, count)?;
    reader.source.budget.spend_decoded(count, size_of::<[f64; 3]>())?;
    // Damage can lead the arithmetic decoder outside its tables.
    let read = catch_unwind(AssertUnwindSafe(|| read_chunks(file, reader)));
    read.unwrap_or_else(|_| Err(damaged("they cannot be decoded")))
        .map_err(|diagnostic| diagnostic.at(format_args!("point {} of {count}", reader.positions.len())))
}

fn read_chunks(file: &[u8], reader: &mut PointReader) -> Result<()> {
    let header = reader.header;
    let mut vlrs = &file[read_uint(file, 94, 2)..header.points.start];
    let laszip_vlr = std::iter::from_fn(|| Vlr::take(&mut vlrs, false)).find(|vlr| vlr.is(LASZIP));
    let laszip_vlr = laszip_vlr.ok_or_else(|| damaged("no record says how they are compressed"))?;
    let settings = LazVlr::from_buffer(laszip_vlr.data()).map_err(damaged)?;
    let items = settings.items();
    if items.iter().map(|item| size(item.item_type())).sum::<usize>() != header.record_size
        || items.iter().any(|item| item.size() == 0 || usize::from(item.size()) != size(item.item_type()))
    {
        return Err(damaged("their fields do not add up to the header's size of a point"));
    }

    let data = &file[header.points.clone()];
    let compressor = read_uint(laszip_vlr.data(), 0, 2);
    if (compressor, items[0].item_type()) == (1, LazItemType::Point10) {
        return pointwise(data, items, header.count, reader).map(drop);
    }
    let (mut chunks, table) = chunks_and_table(file, reader)?;
    let is_layered = match (compressor, items[0].item_type()) {
        (2, LazItemType::Point10) => false,
        (3, LazItemType::Point14) => true,
        _ => return Err(damaged(format_args!("compressor {compressor} does not go with their fields"))),
    };
    let listed = settings.uses_variable_size_chunks().then(|| chunk_table(table, chunks.len())).transpose();
    // Layered chunks count their own points, so they can do without the table.
    let listed = if is_layered { listed.unwrap_or_default() } else { listed? };
    let mut listed = listed.as_ref().map(|table| table.as_ref().iter());
    while reader.positions.len() < header.count {
        chunks = match listed.as_mut().map(Iterator::next) {
            // An empty chunk takes bytes too, but has no first point.
            Some(Some(chunk)) if chunk.point_count == 0 => {
                chunks.get(chunk.byte_count as usize..).ok_or_else(cut_short)?
            }
            _ if is_layered => layered(chunks, items, reader)?,
            Some(chunk) => {
                pointwise(chunks, items, chunk.ok_or_else(cut_short)?.point_count as usize, reader)?
            }
            None => pointwise(chunks, items, settings.chunk_size() as usize, reader)?,
        };
    }
    Ok(())
}

/// The table is empty if it is lost. A writer that could not go back puts its offset at the end of the file.
fn chunks_and_table<'a>(file: &'a [u8], reader: &PointReader) -> Result<(&'a [u8], &'a [u8])> {
    let points = &reader.header.points;
    let chunks = points.start + TABLE_OFFSET_SIZE..points.end;
    file.get(chunks.clone()).ok_or_else(cut_short)?;
    let offset = match read_uint(file, points.start, TABLE_OFFSET_SIZE) {
        usize::MAX => read_uint(file, file.len() - TABLE_OFFSET_SIZE, TABLE_OFFSET_SIZE),
        offset => offset,
    };
    let end = if chunks.contains(&offset) { offset } else { chunks.end };
    Ok((&file[chunks.start..end], &file[end..chunks.end]))
}

fn chunk_table(table: &[u8], most_chunks: usize) -> Result<ChunkTable> {
    if table.len() < 8 || read_uint(table, 4, 4) > most_chunks {
        return Err(damaged("the table of their chunks is lost"));
    }
    ChunkTable::read(&mut Cursor::new(table), true).map_err(undecodable)
}

/// Reads a chunk of formats 0 to 5, and gives what follows it.
fn pointwise<'a>(
    data: &'a [u8],
    items: &Vec<LazItem>,
    count: usize,
    reader: &mut PointReader,
) -> Result<&'a [u8]> {
    let mut decoder = SequentialPointRecordDecompressor::new(StackLimitedReader::new(data));
    decoder.set_fields_from(items).map_err(damaged)?;
    decode(&mut decoder, count, reader)?;
    Ok(decoder.into_inner().rest)
}

/// The same for formats 6 to 10. A chunk is a plain record, a count, the sizes of the layers and the layers. For positions
/// alone, the decoder gets one that has only the first item's.
fn layered<'a>(data: &'a [u8], items: &[LazItem], reader: &mut PointReader) -> Result<&'a [u8]> {
    let layer_count: usize = items.iter().map(|item| layer_count(item.item_type())).sum();
    let (first, rest) = data.split_at_checked(reader.header.record_size).ok_or_else(cut_short)?;
    let (numbers, rest) = rest.split_at_checked(4 * (1 + layer_count)).ok_or_else(cut_short)?;
    let end_of =
        |layers| (1..=layers).map(|layer| read_uint(numbers, 4 * layer, 4)).fold(0, usize::saturating_add);
    let (layers, rest) = rest.split_at_checked(end_of(layer_count)).ok_or_else(cut_short)?;

    let (chunk, items, selection) = if reader.records.is_some() {
        check_times(&layers[end_of(CORE_LAYERS - 1)..end_of(CORE_LAYERS)])?;
        (data[..data.len() - rest.len()].to_vec(), items, DecompressionSelection::all())
    } else {
        let core = [&first[..CORE_SIZE], &numbers[..4 * (1 + CORE_LAYERS)], &layers[..end_of(CORE_LAYERS)]];
        (core.concat(), &items[..1], DecompressionSelection::xy_returns_channel().decompress_z())
    };
    let mut decoder = LayeredPointRecordDecompressor::new(Cursor::new(chunk));
    decoder.set_fields_from(&items.to_vec()).map_err(damaged)?;
    decoder.set_selection(selection);
    decode(&mut decoder, read_uint(numbers, 0, 4), reader).map(|()| rest)
}

/// Times recurse in layers too, which are copied, so `StackLimitedReader` cannot stop them. The change of sequence is the
/// coder's last symbol, and it takes a run of set bits to give that again and again. No encoder writes it twice in a row.
fn check_times(layer: &[u8]) -> Result<()> {
    let is_endless = layer.starts_with(&[0xFF; 4]) || memchr::memmem::find(layer, &[0xFF; 8]).is_some();
    if is_endless { Err(damaged("one of them has no end")) } else { Ok(()) }
}

fn decode<R>(decoder: &mut impl RecordDecompressor<R>, count: usize, reader: &mut PointReader) -> Result<()> {
    let mut record = vec![0; decoder.record_size()];
    for _ in 0..count.min(reader.header.count - reader.positions.len()) {
        // The other fields take time too, and there can be thousands.
        reader.source.budget.spend_decoded(1, record.len().saturating_sub(size_of::<[f64; 3]>()))?;
        decoder.decompress_next(&mut record).map_err(undecodable)?;
        reader.push(&record)?;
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

fn undecodable(error: io::Error) -> Diagnostic {
    if error.kind() == io::ErrorKind::UnexpectedEof { cut_short() } else { damaged(error) }
}

fn cut_short() -> Diagnostic {
    diagnostic!("the compressed points end here, so the file is cut short or damaged")
}

fn damaged(why: impl std::fmt::Display) -> Diagnostic {
    diagnostic!("the compressed points are damaged: {why}")
}
