//! The groups of a mesh that are in a shape.

use std::ops::ControlFlow;

use super::overlap::{OverlapQuery, OverlapShape};
use crate::base::BitSet;
use crate::geometry::Primitives;
use crate::selection::Mode;

impl<Z: OverlapShape> OverlapQuery<'_, Z> {
    /// Their ranks.
    pub(super) fn groups(&self) -> BitSet {
        let Self { shape, instance, mode, progress, .. } = *self;
        let (mut touched, mut enclosed_prims) = (BitSet::default(), BitSet::default());
        let geometry = &instance.bounded.geometry;
        let Some((mesh, groups)) = geometry.as_mesh().zip(geometry.group_table()) else { return touched };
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
        if mode == Mode::Touch {
            return touched;
        }
        let protrudes = |prim_index| {
            !enclosed_prims.contains(prim_index)
                && (progress.is_cancelled() || self.prim_protrudes(primitives, prim_index))
        };
        touched.iter().filter(|&rank| !mesh.prims_of_rank(rank).any(protrudes)).collect()
    }
}
