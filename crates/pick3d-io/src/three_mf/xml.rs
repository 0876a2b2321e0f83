//! The elements of an XML part in order, and their attributes.

use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{Diagnostic, Result, diagnostic};
use crate::text::quote;

pub(super) struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    /// With its prefix, if it belongs to an extension.
    pub(super) fn name(&self) -> &str {
        self.0.name().into_inner()
    }

    /// The attribute of this name, under any prefix.
    pub(super) fn text(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(Diagnostic::new)?;
            if attribute.key.local_name().into_inner() == name {
                return attribute
                    .normalized_value(XmlVersion::Implicit1_0)
                    .map(Some)
                    .map_err(Diagnostic::new);
            }
        }
        Ok(None)
    }

    pub(super) fn required(&self, name: &str) -> Result<Cow<'_, str>> {
        self.text(name)?.ok_or_else(|| diagnostic!("`{}` has no `{name}`", self.name()))
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        parse(&self.required(name)?, name)
    }
}

pub(super) fn parse<T: FromStr>(text: &str, name: &str) -> Result<T> {
    text.trim()
        .parse()
        .map_err(|_| diagnostic!("expected a number for `{name}`, found {}", quote(text.as_bytes())))
}

/// Gives `take` each element, and how many bytes have been read.
pub(super) fn each_element(
    text: &mut dyn BufRead,
    mut take: impl FnMut(&Element, usize) -> Result<()>,
) -> Result<()> {
    let (mut reader, mut buffer, mut depth) = (Reader::from_reader(text), Vec::new(), 0);
    loop {
        buffer.clear();
        let start = reader.buffer_position() as usize;
        let taken = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element)) => {
                depth += 1;
                take(&Element(element), start)
            }
            Ok(Event::Empty(element)) => take(&Element(element), start),
            Ok(Event::End(_)) => {
                depth -= 1;
                Ok(())
            }
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err(diagnostic!("the XML is cut short")),
            Ok(_) => Ok(()),
            Err(error) => Err(Diagnostic::new(error)),
        };
        taken.map_err(|diagnostic| diagnostic.at(format_args!("byte {start}")))?;
    }
}
