//! Binary STL: a comment, a count, and records of a normal, three corners and two spare bytes.

use super::weld::Welder;
use crate::description::Description;
use crate::error::{Result, diagnostic};
use crate::progress::PARSING;
use crate::scalar::length_at;
use crate::source::Source;
use crate::text::starts_with_ignoring_case;
use crate::warning::Warnings;

const COUNT_OFFSET: usize = 80;
const HEADER_SIZE: usize = 84;
const RECORD_SIZE: usize = 50;

/// How many bytes follow the promised triangles, if those are all there.
fn surplus(bytes: &[u8]) -> Option<usize> {
    let count = length_at(bytes, COUNT_OFFSET)?;
    (bytes.len() - HEADER_SIZE).checked_sub(count.checked_mul(RECORD_SIZE)?)
}

pub(crate) fn has_exact_binary_size(bytes: &[u8]) -> bool {
    surplus(bytes) == Some(0)
}

/// Whether the count is right but for a few bytes at the end, or for many in a file that is named as an STL.
pub(crate) fn has_trailing_bytes(bytes: &[u8], named_stl: bool) -> bool {
    length_at(bytes, COUNT_OFFSET) > Some(0)
        && surplus(bytes).is_some_and(|surplus| named_stl || surplus < RECORD_SIZE)
}

/// Whether a file that is not text, and whose size does not fit its count, is still best read as binary STL.
pub(crate) fn may_be_binary(bytes: &[u8], named_stl: bool) -> bool {
    let damaged_text = memchr::memmem::find(&bytes[..bytes.len().min(1024)], b"endfacet").is_some();
    !damaged_text && (named_stl || starts_with_ignoring_case(bytes, "solid"))
}

pub(crate) fn read_binary(bytes: &[u8], source: &Source, warnings: &mut Warnings) -> Result<Description> {
    let end = || format!("byte {}", bytes.len());
    let promised = length_at(bytes, COUNT_OFFSET).ok_or_else(|| {
        diagnostic!("the file ends within the {HEADER_SIZE} bytes of a binary STL header").at(end())
    })?;
    let (mut records, remainder) = bytes[HEADER_SIZE..].as_chunks::<RECORD_SIZE>();
    let held = records.len();
    let is_comment =
        |surplus| bytes[bytes.len() - surplus..].iter().all(|byte| matches!(byte, 0 | b'\t'..=b'~'));
    match surplus(bytes) {
        Some(0) => {}
        // A program that streams its output cannot go back to fill in the count.
        surplus if held > 0 && remainder.is_empty() && (promised == 0 || !surplus.is_some_and(is_comment)) => warnings.add("count", || {
            let doubt = if held < promised { "; it may be cut short" } else { "" };
            diagnostic!(
                "the header counts {promised} triangles, but the file holds {held}, which were read{doubt}"
            )
        }),
        None => {
            return Err(
                diagnostic!("the file is cut short: it has {held} of its {promised} triangles").at(end())
            );
        }
        Some(_) if promised == 0 => {
            return Err(diagnostic!(
                "the header counts no triangles, and what follows it is not whole triangles"
            ));
        }
        Some(surplus) => {
            records = &records[..promised];
            warnings.add("surplus", || {
                diagnostic!("skipped {surplus} bytes after the last of {promised} triangles")
            });
        }
    }

    source.budget.check_size(0, records.len())?;
    source.progress.begin(PARSING, records.len());
    let mut welder = Welder::default();
    for (done, record) in records.iter().enumerate() {
        source.advance_to(done, || welder.size())?;
        let (vectors, _) = record.as_chunks::<4>().0.as_chunks::<3>();
        for corner in &vectors[1..] {
            welder.push_corner(corner.map(f32::from_le_bytes))?;
        }
        welder.polygons.close();
    }
    Description::from_whole(welder.into_mesh(), source.stem())
}
