//! What is kept of a mesh that depends on where its vertices are now.

use std::sync::OnceLock;

use super::feature_index::FeatureIndexes;
use crate::geometry::mesh::Mesh;
use crate::geometry::positions::Positions;

/// Each moved or posed copy of a mesh has its own.
#[derive(Clone, Debug, Default)]
pub(in crate::geometry) struct PositionTables {
    features: FeatureIndexes,
    /// The positions, followed by those of the copies that separate parts need.
    welded_positions: OnceLock<Positions>,
}

impl Mesh {
    pub(super) fn feature_indexes(&self) -> &FeatureIndexes {
        &self.position_tables().features
    }

    /// Where each [welded vertex](Self::welded_corners) is now.
    #[inline]
    pub(crate) fn welded_positions(&self) -> &Positions {
        match self.copied_vertices() {
            [] => &self.blas().positions,
            copied => self
                .position_tables()
                .welded_positions
                .get_or_init(|| self.blas().positions.with_copies(copied)),
        }
    }
}
