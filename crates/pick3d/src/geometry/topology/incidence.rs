//! The triangles at a vertex, and along the line between two.

use crate::base::{Csr, count_visits};
use crate::geometry::mesh::Mesh;

impl Mesh {
    /// The triangles that have a vertex, ascending and each once. None if there is no such vertex.
    #[inline]
    pub(crate) fn prims_at_vertex(&self, vertex: u32) -> &[u32] {
        self.prims_by_vertex().of(vertex)
    }

    pub(super) fn prims_by_vertex(&self) -> &Csr<u32> {
        self.topology().tables().prims_by_vertex.get_or_init(|| {
            let uses = |prim_index| uses(prim_index, self.blas().indices_at(prim_index));
            Csr::new(self.vertex_count(), self.prim_indices().flat_map(uses))
        })
    }

    /// The vertices at the position of this one, in any part, ascending.
    #[inline]
    pub(crate) fn coincident(&self, vertex: u32) -> impl Iterator<Item = u32> + Clone {
        self.weld().coincident(vertex)
    }

    /// The triangles that have a [welded vertex](Self::welded_corners), each once.
    pub(crate) fn prims_at_welded(&self, welded: u32) -> impl Iterator<Item = u32> + Clone {
        self.coincident(self.vertex_of_welded(welded)).flat_map(move |vertex| {
            self.prims_at_vertex(vertex).iter().copied().filter(move |&prim_index| {
                count_visits(1);
                let corner = self.welded_corners(prim_index).iter().position(|&it| it == welded);
                corner.is_some_and(|corner| self.blas().indices_at(prim_index)[corner] == vertex)
            })
        })
    }

    /// The triangles at the position of a vertex, in any part. One that has several corners there may repeat.
    pub(crate) fn prims_at_position(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.coincident(vertex).flat_map(|vertex| self.prims_at_vertex(vertex)).copied()
    }

    /// The prim index and number of each side or diagonal that joins two vertices, either way.
    ///
    /// It looks at the triangles of whichever has fewer.
    pub(crate) fn sides_between(&self, ends: [u32; 2]) -> impl Iterator<Item = (u32, usize)> {
        let [a, b] = ends.map(|vertex| self.prims_at_vertex(vertex));
        let fewer = if a.len() <= b.len() { a } else { b };
        fewer
            .iter()
            .flat_map(move |&prim_index| joining(prim_index, self.blas().indices_at(prim_index), ends))
    }

    /// As [`Self::sides_between`], for welded vertices.
    pub(crate) fn welded_sides_between(&self, ends: [u32; 2]) -> impl Iterator<Item = (u32, usize)> {
        // Counted side by side, so that the hub of a fan is not gone through for each spoke.
        let [mut a, mut b] = ends.map(|welded| self.prims_at_position(self.vertex_of_welded(welded)));
        let fewer = loop {
            match (a.next(), b.next()) {
                (None, _) => break ends[0],
                (_, None) => break ends[1],
                _ => {}
            }
        };
        self.prims_at_welded(fewer)
            .flat_map(move |prim_index| joining(prim_index, self.welded_corners(prim_index), ends))
    }
}

/// Each distinct corner of a triangle, with its prim index.
#[inline]
pub(super) fn uses(prim_index: u32, [a, b, c]: [u32; 3]) -> impl Iterator<Item = (u32, u32)> + Clone {
    let distinct = [Some(a), (b != a).then_some(b), (c != a && c != b).then_some(c)];
    distinct.into_iter().flatten().map(move |vertex| (vertex, prim_index))
}

fn joining(prim_index: u32, corners: [u32; 3], [a, b]: [u32; 2]) -> impl Iterator<Item = (u32, usize)> {
    count_visits(1);
    let joins = move |&side: &usize| [[a, b], [b, a]].contains(&[corners[side], corners[(side + 1) % 3]]);
    (0..3).filter(joins).map(move |side| (prim_index, side))
}
