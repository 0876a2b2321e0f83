//! Bringing a mesh's tables up to date after an edit, in time proportional to the edit.
//!
//! Only tables that have been built are mended. A triangle whose face or vertices get other numbers counts as removed
//! and added again.

use std::sync::OnceLock;

use super::edge_numbers::EdgeUndo;
use super::edges::sorted;
use super::incidence::uses;
use super::position_tables::PositionTables;
use super::{Tables, sides_of};
use crate::base::{Csr, count_visits};
use crate::geometry::edit::Renumbering;
use crate::geometry::mesh::Mesh;

/// What an edit is about to do.
pub(in crate::geometry) struct MeshChange<'a> {
    /// The old prim indices of the triangles that go.
    pub(in crate::geometry) removed: &'a [u32],
    pub(in crate::geometry) adds_faces: bool,
    pub(in crate::geometry) vertices: &'a Renumbering,
    pub(in crate::geometry) faces: &'a Renumbering,
    /// The old numbers of the vertices that stay, and get another position.
    pub(in crate::geometry) moved_vertices: &'a [u32],
}

/// What must be remembered of a mesh while it is edited.
pub(in crate::geometry) struct Mending {
    old: Vec<OldPrim>,
    /// Those of `old` that stay, under other numbers.
    renumbered: Vec<u32>,
    /// The old numbers of the vertices that stay, and are not where the welding has them. `None` if that starts again.
    displaced: Option<Vec<u32>>,
    /// The old numbers of the vertices that have been taken out of the welding.
    unwelded: Vec<u32>,
    had_parts: bool,
    position_tables: Box<PositionTables>,
}

/// A triangle as it was.
pub(super) struct OldPrim {
    pub(super) index: u32,
    face: u32,
    corners: [u32; 3],
    /// Unless the mesh has not been welded.
    pub(super) welded: [u32; 3],
}

/// What an edit did to the triangles.
pub(super) struct PrimChange<'a> {
    pub(super) old: &'a [OldPrim],
    pub(super) new: &'a [u32],
    /// The old and new prim indices of those that have changed in nothing else.
    pub(super) relocated: &'a [[u32; 2]],
}

impl Mesh {
    /// To be called while the mesh is still as it was, and followed by [`Self::finish_mending`].
    pub(in crate::geometry) fn begin_mending(&mut self, change: &MeshChange<'_>) -> Mending {
        let MeshChange { removed, adds_faces, vertices, faces, moved_vertices } = *change;
        // From here on, no other thread builds a table.
        self.topology_mut();
        let mut position_tables = self.take_position_tables();
        let mut renumbered = Vec::new();
        vertices.renumbered().iter().for_each(|&[vertex, _]| renumbered.extend(self.prims_at_vertex(vertex)));
        faces.renumbered().iter().for_each(|&[face, _]| renumbered.extend(self.prims_of_face(face)));
        let removed = distinct(removed.to_vec());
        renumbered.retain(|prim_index| removed.binary_search(prim_index).is_err());
        let renumbered = distinct(renumbered);
        self.prims_by_vertex();
        if adds_faces || removed.len() + renumbered.len() > 0 {
            self.edges();
        }

        let displaced = position_tables.take_displaced(self).map(|mut displaced| {
            displaced.retain(|&vertex| vertices.get(vertex).is_some());
            displaced.extend(moved_vertices);
            distinct(displaced)
        });
        let size = removed.len() + renumbered.len() + vertices.added().len();
        let displaced = displaced.filter(|displaced| self.is_small_change(size + displaced.len()));
        if displaced.is_none() {
            self.tables_mut().forget_welding();
        }
        let is_welded = self.topology().tables().weld.get().is_some();
        if is_welded {
            self.welded_parts();
        }
        let old_prim = |&index: &u32| OldPrim {
            index,
            face: self.face_at(index),
            corners: self.blas().indices_at(index),
            welded: if is_welded { self.welded_corners(index) } else { [0; 3] },
        };
        let old: Vec<_> = removed.iter().chain(&renumbered).map(old_prim).collect();

        let mut unwelded = Vec::new();
        if let Some(displaced) = &displaced {
            self.count_in_boundaries(old.iter().map(|old| old.index), displaced, -1);
            let leaving =
                vertices.renumbered().iter().map(|[old, _]| old).chain(vertices.removed()).chain(displaced);
            let topology = self.topology_mut();
            if let Some(weld) = topology.tables.get_mut().and_then(|tables| tables.weld.get_mut()) {
                weld.fetch(&topology.original, leaving.clone().copied());
                leaving.for_each(|&vertex| weld.take_out(&topology.original, vertex, &mut unwelded));
            }
        }
        Mending {
            old,
            renumbered,
            displaced,
            unwelded,
            had_parts: self.has_separate_parts(),
            position_tables,
        }
    }

    /// To be called once the triangles, positions, sides, face count and groups are as the edit leaves them.
    ///
    /// `added` has the new triangles' prim indices, and `relocated` the old and new ones of those that stay but not
    /// where they were. Returns what became of the edges, unless the edit touched no face.
    pub(in crate::geometry) fn finish_mending(
        &mut self,
        mending: Mending,
        change: &MeshChange<'_>,
        added: &[u32],
        relocated: &[[u32; 2]],
        restore: Option<&EdgeUndo>,
    ) -> Option<(Renumbering, EdgeUndo)> {
        let Mending { old, mut renumbered, displaced, unwelded, had_parts, mut position_tables } = mending;
        let (mut new, mut only_relocated) = (added.to_vec(), Vec::with_capacity(relocated.len()));
        let listed = renumbered.clone();
        for &[from, to] in relocated {
            match listed.binary_search(&from) {
                Ok(at) => renumbered[at] = to,
                Err(_) => only_relocated.push([from, to]),
            }
        }
        new.extend(renumbered);
        let prims = PrimChange { old: &old, new: &new, relocated: &only_relocated };
        count_visits(old.len() + new.len() + relocated.len());

        self.mend_incidence(&prims);
        let edges = self
            .mend_table(|it| &mut it.edges, |edges, mesh| edges.mend(mesh, &prims, change.vertices, restore));
        self.tables_mut().edge_order.take_if(|_| edges.is_some());

        let can_mend = self.is_small_change(new.len()) && had_parts == self.has_separate_parts();
        let displaced = displaced.filter(|_| can_mend);
        if displaced
            .and_then(|it| self.mend_welding(&prims, change.vertices, &it, unwelded, &mut position_tables))
            .is_none()
        {
            self.tables_mut().forget_welding();
            self.topology_mut().original = self.blas().positions.clone();
            *position_tables = PositionTables::default();
        }
        position_tables.note_welded_anew();
        self.put_position_tables(position_tables);
        edges.filter(|_| old.len() + new.len() > 0)
    }

    /// Whether mending the welded tables for so many vertices or triangles costs less than building them again.
    fn is_small_change(&self, size: usize) -> bool {
        size <= 1024 + self.triangle_count() / 32
    }

    fn mend_incidence(&mut self, &PrimChange { old, new, relocated }: &PrimChange<'_>) {
        let left = || relocated.iter().copied();
        let entered = || new.iter().copied().chain(relocated.iter().map(|it| it[1]));
        let by_face = |lists: &mut Csr<u32>, mesh: &Self| {
            let removed = old.iter().map(|old| (old.face, old.index));
            let removed = removed.chain(left().map(|[from, to]| (mesh.face_at(to), from)));
            lists.update(removed, entered().map(|prim_index| (mesh.face_at(prim_index), prim_index)));
        };
        let by_vertex = |lists: &mut Csr<u32>, mesh: &Self| {
            let corners = |prim_index| mesh.blas().indices_at(prim_index);
            let removed = old.iter().flat_map(|old| uses(old.index, old.corners));
            let removed = removed.chain(left().flat_map(|[from, to]| uses(from, corners(to))));
            lists.update(removed, entered().flat_map(|prim_index| uses(prim_index, corners(prim_index))));
        };
        self.mend_table(|tables| &mut tables.prims_by_face, by_face);
        self.mend_table(|tables| &mut tables.prims_by_vertex, by_vertex);
    }

    /// Mends all that is read from the original positions. `None` if it must be built again after all.
    fn mend_welding(
        &mut self,
        prims: &PrimChange<'_>,
        vertices: &Renumbering,
        displaced: &[u32],
        mut unwelded: Vec<u32>,
        position_tables: &mut PositionTables,
    ) -> Option<()> {
        let positions = self.blas().positions.clone();
        self.topology().original.has_precision_of(&positions).then_some(())?;
        let displaced: Vec<u32> = displaced.iter().filter_map(|&vertex| vertices.get(vertex)).collect();
        let arrived = vertices.renumbered().iter().map(|[_, new]| new).chain(vertices.added());
        let placed: Vec<u32> = arrived.chain(&displaced).copied().collect();
        // Their triangles join or leave the winged edges.
        let is_finite =
            |vertex: u32| (self.topology().original.get(vertex) + positions.get(vertex)).is_finite();
        let mut stale: Vec<u32> = displaced
            .iter()
            .filter(|&&it| !is_finite(it))
            .flat_map(|&it| self.prims_at_vertex(it))
            .copied()
            .collect();
        self.topology_mut().original.copy_from(&positions, positions.len(), placed.iter().map(|&it| [it; 2]));
        self.count_in_boundaries(prims.new.iter().copied(), &displaced, 1);

        unwelded.retain(|&vertex| (vertex as usize) < positions.len());
        unwelded.extend(&placed);
        let Some(renamed) =
            self.mend_table(|it| &mut it.weld, |weld, _| weld.put_back(&positions, &mut unwelded))
        else {
            *position_tables = PositionTables::default();
            return Some(());
        };
        // The welded vertices that some triangle no longer has.
        let mut old_names = Vec::new();
        if self.has_separate_parts() {
            unwelded.extend(prims.old.iter().flat_map(|old| old.corners).filter_map(|it| vertices.get(it)));
            let renamed =
                self.mend_table(|it| &mut it.welded_parts, |parts, mesh| parts.mend(mesh, prims, unwelded))??;
            for [prim_index, name] in renamed {
                stale.push(prim_index);
                old_names.push(name);
            }
        } else {
            for [vertex, name] in renamed {
                stale.extend(self.prims_at_vertex(vertex));
                old_names.push(name);
            }
        }

        stale.extend(prims.new);
        let mut shaped = self.prims_by_vertex().gather(&displaced);
        let mended = self.mend_table(
            |tables| &mut tables.winged_edges,
            |winged_edges, mesh| {
                winged_edges.mend_slivers(mesh, prims, &shaped, &mut stale);
                let mut edges: Vec<_> = prims.old.iter().flat_map(|old| sides_of(old.welded)).collect();
                edges.extend(stale.iter().flat_map(|&prim_index| mesh.welded_sides(prim_index)));
                for name in distinct(old_names) {
                    edges.extend(winged_edges.graph.neighbours(name).map(|[other, _]| [name, other]));
                }
                winged_edges.mend(mesh, edges.into_iter().map(sorted).collect())
            },
        );
        shaped.extend(stale);
        let vacated =
            prims.old.iter().map(|old| old.index).chain(prims.relocated.as_flattened().iter().copied());
        position_tables.mend(self, &placed, &shaped, &mended.unwrap_or_default(), vacated);
        Some(())
    }

    /// Takes a table out, if it has been built, so that `mend` can read the others through the mesh.
    pub(in crate::geometry) fn mend_table<T, R>(
        &mut self,
        table: fn(&mut Tables) -> &mut OnceLock<T>,
        mend: impl FnOnce(&mut T, &Self) -> R,
    ) -> Option<R> {
        let mut taken = table(self.tables_mut()).take()?;
        let result = mend(&mut taken, self);
        *table(self.tables_mut()) = taken.into();
        Some(result)
    }

    fn tables_mut(&mut self) -> &mut Tables {
        let tables = &mut self.topology_mut().tables;
        tables.get_or_init(Box::default);
        tables.get_mut().expect("it has just been set")
    }
}

impl Tables {
    fn forget_welding(&mut self) {
        _ = (self.weld.take(), self.welded_parts.take(), self.winged_edges.take(), self.boundaries.take());
    }
}

/// Brings an array by prim index up to date, but for the new triangles, which get `vacant`.
pub(super) fn relocate<T: Copy>(items: &mut Vec<T>, prims: &PrimChange<'_>, count: usize, vacant: T) {
    let mut take = |prim_index: u32| std::mem::replace(&mut items[prim_index as usize], vacant);
    prims.old.iter().for_each(|old| _ = take(old.index));
    let moving: Vec<_> = prims.relocated.iter().map(|&[from, to]| (to, take(from))).collect();
    items.resize(count, vacant);
    moving.into_iter().for_each(|(to, item)| items[to as usize] = item);
}

/// Ascending, and each once.
pub(in crate::geometry) fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

#[cfg(test)]
mod tests;
