//! Bytes of the caller's own in a baked file.

use super::Baked;
use super::container::{Section, SectionData};
use super::record::{Reader, RecordTags, Writer};
use crate::base::Error;

/// The record lists the names, in the order of the sections.
pub(super) const TAGS: RecordTags = RecordTags { record: *b"NAME", arrays: *b"USER" };

pub(super) fn names(attachments: &[(&str, &[u8])]) -> Writer {
    let mut names = Writer::default();
    names.put(&attachments.iter().map(|&(name, _)| name.to_owned()).collect::<Vec<_>>());
    names
}

pub(super) fn sections<'a>(attachments: &[(&str, &'a [u8])]) -> impl Iterator<Item = SectionData<'a>> {
    attachments.iter().map(|&(_, bytes)| SectionData {
        kind: TAGS.arrays,
        bytes,
        checksum: crc32fast::hash(bytes),
    })
}

/// Bytes that were baked with a scene. They start on a multiple of 64, and `as_ref` gives them unchecked.
#[derive(Clone, Debug)]
pub struct Attachment {
    file: Baked,
    section: Section,
}

impl Baked {
    /// The first attachment with this name.
    ///
    /// ```
    /// let mut bytes = Vec::new();
    /// pick3d::Scene::new().bake_with(&[("level", b"the docks")], &mut bytes)?;
    ///
    /// let level = pick3d::Baked::new(bytes)?.attachment("level")?.expect("it was attached");
    /// assert_eq!(level.verified()?, b"the docks");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn attachment(&self, name: &str) -> Result<Option<Attachment>, Error> {
        let names: Vec<String> = Reader::of(&self.0, TAGS)?.take()?;
        let sections = self.0.sections.iter().filter(|section| section.kind == TAGS.arrays);
        let found = sections.zip(names).find(|(_, own)| own == name);
        Ok(found.map(|(section, _)| Attachment { file: self.clone(), section: section.clone() }))
    }
}

impl Attachment {
    /// The bytes, once all have been read and found to match their checksum.
    pub fn verified(&self) -> Result<&[u8], Error> {
        self.file.0.checked(&self.section)
    }
}

impl AsRef<[u8]> for Attachment {
    fn as_ref(&self) -> &[u8] {
        self.file.0.bytes(self.section.range.clone())
    }
}
