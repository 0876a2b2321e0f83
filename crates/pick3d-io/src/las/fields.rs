//! The fields of each point format after the position, under the names that laspy gives them.

use crate::scalar::ScalarType::{F32, F64, I8, I16, U8, U16, U32, U64};
use crate::table::Field;

type Fields = &'static [(&'static str, Field)];

/// Formats 0 to 5.
const LEGACY: Fields = &[
    ("intensity", Field::new(12, U16)),
    ("return_number", Field::bits(14, 0, 3)),
    ("number_of_returns", Field::bits(14, 3, 3)),
    ("scan_direction_flag", Field::bits(14, 6, 1)),
    ("edge_of_flight_line", Field::bits(14, 7, 1)),
    ("classification", Field::bits(15, 0, 5)),
    ("synthetic", Field::bits(15, 5, 1)),
    ("key_point", Field::bits(15, 6, 1)),
    ("withheld", Field::bits(15, 7, 1)),
    ("scan_angle_rank", Field::new(16, I8)),
    ("user_data", Field::new(17, U8)),
    ("point_source_id", Field::new(18, U16)),
];
/// Formats 6 to 10.
const EXTENDED: Fields = &[
    ("intensity", Field::new(12, U16)),
    ("return_number", Field::bits(14, 0, 4)),
    ("number_of_returns", Field::bits(14, 4, 4)),
    ("synthetic", Field::bits(15, 0, 1)),
    ("key_point", Field::bits(15, 1, 1)),
    ("withheld", Field::bits(15, 2, 1)),
    ("overlap", Field::bits(15, 3, 1)),
    ("scanner_channel", Field::bits(15, 4, 2)),
    ("scan_direction_flag", Field::bits(15, 6, 1)),
    ("edge_of_flight_line", Field::bits(15, 7, 1)),
    ("classification", Field::new(16, U8)),
    ("user_data", Field::new(17, U8)),
    ("scan_angle", Field::new(18, I16)),
    ("point_source_id", Field::new(20, U16)),
];
const TIME: Fields = &[("gps_time", Field::new(0, F64))];
const COLOR: Fields =
    &[("red", Field::new(0, U16)), ("green", Field::new(2, U16)), ("blue", Field::new(4, U16))];
const NEAR_INFRARED: Fields = &[("nir", Field::new(0, U16))];
const WAVEFORM: Fields = &[
    ("wavepacket_index", Field::new(0, U8)),
    ("wavepacket_offset", Field::new(1, U64)),
    ("wavepacket_size", Field::new(9, U32)),
    ("return_point_wave_location", Field::new(13, F32)),
    ("x_t", Field::new(17, F32)),
    ("y_t", Field::new(21, F32)),
    ("z_t", Field::new(25, F32)),
];

/// The parts of a record, each of which starts where the last ends.
const FORMATS: [&[Fields]; 11] = [
    &[LEGACY],
    &[LEGACY, TIME],
    &[LEGACY, COLOR],
    &[LEGACY, TIME, COLOR],
    &[LEGACY, TIME, WAVEFORM],
    &[LEGACY, TIME, COLOR, WAVEFORM],
    &[EXTENDED, TIME],
    &[EXTENDED, TIME, COLOR],
    &[EXTENDED, TIME, COLOR, NEAR_INFRARED],
    &[EXTENDED, TIME, WAVEFORM],
    &[EXTENDED, TIME, COLOR, NEAR_INFRARED, WAVEFORM],
];

/// Those of a format, and the size of a record that has no extra bytes. `None` if it is not a format.
pub(crate) fn standard_fields(format: u8) -> Option<(Vec<(&'static str, Field)>, usize)> {
    let (mut fields, mut size) = (Vec::new(), 0);
    for part in *FORMATS.get(usize::from(format))? {
        fields
            .extend(part.iter().map(|&(name, field)| (name, Field { offset: size + field.offset, ..field })));
        size = fields.last().map_or(0, |(_, last)| last.offset + last.kind.size());
    }
    Some((fields, size))
}
