//! What is kept of a mesh that depends on where its vertices are now.

use std::mem::take;
use std::ops::Range;
use std::sync::OnceLock;

use super::feature_index::FeatureIndexes;
use super::mend::distinct;
use crate::base::{BitSet, count_visits};
use crate::geometry::mesh::Mesh;
use crate::geometry::positions::Positions;

/// Each moved or posed copy of a mesh has its own.
#[derive(Clone, Debug, Default)]
pub(in crate::geometry) struct PositionTables {
    features: FeatureIndexes,
    /// The positions, followed by those of the copies that separate parts need.
    welded_positions: OnceLock<Positions>,
    /// The vertices that may have left their original positions. `None` unless they have only moved a few at a time.
    displaced: Option<BitSet>,
}

impl Mesh {
    pub(super) fn feature_indexes(&self) -> &FeatureIndexes {
        &self.position_tables().features
    }

    /// Whether its vertices have never moved many at a time, so that an index of them is likely to last.
    pub(super) fn is_still(&self) -> bool {
        self.position_tables().displaced.is_some() || self.has_original_positions()
    }

    fn has_original_positions(&self) -> bool {
        self.blas().positions.is_shared_with(&self.topology().original)
    }

    /// Where each [welded vertex](Self::welded_corners) is now.
    #[inline]
    pub(crate) fn welded_positions(&self) -> &Positions {
        if self.welded_count() == self.vertex_count() {
            return &self.blas().positions;
        }
        self.position_tables().welded_positions.get_or_init(|| {
            let mut positions = self.blas().positions.clone();
            self.copy_welded(&mut positions, self.vertex_count() as u32..self.welded_count() as u32);
            positions
        })
    }

    fn copy_welded(&self, target: &mut Positions, welded: impl Iterator<Item = u32>) {
        let pairs = welded.map(|welded| [welded, self.vertex_of_welded(welded)]);
        target.copy_from(&self.blas().positions, self.welded_count(), pairs);
    }

    /// Keeps what it can while `write` moves a few vertices, which stay welded as they were. `write` returns whether the
    /// triangles have kept their prim indices.
    pub(in crate::geometry) fn moving(&mut self, moved: Range<usize>, write: impl FnOnce(&mut Self) -> bool) {
        let (mut tables, rounding) = (self.take_position_tables(), self.blas().positions.rounding());
        if !write(self) || self.blas().positions.rounding() != rounding {
            return;
        }
        let moved: Vec<u32> = (moved.start as u32..moved.end as u32).collect();
        tables.displaced.iter_mut().for_each(|displaced| displaced.extend(moved.iter().copied()));
        if tables.has_any() {
            // A welded vertex is where the lowest of its vertices is, in all the triangles that have it.
            let places = distinct(moved.iter().map(|&vertex| self.welded()[vertex as usize]).collect());
            let shaped: Vec<u32> =
                places.into_iter().flat_map(|place| self.prims_at_position(place)).collect();
            tables.mend(self, &moved, &shaped, &[], std::iter::empty());
        }
        self.put_position_tables(tables);
    }

    /// They are to be mended and put back. They then share no array with the mesh, which would be copied to be written.
    pub(super) fn take_position_tables(&mut self) -> Box<PositionTables> {
        let mut tables = self.position_tables_mut().take().unwrap_or_default();
        tables.features.drop_curves();
        if self.has_original_positions() {
            tables.note_welded_anew();
        }
        tables
    }

    pub(super) fn put_position_tables(&mut self, tables: Box<PositionTables>) {
        *self.position_tables_mut() = tables.into();
    }
}

impl PositionTables {
    /// The vertices that may have left their original positions, ascending. `None` if all have another precision.
    pub(super) fn take_displaced(&mut self, mesh: &Mesh) -> Option<Vec<u32>> {
        let (positions, original) = (&mesh.blas().positions, &mesh.topology().original);
        original.has_precision_of(positions).then(|| match take(&mut self.displaced) {
            Some(displaced) => displaced.iter().collect(),
            None => {
                count_visits(positions.len());
                (0..positions.len() as u32).filter(|&it| positions.get(it) != original.get(it)).collect()
            }
        })
    }

    pub(super) fn note_welded_anew(&mut self) {
        self.displaced = Some(BitSet::default());
    }

    fn has_any(&self) -> bool {
        self.welded_positions.get().is_some() || !self.features.is_empty()
    }

    /// The mesh's other tables must be up to date. The `placed` vertices have new positions, the `shaped` triangles have
    /// a new shape or are welded anew, the welded `edges` may have other wings, and the `vacated` prim indices may have
    /// another triangle or none.
    pub(super) fn mend(
        &mut self,
        mesh: &Mesh,
        placed: &[u32],
        shaped: &[u32],
        edges: &[[u32; 2]],
        vacated: impl Iterator<Item = u32>,
    ) {
        if !self.has_any() {
            return;
        }
        let (weld, blas) = (mesh.weld(), mesh.blas());
        let mut corners: Vec<u32> = if mesh.has_separate_parts() {
            shaped.iter().flat_map(|&prim_index| mesh.welded_corners(prim_index)).collect()
        } else {
            let own = shaped
                .iter()
                .map(|&prim_index| blas.indices_at(prim_index))
                .collect::<Vec<_>>()
                .into_flattened();
            weld.fetch_links(own.iter().copied());
            own.into_iter().map(|vertex| weld.lowest[vertex as usize]).collect()
        };
        corners.extend(edges.as_flattened());
        let corners = distinct(corners);
        if let Some(positions) = self.welded_positions.get_mut() {
            let corners = corners.iter().copied().filter(|&it| (it as usize) < mesh.welded_count());
            mesh.copy_welded(positions, placed.iter().copied().chain(corners));
        }
        if self.features.is_empty() {
            return;
        }
        let prims_at = |welded: Vec<u32>| {
            let vertices: Vec<u32> = welded.into_iter().map(|it| mesh.vertex_of_welded(it)).collect();
            mesh.prims_by_vertex().gather(&weld.gather(&vertices))
        };
        // Every edge that may have turned is between two of these corners, or is tied to such a one by slivers.
        let (mut changed, winged_edges) = (prims_at(corners), mesh.winged_edges());
        let slivers = changed.iter().copied().filter(|&prim_index| winged_edges.slivers.contains(prim_index));
        let tied = slivers.collect::<Vec<_>>().into_iter().flat_map(|it| mesh.tied_edges(it)).collect();
        changed.extend(prims_at(distinct(winged_edges.lines_through(mesh, tied).0.into_flattened())));
        changed.extend(vacated);
        count_visits(changed.len());
        self.features.note_changed(&changed);
    }
}
