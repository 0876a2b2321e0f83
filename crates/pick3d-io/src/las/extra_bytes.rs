//! The record that describes what follows a point's standard fields.

use super::header::read_float;
use crate::scalar::ScalarType::{self, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::table::Field;
use crate::text::decode_lossy;

const DESCRIPTOR_SIZE: usize = 192;
/// In the order of their numbers, from 1. Pairs and then triples of them follow.
const TYPES: [ScalarType; 10] = [U8, I8, U16, I16, U32, I32, U64, I64, F32, F64];
/// Bits of a descriptor's options. Untyped bytes have their length there instead.
const HAS_SCALE: u8 = 8;
const HAS_OFFSET: u8 = 16;
/// LAS has no type for text. It goes in untyped bytes that have this description, and is padded with zeros.
const TEXT: &[u8] = b"UTF-8 text";

pub(crate) struct ExtraField {
    pub(crate) name: String,
    pub(crate) content: ExtraContent,
}

#[derive(Clone, Copy)]
pub(crate) enum ExtraContent {
    Number(Field),
    Text { offset: usize, length: u8 },
}

impl ExtraField {
    /// In bytes.
    pub(crate) const MAX_NAME_LENGTH: usize = 31;
    /// How many descriptors one record has room for.
    pub(crate) const MAX_COUNT: usize = u16::MAX as usize / DESCRIPTOR_SIZE;

    /// A length with room for so many bytes of text. laspy reads any length as options too, and fails on a scale.
    pub(crate) fn text_length(longest: usize) -> Option<u8> {
        (u8::try_from(longest).ok()?..=u8::MAX).find(|length| length & (HAS_SCALE | HAS_OFFSET) == 0)
    }

    /// Those in `start..end` of a point's record. Each byte that is not described is one.
    pub(super) fn read_all(descriptors: &[u8], start: usize, end: usize) -> Vec<Self> {
        let (mut fields, mut offset) = (Vec::new(), start);
        for descriptor in descriptors.as_chunks::<DESCRIPTOR_SIZE>().0 {
            let (number, options) = (usize::from(descriptor[2]), descriptor[3]);
            let (kind, count) = match number {
                0 => (U8, usize::from(options)),
                1..=30 => (TYPES[(number - 1) % 10], (number - 1) / 10 + 1),
                _ => break,
            };
            if offset + count * kind.size() > end {
                break;
            }
            let name = decode_lossy(up_to_zero(&descriptor[4..36]));
            if number == 0 && up_to_zero(&descriptor[160..]) == TEXT {
                fields.push(Self { name, content: ExtraContent::Text { offset, length: options } });
            } else {
                fields.extend((0..count).map(|index| {
                    let given = |bit: u8, at| {
                        (number > 0 && options & bit != 0).then(|| read_float(descriptor, at + 8 * index))
                    };
                    let (factor, shift) = (given(HAS_SCALE, 112), given(HAS_OFFSET, 136));
                    let scale = factor.or(shift).map(|_| [factor.unwrap_or(1.0), shift.unwrap_or(0.0)]);
                    Self {
                        name: if count == 1 { name.clone() } else { format!("{name}_{index}") },
                        content: ExtraContent::Number(Field {
                            scale,
                            ..Field::new(offset + index * kind.size(), kind)
                        }),
                    }
                }));
            }
            offset += count * kind.size();
        }
        fields.extend((offset..end).map(|offset| Self {
            name: format!("extra_byte_{}", offset - start),
            content: ExtraContent::Number(Field::new(offset, U8)),
        }));
        fields
    }

    pub(super) fn descriptor(&self) -> [u8; DESCRIPTOR_SIZE] {
        let mut descriptor = [0; DESCRIPTOR_SIZE];
        descriptor[4..][..self.name.len()].copy_from_slice(self.name.as_bytes());
        match self.content {
            ExtraContent::Number(field) => {
                descriptor[2] =
                    TYPES.iter().position(|&kind| kind == field.kind).map_or(0, |index| index as u8 + 1);
            }
            ExtraContent::Text { length, .. } => {
                descriptor[3] = length;
                descriptor[160..][..TEXT.len()].copy_from_slice(TEXT);
            }
        }
        descriptor
    }
}

pub(super) fn up_to_zero(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}
