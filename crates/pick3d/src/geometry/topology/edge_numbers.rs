//! The caller's numbers for a mesh's edges: sorted at first, and then kept through edits.

use super::edges::{Edges, NO_EDGE, sorted};
use super::mend::{PrimChange, relocate};
use crate::base::Buffer;
use crate::geometry::edit::Renumbering;
use crate::geometry::mesh::Mesh;

#[derive(Clone, Debug)]
pub(super) struct EdgeNumbers {
    /// By edge, lower first.
    pub(super) ends: Vec<[u32; 2]>,
    /// The edge along each side of the triangle at each prim index, or [`NO_EDGE`].
    by_prim: Vec<[u32; 3]>,
    pub(super) is_sorted: bool,
}

/// What the inverse of an edit needs to give the edges their earlier numbers.
#[derive(Clone, Debug)]
pub(crate) struct EdgeUndo {
    renumbering: Renumbering,
    /// The ends of the edges that it adds back.
    added: Vec<[u32; 2]>,
}

impl Mesh {
    /// The vertices of each edge.
    pub(crate) fn edges(&self) -> &[[u32; 2]] {
        &self.numbered_edges().ends
    }

    /// The edge along each side of the triangle at each prim index, or [`NO_EDGE`].
    pub(crate) fn edge_numbers(&self) -> &[[u32; 3]] {
        &self.numbered_edges().by_prim
    }

    pub(crate) fn edge_between(&self, ends: [u32; 2]) -> Option<u32> {
        let numbers = self.numbered_edges();
        if numbers.is_sorted {
            numbers.ends.binary_search(&sorted(ends)).ok().map(|edge| edge as u32)
        } else {
            numbers.between(self, ends)
        }
    }

    fn numbered_edges(&self) -> &EdgeNumbers {
        let tables = self.topology().tables();
        tables.edges.get_or_init(|| EdgeNumbers::of(self, tables.edge_order.as_ref()))
    }

    /// The ends of each side of a triangle. A diagonal is given no length, which makes it no edge.
    #[inline]
    fn real_sides(&self, prim_index: u32) -> [[u32; 2]; 3] {
        let ([a, b, c], mask) = (self.blas().indices_at(prim_index), self.sides(prim_index));
        let side = |bit: u8, from, to| [from, if mask & bit == 0 { from } else { to }];
        [side(1, a, b), side(2, b, c), side(4, c, a)]
    }

    fn real_sides_between(&self, ends: [u32; 2]) -> impl Iterator<Item = (u32, usize)> {
        self.sides_between(ends).filter(|&(prim_index, side)| self.sides(prim_index) >> side & 1 == 1)
    }
}

impl EdgeNumbers {
    fn of(mesh: &Mesh, order: Option<&Buffer<[u32; 2]>>) -> Self {
        let edges = Edges::new(mesh.vertex_count(), mesh.prim_indices().flat_map(|it| mesh.real_sides(it)));
        let mut by_prim = vec![[NO_EDGE; 3]; mesh.prim_count()];
        for prim_index in mesh.prim_indices() {
            by_prim[prim_index as usize] = mesh.real_sides(prim_index).map(|side| edges.number(side));
        }
        let Some((order, numbers)) = order.and_then(|order| Some((order, places_in(order, &edges)?))) else {
            return Self { ends: edges.ends, by_prim, is_sorted: true };
        };
        for edge in by_prim.as_flattened_mut().iter_mut().filter(|edge| **edge != NO_EDGE) {
            *edge = numbers[*edge as usize];
        }
        Self { ends: order.iter().copied().map(sorted).collect(), by_prim, is_sorted: false }
    }

    fn between(&self, mesh: &Mesh, ends: [u32; 2]) -> Option<u32> {
        let mut edges =
            mesh.sides_between(ends).map(|(prim_index, side)| self.by_prim[prim_index as usize][side]);
        edges.find(|&edge| edge != NO_EDGE)
    }

    /// The mesh and its triangles by vertex must be up to date. An edge is the same one as long as its vertices are.
    pub(super) fn mend(
        &mut self,
        mesh: &Mesh,
        prims: &PrimChange<'_>,
        vertices: &Renumbering,
        restore: Option<&EdgeUndo>,
    ) -> (Renumbering, EdgeUndo) {
        let mut doubtful: Vec<u32> =
            prims.old.iter().flat_map(|old| self.by_prim[old.index as usize]).collect();
        doubtful.retain(|&edge| edge != NO_EDGE);
        doubtful.sort_unstable();
        doubtful.dedup();
        relocate(&mut self.by_prim, prims, mesh.prim_count(), [NO_EDGE; 3]);

        let (mut removed, mut kept) = (Vec::new(), Vec::new());
        for edge in doubtful {
            let [a, b] = self.ends[edge as usize].map(|vertex| vertices.get(vertex));
            match a.zip(b).map(|(a, b)| sorted([a, b])) {
                Some(ends) if mesh.real_sides_between(ends).next().is_some() => {
                    self.is_sorted &= ends == std::mem::replace(&mut self.ends[edge as usize], ends);
                    kept.push((ends, edge));
                }
                _ => removed.push(edge),
            }
        }
        kept.sort_unstable();

        let sides_of = |&prim_index: &u32| {
            (0..3).map(move |side| (sorted(mesh.real_sides(prim_index)[side]), prim_index, side))
        };
        let mut sides: Vec<_> = prims.new.iter().flat_map(sides_of).filter(|([a, b], ..)| a != b).collect();
        sides.sort_unstable();
        let mut added = Vec::new();
        for along in sides.chunk_by(|a, b| a.0 == b.0) {
            let ends = along[0].0;
            let edge = kept.binary_search_by_key(&ends, |it| it.0).ok().map(|at| kept[at].1);
            match edge.or_else(|| self.between(mesh, ends)) {
                Some(edge) => along
                    .iter()
                    .for_each(|&(_, prim_index, side)| self.by_prim[prim_index as usize][side] = edge),
                None => added.push(ends),
            }
        }

        let EdgeUndo { renumbering, added } = match restore {
            Some(undo) if undo.fits(self.ends.len(), &removed, &added) => undo.clone(),
            _ => EdgeUndo {
                renumbering: Renumbering::swap_removing(self.ends.len(), added.len(), removed),
                added,
            },
        };
        // The lengths fit, as they have just been measured.
        let gone = renumbering.apply(&mut self.ends, added).unwrap_or_default();
        for &edge in renumbering.renumbered().iter().map(|[_, new]| new).chain(renumbering.added()) {
            for (prim_index, side) in mesh.real_sides_between(self.ends[edge as usize]) {
                self.by_prim[prim_index as usize][side] = edge;
            }
        }
        self.is_sorted &= renumbering.is_identity();
        let undo = EdgeUndo { renumbering: renumbering.inverse(), added: gone };
        (renumbering, undo)
    }
}

impl EdgeUndo {
    /// Whether it is for a mesh of so many edges, that loses and gains just these. Both lists ascend.
    fn fits(&self, count: usize, removed: &[u32], added: &[[u32; 2]]) -> bool {
        let mut own = self.added.clone();
        own.sort_unstable();
        self.renumbering.old_count() == count && self.renumbering.removed() == removed && own == added
    }
}

/// Where each of the edges is in a list. `None` unless the list has each once, which that of a damaged file may not.
fn places_in(order: &[[u32; 2]], edges: &Edges) -> Option<Vec<u32>> {
    let mut places = vec![NO_EDGE; edges.ends.len()];
    for (&ends, place) in order.iter().zip(0..) {
        *places.get_mut(edges.number(ends) as usize)? = place;
    }
    (order.len() == places.len() && !places.contains(&NO_EDGE)).then_some(places)
}
