//! The header of a LAS file.

use std::ops::Range;

use super::fields::standard_fields;
use super::grid::Grid;
use crate::error::{Result, diagnostic};

/// The least size of a header, and that of version 1.4.
pub(super) const SIZE: usize = 227;
pub(super) const SIZE_1_4: usize = 375;

pub(super) struct Header {
    pub(super) is_compressed: bool,
    pub(super) count: usize,
    pub(super) format: u8,
    pub(super) record_size: usize,
    /// Where the points are in the file.
    pub(super) points: Range<usize>,
    /// Where the record of the waveforms starts.
    pub(super) waveforms: Option<usize>,
    pub(super) has_external_waveforms: bool,
    /// Where they start, and how many there are.
    pub(super) extended_vlrs: Option<(usize, usize)>,
    pub(super) grid: Grid,
    /// For each axis, the greatest coordinate and then the least.
    bounds: [[f64; 2]; 3],
}

/// A little-endian number of `size` bytes, which must be there.
pub(super) fn read_uint(bytes: &[u8], at: usize, size: usize) -> usize {
    let value = bytes[at..at + size].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    usize::try_from(value).unwrap_or(usize::MAX)
}

pub(super) fn write_uint(bytes: &mut [u8], at: usize, size: usize, value: usize) {
    bytes[at..at + size].copy_from_slice(&(value as u64).to_le_bytes()[..size]);
}

pub(super) fn read_float(bytes: &[u8], at: usize) -> f64 {
    f64::from_le_bytes(bytes[at..].as_chunks().0[0])
}

impl Header {
    /// Whether the header at the start of `bytes` has the fields of version 1.4.
    pub(super) fn is_1_4(bytes: &[u8]) -> bool {
        bytes[25] >= 4 && read_uint(bytes, 94, 2) >= SIZE_1_4
    }

    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        let cut_short =
            |within| diagnostic!("the file is cut short {within}").at(format_args!("byte {}", bytes.len()));
        if bytes.len() < SIZE {
            return Err(cut_short("within its header"));
        }
        let field = |at, size| read_uint(bytes, at, size);
        let float = |at| read_float(bytes, at);
        let (major, minor, size, start) = (bytes[24], bytes[25], field(94, 2), field(96, 4));
        if major != 1 {
            return Err(diagnostic!(
                Unsupported,
                "is LAS version {major}.{minor}, and only version 1 is read"
            ));
        }
        if size < SIZE || start < size {
            return Err(diagnostic!(
                "its header has {size} bytes and its points start at {start}, which cannot be"
            ));
        }
        if start > bytes.len() {
            return Err(cut_short("before its points"));
        }

        let (format, record_size) = (bytes[104] & 0x3F, field(105, 2));
        let (_, least) =
            standard_fields(format).ok_or_else(|| diagnostic!("{format} is not a LAS point format"))?;
        if record_size < least {
            return Err(diagnostic!(
                "its points have {record_size} bytes, but those of format {format} need {least}"
            ));
        }
        let [scale, offset] = [131, 155].map(|at| [0, 8, 16].map(|axis| float(at + axis)));
        if !scale.iter().all(|scale| scale.is_normal()) || !offset.iter().all(|offset| offset.is_finite()) {
            return Err(diagnostic!("its scale {scale:?} and offset {offset:?} cannot place points"));
        }

        let is_1_4 = Self::is_1_4(bytes);
        // Where the old count is given, the standard lets it prevail.
        let count =
            Some(field(107, 4)).filter(|&count| count > 0 || !is_1_4).unwrap_or_else(|| field(247, 8));
        let waveforms = (minor >= 3 && size >= SIZE + 8 && bytes[6] & 2 != 0).then(|| field(SIZE, 8));
        let extended_vlrs = (is_1_4 && field(243, 4) > 0).then(|| (field(235, 8), field(243, 4)));
        let end =
            waveforms.into_iter().chain(extended_vlrs.map(|(start, _)| start)).filter(|&end| end >= start);
        Ok(Self {
            is_compressed: bytes[104] & 0xC0 != 0,
            count,
            format,
            record_size,
            points: start..end.fold(bytes.len(), usize::min),
            waveforms,
            has_external_waveforms: minor >= 3 && bytes[6] & 4 != 0,
            extended_vlrs,
            grid: Grid { scale, offset },
            bounds: [179, 195, 211].map(|at| [float(at), float(at + 8)]),
        })
    }

    /// Writers round the bounds, or leave them at zero.
    pub(super) fn bounds_hold(&self, position: [f64; 3]) -> bool {
        let holds = |axis: usize| {
            let [most, least] = self.bounds[axis];
            let slack = 2.0 * self.grid.scale[axis].abs() + 0.01 * (most - least);
            (least - slack..=most + slack).contains(&position[axis])
        };
        (0..3).all(holds) || self.bounds == [[0.0; 2]; 3]
    }
}
