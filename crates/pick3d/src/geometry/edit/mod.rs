//! Changing a mesh's vertices and faces in place.
//!
//! A [`MeshEdit`] is checked and resolved into an [`EditPlan`] while the mesh is untouched. Nothing can fail after that.

mod apply;
mod pages;
mod plan;
mod renumbering;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::Geometry;
use super::cutout::CutoutEdit;
use super::topology::EdgeUndo;
use crate::base::{Scalar, vec2, vec3};

pub(super) use pages::Pages;
pub(crate) use plan::EditPlan;
pub use renumbering::Renumbering;

/// Changes to a mesh's vertices and faces, for [`Scene::edit_mesh`](crate::Scene::edit_mesh) to check and make at once.
///
/// Every number in it is one that the mesh had before the edit, or one that an `add` method returned. So the order of
/// the calls does not matter, except that the last to set a thing counts. Only what the mesh had can be removed or
/// copied from, and removing a thing overrides any change to it.
///
/// ```
/// use pick3d::{Mesh, MeshEdit, Scene};
///
/// let mut scene = Scene::new();
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let mesh = scene.add_geometry(Mesh::from_polygons(&corners, [[0, 1, 2, 3]])?);
///
/// // Raises a pyramid in place of the square.
/// let mut edit = MeshEdit::new(scene.geometry(mesh)?);
/// let tip = edit.add_vertex([0.5, 0.5, 1.0]);
/// for corner in 0..4 {
///     edit.add_face(&[corner, (corner + 1) % 4, tip]);
/// }
/// edit.remove_face(0);
/// scene.edit_mesh(mesh, &edit)?;
/// assert_eq!(scene.geometry(mesh)?.face_count(), 4);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MeshEdit {
    revision: u64,
    vertices: Elements<DVec3>,
    faces: Elements<Corners>,
    groups: BTreeMap<u32, u32>,
    /// The face from which each takes its group and its mask.
    sources: BTreeMap<u32, u32>,
    cutout: CutoutEdit,
    undo: Option<Box<Undo>>,
}

/// What an edit does to one kind of element.
#[derive(Clone, Debug)]
struct Elements<T> {
    old_count: usize,
    added_count: usize,
    /// What those that are added or changed will be.
    values: BTreeMap<u32, T>,
    removed: BTreeSet<u32>,
}

#[derive(Clone, Debug)]
enum Corners {
    Polygon(Vec<u32>),
    /// Those that a face had, each with the mask of its sides.
    Triangles(Vec<([u32; 3], u8)>),
}

/// What makes an inverse edit put every number back. A further change makes it an edit like any other.
#[derive(Clone, Debug)]
struct Undo {
    revision: u64,
    vertices: Renumbering,
    faces: Renumbering,
    edges: Option<EdgeUndo>,
    /// A mesh that has lost all its faces has no groups to say so.
    has_separate_parts: bool,
}

/// A triangle that an edit adds or removes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prim {
    pub(super) index: u32,
    pub(super) face: u32,
    vertices: [u32; 3],
    sides: u8,
}

impl<T> Default for Elements<T> {
    fn default() -> Self {
        Self { old_count: 0, added_count: 0, values: BTreeMap::new(), removed: BTreeSet::new() }
    }
}

impl<T> Elements<T> {
    fn among(old_count: usize) -> Self {
        Self { old_count, ..Self::default() }
    }

    /// Every number that the edit may use is less.
    fn count(&self) -> usize {
        self.old_count + self.added_count
    }

    fn add(&mut self, value: T) -> u32 {
        let number = self.count() as u32;
        self.added_count += 1;
        self.values.insert(number, value);
        number
    }
}

impl MeshEdit {
    /// An edit that does nothing yet, for a mesh as it is now. It fits until the mesh's
    /// [revision](Geometry::topology_revision) changes, and it also fits any other mesh with that revision and as many
    /// vertices and faces, such as a clone.
    pub fn new(mesh: &Geometry) -> Self {
        Self {
            revision: mesh.topology_revision(),
            vertices: Elements::among(mesh.vertex_count()),
            faces: Elements::among(mesh.face_count()),
            ..Self::default()
        }
    }

    /// Adds a vertex, and returns its number within this edit: the first is the mesh's vertex count.
    ///
    /// No vertex is rounded. One that `f32` cannot hold turns a whole mesh of `f32` into `f64`, once.
    pub fn add_vertex<S: Scalar>(&mut self, position: impl Into<[S; 3]>) -> u32 {
        self.changed().vertices.add(vec3(position))
    }

    /// Gives a vertex a new position. It is welded to those that are there, and no longer to those that it leaves.
    ///
    /// A polygon keeps its triangles, unless that would fold one of them over.
    pub fn move_vertex<S: Scalar>(&mut self, vertex: u32, position: impl Into<[S; 3]>) {
        self.changed().vertices.values.insert(vertex, vec3(position));
    }

    /// Removes one of the mesh's vertices. The edit must leave no face that uses it.
    pub fn remove_vertex(&mut self, vertex: u32) {
        self.changed().vertices.removed.insert(vertex);
    }

    /// Adds a triangle or a polygon, which may be concave, and returns its number within this edit: the first is the
    /// mesh's face count. If the mesh has groups, give the face one with [`set_group`](Self::set_group) or
    /// [`copy_attributes`](Self::copy_attributes).
    pub fn add_face(&mut self, vertices: &[u32]) -> u32 {
        self.changed().faces.add(Corners::Polygon(vertices.to_vec()))
    }

    /// Gives a face other corners. It is still the same face, with its group and its mask, and stays selected.
    pub fn set_face(&mut self, face: u32, vertices: &[u32]) {
        self.changed().faces.values.insert(face, Corners::Polygon(vertices.to_vec()));
    }

    /// Removes one of the mesh's faces. Its vertices stay, and so do the edges that other faces have.
    pub fn remove_face(&mut self, face: u32) {
        self.changed().faces.removed.insert(face);
    }

    /// Puts a face in a [group](crate::Mesh::with_groups), which may be a new one. Every face must have one, or none.
    pub fn set_group(&mut self, face: u32, group: u32) {
        self.changed().groups.insert(face, group);
    }

    /// Gives a face the group and the [cut-out](crate::Cutout) mask that one of the mesh's faces has, if it has them.
    /// [`set_group`](Self::set_group) overrides the group. A new face that is given no mask is opaque.
    pub fn copy_attributes(&mut self, face: u32, from: u32) {
        self.changed().sources.insert(face, from);
    }

    /// Sets a vertex's texture coordinates in the mesh's [cut-out](crate::Cutout). A new vertex starts with zero.
    pub fn set_uv<S: Scalar>(&mut self, vertex: u32, uv: impl Into<[S; 2]>) {
        self.changed().cutout.uvs.insert(vertex, vec2(uv).as_vec2().into());
    }

    /// Sets those that a vertex has [in one face](crate::Cutout::corner_uvs), of which it must be a corner.
    pub fn set_corner_uv<S: Scalar>(&mut self, face: u32, vertex: u32, uv: impl Into<[S; 2]>) {
        self.changed().cutout.corners.insert([face, vertex], Some(vec2(uv).as_vec2().into()));
    }

    fn changed(&mut self) -> &mut Self {
        self.undo = None;
        self
    }
}
