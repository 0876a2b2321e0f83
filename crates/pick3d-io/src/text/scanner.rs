//! A cursor over the words of a text, which allocates nothing and counts lines only for a message.

use std::borrow::Cow;

use super::digits::LongestNumber;
use super::encoding::{UTF8_BOM, quote};
use super::location::location;
use super::number;
use crate::error::{Diagnostic, Result, diagnostic};
use crate::warning::Warnings;

/// Lines end in LF, CR LF or CR. A `#` where a word could start makes the rest of the line a comment, and a
/// backslash at the end of a line continues it.
pub(crate) struct Scanner<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    saw_decimal_point: bool,
    /// The offset of the first coordinate with a decimal comma.
    decimal_comma: Option<usize>,
    longest: LongestNumber,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            rest: text,
            saw_decimal_point: false,
            decimal_comma: None,
            longest: LongestNumber::default(),
        }
    }

    /// All that has not been read.
    #[inline]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    pub(crate) fn advance(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
    }

    pub(crate) fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The present line, for a message. Costs a pass over the text.
    pub(crate) fn location(&self) -> String {
        self.location_of(self.offset())
    }

    pub(crate) fn location_of(&self, offset: usize) -> String {
        location(self.text, offset)
    }

    /// Moves to the next word, on this line or a later one. False at the end of the text.
    #[inline]
    pub(crate) fn seek_word(&mut self) -> bool {
        loop {
            match self.rest {
                [] => return false,
                [b'\n' | b'\r', rest @ ..] => self.rest = rest,
                _ => {
                    if self.has_word() {
                        return true;
                    }
                    self.skip_comment();
                }
            }
        }
    }

    /// Moves to the next word of this line. False if it has no more.
    #[inline]
    pub(crate) fn has_word(&mut self) -> bool {
        loop {
            match self.rest {
                [b' ' | b'\t', rest @ ..] => self.rest = rest,
                [b'-'..=b'9' | b'a'..=b'z', ..] => return true,
                [] | [b'\n' | b'\r' | b'#', ..] => return false,
                rest => match unusual_blank_length(rest) {
                    0 => return true,
                    length => self.advance(length),
                },
            }
        }
    }

    /// The next word of this line, which is empty if there is none.
    #[inline]
    pub(crate) fn word(&mut self) -> &'a [u8] {
        if !self.has_word() {
            return &[];
        }
        let length = (1..self.rest.len()).find(|&i| is_blank(&self.rest[i..])).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(length);
        word
    }

    /// Whether a number that is `length` bytes long ends here, with nothing stuck to it but a comment.
    #[inline]
    pub(crate) fn number_ends_after(&self, length: usize) -> bool {
        match &self.rest[length..] {
            [] | [b' ' | b'\n' | b'\r' | b'\t', ..] => true,
            // `1.#INF` is not 1 and a comment.
            [b'#', ..] => !self.rest[..length].ends_with(b"."),
            rest => is_blank(rest),
        }
    }

    /// The next word of this line as a number, correctly rounded.
    #[inline]
    pub(crate) fn number(&mut self) -> Result<f64> {
        if self.has_word()
            && let Ok((value, length)) = fast_float2::parse_partial(self.rest)
            && self.number_ends_after(length)
        {
            self.advance(length);
            return Ok(value);
        }
        let word = self.word();
        number::parse_unusual(word).ok_or_else(|| expected("a number", word))
    }

    /// A number that places a vertex. These must agree on their decimal mark: beside `1.5`, the comma of
    /// `1,234` could as well part thousands.
    #[inline]
    pub(crate) fn coordinate(&mut self) -> Result<f64> {
        self.has_word();
        let start = self.rest;
        let value = self.number()?;
        let written = &start[..start.len() - self.rest.len()];
        match written.iter().find(|&&byte| byte == b'.' || byte == b',') {
            Some(b'.') => self.saw_decimal_point = true,
            Some(_) => self.decimal_comma = self.decimal_comma.or(Some(self.offset())),
            None => return Ok(value),
        }
        self.longest.note(written, value);
        if self.saw_decimal_point && self.decimal_comma.is_some() {
            return Err(mixed_decimal_marks(written));
        }
        Ok(value)
    }

    #[inline]
    pub(crate) fn position(&mut self) -> Result<[f64; 3]> {
        Ok([self.coordinate()?, self.coordinate()?, self.coordinate()?])
    }

    /// How far writing them may have moved the coordinates that have been read.
    pub(crate) fn precision(&self) -> f64 {
        self.longest.precision()
    }

    pub(crate) fn warn_of_decimal_commas(&self, warnings: &mut Warnings) {
        if let Some(offset) = self.decimal_comma {
            warnings.add_at("commas in coordinates are read as decimal marks", || self.location_of(offset));
        }
    }

    /// The rest of this line, trimmed. Names such as `Material #25` are common, so here a comment needs a
    /// blank on both sides of its `#`.
    pub(crate) fn name(&mut self) -> Cow<'a, [u8]> {
        let mut name = Cow::Borrowed(&[][..]);
        loop {
            let (line, continues) = self.take_line();
            let stands_alone = |&i: &usize| {
                line[..i].last().is_none_or(u8::is_ascii_whitespace)
                    && line.get(i + 1).is_none_or(u8::is_ascii_whitespace)
            };
            let end = memchr::memchr_iter(b'#', line).find(stands_alone).unwrap_or(line.len());
            match line[..end].trim_ascii() {
                [] => {}
                piece if name.is_empty() => name = Cow::Borrowed(piece),
                piece => name.to_mut().extend(b" ".iter().chain(piece)),
            }
            if !continues {
                return name;
            }
        }
    }

    /// Moves to the end of this line.
    #[inline]
    pub(crate) fn skip_line(&mut self) {
        while self.take_line().1 {}
    }

    /// Moves to the end of this line, where a backslash means nothing.
    pub(crate) fn skip_comment(&mut self) {
        self.advance(line_length(self.rest));
    }

    /// Takes the text up to the line's end or its continuing backslash, and says if it is continued.
    #[inline]
    fn take_line(&mut self) -> (&'a [u8], bool) {
        let line = &self.rest[..line_length(self.rest)];
        if let [before @ .., b'\\'] = line.trim_ascii_end()
            && !before.contains(&b'#')
            && let length @ 1.. = unusual_blank_length(&self.rest[before.len()..])
        {
            self.advance(before.len() + length);
            return (before, true);
        }
        self.advance(line.len());
        (line, false)
    }

    /// An error that quotes the next word.
    pub(crate) fn expected(&mut self, what: &str) -> Diagnostic {
        expected(what, self.word())
    }
}

#[cold]
fn expected(what: &str, word: &[u8]) -> Diagnostic {
    match word {
        [] => diagnostic!("expected {what}, but the line ends"),
        _ => diagnostic!("expected {what}, found {}", quote(word)),
    }
}

#[cold]
pub(crate) fn mixed_decimal_marks(written: &[u8]) -> Diagnostic {
    diagnostic!(
        "{} is ambiguous, as some coordinates have a point and others a comma; \
         write them with one decimal mark and no thousands separator",
        quote(written)
    )
}

#[inline]
fn is_blank(text: &[u8]) -> bool {
    match text[0] {
        b' ' | b'\t' | b'\n' | b'\r' => true,
        0x0B | 0x0C | b'\\' | 0x80.. => unusual_blank_length(text) > 0,
        _ => false,
    }
}

/// The length of the continuation, no-break space or the like at the start of `text`, or 0.
#[cold]
fn unusual_blank_length(text: &[u8]) -> usize {
    match text {
        [0x0B | 0x0C, ..] => 1,
        [0xC2, 0xA0, ..] => 2,
        // Files that were joined have a mark at each seam.
        _ if text.starts_with(UTF8_BOM) => UTF8_BOM.len(),
        [b'\\', after @ ..] => {
            let blanks = after.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
            match &after[blanks..] {
                [b'\r', b'\n', next @ ..] | [b'\r' | b'\n', next @ ..] => match next {
                    // A name may end in a backslash, and to swallow a vertex would renumber all after it.
                    [b'v' | b'f', b' ' | b'\t', ..] => 0,
                    _ => text.len() - next.len(),
                },
                _ => 0,
            }
        }
        _ => 0,
    }
}

#[inline]
fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}
