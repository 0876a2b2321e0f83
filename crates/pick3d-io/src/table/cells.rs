//! A column that came as text, and the type of number that it holds, if any.

use super::value::Value;
use crate::points::parse_number;
use crate::scalar::ScalarType;
use crate::text::decode_lossy;

/// How R, spreadsheets and databases write a value that is missing.
const MISSING: [&str; 5] = ["", "NA", "N/A", "#N/A", "NULL"];

#[derive(Debug, Default)]
pub(crate) struct Cells {
    text: String,
    ends: Vec<usize>,
    /// Whether the file's decimal mark is a comma.
    pub(crate) has_decimal_commas: bool,
}

impl Cells {
    /// Rows are set in increasing order. Those that are passed over are empty.
    pub(crate) fn set(&mut self, row: usize, cell: &[u8]) {
        self.ends.resize(row, self.text.len());
        match str::from_utf8(cell) {
            Ok(text) => self.text.push_str(text),
            Err(_) => self.text.push_str(&decode_lossy(cell)),
        }
        self.ends.push(self.text.len());
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(super) fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).and_then(|before| self.ends.get(before)).map_or(0, |&end| end);
        self.ends.get(row).map_or("", |&end| &self.text[start..end])
    }

    pub(super) fn value(&self, row: usize) -> Value<'_> {
        let cell = self.get(row).trim();
        match cell.strip_prefix('-').unwrap_or(cell).as_bytes() {
            // A code such as 007 is not the number 7.
            [b'0', b'0'..=b'9', ..] if !cell.contains(['.', ',']) => Value::Text(cell),
            _ if self.may_part_thousands(cell) => Value::Text(cell),
            _ => match cell.parse() {
                Ok(integer) => Value::Integer(integer),
                _ if MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) => Value::Missing,
                _ => number(cell).map_or(Value::Text(cell), Value::Float),
            },
        }
    }

    /// As `1,234` may in a file of decimal points.
    fn may_part_thousands(&self, cell: &str) -> bool {
        let other = if self.has_decimal_commas { b'.' } else { b',' };
        let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
        matches!(unsigned, [b'1'..=b'9', .., mark, _, _, _] if *mark == other && unsigned.len() <= 7)
    }

    /// `declared` if it holds every cell, or else the first of the usual types that does. Text has none.
    pub(super) fn value_type(&self, rows: usize, declared: Option<ScalarType>) -> Option<ScalarType> {
        use ScalarType::{F32, F64, I32, I64, U8, U16, U32, U64};
        let mut candidates = Vec::from_iter(declared.into_iter().chain([U8, U16, I32, U32, I64, U64, F64]));
        for value in (0..rows).map(|row| self.value(row)) {
            candidates.retain(|&kind| match value {
                Value::Float(float) if kind == F32 => is_f32_as_printed(float),
                Value::Float(_) if Some(kind) != declared => kind.is_float(),
                _ => value.fits(kind),
            });
            if candidates.is_empty() {
                break;
            }
        }
        candidates.first().copied()
    }
}

/// Whether it is what printing some `f32` gives, to however many digits.
fn is_f32_as_printed(float: f64) -> bool {
    // Any decimal of six digits comes back from an `f32`.
    let is_short = || (float * 1e6).round() / 1e6 == float && float.abs() < 1.0;
    Value::Float(float).fits(ScalarType::F32) || is_short() || {
        let shortest = format!("{float:e}");
        let decimals =
            shortest.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count() - 1;
        format!("{:.decimals$e}", float as f32) == shortest
    }
}

/// Stricter than a coordinate, since a label such as `1D3` is not a number.
fn number(cell: &str) -> Option<f64> {
    let is_plain = || !cell.contains(|letter: char| letter.is_alphabetic() && !"eE".contains(letter));
    let local = || parse_number(cell.as_bytes()).filter(|number| !number.is_nan() && is_plain());
    fast_float2::parse(cell).ok().or_else(local)
}

/// Whether a cell is one number, in any of the forms that spreadsheets show.
pub(crate) fn is_number(cell: &str) -> bool {
    number(cell.trim()).is_some()
}
