//! The outside of a baked file: a header, a table, and aligned sections. It knows nothing of what is in them.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use super::Baked;
use crate::base::{Error, SharedBytes};

/// The first byte keeps it from passing for text, and the last shows up changed line endings.
pub(super) const MAGIC: [u8; 8] = *b"\x89pick3d\n";
/// It rises when older releases could no longer read the source data right.
pub(super) const VERSION: u32 = 4;
/// Every section starts on a cache line.
const ALIGNMENT: usize = 64;
const HEADER_SIZE: usize = 32;
const ENTRY_SIZE: usize = 24;
/// Where the header's checksum is. It covers the rest of the header, and the table.
const CHECKSUM: Range<usize> = 28..HEADER_SIZE;

/// Four letters that say what a section holds.
pub(super) type SectionTag = [u8; 4];

/// A section that is about to be written.
pub(super) struct SectionData<'a> {
    pub(super) kind: SectionTag,
    pub(super) bytes: &'a [u8],
    pub(super) checksum: u32,
}

/// A section that lies within its file.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub(super) kind: SectionTag,
    checksum: u32,
    pub(super) range: Range<usize>,
}

pub(super) fn write(sections: &[SectionData<'_>], layout: u32, out: &mut dyn Write) -> io::Result<()> {
    let count = u32::try_from(sections.len()).map_err(io::Error::other)?;
    let aligned = |offset: u64| offset.next_multiple_of(ALIGNMENT as u64);
    let table_end = (HEADER_SIZE + ENTRY_SIZE * sections.len()) as u64;
    let (mut table, mut end) = (Vec::new(), table_end);
    for SectionData { kind, bytes, checksum } in sections {
        let (start, length) = (aligned(end), bytes.len() as u64);
        table.extend(
            [&kind[..], &checksum.to_le_bytes(), &start.to_le_bytes(), &length.to_le_bytes()].concat(),
        );
        end = start + length;
    }
    let header: [&[u8]; 5] =
        [&MAGIC, &VERSION.to_le_bytes(), &layout.to_le_bytes(), &end.to_le_bytes(), &count.to_le_bytes()];
    let header = header.concat();
    out.write_all(&header)?;
    out.write_all(&header_checksum(&header, &table).to_le_bytes())?;
    out.write_all(&table)?;
    let mut end = table_end;
    for SectionData { bytes, .. } in sections {
        out.write_all(&[0; ALIGNMENT][..(aligned(end) - end) as usize])?;
        out.write_all(bytes)?;
        end = aligned(end) + bytes.len() as u64;
    }
    Ok(())
}

/// A file whose header and table are sound.
pub(super) struct Container {
    pub(super) owner: SharedBytes,
    pub(super) version: u32,
    /// Of the acceleration data.
    pub(super) layout: u32,
    pub(super) sections: Vec<Section>,
}

impl Container {
    /// Reads only the header and the table, unless the bytes have to be copied to align them.
    pub(super) fn open(owner: SharedBytes) -> Result<Self, Error> {
        let bytes = (*owner).as_ref();
        let header = checked_header(bytes)?;
        let sections = checked_table(bytes, header)?;
        let (layout, is_aligned) = (word(header, 12), bytes.as_ptr().addr().is_multiple_of(ALIGNMENT));
        let version = word(header, 8);
        let owner = if is_aligned { owner } else { Arc::new(AlignedCopy::of(bytes)) };
        Ok(Self { owner, version, layout, sections })
    }

    pub(super) fn bytes(&self, range: Range<usize>) -> &[u8] {
        (*self.owner).as_ref().get(range).unwrap_or_default()
    }

    /// A section's bytes, if they are as they were written.
    pub(super) fn checked(&self, section: &Section) -> Result<&[u8], Error> {
        let bytes = self.bytes(section.range.clone());
        let is_intact = crc32fast::hash(bytes) == section.checksum;
        is_intact
            .then_some(bytes)
            .ok_or(damaged(section.range.clone(), "a section does not match its checksum"))
    }

    /// Reads every byte that opening did not.
    pub(super) fn verify(&self) -> Result<(), Error> {
        let mut end = HEADER_SIZE + ENTRY_SIZE * self.sections.len();
        for section in &self.sections {
            let gap = end..section.range.start;
            if self.bytes(gap.clone()).iter().any(|&byte| byte != 0) {
                return Err(damaged(gap, "the padding before a section is not zero"));
            }
            self.checked(section)?;
            end = section.range.end;
        }
        Ok(())
    }
}

fn checked_header(bytes: &[u8]) -> Result<&[u8; HEADER_SIZE], Error> {
    if !Baked::recognises(bytes) {
        return Err(Error::NotBaked);
    }
    let truncated = |expected| Error::Truncated { length: bytes.len() as u64, expected };
    let header = bytes.first_chunk().ok_or(truncated(HEADER_SIZE as u64))?;
    // Nothing after the version need mean the same in a newer file.
    let (version, length) = (word(header, 8), long_word(header, 16));
    if version > VERSION {
        Err(Error::NewerFormat { version, newest: VERSION })
    } else if length > bytes.len() as u64 {
        Err(truncated(length))
    } else if length < bytes.len() as u64 {
        Err(damaged(length as usize..bytes.len(), "the file is longer than its header says"))
    } else {
        Ok(header)
    }
}

fn checked_table(bytes: &[u8], header: &[u8; HEADER_SIZE]) -> Result<Vec<Section>, Error> {
    let table = bytes[HEADER_SIZE..].get(..ENTRY_SIZE.saturating_mul(word(header, 24) as usize));
    let table = table.ok_or(damaged(0..HEADER_SIZE, "the table of sections is longer than the file"))?;
    let whole = 0..HEADER_SIZE + table.len();
    if header_checksum(&header[..CHECKSUM.start], table) != word(header, CHECKSUM.start) {
        return Err(damaged(whole, "the header and the table do not match their checksum"));
    }
    let misplaced = || damaged(whole.clone(), "the sections do not fill the file in order");
    let (mut sections, mut end) = (Vec::with_capacity(table.len() / ENTRY_SIZE), whole.end);
    for entry in table.as_chunks::<ENTRY_SIZE>().0 {
        let (start, length) = (end.next_multiple_of(ALIGNMENT), long_word(entry, 16));
        let fits = bytes.get(start..).is_some_and(|rest| length <= rest.len() as u64);
        if !fits || long_word(entry, 8) != start as u64 {
            return Err(misplaced());
        }
        end = start + length as usize;
        sections.push(Section { kind: field(entry, 0), checksum: word(entry, 4), range: start..end });
    }
    if end == bytes.len() { Ok(sections) } else { Err(misplaced()) }
}

fn header_checksum(header: &[u8], table: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(table);
    hasher.finalize()
}

pub(super) fn damaged(bytes: Range<usize>, why: &'static str) -> Error {
    Error::Damaged { bytes, why }
}

fn field<const SIZE: usize>(bytes: &[u8], start: usize) -> [u8; SIZE] {
    std::array::from_fn(|index| bytes[start + index])
}

fn word(bytes: &[u8], start: usize) -> u32 {
    u32::from_le_bytes(field(bytes, start))
}

fn long_word(bytes: &[u8], start: usize) -> u64 {
    u64::from_le_bytes(field(bytes, start))
}

/// Bytes that start on a cache line.
pub(super) struct AlignedCopy {
    padded: Vec<u8>,
    start: usize,
}

impl AlignedCopy {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let mut padded = Vec::<u8>::with_capacity(bytes.len() + ALIGNMENT);
        let start = padded.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        padded.resize(start, 0);
        padded.extend_from_slice(bytes);
        Self { padded, start }
    }
}

impl AsRef<[u8]> for AlignedCopy {
    fn as_ref(&self) -> &[u8] {
        &self.padded[self.start..]
    }
}
