//! Welding that keeps separate parts apart.

use crate::geometry::groups::Groups;
use crate::geometry::mesh::Mesh;

/// A position in a part is named by the lowest-numbered vertex that the part has there. If an earlier part has taken
/// that vertex, it is named by a copy, and the copies are numbered on from the mesh's last vertex.
#[derive(Debug)]
pub(super) struct WeldedParts {
    /// By prim index.
    pub(super) corners: Vec<[u32; 3]>,
    /// The vertex that each copy is of.
    pub(super) copied: Vec<u32>,
}

impl WeldedParts {
    pub(super) fn of(mesh: &Mesh, parts: &Groups) -> Self {
        const NONE: u32 = u32::MAX;
        let (place_of, count) = (mesh.welded(), mesh.vertex_count());
        let mut corners: Vec<[u32; 3]> = mesh.blas().checked_indices().collect();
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
                    names[place] = (count + copied.len() - 1) as u32;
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
        Self { corners, copied }
    }
}
