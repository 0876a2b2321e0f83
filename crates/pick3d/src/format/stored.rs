//! How plain values lie in a record: little-endian, one after another, with no padding.

use bytemuck::Pod;
use glam::{DAffine3, DVec2, DVec3};

use super::record::{Reader, Writer};
use crate::base::{Buffer, Error};
use crate::math::Bounds;

/// A value in a record. Any change to one is a change to the format, which `docs/baking.md` describes.
pub(crate) trait Stored: Sized {
    fn write(&self, out: &mut Writer);

    fn read(input: &mut Reader<'_>) -> Result<Self, Error>;
}

/// What a large array can hold: numbers that are all of one size.
pub(crate) trait ArrayItem: Pod + Send + Sync {
    const NUMBER_SIZE: usize;
}

impl<T: ArrayItem, const N: usize> ArrayItem for [T; N] {
    const NUMBER_SIZE: usize = T::NUMBER_SIZE;
}

impl<T: ArrayItem> Stored for Buffer<T> {
    fn write(&self, out: &mut Writer) {
        out.put_array(self);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        input.take_array()
    }
}

/// Stores every field of a struct, in the order given. A value that is read must pass the test, if there is one.
macro_rules! stored_fields {
    ($name:ident { $($field:tt),* } $(if $is_sound:expr, else $why:literal)?) => {
        impl $crate::format::Stored for $name {
            fn write(&self, out: &mut $crate::format::Writer) {
                $(out.put(&self.$field);)*
            }

            fn read(input: &mut $crate::format::Reader<'_>) -> Result<Self, $crate::base::Error> {
                let value = Self { $($field: input.take()?),* };
                $(
                    let is_sound: fn(&Self) -> bool = $is_sound;
                    input.require(is_sound(&value), $why)?;
                )?
                Ok(value)
            }
        }
    };
}
pub(crate) use stored_fields;

macro_rules! stored_numbers {
    ($($number:ty),*) => {$(
        impl ArrayItem for $number {
            const NUMBER_SIZE: usize = size_of::<Self>();
        }

        impl Stored for $number {
            fn write(&self, out: &mut Writer) {
                out.put_bytes(&self.to_le_bytes());
            }

            #[inline]
            fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
                Ok(Self::from_le_bytes(bytemuck::pod_read_unaligned(input.take_bytes(size_of::<Self>())?)))
            }
        }
    )*};
}

stored_numbers!(u8, u16, u32, i32, u64, f32, f64);

impl Stored for usize {
    fn write(&self, out: &mut Writer) {
        out.put(&(*self as u64));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        input.take::<u64>()?.try_into().map_err(|_| input.damaged("a count is too large for this machine"))
    }
}

impl Stored for bool {
    fn write(&self, out: &mut Writer) {
        out.put(&u8::from(*self));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let byte = input.take::<u8>()?;
        input.require(byte <= 1, "a flag is neither 0 nor 1").map(|()| byte == 1)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.put(&self.is_some());
        self.iter().for_each(|value| value.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        input.take::<bool>()?.then(|| input.take()).transpose()
    }
}

impl<T: Stored + Copy + Default, const N: usize> Stored for [T; N] {
    fn write(&self, out: &mut Writer) {
        self.iter().for_each(|value| value.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = input.take()?;
        }
        Ok(values)
    }
}

impl Writer {
    /// Reads back as a `Vec`.
    pub(crate) fn put_list<T: Stored>(&mut self, values: &[T]) -> &mut Self {
        self.put(&values.len());
        values.iter().fold(self, Self::put)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.put_list(self);
    }

    /// It grows only as values are read, so a wild count costs no memory.
    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        (0..input.take::<usize>()?).map(|_| input.take()).collect()
    }
}

impl Stored for String {
    fn write(&self, out: &mut Writer) {
        out.put(&self.len()).put_bytes(self.as_bytes());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let length = input.take()?;
        str::from_utf8(input.take_bytes(length)?)
            .map(Self::from)
            .map_err(|_| input.damaged("a name is not UTF-8"))
    }
}

stored_fields!(DVec2 { x, y } if |vector| vector.is_finite(), else "a number is not finite");
stored_fields!(DVec3 { x, y, z } if |vector| vector.is_finite(), else "a number is not finite");

impl Stored for DAffine3 {
    fn write(&self, out: &mut Writer) {
        out.put(&self.to_cols_array());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self::from_cols(input.take()?, input.take()?, input.take()?, input.take()?))
    }
}

impl Stored for Bounds {
    fn write(&self, out: &mut Writer) {
        out.put(&self.min.cmple(self.max).all().then_some([self.min, self.max]));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(input.take::<Option<[DVec3; 2]>>()?.map_or(Self::EMPTY, |[min, max]| Self { min, max }))
    }
}
