//! The way into a scene for rays, overlaps and screen traversals. Only [the first hit](super::closest_hit) has a shortcut.

use super::context::{Cuts, QueryContext};
use super::options::Accuracy;
use crate::bvh::STOP;
use crate::scene::ObjectTree;

type Visit<'a> = dyn FnMut(u32) -> f64 + 'a;

impl QueryContext<'_> {
    /// Shows `visit` the slot of each object that a query may reach, and then those of its caps. It returns the new
    /// cut-off, or `STOP`.
    ///
    /// Unbounded objects come first. `walk` then goes through each top-level tree with the cut-off so far, unless there
    /// is just one object, whose own tree rejects a miss as soon. `tests_bounds` rules that shortcut out.
    #[inline(always)]
    pub(crate) fn enter(
        &self,
        mut cutoff: f64,
        tests_bounds: bool,
        mut visit: impl FnMut(u32) -> f64,
        mut walk: impl FnMut(&ObjectTree, f64, &mut Visit<'_>),
    ) {
        for &slot in &self.tlas.unbounded {
            cutoff = visit(slot);
            if cutoff == STOP {
                return;
            }
        }
        match self.tlas.lone {
            _ if self.cuts != Cuts::None || self.tlas.moved_trees().len() > 0 => {
                self.enter_each(cutoff, &mut visit, &mut walk)
            }
            Some(slot) if !tests_bounds => _ = visit(slot),
            _ => walk(&self.tlas.main_tree, cutoff, &mut visit),
        }
    }

    #[inline(never)]
    fn enter_each(
        &self,
        mut cutoff: f64,
        visit: &mut Visit<'_>,
        walk: &mut dyn FnMut(&ObjectTree, f64, &mut Visit<'_>),
    ) {
        // The largest is the likeliest to bring the cut-off in.
        let (main, moved) = (&self.tlas.main_tree, self.tlas.moved_trees());
        let largest = moved.clone().chain([main]).max_by_key(|tree| tree.bvh.node_count()).unwrap_or(main);
        for tree in
            [largest].into_iter().chain(moved.chain([main]).filter(|&tree| !std::ptr::eq(tree, largest)))
        {
            walk(tree, cutoff, &mut |slot| {
                cutoff = self.visit_with_cuts(slot, visit);
                cutoff
            });
            if cutoff == STOP {
                return;
            }
        }
    }

    fn visit_with_cuts(&self, slot: u32, visit: &mut Visit<'_>) -> f64 {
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
            self.cuts != Cuts::None && self.accuracy == Accuracy::Exact && self.sees(self.record(slot));
        let cuts = is_met.then(|| self.tlas.cuts(self.scene, slot)).into_iter().flatten();
        cuts.filter(|(_, cut)| self.cuts == Cuts::CapsAndOutlines || cut.bounded.geometry.is_surface())
            .map(|(slot, _)| slot)
    }
}
