//! Reads a `pick3d_array`.

use std::slice;

use pick3d::{Component, Strided};

use super::Array;
use super::pointers::span;
use crate::convert::{Matrix, component, matrix};
use crate::failure::{Failure, Outcome};

impl Array {
    pub(crate) fn present(&self) -> Option<&Self> {
        (self.component != 0 || self.count != 0 || !self.data.is_null()).then_some(self)
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    /// Its bytes, their type and their stride, for items of `width` numbers.
    fn layout(&self, width: usize, name: &str) -> Outcome<(&[u8], Component, usize)> {
        self.present().ok_or_else(|| Failure::new(super::NULL_POINTER, format!("`{name}` is absent")))?;
        let component = component(self.component)
            .map_err(|failure| Failure::invalid(format!("in `{name}`, {}", failure.message)))?;
        let size = width.saturating_mul(component.size());
        let stride = if self.stride == 0 { size } else { self.stride };
        if stride < size {
            return Err(Failure::invalid(format!(
                "`{name}` has a stride of {stride}, but items of {size} bytes"
            )));
        }
        let bytes = match span(self.count, stride, size, name)? {
            0 => &[],
            _ if self.data.is_null() => return Err(Failure::null(&format!("{name}.data"))),
            // SAFETY: the caller has `count` items this far apart, and `span` found that a slice can hold them.
            length => unsafe { slice::from_raw_parts(self.data.cast(), length) },
        };
        Ok((bytes, component, stride))
    }

    /// The items, from their number `first` on.
    fn strided_from(&self, first: usize, width: usize, name: &str) -> Outcome<Strided<'_>> {
        let (bytes, component, stride) = self.layout(width, name)?;
        let bytes = bytes.get(first * component.size()..).unwrap_or_default();
        let strided = Strided::new(bytes, component, self.count, stride);
        Ok(if self.normalized == 0 { strided } else { strided.normalized() })
    }

    pub(crate) fn strided(&self, width: usize, name: &str) -> Outcome<Strided<'_>> {
        self.strided_from(0, width, name)
    }

    pub(crate) fn items<const N: usize>(&self, name: &str) -> Outcome<Vec<[f64; N]>> {
        Ok(self.strided(N, name)?.to_vec()?)
    }

    /// An absent array has none.
    pub(crate) fn any_items<const N: usize>(&self, name: &str) -> Outcome<Vec<[f64; N]>> {
        self.present().map_or(Ok(Vec::new()), |array| array.items(name))
    }

    pub(crate) fn matrix(&self, name: &str) -> Outcome<Matrix> {
        // Checked first, since whoever counted 16 has no more than one.
        if self.present().is_some() && self.count != 1 {
            return Err(Failure::invalid(format!(
                "`{name}` must have a count of 1, for one matrix, not {}",
                self.count
            )));
        }
        Ok(matrix(self.items(name)?[0]))
    }

    /// All the numbers, for items whose width is known only now.
    pub(crate) fn numbers(&self, width: usize, name: &str) -> Outcome<Vec<f64>> {
        self.layout(width, name)?;
        let mut numbers = vec![0.0; self.count * width];
        for place in 0..width.min(numbers.len()) {
            let column = self.strided_from(place, width, name)?.to_vec::<1>()?;
            numbers[place..].iter_mut().step_by(width).zip(column).for_each(|(to, [from])| *to = from);
        }
        Ok(numbers)
    }

    pub(crate) fn integers(&self, width: usize, name: &str) -> Outcome<Vec<u32>> {
        let integer = |(index, number): (usize, f64)| match number as u32 {
            integer if f64::from(integer) == number => Ok(integer),
            _ => Err(Failure::invalid(format!(
                "item {} of `{name}` has {number}, which is not an unsigned 32-bit integer",
                index / width
            ))),
        };
        self.numbers(width, name)?.into_iter().enumerate().map(integer).collect()
    }

    pub(crate) fn bytes(&self, name: &str) -> Outcome<Vec<u8>> {
        match self.layout(1, name)? {
            (bytes, Component::U8, stride) => Ok(bytes.iter().step_by(stride).copied().collect()),
            _ => Err(Failure::invalid(format!("`{name}` must be of PICK3D_UINT8"))),
        }
    }
}
