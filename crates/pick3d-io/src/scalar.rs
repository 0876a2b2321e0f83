//! The number types of binary files.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScalarType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl ScalarType {
    #[inline]
    pub(crate) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub(crate) fn is_signed(self) -> bool {
        !matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// Whether an `f32` holds every value of this type.
    pub(crate) fn fits_f32(self) -> bool {
        !matches!(self, Self::I32 | Self::U32 | Self::I64 | Self::U64 | Self::F64)
    }

    /// The value at the start of `bytes`, if they hold a whole one. An `f64` is exact up to 2⁵³.
    #[inline]
    pub(crate) fn read(self, bytes: &[u8], order: ByteOrder) -> Option<f64> {
        macro_rules! read {
            ($type:ty) => {
                (match order {
                    ByteOrder::Little => <$type>::from_le_bytes(*bytes.first_chunk()?),
                    ByteOrder::Big => <$type>::from_be_bytes(*bytes.first_chunk()?),
                }) as f64
            };
        }
        Some(match self {
            Self::I8 => read!(i8),
            Self::U8 => read!(u8),
            Self::I16 => read!(i16),
            Self::U16 => read!(u16),
            Self::I32 => read!(i32),
            Self::U32 => read!(u32),
            Self::I64 => read!(i64),
            Self::U64 => read!(u64),
            Self::F32 => read!(f32),
            Self::F64 => read!(f64),
        })
    }
}

/// The little-endian `u32` at `offset`, as GLB and STL give their lengths.
pub(crate) fn length_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

/// `value` as a count or an index, if it is one.
#[inline]
pub(crate) fn whole_number(value: f64) -> Option<usize> {
    let whole = value as usize;
    (whole as f64 == value).then_some(whole)
}
