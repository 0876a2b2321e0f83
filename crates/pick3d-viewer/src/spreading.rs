//! Grows and shrinks a selection over what is shown. To these, a hidden or deleted face is a hole.

use pick3d::{Mode, Operation, Selection, Target};

use crate::document::Document;
use crate::result::Result;

pub(crate) fn grown(document: &Document, selection: &Selection) -> Result<Selection> {
    let scene = document.scene();
    let mut grown = document.shown(selection.grown(scene));
    if selection.target() == Target::Vertex && !document.omitted(Target::Edge).is_empty() {
        // An omitted edge may join two vertices that are shown.
        let edges = document.shown(selection.converted(scene, Target::Edge, Mode::Touch));
        let near = document.shown(edges.grown(scene)).converted(scene, Target::Vertex, Mode::Touch);
        grown.combine(&near, Operation::Intersect)?;
        grown.combine(selection, Operation::Add)?;
    }
    Ok(grown)
}

pub(crate) fn shrunk(document: &Document, selection: &Selection) -> Result<Selection> {
    let mut filled = selection.clone();
    filled.combine(document.omitted(selection.target()), Operation::Add)?;
    Ok(document.shown(filled.shrunk(document.scene())))
}

/// The part of `limit` that the selection reaches without crossing a hole. It must reach all of it if there is none.
pub(crate) fn reached(document: &Document, selection: &Selection, limit: Selection) -> Result<Selection> {
    let omitted = document.omissions().both();
    if !limit.objects().any(|id| omitted.faces.contains_object(id) || omitted.segments.contains_object(id)) {
        return Ok(limit);
    }
    let (mut reached, mut front) = (selection.clone(), selection.clone());
    while !front.is_empty() {
        let next = grown(document, &front)?;
        front = Selection::new(selection.target());
        for id in next.objects() {
            for element in next.elements(id).filter(|&element| limit.contains(id, element)) {
                if reached.insert(id, element)? {
                    front.insert(id, element)?;
                }
            }
        }
    }
    Ok(reached)
}
