//! The one way into a scene, for rays, overlaps and screen traversals.

use super::context::QueryContext;
use crate::bvh::{Bvh, STOP};

impl QueryContext<'_> {
    /// Shows `visit` the slot of each object that a query may reach. It returns the new cut-off, or `STOP`.
    ///
    /// Unbounded objects come first. `walk` then goes through the top-level tree with the cut-off so far, unless that
    /// has just one object, whose own tree rejects a miss as soon. `tests_bounds` rules that shortcut out.
    #[inline(always)]
    pub(crate) fn enter<V: FnMut(u32) -> f64>(
        &self,
        mut cutoff: f64,
        tests_bounds: bool,
        mut visit: V,
        walk: impl FnOnce(&Bvh, f64, &mut V),
    ) {
        for &slot in &self.tlas.unbounded {
            cutoff = visit(slot);
            if cutoff == STOP {
                return;
            }
        }
        match self.tlas.lone {
            Some(slot) if !tests_bounds => _ = visit(slot),
            _ => walk(&self.tlas.tree, cutoff, &mut visit),
        }
    }
}
