//! The group of each face: its `g` in a file where those lie inside an `o`, and otherwise its material.

use std::collections::HashMap;
use std::ops::Range;

use super::section::Section;
use crate::description::{Grouping, GroupingKind};
use crate::text::decode_lossy;

/// Names are numbered through the file as faces first use them, and faces that have none get the next number.
pub(super) fn read(
    objects: &[Section],
    groups: &[Section],
    materials: &[Section],
    face_count: usize,
) -> (Vec<u32>, Grouping) {
    let first_object = objects.first().map_or(usize::MAX, |object| object.before[0]);
    let inside = &groups[groups.partition_point(|group| group.before[0] < first_object)..];
    let (kind, spans) = match spans(inside, objects, face_count) {
        named if named.is_empty() => (GroupingKind::Materials, spans(materials, &[], face_count)),
        named => (GroupingKind::Elements, named),
    };
    if spans.is_empty() {
        return Default::default();
    }
    let (mut numbers, mut names) = (HashMap::new(), Vec::new());
    let mut number = |name| {
        *numbers.entry(name).or_insert_with(|| {
            names.push(decode_lossy(name));
            names.len() as u32 - 1
        })
    };
    let spans: Vec<_> = spans.into_iter().map(|(faces, name)| (faces, number(name))).collect();
    let mut by_face = Vec::with_capacity(face_count);
    for (faces, group) in spans {
        by_face.resize(faces.start, names.len() as u32);
        by_face.resize(faces.end, group);
    }
    by_face.resize(face_count, names.len() as u32);
    (by_face, Grouping { kind, name_tables: vec![names] })
}

/// The faces that each name holds for: up to the next section, or the next of `ends`.
fn spans<'a>(sections: &'a [Section], ends: &[Section], face_count: usize) -> Vec<(Range<usize>, &'a [u8])> {
    let next_starts = sections.iter().skip(1).map(|next| next.before[0]).chain([face_count]);
    let spans = sections.iter().zip(next_starts).map(|(Section { before: [start, ..], name, .. }, next)| {
        let end = ends.get(ends.partition_point(|end| end.before[0] <= *start));
        (*start..end.map_or(next, |end| end.before[0].min(next)), &**name)
    });
    spans.filter(|(faces, name)| !faces.is_empty() && !name.is_empty()).collect()
}
