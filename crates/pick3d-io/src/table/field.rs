//! Where a number lies in a little-endian record.

use super::value::Value;
use crate::scalar::{ByteOrder, ScalarType};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) offset: usize,
    pub(crate) kind: ScalarType,
    /// The lowest bit and the number of bits, if it is only part of a byte.
    pub(crate) bits: Option<(u8, u8)>,
    /// What the stored number is multiplied by, and what is then added.
    pub(crate) scale: Option<[f64; 2]>,
}

impl Field {
    pub(crate) const fn new(offset: usize, kind: ScalarType) -> Self {
        Self { offset, kind, bits: None, scale: None }
    }

    pub(crate) const fn bits(offset: usize, lowest: u8, count: u8) -> Self {
        Self { bits: Some((lowest, count)), ..Self::new(offset, ScalarType::U8) }
    }

    pub(super) fn value_type(&self) -> ScalarType {
        if self.scale.is_some() { ScalarType::F64 } else { self.kind }
    }

    pub(super) fn read(&self, record: &[u8]) -> Value<'static> {
        let bytes = &record[self.offset..][..self.kind.size()];
        let float = || self.kind.read(bytes, ByteOrder::Little).unwrap_or(f64::NAN);
        match (self.bits, self.scale) {
            (Some((lowest, count)), _) => Value::Integer((bytes[0] >> lowest & ((1 << count) - 1)).into()),
            (_, Some([factor, offset])) => Value::Float(float() * factor + offset),
            _ if self.kind.is_float() => Value::Float(float()),
            _ => {
                let sign = if self.kind.is_signed() && bytes[bytes.len() - 1] >= 0x80 { -1 } else { 0 };
                Value::Integer(bytes.iter().rev().fold(sign, |value, &byte| value << 8 | i128::from(byte)))
            }
        }
    }

    /// Whether it can store the value exactly. It must have no scale.
    pub(crate) fn holds(&self, value: Value) -> bool {
        match self.bits {
            Some((_, count)) => value.integer().is_some_and(|integer| integer >> count == 0),
            None => value.fits(self.kind),
        }
    }

    /// Stores a value that it [holds](Self::holds), where the record has zeros.
    pub(crate) fn write(&self, value: Value, record: &mut [u8]) {
        let bytes = match self.kind {
            ScalarType::F32 => i128::from((value.number().unwrap_or(f64::NAN) as f32).to_bits()),
            ScalarType::F64 => i128::from(value.number().unwrap_or(f64::NAN).to_bits()),
            _ => value.integer().unwrap_or(0) << self.bits.map_or(0, |(lowest, _)| lowest),
        };
        let stored = &mut record[self.offset..][..self.kind.size()];
        stored.iter_mut().zip(bytes.to_le_bytes()).for_each(|(stored, byte)| *stored |= byte);
    }
}
