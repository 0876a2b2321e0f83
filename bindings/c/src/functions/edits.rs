//! Edits of a mesh in place, and what they do to its numbers.

use pick3d::{GeometryId, Renumbering, Target};

use crate::convert::{self, unknown};
use crate::failure::{Failure, Outcome};
use crate::ffi::{self, Geometry, List, MeshEdit, MeshMapping, NONE, Out, Scene};
use crate::handles::Handle;

/// An edit that knows its mesh, so that it cannot be applied to another.
pub(crate) struct SceneEdit {
    scene: Scene,
    mesh: GeometryId,
    edit: pick3d::MeshEdit,
}

pub(crate) fn mesh_edit_create(scene: Scene, mesh: Geometry, created: Out<MeshEdit>) -> Outcome {
    let edit = scene.read(|scene| Ok(pick3d::MeshEdit::new(scene.geometry(mesh.into())?)))?;
    created.set(MeshEdit::new(SceneEdit { scene, mesh: mesh.into(), edit }))
}

pub(crate) fn mesh_edit_destroy(edit: MeshEdit) -> Outcome {
    edit.destroy()
}

pub(crate) fn mesh_edit_add_vertex(edit: MeshEdit, position: [f64; 3], vertex: Out<u32>) -> Outcome {
    vertex.set(edit.change(|it| it.edit.add_vertex(position))?)
}

pub(crate) fn mesh_edit_add_face(edit: MeshEdit, vertices: Vec<u32>, face: Option<Out<u32>>) -> Outcome {
    let number = edit.change(|it| it.edit.add_face(&vertices))?;
    face.map_or(Ok(()), |face| face.set(number))
}

/// Each is passed on to a method of `MeshEdit`.
macro_rules! changes {
    ($($function:ident($($parameter:ident: $type:ty),*) => $method:ident($($argument:expr),*);)*) => {$(
        pub(crate) fn $function(edit: MeshEdit, $($parameter: $type),*) -> Outcome {
            edit.change(|it| it.edit.$method($($argument),*))
        }
    )*};
}

changes! {
    mesh_edit_move_vertex(vertex: u32, position: [f64; 3]) => move_vertex(vertex, position);
    mesh_edit_remove_vertex(vertex: u32) => remove_vertex(vertex);
    mesh_edit_set_face(face: u32, vertices: Vec<u32>) => set_face(face, &vertices);
    mesh_edit_remove_face(face: u32) => remove_face(face);
    mesh_edit_set_group(face: u32, group: u32) => set_group(face, group);
    mesh_edit_copy_attributes(face: u32, from: u32) => copy_attributes(face, from);
    mesh_edit_set_uv(vertex: u32, u: f64, v: f64) => set_uv(vertex, [u, v]);
}

pub(crate) fn mesh_edit_apply(
    edit: MeshEdit,
    mapping: Option<Out<MeshMapping>>,
    inverse: Option<Out<MeshEdit>>,
) -> Outcome {
    edit.read(|&SceneEdit { scene, mesh, ref edit }| {
        let edited = scene.write(|scene| Ok(scene.edit_mesh(mesh, edit)?))?;
        mapping.map_or(Ok(()), |mapping| mapping.set(MeshMapping::new(edited.mapping)))?;
        inverse.map_or(Ok(()), |inverse| {
            inverse.set(MeshEdit::new(SceneEdit { scene, mesh, edit: edited.inverse }))
        })
    })
}

pub(crate) fn mesh_mapping_destroy(mapping: MeshMapping) -> Outcome {
    mapping.destroy()
}

fn renumbering(
    mapping: MeshMapping,
    target: ffi::Target,
    body: impl FnOnce(&Renumbering) -> Outcome,
) -> Outcome {
    mapping.read(|mapping| match convert::target(target)? {
        Target::Face => body(&mapping.faces),
        Target::Edge => body(&mapping.edges),
        Target::Vertex => body(&mapping.vertices),
        _ => Err(Failure::invalid("an edit renumbers only faces, edges and vertices")),
    })
}

pub(crate) fn mesh_mapping_get(
    mapping: MeshMapping,
    target: ffi::Target,
    before: u32,
    after: Out<u32>,
) -> Outcome {
    renumbering(mapping, target, |numbers| after.set(numbers.get(before).unwrap_or(NONE)))
}

pub(crate) fn mesh_mapping_list(
    mapping: MeshMapping,
    target: ffi::Target,
    change: ffi::Change,
    list: List<u32>,
) -> Outcome {
    renumbering(mapping, target, |numbers| match change {
        ffi::CHANGE_ADDED => list.fill(numbers.added().iter().copied()),
        ffi::CHANGE_REMOVED => list.fill(numbers.removed().iter().copied()),
        ffi::CHANGE_RENUMBERED_FROM => list.fill(numbers.renumbered().iter().map(|&[from, _]| from)),
        ffi::CHANGE_RENUMBERED_TO => list.fill(numbers.renumbered().iter().map(|&[_, to]| to)),
        other => Err(unknown(other, "change")),
    })
}
