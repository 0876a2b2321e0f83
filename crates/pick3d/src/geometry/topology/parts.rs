//! Welding that keeps separate parts apart.

use std::collections::BTreeSet;

use super::mend::{PrimChange, distinct, relocate};
use crate::base::count_visits;
use crate::geometry::groups::Groups;
use crate::geometry::mesh::Mesh;

const NONE: u32 = u32::MAX;

/// A position in a part is named by the lowest-numbered vertex that the part has there. If an earlier part has taken
/// that vertex, it is named by a copy.
#[derive(Clone, Debug)]
pub(super) struct WeldedParts {
    /// By prim index.
    pub(super) corners: Vec<[u32; 3]>,
    /// The vertex that each copy is of.
    pub(super) copied: Vec<u32>,
    /// The name of the first copy. The gap after the mesh's last vertex lets edits add some.
    pub(super) first_copy: u32,
    /// The names of the copies that no part needs any more.
    unused: Vec<u32>,
}

fn first_copy(mesh: &Mesh) -> u32 {
    (mesh.vertex_count() + mesh.vertex_count() / 8 + 16) as u32
}

impl WeldedParts {
    pub(super) fn of(mesh: &Mesh, parts: &Groups) -> Self {
        let (place_of, count) = (mesh.welded(), mesh.vertex_count());
        let (mut corners, first_copy) = (vec![[0; 3]; mesh.prim_count()], first_copy(mesh));
        mesh.prim_indices().for_each(|it| corners[it as usize] = mesh.blas().indices_at(it));
        let (mut names, mut is_taken, mut copied) = (vec![NONE; count], vec![false; count], Vec::new());
        let mut places = Vec::new();
        for rank in 0..parts.len() as u32 {
            for vertex in mesh.prims_of_rank(rank).flat_map(|prim_index| mesh.blas().indices_at(prim_index)) {
                let place = place_of[vertex as usize] as usize;
                places.extend((names[place] == NONE).then_some(place));
                names[place] = names[place].min(vertex);
            }
            // So that the numbers of the copies do not depend on the order of the triangles.
            places.sort_unstable();
            for &place in &places {
                if std::mem::replace(&mut is_taken[names[place] as usize], true) {
                    copied.push(names[place]);
                    names[place] = first_copy + copied.len() as u32 - 1;
                }
            }
            for prim_index in mesh.prims_of_rank(rank) {
                corners[prim_index as usize] = mesh
                    .blas()
                    .indices_at(prim_index)
                    .map(|vertex| names[place_of[vertex as usize] as usize]);
            }
            places.drain(..).for_each(|place| names[place] = NONE);
        }
        Self { corners, copied, first_copy, unused: Vec::new() }
    }

    /// Names again the positions of the new triangles and of these vertices. Returns the prim index and old name of each
    /// corner that has another, or `None` if the vertices have run into the copies.
    pub(super) fn mend(
        &mut self,
        mesh: &Mesh,
        prims: &PrimChange<'_>,
        mut vertices: Vec<u32>,
    ) -> Option<Vec<[u32; 2]>> {
        let is_copy = |name: &u32| (self.first_copy..NONE).contains(name);
        if mesh.vertex_count() > self.first_copy as usize && !self.copied.is_empty() {
            return None;
        }
        relocate(&mut self.corners, prims, mesh.prim_count(), [NONE; 3]);
        vertices.extend(prims.new.iter().flat_map(|&prim_index| mesh.blas().indices_at(prim_index)));
        let places = distinct(vertices.into_iter().map(|vertex| mesh.welded()[vertex as usize]).collect());
        // The place, part, vertex, prim index and corner of each corner there.
        let mut uses = Vec::new();
        for (place, vertex) in
            places.into_iter().flat_map(|it| mesh.coincident(it).map(move |vertex| (it, vertex)))
        {
            for &prim_index in mesh.prims_at_vertex(vertex) {
                let (part, corners) =
                    (mesh.part_of(mesh.face_at(prim_index)), mesh.blas().indices_at(prim_index));
                uses.extend(
                    (0..3)
                        .filter(|&at| corners[at] == vertex)
                        .map(|at| (place, part, vertex, prim_index, at)),
                );
            }
        }
        count_visits(uses.len());
        uses.sort_unstable();
        let names = uses.iter().map(|&(.., prim_index, at)| self.corners[prim_index as usize][at]);
        let names = names.chain(prims.old.iter().flat_map(|old| old.welded));
        self.unused.extend(distinct(names.filter(is_copy).collect()));
        if self.copied.is_empty() {
            self.first_copy = first_copy(mesh);
        }

        let (mut taken, mut renamed) = (BTreeSet::new(), Vec::new());
        for in_part in uses.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let lowest = in_part[0].2;
            let name = if taken.insert(lowest) { lowest } else { self.copy_of(lowest) };
            for &(.., prim_index, at) in in_part {
                let old = std::mem::replace(&mut self.corners[prim_index as usize][at], name);
                // A copy may have stood for another position until now.
                renamed.extend((old != name || name != lowest).then_some([prim_index, old]));
            }
        }
        Some(renamed)
    }

    fn copy_of(&mut self, vertex: u32) -> u32 {
        let copy = self.unused.pop().map_or(self.copied.len(), |name| (name - self.first_copy) as usize);
        self.copied.resize(self.copied.len().max(copy + 1), vertex);
        self.copied[copy] = vertex;
        self.first_copy + copy as u32
    }
}
