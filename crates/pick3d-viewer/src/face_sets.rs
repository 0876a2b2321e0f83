//! The faces of groups and of materials.

use std::collections::HashSet;

use pick3d::{Geometry, Mode, ObjectId, Operation, Selection, Target};

use crate::document::Document;
use crate::result::Result;

/// Some faces, with the others of their groups.
pub(crate) fn same_groups(document: &Document, faces: &Selection) -> Result<Selection> {
    let groups = faces.converted(document.scene(), Target::Group, Mode::Touch);
    let mut widened = groups.converted(document.scene(), Target::Face, Mode::Touch);
    widened.combine(faces, Operation::Add)?;
    Ok(widened)
}

/// Some faces, with the others of their materials in every object.
pub(crate) fn same_materials(document: &Document, faces: &Selection) -> Result<Selection> {
    let mut materials = HashSet::new();
    for id in faces.objects() {
        if let Some(appearance) = document.model().and_then(|model| model.appearance(id)) {
            materials.extend(faces.elements(id).filter_map(|face| appearance.material(face)));
        }
    }
    let mut widened = of_materials(document, |material| materials.contains(&material))?;
    widened.combine(faces, Operation::Add)?;
    Ok(widened)
}

pub(crate) fn of_group(document: &Document, object: ObjectId, group: u32) -> Result<Selection> {
    let mut groups = Selection::new(Target::Group);
    groups.insert(object, group)?;
    Ok(groups.converted(document.scene(), Target::Face, Mode::Touch))
}

pub(crate) fn of_materials(document: &Document, is_wanted: impl Fn(usize) -> bool) -> Result<Selection> {
    let mut faces = Selection::new(Target::Face);
    for object in document.objects().filter(|object| object.is_selectable()) {
        let Some(appearance) = document.model().and_then(|model| model.appearance(object.id())) else {
            continue;
        };
        let all = 0..object.picked_geometry().map_or(0, Geometry::face_count) as u32;
        for face in all.filter(|&face| appearance.material(face).is_some_and(&is_wanted)) {
            faces.insert(object.id(), face)?;
        }
    }
    Ok(faces)
}
