//! The nearest walk through a scene and its objects, by any measure of a footprint on the screen.

use std::cell::Cell;

use glam::DAffine3;

use super::instance::Instance;
use super::options::Scope;
use crate::bvh::{Bvh, Leaf};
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

    /// Visits the leaves of the wanted objects, each with the probe of its tree. `visit` returns the greatest measure
    /// that still matters, or `STOP`.
    pub(super) fn walk(
        &self,
        measure: Measure<'_>,
        wanted: &dyn Fn(&Instance<'a>) -> bool,
        visit: &mut dyn FnMut(&Instance<'a>, Leaf, &BoxProbe) -> f64,
    ) {
        self.objects(measure, &mut |instance| {
            if wanted(instance)
                && let Some(simplices) = instance.simplices()
            {
                let tree = simplices.tree();
                let probe = BoxProbe::new(self.screen, &tree.frame, &instance.transform, &instance.sections);
                self.walk_tree(tree, &probe, measure, &|leaf| simplices.fetch(leaf), &mut |leaf| {
                    self.cutoff.set(self.cutoff.get().min(visit(instance, leaf, &probe)));
                });
            }
        });
    }

    /// Visits the objects that may be within the cut-off.
    pub(super) fn objects(&self, measure: Measure<'_>, visit: &mut dyn FnMut(&Instance<'a>)) {
        let (index, eye) = (self.scope.index, self.screen.view.eye);
        let mut enter = |slot| self.scope.instance(slot, eye).iter().for_each(&mut *visit);
        index.unbounded.iter().copied().chain(index.lone).for_each(&mut enter);
        if index.lone.is_none() {
            let probe = BoxProbe::new(self.screen, &index.tree.frame, &DAffine3::from_translation(-eye), &[]);
            self.walk_tree(&index.tree, &probe, measure, &|_| {}, &mut |leaf| enter(leaf.places.start));
        }
    }

    fn walk_tree(
        &self,
        tree: &Bvh,
        probe: &BoxProbe,
        measure: Measure<'_>,
        ahead: &dyn Fn(&Leaf),
        visit: &mut dyn FnMut(Leaf),
    ) {
        let key = |measure: f64| ((measure - self.least) * self.scale) as f32;
        let key_of = |footprint: &Footprint| {
            measure(footprint).filter(|&measure| measure <= self.cutoff.get()).map(key)
        };
        probe.nearest(tree, key(self.cutoff.get()), &key_of, ahead, &mut |leaf| {
            visit(leaf);
            key(self.cutoff.get())
        });
    }
}
