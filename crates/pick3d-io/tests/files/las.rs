use pick3d_io::Format;

use super::points::positions;
use super::*;

const OFFSET: [f64; 3] = [500_000.0, 5_400_000.0, 0.0];
/// With two extra bytes.
const RECORD_SIZES: [usize; 9] = [22, 30, 28, 36, 59, 65, 32, 38, 40];

fn stored(point: usize) -> [i32; 3] {
    let point = point as i32;
    [point * 1001, -point * point, point % 7]
}

fn expected(count: usize) -> Vec<[f64; 3]> {
    let position = |point| [0, 1, 2].map(|axis| f64::from(stored(point)[axis]) * 0.001 + OFFSET[axis]);
    (0..count).map(position).collect()
}

pub(super) fn put(file: &mut [u8], at: usize, bytes: &[u8]) {
    file[at..at + bytes.len()].copy_from_slice(bytes);
}

fn header(minor: u8, format: u8, count: usize) -> Vec<u8> {
    let size: u16 = if minor == 4 { 375 } else { 227 };
    let mut file = vec![0; size.into()];
    put(&mut file, 0, b"LASF");
    put(&mut file, 24, &[1, minor]);
    put(&mut file, 94, [size; 2].map(u16::to_le_bytes).as_flattened());
    put(&mut file, 104, &[format, RECORD_SIZES[usize::from(format)] as u8]);
    put(&mut file, if minor == 4 { 247 } else { 107 }, &(count as u32).to_le_bytes());
    let bounds = OFFSET.map(|middle| [middle + 99.0, middle - 99.0]);
    let floats = [&[0.001; 3], &OFFSET, bounds.as_flattened()].concat();
    put(&mut file, 131, &floats.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>());
    file
}

fn record(format: u8, point: usize) -> Vec<u8> {
    let mut record = vec![point as u8 & 1; RECORD_SIZES[usize::from(format)]];
    put(&mut record, 0, stored(point).map(i32::to_le_bytes).as_flattened());
    record
}

pub(super) fn plain(minor: u8, format: u8, count: usize) -> Vec<u8> {
    header(minor, format, count)
        .into_iter()
        .chain((0..count).flat_map(|point| record(format, point)))
        .collect()
}

/// Twenty points in three chunks. Where their sizes differ, an empty one lies between two.
#[cfg(feature = "laz")]
pub(super) fn compressed(minor: u8, format: u8, has_equal_chunks: bool) -> Vec<u8> {
    let items = laz::LazItemRecordBuilder::default_for_point_format_id(format, 2).unwrap();
    let builder = laz::LazVlrBuilder::new(items);
    let settings =
        if has_equal_chunks { builder.with_fixed_chunk_size(8) } else { builder.with_variable_chunk_size() }
            .build();
    let (mut file, mut description) = (header(minor, format, 20), Vec::new());
    settings.write_to(&mut description).unwrap();
    let mut title = [0; 54];
    put(&mut title, 2, b"laszip encoded");
    put(&mut title, 18, [22204, description.len() as u16].map(u16::to_le_bytes).as_flattened());
    file.extend(title.into_iter().chain(description));
    let start = file.len() as u32;
    put(&mut file, 96, [start, 1].map(u32::to_le_bytes).as_flattened());
    file[104] |= 0x80;

    let mut out = std::io::Cursor::new(file);
    out.set_position(start.into());
    let mut compressor = laz::LasZipCompressor::new(out, settings).unwrap();
    for point in 0..20 {
        for _ in [3, 14, 14].iter().filter(|&&start| start == point && !has_equal_chunks) {
            compressor.finish_current_chunk().unwrap();
        }
        compressor.compress_one(&record(format, point)).unwrap();
    }
    compressor.done().unwrap();
    compressor.into_inner().into_inner()
}

#[test]
fn millimetres_survive_at_survey_coordinates() {
    for (minor, format) in [(0, 0), (2, 3), (4, 1), (4, 6), (4, 8)] {
        let model = load(plain(minor, format, 20));
        assert_eq!((model.format(), positions(&model)), (Format::Las, expected(20)));
        assert_eq!(warnings(&model), "");
    }
}

#[test]
fn a_header_that_lies_is_not_believed() {
    let edited = |at, bytes: &[u8]| {
        let mut file = plain(2, 1, 5);
        put(&mut file, at, bytes);
        file
    };
    assert_refused(edited(107, &[255; 4]), &["cut short", "5 of its 4294967295"]);
    assert_refused(edited(96, &[255; 4]), &["cut short"]);
    assert_refused(edited(105, &[4]), &["4 bytes", "format 1"]);
    assert_refused(edited(131, &[0; 8]), &["scale"]);
    assert_refused(&plain(2, 1, 5)[..200], &["header"]);
    assert_mentions(&warnings(&load(edited(107, &[3]))), &["skipped 60 bytes"]);
    assert_mentions(&warnings(&load(edited(230, &[9]))), &["point 0", "bounds"]);
    assert_eq!(positions(&load(edited(107, &[0]))), expected(5));
}

#[cfg(feature = "laz")]
#[test]
fn a_time_that_changes_sequence_for_ever_does_not_overflow_the_stack() {
    let sound = compressed(2, 1, true);
    let start = u32::from_le_bytes(*sound[96..].first_chunk().unwrap()) as usize;
    // After the first point, which is plain, a run of equal bits can give one symbol again and again.
    let is_endless = |seed| {
        let mut file = sound[..start + 8 + RECORD_SIZES[1]].to_vec();
        put(&mut file, start, &[0; 8]);
        let mut random = fastrand::Rng::with_seed(seed);
        let filler = if random.bool() { 0xff } else { 0 };
        file.extend((0..random.usize(1..12)).map(|_| random.u8(..)).chain([filler; 2000]));
        Loader::new().load_bytes(&file, "sample").is_err_and(|error| error.to_string().contains("has no end"))
    };
    assert!((0..10).any(is_endless));
}

#[cfg(feature = "laz")]
#[test]
fn compressed_points_are_the_same_points() {
    for (format, has_equal_chunks) in
        [0, 1, 2, 3, 6, 7, 8].into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        let mut file = compressed(4, format, has_equal_chunks);
        let model = load(&file);
        assert_eq!((model.format(), positions(&model)), (Format::Laz, expected(20)), "format {format}");
        assert_refused(&file[..file.len() - 60], &["of 20", "compressed points"]);
        put(&mut file, 247, &100_000_000u32.to_le_bytes());
        assert_refused(&file, &["of 100000000", "cut short"]);
    }
}

#[cfg(not(feature = "laz"))]
#[test]
fn compressed_points_name_the_feature_that_they_need() {
    let mut file = plain(2, 1, 5);
    file[104] |= 0x80;
    assert_refused(file, &["feature `laz`"]);
}
