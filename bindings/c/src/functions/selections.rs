//! Sets of objects or of their elements.

use pick3d::{Error, ObjectId};

use crate::convert::{self, TARGETS, constant};
use crate::failure::{Failure, Outcome};
use crate::ffi::{Bool, List, MeshMapping, Mode, NONE, Object, Operation, Out, Scene, Selection, Target};
use crate::handles::Handle;

pub(crate) fn selection_create(target: Target, selection: Out<Selection>) -> Outcome {
    selection.set(Selection::new(pick3d::Selection::new(convert::target(target)?)))
}

pub(crate) fn selection_destroy(selection: Selection) -> Outcome {
    selection.destroy()
}

pub(crate) fn selection_clone(selection: Selection, clone: Out<Selection>) -> Outcome {
    selection.read(|selection| clone.set(Selection::new(selection.clone())))
}

pub(crate) fn selection_target(selection: Selection, target: Out<Target>) -> Outcome {
    selection.read(|selection| target.set(constant(TARGETS, selection.target())))
}

pub(crate) fn selection_count(selection: Selection, count: Out<usize>) -> Outcome {
    selection.read(|selection| count.set(selection.len()))
}

pub(crate) fn selection_objects(selection: Selection, objects: List<Object>) -> Outcome {
    selection.read(|selection| objects.fill(selection.objects()))
}

pub(crate) fn selection_elements(selection: Selection, object: Object, elements: List<u32>) -> Outcome {
    selection.read(|selection| elements.fill(selection.elements(object.into())))
}

pub(crate) fn selection_contains(
    selection: Selection,
    object: Object,
    element: u32,
    is_selected: Out<Bool>,
) -> Outcome {
    selection.read(|selection| is_selected.set(selection.contains(object.into(), element)))
}

pub(crate) fn selection_contains_object(
    selection: Selection,
    object: Object,
    is_selected: Out<Bool>,
) -> Outcome {
    selection.read(|selection| is_selected.set(selection.contains_object(object.into())))
}

/// A selection has no scene to ask, but can tell the object of a miss.
fn not_null(object: Object) -> Result<ObjectId, Error> {
    object.optional().ok_or(Error::UnknownObject)
}

pub(crate) fn selection_insert(selection: Selection, object: Object, element: u32) -> Outcome {
    if element == NONE {
        return Err(Failure::invalid("the element is PICK3D_NONE"));
    }
    selection.write(|selection| Ok(selection.insert(not_null(object)?, element).map(drop)?))
}

pub(crate) fn selection_insert_object(selection: Selection, object: Object) -> Outcome {
    selection.write(|selection| Ok(selection.insert_object(not_null(object)?).map(drop)?))
}

pub(crate) fn selection_remove(selection: Selection, object: Object, element: u32) -> Outcome {
    selection.change(|selection| _ = selection.remove(object.into(), element))
}

pub(crate) fn selection_remove_object(selection: Selection, object: Object) -> Outcome {
    selection.change(|selection| _ = selection.remove_object(object.into()))
}

pub(crate) fn selection_combine(selection: Selection, other: Selection, operation: Operation) -> Outcome {
    let operation = convert::operation(operation)?;
    selection.write(|own| match other.id == selection.id {
        true => Ok(own.combine(&own.clone(), operation)?),
        false => other.read(|other| Ok(own.combine(other, operation)?)),
    })
}

pub(crate) fn selection_follow(selection: Selection, mapping: MeshMapping) -> Outcome {
    mapping.read(|mapping| selection.write(|selection| Ok(selection.follow(mapping)?)))
}

pub(crate) fn selection_prune(selection: Selection, scene: Scene) -> Outcome {
    scene.read(|scene| selection.change(|selection| *selection = selection.pruned(scene)))
}

/// The core leaves stale objects out of a new selection. In place, that would lose them without a word.
fn replace(
    selection: Selection,
    scene: Scene,
    derive: impl FnOnce(&pick3d::Selection, &pick3d::Scene) -> Result<pick3d::Selection, Error>,
) -> Outcome {
    scene.read(|scene| {
        selection.write(|selection| {
            selection.check(scene)?;
            *selection = derive(selection, scene)?;
            Ok(())
        })
    })
}

pub(crate) fn selection_invert(selection: Selection, scene: Scene) -> Outcome {
    replace(selection, scene, |selection, scene| Ok(selection.inverted(scene)))
}

pub(crate) fn selection_grow(selection: Selection, scene: Scene) -> Outcome {
    replace(selection, scene, |selection, scene| Ok(selection.grown(scene)))
}

pub(crate) fn selection_shrink(selection: Selection, scene: Scene) -> Outcome {
    replace(selection, scene, |selection, scene| Ok(selection.shrunk(scene)))
}

pub(crate) fn selection_grow_connected(selection: Selection, scene: Scene) -> Outcome {
    replace(selection, scene, |selection, scene| Ok(selection.connected(scene)))
}

pub(crate) fn selection_flood(selection: Selection, scene: Scene, angle: f64) -> Outcome {
    replace(selection, scene, |selection, scene| selection.flooded(scene, angle))
}

pub(crate) fn selection_convert(selection: Selection, scene: Scene, target: Target, mode: Mode) -> Outcome {
    let (target, mode) = (convert::target(target)?, convert::mode(mode)?);
    replace(selection, scene, |selection, scene| Ok(selection.converted(scene, target, mode)))
}
