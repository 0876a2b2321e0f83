//! Carries out a plan, and makes its inverse.

use std::sync::Arc;

use super::{Corners, EditPlan, Elements, MeshEdit, Pages, Renumbering, Undo};
use crate::base::count_visits;
use crate::bvh::Leaf;
use crate::geometry::blas::Blas;
use crate::geometry::cutout::Cutout;
use crate::geometry::groups::Groups;
use crate::geometry::mesh::Mesh;
use crate::geometry::topology::{ALL_SIDES, MeshChange};

/// With more than one triangle in this many coming or going, it is quicker to build the tree anew.
const LARGE_EDIT_RATIO: usize = 4;
/// The tree is built anew once there are this many prim indices for each triangle. Moving every leaf to a page makes
/// fewer, so it takes removals too.
const MAX_WASTE: usize = 4;

impl EditPlan<'_> {
    /// For the mesh and the cut-out that it was made with. Returns what became of the edges, and the inverse edit.
    pub(crate) fn apply(&mut self, mesh: &mut Mesh, cutout: Option<&mut Cutout>) -> (Renumbering, MeshEdit) {
        let (before, has_separate_parts) = (mesh.numbering(), mesh.has_separate_parts());
        let (edge_count, after) = (mesh.edges().len(), self.numbering(before));
        let mut inverse = self.inverse(mesh);
        if let Some(cutout) = cutout {
            inverse.cutout = cutout.mend(&self.edit.cutout, &self.edit.sources, self, mesh);
        }
        let uses = self.uses(mesh);
        let removed: Vec<u32> = self.removed.iter().map(|prim| prim.index).collect();
        let (vertices, faces, moved_vertices) =
            (self.vertices.clone(), self.faces.clone(), self.moved_vertices.clone());
        let change = MeshChange {
            removed: &removed,
            vertices: &vertices,
            faces: &faces,
            moved_vertices: &moved_vertices,
            adds_faces: !self.added.is_empty(),
        };
        let pending = mesh.begin_mending(&change);

        // A triangle may make its leaf move, and split in two.
        let size = self.removed.len() + self.added.len();
        let is_large = size > mesh.triangle_count() / LARGE_EDIT_RATIO || !mesh.blas().has_room_for(2 * size);
        let relocated = self.mend_blas(mesh.blas_mut(), &uses, is_large);
        self.mend_faces(mesh, &relocated);
        mesh.set_numbering(after);

        let added: Vec<u32> = self.added.iter().map(|prim| prim.index).collect();
        let restore = self.edit.undo.as_ref().and_then(|undo| undo.edges.as_ref());
        let (edges, edge_undo) = mesh.finish_mending(pending, &change, &added, &relocated, restore).unzip();
        if is_large || mesh.blas().is_worn() || mesh.prim_count() / MAX_WASTE > mesh.triangle_count() {
            mesh.rebuild();
        }
        inverse.revision = after.id;
        inverse.undo = Some(Box::new(Undo {
            revision: before.id,
            vertices: vertices.inverse(),
            faces: faces.inverse(),
            edges: edge_undo,
            has_separate_parts,
        }));
        (edges.unwrap_or_else(|| Renumbering::swap_removing(edge_count, 0, Vec::new())), inverse)
    }

    /// All of it that the mesh can tell before the edit.
    fn inverse(&self, mesh: &Mesh) -> MeshEdit {
        fn undoing<T>(map: &Renumbering) -> Elements<T> {
            let removed = map.added().iter().copied().collect();
            Elements { added_count: map.removed().len(), removed, ..Elements::among(map.new_count()) }
        }
        let mut inverse = MeshEdit {
            vertices: undoing(&self.vertices),
            faces: undoing(&self.faces),
            ..MeshEdit::default()
        };
        let placed = self.moved_vertices.iter().chain(self.vertices.removed());
        let points: Vec<_> =
            placed.map(|&old| (self.vertices.in_inverse(old), mesh.blas().positions.get(old))).collect();
        inverse.vertices.values = points.into_iter().collect();
        for prim in &self.removed {
            let face = self.faces.in_inverse(prim.face);
            let corners = inverse.faces.values.entry(face).or_insert(Corners::Triangles(Vec::new()));
            if let Corners::Triangles(triangles) = corners {
                triangles.push((prim.vertices.map(|old| self.vertices.in_inverse(old)), prim.sides));
            }
            inverse.groups.extend(mesh.group_of(prim.face).map(|group| (face, group)));
        }
        inverse
    }

    fn uses(&self, mesh: &Mesh) -> Uses {
        let of = |vertices: &[u32]| {
            let mut uses = mesh.prims_at_vertices(vertices);
            uses.retain(|&[_, prim_index]| self.keeps(prim_index));
            uses
        };
        let renumbered: Vec<u32> = self.vertices.renumbered().iter().map(|&[old, _]| old).collect();
        let of_face =
            |&[old, new]: &[u32; 2]| mesh.prims_of_face(old).iter().map(move |&prim_index| [new, prim_index]);
        Uses {
            moved: of(&self.moved_vertices),
            renumbered: of(&renumbered),
            faces: self.faces.renumbered().iter().flat_map(of_face).collect(),
        }
    }

    /// Gives each added triangle its prim index, and returns the old and the new one of each other that has moved.
    fn mend_blas(&mut self, blas: &mut Blas<3>, uses: &Uses, is_large: bool) -> Vec<[u32; 2]> {
        let mut shared_pages = blas.take_pages();
        let pages = Arc::make_mut(&mut shared_pages);
        let (precision, shrinkage) = (std::mem::discriminant(&blas.positions), blas.tree.shrinkage());
        blas.positions.mend(&self.vertices, self.points());
        self.renumber(blas, pages, uses);
        let mut relocated = Vec::new();
        if is_large {
            blas.replace_unindexed(pages, &self.removed, &mut self.added);
        } else {
            if blas.keeps_frame(precision, self.points().map(|(_, point)| point)) {
                self.refit(blas, pages, &uses.moved);
            } else {
                blas.refit_in_new_frame();
            }
            relocated = blas.replace(pages, &self.removed, &mut self.added);
            if blas.tree.shrinkage() > shrinkage {
                blas.refit_in_new_frame();
            }
        }
        blas.pages = Some(shared_pages);
        relocated
    }

    fn renumber(&self, blas: &mut Blas<3>, pages: &Pages, uses: &Uses) {
        for &[face, prim_index] in &uses.faces {
            blas.prim_ids.make_mut()[prim_index as usize] = face;
        }
        // No vertex takes a number that another gives up, unless that one is removed. So the order does not matter.
        for &[old, prim_index] in &uses.renumbered {
            let new = self.vertices.get(old).unwrap_or(old);
            let corners = &mut blas.indices.make_mut()[prim_index as usize];
            *corners = corners.map(|vertex| if vertex == old { new } else { vertex });
            blas.meshlets.renumber(&blas.tree.leaf_of(&pages.links, prim_index), old, new);
        }
    }

    fn refit(&self, blas: &mut Blas<3>, pages: &mut Pages, moved: &[[u32; 2]]) {
        let frame = blas.tree.frame;
        for (vertex, _) in self.points() {
            blas.meshlets.check_exact(&blas.positions, vertex as usize..vertex as usize + 1, &frame);
        }
        let leaves = blas.tree.leaves_of(&pages.links, moved.iter().map(|&[_, prim_index]| prim_index));
        let mut touched: Vec<(u32, Leaf)> = moved.iter().map(|&[vertex, _]| vertex).zip(leaves).collect();
        touched.dedup_by_key(|(vertex, leaf)| (*vertex, leaf.prim_indices.start));
        touched.iter().for_each(|(_, leaf)| blas.meshlets.fetch(leaf));
        count_visits(touched.len());
        for (old, leaf) in &touched {
            let vertex = self.vertices.get(*old).unwrap_or(*old);
            blas.meshlets.move_vertex(leaf, vertex, frame.local(blas.positions.get(vertex)));
            pages.links.mark(leaf.prim_indices.start);
        }
        blas.refit_marked(&mut pages.links);
    }

    /// Their count, their sides and their groups.
    fn mend_faces(&self, mesh: &mut Mesh, relocated: &[[u32; 2]]) {
        if self.removed.is_empty() && self.added.is_empty() && self.faces.is_identity() {
            return;
        }
        let (prim_count, groups) = (mesh.prim_count(), mesh.topology_mut().groups.take());
        let are_parts = self.edit.undo.as_ref().is_some_and(|undo| undo.has_separate_parts);
        let groups = Groups::mended(groups, self, relocated, &mesh.blas().prim_ids, are_parts);
        let topology = mesh.topology_mut();
        (topology.face_count, topology.groups) = (self.faces.new_count(), groups);
        if !topology.sides.is_empty() || self.added.iter().any(|prim| prim.sides != ALL_SIDES) {
            let sides = topology.sides.grow(prim_count, ALL_SIDES);
            let carried: Vec<_> = relocated.iter().map(|&[old, new]| (new, sides[old as usize])).collect();
            for (prim_index, mask) in self.added.iter().map(|prim| (prim.index, prim.sides)).chain(carried) {
                sides[prim_index as usize] = mask;
            }
        }
    }
}

/// The triangles that an edit changes where they are, each after the number that concerns it.
struct Uses {
    /// The old number of a vertex that moves.
    moved: Vec<[u32; 2]>,
    /// The old number of a vertex that gets another.
    renumbered: Vec<[u32; 2]>,
    /// The new number of their face.
    faces: Vec<[u32; 2]>,
}
