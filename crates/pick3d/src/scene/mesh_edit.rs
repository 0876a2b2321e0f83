//! Editing a scene's mesh in place.

use super::object::{GeometryId, ObjectId};
use super::{GeometryEntry, Scene};
use crate::base::{Error, Revision};
use crate::geometry::{EditPlan, Geometry, MeshEdit, Numbering, Renumbering};

/// What [`Scene::edit_mesh`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edited {
    /// What became of the mesh's numbers.
    pub mapping: MeshMapping,
    /// The edit that undoes it, and gives every vertex, edge and face its number back. Its own inverse does it again.
    #[doc(alias("undo", "redo"))]
    pub inverse: MeshEdit,
}

/// What an edit did to a mesh's numbers, for selections and the caller's arrays to follow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshMapping {
    /// The mesh.
    pub geometry: GeometryId,
    /// The objects whose [picked geometry](crate::ObjectRef::picked_geometry_id) it is, ascending.
    pub objects: Vec<ObjectId>,
    /// Its vertices.
    pub vertices: Renumbering,
    /// Its edges. One stays the same edge as long as some face has a side between its two vertices.
    pub edges: Renumbering,
    /// Its faces.
    pub faces: Renumbering,
    pub(crate) before: Numbering,
    pub(crate) after: Numbering,
}

impl Scene {
    /// Adds, removes and moves a mesh's vertices and faces, in every object that uses it. On an error nothing changes.
    ///
    /// It takes time in proportion to the edit. The first edit also makes a pass over the mesh, as does one that
    /// finds it shared with a clone or an id buffer's table. The tree is built again once edits have made it slow.
    ///
    /// Groups and the cut-out follow. A mesh with a [rig](Self::set_rig) cannot gain or lose vertices.
    ///
    /// ```
    /// use pick3d::{Mesh, MeshEdit, Object, Ray, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?);
    /// scene.add(Object::new(mesh))?;
    /// let ray = Ray::new([0.2, 0.8, 1.0], [0.0, 0.0, -1.0])?;
    ///
    /// let mut edit = MeshEdit::new(scene.geometry(mesh)?);
    /// edit.remove_face(0);
    /// let edited = scene.edit_mesh(mesh, &edit)?;
    /// assert_eq!(edited.mapping.faces.get(1), Some(0));
    /// assert_eq!(scene.query_world().cast(&ray).unwrap().face, Some(0));
    ///
    /// scene.edit_mesh(mesh, &edited.inverse)?;
    /// assert_eq!(scene.query_world().cast(&ray).unwrap().face, Some(1));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("extrude", "delete faces", "add faces", "topology"))]
    pub fn edit_mesh(&mut self, geometry: GeometryId, edit: &MeshEdit) -> Result<Edited, Error> {
        let entry = self.geometry_entry(geometry)?;
        let mesh = entry
            .bounded
            .geometry
            .as_mesh()
            .ok_or(Error::Invalid { what: "the geometry", why: "is not a mesh" })?;
        let sound = mesh.sound_copy();
        let mut plan = EditPlan::new(edit, sound.as_ref().unwrap_or(mesh), entry.cutout.as_deref())?;
        let keeps_rig = entry.rig.is_none() || plan.vertices.is_identity();
        Error::unless(keeps_rig, "the edit", "adds or removes vertices of a mesh that has a rig")?;
        let before = mesh.numbering();
        let were_finite =
            entry.bounded.are_finite(plan.moved_vertices.iter().chain(plan.vertices.removed()).copied());

        // They share the mesh's arrays, which would have to be copied.
        self.drop_poses(geometry);
        let GeometryEntry { bounded, cutout, cutout_revision, rig, .. } =
            &mut self.geometry_entries[geometry.0.slot];
        let Geometry::Mesh(mesh) = &mut bounded.geometry else { unreachable!("it was one above") };
        sound.into_iter().for_each(|sound| *mesh = sound);
        let (edges, inverse) = plan.apply(mesh, cutout.as_deref_mut());
        let after = mesh.numbering();
        bounded.vertices_moved(were_finite, plan.points().all(|(_, point)| point.is_finite()));
        if cutout.is_some() {
            *cutout_revision = Revision::next();
        }
        if let Some(rig) = rig {
            plan.moved_vertices
                .iter()
                .for_each(|&at| rig.refit(&bounded.geometry, at as usize..at as usize + 1));
        }
        self.geometry_changed(geometry);

        let users = self.geometry_entries[geometry.0.slot].users.iter().copied();
        let users = users.filter(|&slot| self.objects[slot].object.picked() == Some(geometry));
        let objects = users.map(|slot| ObjectId(self.objects.key(slot))).collect();
        let EditPlan { vertices, faces, .. } = plan;
        Ok(Edited {
            mapping: MeshMapping { geometry, objects, vertices, edges, faces, before, after },
            inverse,
        })
    }
}
