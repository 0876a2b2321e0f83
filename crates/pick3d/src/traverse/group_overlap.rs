//! The groups of a mesh that are in a shape.

use std::ops::ControlFlow;

use super::overlap::{OverlapQuery, OverlapShape};
use crate::base::BitSet;
use crate::geometry::Primitives;
use crate::selection::Mode;

impl<Z: OverlapShape> OverlapQuery<'_, Z> {
    /// Their ranks, from a mesh and its caps.
    pub(super) fn groups<'q>(pieces: impl Iterator<Item = &'q Self>) -> BitSet
    where
        Self: 'q,
    {
        let mut touched = BitSet::default();
        let pieces: Vec<_> = pieces.map(|piece| (piece, piece.touch_groups(&mut touched))).collect();
        if pieces.iter().all(|(piece, _)| piece.mode == Mode::Touch) {
            return touched;
        }
        let fits =
            |&rank: &u32| pieces.iter().all(|(piece, enclosed)| !piece.group_protrudes(rank, enclosed));
        touched.iter().filter(fits).collect()
    }

    /// Adds the ranks that touch. Where the mode needs them, returns the prim indices that are known to be enclosed.
    fn touch_groups(&self, touched: &mut BitSet) -> BitSet {
        let Self { shape, instance, mode, .. } = *self;
        let mut enclosed_prims = BitSet::default();
        let geometry = &instance.bounded.geometry;
        let Some((mesh, groups)) = geometry.as_mesh().zip(geometry.group_table()) else {
            return enclosed_prims;
        };
        let (primitives, is_plain) = (Primitives::Triangles(mesh), self.is_plain());
        let _ = self.runs(primitives, mode == Mode::Touch, &mut |prim_indices, is_inside| {
            for shown in instance.shown_ranges(prim_indices) {
                for (&face, prim_index) in primitives.prim_ids(shown.clone()).iter().zip(shown) {
                    let rank = groups.rank_of_face(face);
                    let touches = || {
                        self.prim_corners(primitives, prim_index)
                            .is_some_and(|corners| is_inside || shape.touches(instance, &corners))
                    };
                    if !touched.contains(rank) && (is_inside && is_plain || touches()) {
                        touched.insert(rank);
                    }
                    if is_inside && mode == Mode::Enclose {
                        enclosed_prims.insert(prim_index);
                    }
                }
            }
            ControlFlow::Continue(())
        });
        enclosed_prims
    }

    fn group_protrudes(&self, rank: u32, enclosed_prims: &BitSet) -> bool {
        self.instance.bounded.geometry.as_mesh().is_some_and(|mesh| {
            mesh.prims_of_rank(rank).filter(|&prim_index| !enclosed_prims.contains(prim_index)).any(
                |prim_index| {
                    self.progress.is_cancelled()
                        || self.prim_protrudes(Primitives::Triangles(mesh), prim_index)
                },
            )
        })
    }
}
