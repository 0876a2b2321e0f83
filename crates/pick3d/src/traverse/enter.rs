//! The one way into a scene, for rays, overlaps and screen traversals.

use super::context::{Cuts, QueryContext};
use super::options::Accuracy;
use crate::bvh::{Bvh, STOP};

impl QueryContext<'_> {
    /// Shows `visit` the slot of each object that a query may reach, and then those of its caps. It returns the new
    /// cut-off, or `STOP`.
    ///
    /// Unbounded objects come first. `walk` then goes through the top-level tree with the cut-off so far, unless that
    /// has just one object, whose own tree rejects a miss as soon. `tests_bounds` rules that shortcut out.
    #[inline(always)]
    pub(crate) fn enter(
        &self,
        mut cutoff: f64,
        tests_bounds: bool,
        mut visit: impl FnMut(u32) -> f64,
        walk: impl FnOnce(&Bvh, f64, &mut dyn FnMut(u32) -> f64),
    ) {
        for &slot in &self.tlas.unbounded {
            cutoff = visit(slot);
            if cutoff == STOP {
                return;
            }
        }
        match self.tlas.lone {
            _ if self.cuts != Cuts::None => {
                walk(&self.tlas.tree, cutoff, &mut |slot| self.visit_with_cuts(slot, &mut visit))
            }
            Some(slot) if !tests_bounds => _ = visit(slot),
            _ => walk(&self.tlas.tree, cutoff, &mut visit),
        }
    }

    #[inline(never)]
    fn visit_with_cuts(&self, slot: u32, visit: &mut dyn FnMut(u32) -> f64) -> f64 {
        let mut cutoff = visit(slot);
        if cutoff != STOP {
            for slot in self.cuts_of(slot) {
                cutoff = visit(slot);
                if cutoff == STOP {
                    break;
                }
            }
        }
        cutoff
    }

    /// The slots of the caps and outlines that the query meets of an object.
    pub(crate) fn cuts_of(&self, slot: u32) -> impl Iterator<Item = u32> {
        let is_met =
            self.cuts != Cuts::None && self.accuracy == Accuracy::Exact && self.sees(self.tlas.record(slot));
        let cuts = is_met.then(|| self.tlas.cuts(self.scene, slot)).into_iter().flatten();
        cuts.filter(|(_, cut)| self.cuts == Cuts::CapsAndOutlines || cut.bounded.geometry.is_surface())
            .map(|(slot, _)| slot)
    }
}
