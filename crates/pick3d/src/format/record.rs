//! The two records of a baked file. Each is a run of small values, which names its large arrays by section.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::container::{AlignedCopy, Container, SectionData, SectionTag, damaged};
use super::stored::{ArrayItem, Stored};
use crate::base::{Buffer, Error, SharedBytes};

/// The kinds of section that hold a record, and its arrays.
#[derive(Clone, Copy)]
pub(super) struct RecordTags {
    pub(super) record: SectionTag,
    pub(super) arrays: SectionTag,
}

/// What the user gave, which every later release reads.
pub(super) const SOURCE: RecordTags = RecordTags { record: *b"SCEN", arrays: *b"DATA" };
/// What was worked out from that. A release with another layout works it out again.
pub(super) const ACCELERATION: RecordTags = RecordTags { record: *b"INDX", arrays: *b"TREE" };

/// Writes one record.
#[derive(Default)]
pub(crate) struct Writer {
    record: Vec<u8>,
    /// Each with its checksum. Equal arrays are stored once, so the bytes do not depend on which were shared.
    arrays: Vec<(SharedBytes, u32)>,
    by_checksum: HashMap<u32, Vec<u32>>,
    /// Spares reading a shared array again. It holds them, so that no address comes to mean another.
    by_address: HashMap<Range<*const u8>, (SharedBytes, u32)>,
}

impl Writer {
    pub(crate) fn put<T: Stored>(&mut self, value: &T) -> &mut Self {
        value.write(self);
        self
    }

    pub(super) fn put_bytes(&mut self, bytes: &[u8]) {
        self.record.extend_from_slice(bytes);
    }

    pub(super) fn put_array<T: ArrayItem>(&mut self, array: &Buffer<T>) {
        let bytes: SharedBytes = if cfg!(target_endian = "big") {
            Arc::new(swapped::<T>(bytemuck::cast_slice(array)))
        } else {
            Arc::new(BytesOf(array.clone()))
        };
        let address = (*bytes).as_ref().as_ptr_range();
        let known = self.by_address.get(&address).map(|&(_, number)| number);
        let number = known.unwrap_or_else(|| self.number_by_content(&bytes));
        self.by_address.entry(address).or_insert((bytes, number));
        self.put(&number);
    }

    fn number_by_content(&mut self, bytes: &SharedBytes) -> u32 {
        let content = (**bytes).as_ref();
        let checksum = crc32fast::hash(content);
        let alike = self.by_checksum.entry(checksum).or_default();
        let equal =
            alike.iter().copied().find(|&number| (*self.arrays[number as usize].0).as_ref() == content);
        equal.unwrap_or_else(|| {
            alike.push(self.arrays.len() as u32);
            self.arrays.push((bytes.clone(), checksum));
            self.arrays.len() as u32 - 1
        })
    }

    pub(super) fn record(&self, tags: RecordTags) -> SectionData<'_> {
        SectionData { kind: tags.record, bytes: &self.record, checksum: crc32fast::hash(&self.record) }
    }

    pub(super) fn arrays(
        &self,
        RecordTags { arrays: kind, .. }: RecordTags,
    ) -> impl Iterator<Item = SectionData<'_>> {
        self.arrays.iter().map(move |(bytes, checksum)| SectionData {
            kind,
            bytes: (**bytes).as_ref(),
            checksum: *checksum,
        })
    }
}

struct BytesOf<T: Pod>(Buffer<T>);

impl<T: Pod> AsRef<[u8]> for BytesOf<T> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

/// The items in the other byte order.
fn swapped<T: ArrayItem>(bytes: &[u8]) -> AlignedCopy {
    let swapped: Vec<u8> =
        bytes.chunks(T::NUMBER_SIZE).flat_map(|number| number.iter().rev()).copied().collect();
    AlignedCopy::of(&swapped)
}

/// Reads one record, whose checksum is right. It still trusts nothing in it.
pub(crate) struct Reader<'a> {
    /// Of the file's format.
    pub(crate) version: u32,
    owner: &'a SharedBytes,
    /// Where the record and its arrays are in the file.
    range: Range<usize>,
    arrays: Vec<Range<usize>>,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(super) fn of(container: &'a Container, tags: RecordTags) -> Result<Self, Error> {
        let of_kind = |kind| container.sections.iter().filter(move |section| section.kind == kind);
        let record = of_kind(tags.record).next().ok_or(damaged(0..0, "a record is missing"))?;
        Ok(Self {
            version: container.version,
            owner: &container.owner,
            range: record.range.clone(),
            arrays: of_kind(tags.arrays).map(|section| section.range.clone()).collect(),
            rest: container.checked(record)?,
        })
    }

    pub(crate) fn take<T: Stored>(&mut self) -> Result<T, Error> {
        T::read(self)
    }

    /// Says that what was just read cannot be right.
    pub(crate) fn damaged(&self, why: &'static str) -> Error {
        damaged(self.range.start..self.range.end - self.rest.len(), why)
    }

    pub(crate) fn require(&self, holds: bool, why: &'static str) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.damaged(why)) }
    }

    pub(super) fn take_bytes(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..length).ok_or_else(|| self.damaged("a record ends too soon"))
    }

    /// Borrows the array from the file, and does not read it.
    pub(super) fn take_array<T: ArrayItem>(&mut self) -> Result<Buffer<T>, Error> {
        let number = self.take::<u32>()?;
        let array = self.arrays.get(number as usize).cloned().and_then(|range| {
            if cfg!(target_endian = "big") && T::NUMBER_SIZE > 1 {
                let whole = 0..range.len();
                Buffer::within(Arc::new(swapped::<T>((**self.owner).as_ref().get(range)?)), whole)
            } else {
                Buffer::within(self.owner.clone(), range)
            }
        });
        array.ok_or_else(|| self.damaged("an array is missing, or ends within an item"))
    }
}
