//! What the outliner lists: objects, their groups of faces, and the model's materials.

use std::collections::HashSet;

use pick3d::{Geometry, ObjectId, ObjectRef};

use crate::document::Document;

/// Deeper rows are indented no further, to leave room for their names.
const MAX_INDENT: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Object(ObjectId),
    Group(ObjectId, u32),
    /// The heading over the materials.
    Materials,
    Material(usize),
}

pub(super) struct Row {
    pub(super) item: Item,
    pub(super) depth: u8,
    /// `None` if there is nothing under it.
    pub(super) is_unfolded: Option<bool>,
}

impl Item {
    pub(super) fn name(self, document: &Document) -> String {
        let model = document.model();
        let (name, kind, number) = match self {
            Self::Object(id) => return document.name(id),
            Self::Materials => return "Materials".into(),
            Self::Group(id, group) => {
                (model.and_then(|it| it.group_name(id, group)), "group", group as usize)
            }
            Self::Material(index) => (model.map(|model| model.materials()[index].name()), "material", index),
        };
        match name.unwrap_or_default() {
            "" => format!("{kind} {number}"),
            name => name.replace(char::is_control, " "),
        }
    }

    fn children(self, document: &Document) -> Vec<Self> {
        match self {
            Self::Object(id) => {
                let Ok(object) = document.scene().object(id) else { return Vec::new() };
                let groups = groups(object).iter().map(|&group| Self::Group(id, group));
                existing(document, object.children()).chain(groups).collect()
            }
            Self::Materials => {
                (0..document.model().map_or(0, |model| model.materials().len())).map(Self::Material).collect()
            }
            Self::Group(..) | Self::Material(_) => Vec::new(),
        }
    }
}

/// With a search, the items whose names have all its words, under their ancestors. Otherwise those that are not
/// folded away. Groups start folded and all else unfolded, and `toggled` has the exceptions.
pub(super) fn rows(document: &Document, search: &str, toggled: &HashSet<Item>) -> Vec<Row> {
    let roots = document.objects().filter(|object| object.parent().is_none()).map(|object| object.id());
    let materials = Some(Item::Materials).filter(|item| !item.children(document).is_empty());
    let mut stack: Vec<_> = existing(document, roots).chain(materials).map(|item| (item, 0)).collect();
    stack.reverse();
    let words: Vec<_> = search.split_whitespace().map(str::to_lowercase).collect();
    // The ancestors that are listed only once something under them is.
    let (mut rows, mut waiting) = (Vec::new(), Vec::<(Row, usize)>::new());
    while let Some((item, depth)) = stack.pop() {
        let children = item.children(document);
        let is_unfolded = children
            .first()
            .map(|first| !words.is_empty() || matches!(first, Item::Group(..)) == toggled.contains(&item));
        waiting.truncate(waiting.partition_point(|&(_, above)| above < depth));
        waiting.push((Row { item, depth: depth.min(MAX_INDENT.into()) as u8, is_unfolded }, depth));
        if words.is_empty() || has_words(&item.name(document), &words) {
            rows.extend(waiting.drain(..).map(|(row, _)| row));
        }
        if is_unfolded == Some(true) {
            stack.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
    }
    rows
}

fn has_words(name: &str, words: &[String]) -> bool {
    let name = name.to_lowercase();
    words.iter().all(|word| name.contains(word))
}

/// Without those that are deleted.
fn existing(document: &Document, objects: impl Iterator<Item = ObjectId>) -> impl Iterator<Item = Item> {
    objects.filter(|&id| !document.omissions().deleted.objects.contains_object(id)).map(Item::Object)
}

/// A lone group is the whole object, and needs no row.
fn groups(object: ObjectRef<'_>) -> &[u32] {
    match object.picked_geometry() {
        Some(Geometry::Mesh(mesh)) if mesh.groups().len() > 1 && object.is_selectable() => mesh.groups(),
        _ => &[],
    }
}
