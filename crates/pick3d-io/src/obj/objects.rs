//! Which elements of an OBJ file make which object.

use std::collections::HashMap;

use super::heading::Heading;
use crate::description::Part;
use crate::text::to_name;

/// Each `o` starts an object. In a file with none, each `g` name is one, however often it is reopened.
pub(super) fn parts(objects: &[Heading], groups: &[Heading], counts: [usize; 3], unnamed: &str) -> Vec<Part> {
    let by_group = objects.is_empty();
    let headings = if by_group { groups } else { objects };
    let starts = [([0; 3], &[][..])]
        .into_iter()
        .chain(headings.iter().map(|heading| (heading.before, &*heading.name)));
    let ends = headings.iter().map(|heading| heading.before).chain([counts]);

    let mut parts: Vec<Part> = Vec::new();
    let mut part_named = HashMap::new();
    for ((start, name), end) in starts.zip(ends).filter(|((start, _), end)| start != end) {
        let index = if by_group { *part_named.entry(name).or_insert(parts.len()) } else { parts.len() };
        if index == parts.len() {
            let name = if name.is_empty() { unnamed.into() } else { to_name(name) };
            parts.push(Part { name, ..Part::default() });
        }
        parts[index].extend(start, end);
    }
    parts
}
