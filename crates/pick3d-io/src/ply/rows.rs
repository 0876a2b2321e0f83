//! The values of a PLY body, from text or binary alike.

use super::header::{Element, Property};
use crate::error::{Diagnostic, Result, diagnostic};
use crate::progress::ProgressTracker;
use crate::scalar::{ByteOrder, ScalarType, whole_number};
use crate::text::Scanner;

pub(super) trait Rows {
    /// Moves to the next row. False if the body has ended.
    fn begin_row(&mut self) -> bool;

    fn end_row(&mut self) {}

    fn value(&mut self, kind: ScalarType) -> Result<f64>;

    fn coordinate(&mut self, kind: ScalarType) -> Result<f64> {
        self.value(kind)
    }

    /// Whether an `f32` holds every value that a property of this type can have here.
    fn fits_f32(kind: ScalarType) -> bool;

    fn location(&self) -> String;

    /// How much of the file has been read.
    fn offset(&self) -> usize;

    /// How many values `property` has in this row.
    fn length(&mut self, property: &Property) -> Result<usize> {
        let Some(kind) = property.length else { return Ok(1) };
        let length = self.value(kind)?;
        whole_number(length).ok_or_else(|| diagnostic!("{length} is not the length of a list"))
    }

    fn skip(&mut self, property: &Property) -> Result<()> {
        (0..self.length(property)?).try_for_each(|_| self.value(property.value).map(drop))
    }

    /// Has `read` take each row of `element`. The count is only a promise, so nothing is sized by it.
    fn each_row(
        &mut self,
        element: &Element,
        progress: &ProgressTracker,
        mut read: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Element { name, count, properties } = element;
        // Rows of nothing take no bytes, so the end of the file would never stop them.
        if properties.is_empty() {
            return Ok(());
        }
        for row in 0..*count {
            progress.advance_to(self.offset())?;
            if !self.begin_row() {
                return Err(diagnostic!("the file is cut short: it has {row} of its {count} {name} rows")
                    .at(self.location()));
            }
            let in_row = |diagnostic: Diagnostic| diagnostic.at(format_args!("{name} {row}"));
            read(self).map_err(|diagnostic| in_row(diagnostic).at(self.location()))?;
            self.end_row();
        }
        Ok(())
    }
}

/// A row is a line. Were it only a run of words, one missing value would shift all after it.
pub(super) struct TextRows<'a> {
    pub(super) scanner: Scanner<'a>,
    /// Where the first row is that has more values than the header lists.
    pub(super) first_surplus: Option<usize>,
}

impl Rows for TextRows<'_> {
    fn begin_row(&mut self) -> bool {
        self.scanner.seek_word()
    }

    fn end_row(&mut self) {
        if self.scanner.has_word() {
            self.first_surplus.get_or_insert(self.scanner.offset());
            self.scanner.skip_line();
        }
    }

    fn value(&mut self, _: ScalarType) -> Result<f64> {
        self.scanner.number()
    }

    fn coordinate(&mut self, _: ScalarType) -> Result<f64> {
        self.scanner.coordinate()
    }

    /// What is not used may be any word, such as `True`.
    fn skip(&mut self, property: &Property) -> Result<()> {
        for _ in 0..self.length(property)? {
            if !self.scanner.has_word() {
                return Err(self.scanner.expected("a number"));
            }
            self.scanner.word();
        }
        Ok(())
    }

    fn fits_f32(_: ScalarType) -> bool {
        false
    }

    fn location(&self) -> String {
        self.scanner.location()
    }

    fn offset(&self) -> usize {
        self.scanner.offset()
    }
}

pub(super) struct BinaryRows<'a> {
    pub(super) file: &'a [u8],
    pub(super) offset: usize,
    pub(super) order: ByteOrder,
}

impl Rows for BinaryRows<'_> {
    fn begin_row(&mut self) -> bool {
        self.offset < self.file.len()
    }

    #[inline]
    fn value(&mut self, kind: ScalarType) -> Result<f64> {
        let value = kind
            .read(&self.file[self.offset..], self.order)
            .ok_or_else(|| diagnostic!("the file is cut short"))?;
        self.offset += kind.size();
        Ok(value)
    }

    fn fits_f32(kind: ScalarType) -> bool {
        kind.fits_f32()
    }

    fn location(&self) -> String {
        format!("byte {}", self.offset)
    }

    fn offset(&self) -> usize {
        self.offset
    }
}
