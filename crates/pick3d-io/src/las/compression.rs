//! Compresses point records as LAZ.

use std::io::{self, Cursor, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::LazVlrBuilder;

use super::fields::standard_fields;
use super::vlr::{LASZIP, Vlr};

/// Where LASzip's record lists the parts of a point, each as a type, a size and a version of two bytes.
const FIRST_ITEM: usize = 34;
const WAVE_PACKET_13: u8 = 9;

/// Gives the record that says how they are compressed, and their bytes. The file has `head_size` other bytes before them.
pub(super) fn compress(
    records: &[u8],
    format: u8,
    record_size: usize,
    head_size: usize,
) -> io::Result<(Vlr, Vec<u8>)> {
    let extra_size = record_size - standard_fields(format).map_or(0, |(_, size)| size);
    let settings = LazVlrBuilder::default()
        .with_point_format(format, extra_size as u16)
        .map_err(io::Error::other)?
        .build();
    let mut description = Vec::new();
    settings.write_to(&mut description)?;
    for item in description[FIRST_ITEM..].as_chunks_mut::<6>().0 {
        // The crate gives it version 2, which is the same coding, but which LASzip refuses.
        if item[0] == WAVE_PACKET_13 {
            item[4] = 1;
        }
    }
    let vlr = Vlr::new(LASZIP, &description);

    // The points start with the place in the file of their table of chunks.
    let start = head_size + vlr.bytes.len();
    let mut file = Cursor::new(Vec::new());
    file.seek(SeekFrom::Start(start as u64))?;
    // Where overflow is checked, the encoder panics on times whose bits are far apart.
    catch_unwind(AssertUnwindSafe(|| laz::compress_buffer(&mut file, records, settings)))
        .map_err(|_| io::Error::other("its points cannot be compressed; save them as LAS"))?
        .map_err(io::Error::other)?;
    let mut points = file.into_inner();
    points.drain(..start);
    Ok((vlr, points))
}
