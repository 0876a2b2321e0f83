//! The PLY header: how the body is encoded, and what its rows hold.

use crate::error::{Result, diagnostic};
use crate::scalar::{ByteOrder, ScalarType};
use crate::text::{Keyword, Scanner, decode_lossy, quote};
use crate::warning::Warnings;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    Binary(ByteOrder),
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) encoding: Option<Encoding>,
    pub(super) elements: Vec<Element>,
    /// Whole `comment` and `obj_info` lines.
    pub(super) comments: Vec<String>,
}

pub(super) struct Element {
    /// In lower case, as are the properties' names.
    pub(super) name: String,
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
}

pub(super) struct Property {
    pub(super) name: String,
    pub(super) name_as_typed: String,
    /// The type of the length, if this is a list.
    pub(super) length: Option<ScalarType>,
    pub(super) value: ScalarType,
}

impl Header {
    /// Reads through `end_header`, and stops before its line end.
    pub(super) fn read(scanner: &mut Scanner, warnings: &mut Warnings) -> Result<Self> {
        let mut header = Self::default();
        while scanner.seek_word() {
            let word = scanner.word();
            match Keyword::new(word).as_bytes() {
                b"end_header" => return Ok(header),
                b"ply" => {}
                keyword @ (b"comment" | b"obj_info") => {
                    let rest = scanner.rest();
                    let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
                    header.comments.push(decode_lossy(&[keyword, line].concat()));
                }
                b"format" if header.encoding.is_some() => return Err(diagnostic!("a second `format` line")),
                b"format" => header.encoding = Some(encoding(scanner.word())?),
                b"element" => header.elements.push(element(scanner)?),
                b"property" => match header.elements.last_mut() {
                    Some(element) => element.properties.push(property(scanner)?),
                    None => return Err(diagnostic!("a `property` comes before any `element`")),
                },
                _ => warnings.add("stray line", || {
                    diagnostic!("skipped a header line that starts with {}", quote(word))
                        .at(scanner.location())
                }),
            }
            scanner.skip_comment();
        }
        Err(diagnostic!("the header has no `end_header`; the file may be cut short"))
    }
}

fn encoding(word: &[u8]) -> Result<Encoding> {
    match Keyword::new(word).as_bytes() {
        b"ascii" => Ok(Encoding::Text),
        b"binary_little_endian" => Ok(Encoding::Binary(ByteOrder::Little)),
        b"binary_big_endian" => Ok(Encoding::Binary(ByteOrder::Big)),
        _ => Err(diagnostic!(
            "the format {} is not ascii, binary_little_endian or binary_big_endian",
            quote(word)
        )),
    }
}

fn element(scanner: &mut Scanner) -> Result<Element> {
    let name = decode_lossy(scanner.word()).to_ascii_lowercase();
    let count = scanner.word();
    let count = decode_lossy(count)
        .parse()
        .map_err(|_| diagnostic!("expected a count of rows, found {}", quote(count)))?;
    Ok(Element { name, count, properties: Vec::new() })
}

fn property(scanner: &mut Scanner) -> Result<Property> {
    let first = scanner.word();
    let (length, value) = if first.eq_ignore_ascii_case(b"list") {
        (Some(scalar_type(scanner.word())?), scalar_type(scanner.word())?)
    } else {
        (None, scalar_type(first)?)
    };
    let name = decode_lossy(scanner.word());
    Ok(Property { name: name.to_ascii_lowercase(), name_as_typed: name, length, value })
}

fn scalar_type(word: &[u8]) -> Result<ScalarType> {
    Ok(match Keyword::new(word).as_bytes() {
        b"char" | b"int8" => ScalarType::I8,
        b"uchar" | b"uint8" | b"bool" => ScalarType::U8,
        b"short" | b"int16" => ScalarType::I16,
        b"ushort" | b"uint16" => ScalarType::U16,
        b"int" | b"int32" => ScalarType::I32,
        b"uint" | b"uint32" => ScalarType::U32,
        b"int64" => ScalarType::I64,
        b"uint64" => ScalarType::U64,
        b"float" | b"float32" => ScalarType::F32,
        b"double" | b"float64" => ScalarType::F64,
        _ => return Err(diagnostic!("{} is not a PLY number type", quote(word))),
    })
}

pub(crate) fn type_name(kind: ScalarType) -> &'static str {
    match kind {
        ScalarType::I8 => "char",
        ScalarType::U8 => "uchar",
        ScalarType::I16 => "short",
        ScalarType::U16 => "ushort",
        ScalarType::I32 => "int",
        ScalarType::U32 => "uint",
        ScalarType::I64 => "int64",
        ScalarType::U64 => "uint64",
        ScalarType::F32 => "float",
        ScalarType::F64 => "double",
    }
}
