//! The part of an object's geometry over which loops and paths run.

use glam::{DMat3, DMat4};

use super::convert::ObjectSelection;
use super::paged_set::PagedSet;
use super::{Selection, Target};
use crate::base::Error;
use crate::geometry::{Geometry, HalfEdge, sorted};
use crate::scene::{ObjectRef, Scene};

/// An object's welded geometry, less its hidden groups and the faces that welding collapses.
#[derive(Clone, Copy)]
pub(super) struct ShownGeometry<'a> {
    pub(super) object: ObjectRef<'a>,
    pub(super) geometry: &'a Geometry,
}

impl Selection {
    /// As [`Self::mapped`], but it refuses a selection that is stale, or is not of `from`, which is faces or edges.
    pub(super) fn mapped_where_shown(
        &self,
        scene: &Scene,
        [from, to]: [Target; 2],
        mut map: impl FnMut(ShownGeometry, PagedSet) -> PagedSet,
    ) -> Result<Self, Error> {
        let rule = if from == Target::Face { "must be of faces" } else { "must be of edges" };
        Error::unless(self.target == from, "the selection", rule)?;
        self.check(scene)?;
        Ok(self.mapped(scene, to, |ObjectSelection { object, geometry, selected }| {
            map(ShownGeometry { object, geometry }, selected)
        }))
    }
}

/// What an object's transform does to directions.
pub(super) fn linear_to_world(object: ObjectRef) -> DMat3 {
    DMat3::from_mat4(DMat4::from_cols_array_2d(&object.world_transform()))
}

impl<'a> ShownGeometry<'a> {
    pub(super) fn is_hidden(self, face: u32) -> bool {
        self.geometry.group_table().is_some_and(|groups| self.object.is_group_hidden(groups.of_face(face)))
    }

    fn has(self, half_edge: HalfEdge) -> bool {
        let Some((mesh, face)) = self.geometry.as_mesh().zip(half_edge.face) else { return true };
        !self.is_hidden(face) && !mesh.is_collapsed(half_edge)
    }

    pub(super) fn half_edges_at(self, welded: u32) -> impl Iterator<Item = HalfEdge> + 'a {
        self.geometry.half_edges_at(welded).filter(move |&half_edge| self.has(half_edge))
    }

    pub(super) fn half_edges_along(self, ends: [u32; 2]) -> impl Iterator<Item = HalfEdge> + 'a {
        self.geometry.half_edges_along(ends).filter(move |&half_edge| self.has(half_edge))
    }

    /// A face that has the edge as two of its sides comes twice.
    pub(super) fn faces_along(self, ends: [u32; 2]) -> impl Iterator<Item = u32> + 'a {
        self.half_edges_along(ends).filter_map(|half_edge| half_edge.face)
    }

    /// The welded edges round a face, in no particular order.
    pub(super) fn sides_of(self, face: u32) -> impl Iterator<Item = [u32; 2]> + 'a {
        let half_edges =
            self.geometry.as_mesh().into_iter().flat_map(move |mesh| mesh.half_edges_of_face(face));
        half_edges.filter(move |&half_edge| self.has(half_edge)).map(|half_edge| sorted(half_edge.ends))
    }

    /// The shown welded edges that some of the caller's are, ascending.
    pub(super) fn welded_edges(self, edges: impl IntoIterator<Item = u32>) -> Vec<[u32; 2]> {
        let mut welded = self.geometry.welded_edges(edges);
        welded.retain(|&ends| self.half_edges_along(ends).next().is_some());
        welded
    }

    /// The reverse: every copy of each, but for those that only hidden faces have.
    pub(super) fn edges(self, welded: impl IntoIterator<Item = [u32; 2]>) -> PagedSet {
        let half_edges = welded.into_iter().flat_map(|ends| self.geometry.half_edges_along(ends));
        let shown = half_edges.filter(|half_edge| !half_edge.face.is_some_and(|face| self.is_hidden(face)));
        shown.map(|half_edge| self.geometry.edge_of(half_edge)).collect()
    }
}
