//! Which elements of an OBJ file make which object.

use std::collections::HashMap;

use super::section::Section;
use crate::description::ObjectRanges;
use crate::text::decode_lossy;

/// Each `o` starts an object. In a file with none, each `g` name is one, however often it is reopened.
pub(super) fn parts(
    objects: &[Section],
    groups: &[Section],
    counts: [usize; 3],
    unnamed: &str,
) -> Vec<ObjectRanges> {
    let by_group = objects.is_empty();
    let sections = if by_group { groups } else { objects };
    let starts = [([0; 3], &[][..])]
        .into_iter()
        .chain(sections.iter().map(|section| (section.before, &*section.name)));
    let ends = sections.iter().map(|section| section.before).chain([counts]);

    let mut parts: Vec<ObjectRanges> = Vec::new();
    let mut part_named = HashMap::new();
    for ((start, name), end) in starts.zip(ends).filter(|((start, _), end)| start != end) {
        let index = if by_group { *part_named.entry(name).or_insert(parts.len()) } else { parts.len() };
        if index == parts.len() {
            let name = if name.is_empty() { unnamed.into() } else { decode_lossy(name) };
            parts.push(ObjectRanges { name, ..ObjectRanges::default() });
        }
        parts[index].extend(start, end);
    }
    parts
}
