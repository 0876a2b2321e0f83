//! Numbers as spreadsheets show them, and whether their marks leave any doubt.

use super::rows::{Row, Separator};
use crate::error::{Result, diagnostic};
use crate::text::{self, quote};
use crate::warning::Warnings;

/// What may part thousands, and cannot be a decimal mark.
const THOUSANDS_SEPARATORS: [char; 6] = [' ', '\'', '’', '\u{A0}', '\u{202F}', '\u{2009}'];

/// A lone comma or point is a decimal mark here. [`DecimalMarks`] says whether that can be trusted.
#[inline]
pub(crate) fn parse(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell)
        .ok()
        .or_else(|| text::parse_unusual(cell))
        .or_else(|| Some(parse_grouped(cell)?.0))
}

pub(super) fn is_count(cell: &[u8]) -> bool {
    !cell.is_empty() && cell.iter().all(u8::is_ascii_digit)
}

/// Reads `1,234.5`, `1.234.567`, `1 234,5` or a typographic minus. Also gives the decimal mark that this implies.
#[cold]
fn parse_grouped(cell: &[u8]) -> Option<(f64, Option<u8>)> {
    const MAX_LENGTH: usize = 64;
    if cell.len() > MAX_LENGTH || !cell.last()?.is_ascii_digit() {
        return None;
    }
    let number = text::decode_lossy(cell);
    let (sign, digits) =
        number.strip_prefix(['-', '−', '–']).map_or((1.0, &*number), |digits| (-1.0, digits));
    let marks: Vec<char> = digits.chars().filter(|mark| !mark.is_ascii_digit()).collect();
    let last = marks.last().filter(|last| ['.', ','].contains(last));
    let decimal = last.filter(|&last| marks.iter().filter(|&mark| mark == last).count() == 1).copied();
    let (whole, fraction) = decimal.and_then(|mark| digits.split_once(mark)).unwrap_or((digits, "0"));

    let group_separator = whole.chars().find(|mark| !mark.is_ascii_digit());
    let groups: Vec<&str> = whole.split(|mark| Some(mark) == group_separator).collect();
    let is_grouped = |mark| {
        (THOUSANDS_SEPARATORS.contains(&mark) || ['.', ','].contains(&mark))
            && (1..=3).contains(&groups[0].len())
            && groups[1..].iter().all(|group| group.len() == 3)
    };
    let plain = format!("{}.{fraction}", groups.concat());
    let is_number =
        group_separator.is_none_or(is_grouped) && groups.iter().all(|group| is_count(group.as_bytes()));
    let implied =
        group_separator.and_then(|mark| [('.', b','), (',', b'.')].into_iter().find(|it| it.0 == mark));
    is_number.then_some((
        sign * plain.parse::<f64>().ok()?,
        decimal.map(|mark| mark as u8).or(implied.map(|it| it.1)),
    ))
}

/// The decimal mark of a list's coordinates.
#[derive(Default)]
pub(super) struct DecimalMarks {
    /// The mark, the first cell that has it, and where that one's row is.
    first: Option<(u8, Vec<u8>, usize)>,
    /// Whether some number shows that the mark does not part thousands, as `0,5` and `1234` do.
    is_certain: bool,
    has_whole_numbers: bool,
}

impl DecimalMarks {
    /// Takes in a cell that is a number.
    #[inline]
    pub(super) fn note(&mut self, cell: &[u8], row: &Row) -> Result<()> {
        let unsigned = cell.strip_prefix(b"-").unwrap_or(cell);
        let whole = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let mark = match &unsigned[whole..] {
            [] => {
                self.has_whole_numbers = true;
                self.is_certain |= whole > 3;
                return Ok(());
            }
            [mark @ (b'.' | b','), fraction @ ..] if is_count(fraction) => {
                self.is_certain |= !(1..=3).contains(&whole) || unsigned[0] == b'0' || fraction.len() != 3;
                Some(*mark)
            }
            _ => {
                let plain = || cell.iter().copied().find(|byte| b".,".contains(byte));
                let mark = parse_grouped(cell).map_or_else(plain, |(_, mark)| mark);
                self.is_certain |= mark.is_some();
                mark
            }
        };
        match (mark, &self.first) {
            (Some(mark), None) => self.first = Some((mark, cell.to_vec(), row.offset)),
            (Some(mark), Some((other, ..))) if mark != *other => return Err(text::mixed_decimal_marks(cell)),
            _ => {}
        }
        Ok(())
    }

    /// The coordinates' decimal mark, if they have one.
    pub(super) fn mark(&self) -> Option<u8> {
        self.first.as_ref().map(|first| first.0)
    }

    /// Spreadsheets part cells with semicolons where the comma is the decimal mark, and only there. So the other mark,
    /// if it always has three digits after it, may part thousands.
    pub(super) fn validate(&self, text: &[u8], separator: Separator, warnings: &mut Warnings) -> Result<()> {
        let usual = if separator == Separator::Byte(b';') { b',' } else { b'.' };
        let Some((_, cell, offset)) =
            self.first.as_ref().filter(|first| first.0 != usual && !self.is_certain)
        else {
            return Ok(());
        };
        let (cell, location) = (quote(cell), text::location(text, *offset));
        if self.has_whole_numbers {
            let diagnostic = diagnostic!(
                "{cell} is ambiguous, as its mark may part decimals or thousands; \
                 write the numbers with no thousands separator, and with two or four decimals"
            );
            return Err(diagnostic.at(location));
        }
        warnings.add("marks", || {
            diagnostic!("the mark in {cell} is read as a decimal mark, not as one of thousands").at(location)
        });
        Ok(())
    }
}
