//! What one column holds in one row.

use crate::scalar::ScalarType;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    Missing,
    /// Wide enough for both `i64` and `u64`.
    Integer(i128),
    Float(f64),
    Text(&'a str),
}

impl Value<'_> {
    pub(crate) fn number(self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Float(float) => Some(float),
            Self::Missing | Self::Text(_) => None,
        }
    }

    /// Also from a float that is whole.
    pub(crate) fn integer(self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Float(float) => (float.fract() == 0.0).then_some(float as i128),
            Self::Missing | Self::Text(_) => None,
        }
    }

    /// Whether a number of this type holds it. A float holds a missing value, as NaN.
    pub(crate) fn fits(self, kind: ScalarType) -> bool {
        let bits = 8 * kind.size() as u32;
        match (self, kind) {
            (Self::Text(_), _) => false,
            (Self::Missing, _) => kind.is_float(),
            (Self::Integer(integer), ScalarType::F32) => integer as f32 as i128 == integer,
            (Self::Integer(integer), ScalarType::F64) => integer as f64 as i128 == integer,
            (Self::Float(float), ScalarType::F32) => float.is_nan() || f64::from(float as f32) == float,
            (Self::Float(_), ScalarType::F64) => true,
            _ if kind.is_signed() => self.integer().is_some_and(|it| matches!(it >> (bits - 1), 0 | -1)),
            _ => self.integer().is_some_and(|it| it >> bits == 0),
        }
    }

    /// Appends it in little-endian. What is not a number becomes NaN or 0.
    pub(crate) fn push_as(self, kind: ScalarType, out: &mut Vec<u8>) {
        let float = || self.number().unwrap_or(f64::NAN);
        match kind {
            ScalarType::F32 => out.extend((float() as f32).to_le_bytes()),
            ScalarType::F64 => out.extend(float().to_le_bytes()),
            _ => out.extend_from_slice(&self.integer().unwrap_or(0).to_le_bytes()[..kind.size()]),
        }
    }
}
