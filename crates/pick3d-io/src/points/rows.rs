//! The rows of a list, and their cells.

use std::ops::Range;

use crate::error::{Diagnostic, Result, diagnostic};
use crate::text::{self, UTF8_BOM};

const OPENING: &[u8] = b"([{";
const CLOSING: &[u8] = b")]}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    /// One between cells, which may be empty or quoted.
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    /// Where it starts in the text.
    pub(super) offset: usize,
    bytes: Vec<u8>,
    cells: Vec<Range<usize>>,
    /// How many cells there are up to the last that is not empty.
    filled: usize,
    /// The cells before they were trimmed, unless blanks part them.
    record: csv::ByteRecord,
}

impl Row {
    /// Without the empty cells at its end.
    pub(super) fn len(&self) -> usize {
        self.filled
    }

    /// With them.
    pub(super) fn width(&self) -> usize {
        self.cells.len()
    }

    /// Trimmed, and empty past the end.
    #[inline]
    pub(super) fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |range| &self.bytes[range.clone()])
    }

    /// With the blanks and quotation marks that are part of it.
    pub(super) fn cell_as_typed(&self, column: usize) -> &[u8] {
        let cell = self.cell(column);
        self.record.get(column).filter(|typed| trim(typed) == cell).unwrap_or(cell)
    }

    pub(super) fn has_same_cells(&self, other: &Self) -> bool {
        self.bytes == other.bytes && self.cells == other.cells
    }

    /// A spreadsheet's errors start with `#` too, and stand for a value that is lost.
    pub(super) fn is_comment(&self) -> bool {
        match self.cell(0) {
            b"#N/A" | [b'#', b'A'..=b'Z', .., b'A'..=b'Z' | b'0', b'!' | b'?'] => false,
            first => {
                first.starts_with(b"#")
                    || first == b"%"
                    || first.starts_with(b"% ")
                    || first.starts_with(b"//")
            }
        }
    }

    fn fill<'a>(&mut self, offset: usize, cells: impl Iterator<Item = &'a [u8]>) {
        (self.offset, self.filled) = (offset, 0);
        self.bytes.clear();
        self.cells.clear();
        for cell in cells.map(trim) {
            self.cells.push(self.bytes.len()..self.bytes.len() + cell.len());
            self.bytes.extend_from_slice(cell);
            if !cell.is_empty() {
                self.filled = self.cells.len();
            }
        }
        if self.bytes.last().is_some_and(|byte| !byte.is_ascii_digit()) && self.filled >= 3 {
            self.strip_brackets();
        }
    }

    /// Only those round the whole row: in accounts, `(1.5)` is a negative number.
    fn strip_brackets(&mut self) {
        // Such as numpy's `array`.
        let word = self.cell(0).iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if !self.cell(0).get(word).is_some_and(|byte| OPENING.contains(byte)) {
            return;
        }
        let start =
            word + self.bytes[word..].iter().take_while(|it| OPENING.contains(it) || **it == b' ').count();
        let tail = self.bytes[start..]
            .iter()
            .rev()
            .take_while(|byte| CLOSING.contains(byte) || b" ,;".contains(byte));
        let end = self.bytes.len() - tail.count();
        let is_closed = self.bytes[end..].iter().any(|byte| CLOSING.contains(byte));
        if is_closed && !self.bytes[start..end].iter().any(|it| OPENING.contains(it) || CLOSING.contains(it))
        {
            self.cells.retain(|cell| cell.end > start && cell.start < end);
            self.cells.iter_mut().for_each(|cell| *cell = cell.start.max(start)..cell.end.min(end));
            self.filled = self.cells.len();
        }
    }
}

/// Gives `take` each row that is not empty.
pub(super) fn each(
    text: &[u8],
    separator: Separator,
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut row = Row::default();
    let Separator::Byte(byte) = separator else {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]) {
            row.fill(start, words(&text[start..end]));
            start = end + 1;
            if row.len() > 0 {
                take(&row)?;
            }
        }
        return Ok(());
    };

    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(byte).from_reader(text);
    let (mut record, mut start) = (csv::ByteRecord::new(), 0);
    while reader.read_byte_record(&mut record).map_err(Diagnostic::new)? {
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_ascii_start();
        row.fill(end - written.len(), record.iter());
        std::mem::swap(&mut row.record, &mut record);
        start = end;
        if has_unclosed_quote(written.trim_ascii_end(), byte) {
            let diagnostic =
                diagnostic!("a quotation mark is not closed, so the rows after it would be lost");
            return Err(diagnostic.at(text::location(text, row.offset)));
        }
        if row.len() > 0 {
            take(&row)?;
        }
    }
    Ok(())
}

/// A quoted cell may hold line ends, but then its closing mark is there, and is the last thing in the cell.
fn has_unclosed_quote(written: &[u8], separator: u8) -> bool {
    if memchr::memchr2(b'\n', b'\r', written).is_none() {
        return false;
    }
    let marks: Vec<usize> = memchr::memchr_iter(b'"', written).collect();
    let closes = |at: usize| written.get(at + 1).is_none_or(|&next| [separator, b'"', b' '].contains(&next));
    marks.len() % 2 == 1 || !marks.into_iter().skip(1).step_by(2).all(closes)
}

/// A word in quotation marks may hold blanks.
fn words(mut line: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        line = line.trim_ascii_start();
        let quoted =
            line.strip_prefix(b"\"").and_then(|rest| memchr::memchr(b'"', rest)).map_or(0, |at| at + 2);
        let length =
            line[quoted..].iter().position(u8::is_ascii_whitespace).map_or(line.len(), |at| quoted + at);
        let word;
        (word, line) = line.split_at(length);
        (length > 0).then_some(word)
    })
}

/// Without blanks, the byte-order mark of a file that was joined on, or quotation marks that came after a blank.
#[inline]
fn trim(mut cell: &[u8]) -> &[u8] {
    if let [b'+'..=b'z', .., b'+'..=b'z'] = cell {
        return cell;
    }
    loop {
        cell = match cell.trim_ascii() {
            [0xC2, 0xA0, rest @ ..] | [rest @ .., 0xC2, 0xA0] | [b'"', rest @ .., b'"'] => rest,
            cell => match cell.strip_prefix(UTF8_BOM) {
                Some(rest) => rest,
                None => return cell,
            },
        };
    }
}
