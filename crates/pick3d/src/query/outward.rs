//! The nearest walk through a scene and its objects, by any measure of a footprint on the screen.

use std::cell::Cell;
use std::ops::Range;

use glam::{DAffine3, DVec4};

use super::instance::Instance;
use super::options::Scope;
use crate::bvh::Bvh;
use crate::view::{BoxProbe, Footprint, Screen};

/// A lower bound on the measure of anything in a footprint, or `None` if nothing there matters.
type Measure<'m> = &'m dyn Fn(&Footprint) -> Option<f64>;

pub(super) struct Outward<'w, 'a> {
    scope: &'w Scope<'a>,
    screen: &'w Screen<'w>,
    /// Measures are ordered as f32s, after taking off `least` and multiplying by `scale`.
    least: f64,
    scale: f64,
    cutoff: Cell<f64>,
}

impl<'w, 'a> Outward<'w, 'a> {
    pub(super) fn by_pixels(scope: &'w Scope<'a>, screen: &'w Screen<'w>, cutoff: f64) -> Self {
        Self { scope, screen, least: 0.0, scale: 1.0, cutoff: Cell::new(cutoff) }
    }

    pub(super) fn by_depth(scope: &'w Scope<'a>, screen: &'w Screen<'w>) -> Self {
        let reach = scope.index.tree.frame.reach_from(screen.view.eye);
        let least = if screen.view.perspective { 0.0 } else { -reach };
        Self { scope, screen, least, scale: reach.recip(), cutoff: Cell::new(f64::INFINITY) }
    }

    /// Visits the leaves of the wanted objects, and each shape with no places. `visit` returns the greatest measure
    /// that still matters, or `STOP`.
    pub(super) fn walk(
        &self,
        measure: Measure<'_>,
        wanted: &dyn Fn(&Instance<'a>) -> bool,
        visit: &mut dyn FnMut(&Instance<'a>, Range<u32>) -> f64,
    ) {
        let (index, eye) = (self.scope.index, self.screen.view.eye);
        let mut enter = |slot| {
            let Some(instance) = self.scope.instance(slot, eye).filter(wanted) else { return };
            let mut visit = |places| self.cutoff.set(self.cutoff.get().min(visit(&instance, places)));
            match instance.simplices() {
                Some(simplices) => self.walk_tree(
                    simplices.tree(),
                    &instance.transform,
                    &instance.sections,
                    measure,
                    &mut visit,
                ),
                None => visit(0..0),
            }
        };
        index.unbounded.iter().copied().chain(index.lone).for_each(&mut enter);
        if index.lone.is_none() {
            self.walk_tree(&index.tree, &DAffine3::from_translation(-eye), &[], measure, &mut |leaf| {
                enter(leaf.start)
            });
        }
    }

    fn walk_tree(
        &self,
        tree: &Bvh,
        transform: &DAffine3,
        sections: &[DVec4],
        measure: Measure<'_>,
        leaf: &mut dyn FnMut(Range<u32>),
    ) {
        let probe = BoxProbe::new(self.screen, &tree.frame, transform, sections);
        let key = |measure: f64| ((measure - self.least) * self.scale) as f32;
        probe.nearest(
            tree,
            key(self.cutoff.get()),
            &|footprint| measure(footprint).map(key),
            &mut |places| {
                leaf(places);
                key(self.cutoff.get())
            },
        );
    }
}
