//! Going through all that appears in a rectangle of the screen, from near to far.

use std::ops::ControlFlow;

use super::context::QueryContext;
use super::instance::Instance;
use super::overlap::break_if;
use crate::bvh::{Bvh, Leaf, STOP};
use crate::screen::{NodeProjector, Screen, ScreenBounds};

pub(crate) struct ScreenTraversal<'w, 'a> {
    context: &'w QueryContext<'a>,
    screen: &'w Screen<'w>,
    /// Whether anything within some bounds still matters.
    is_open: &'w dyn Fn(&ScreenBounds) -> bool,
    /// No depth is greater than this, or less than its negative.
    reach: f64,
}

impl<'w, 'a> ScreenTraversal<'w, 'a> {
    pub(crate) fn new(
        context: &'w QueryContext<'a>,
        screen: &'w Screen<'w>,
        is_open: &'w dyn Fn(&ScreenBounds) -> bool,
    ) -> Self {
        Self { context, screen, is_open, reach: context.tlas.reach_from(screen.view.eye) }
    }

    /// Visits the slots of the objects that may be in the window.
    pub(crate) fn objects(&self, visit: &mut dyn FnMut(u32) -> ControlFlow<()>) {
        let visit_slot = |slot| if visit(slot).is_break() { STOP } else { f64::INFINITY };
        self.context.enter(f64::INFINITY, false, visit_slot, |tree, _, visit_slot| {
            let to_eye = tree.to_world(self.screen.view.eye);
            let projector = NodeProjector::new(self.screen, &tree.bvh.frame, &to_eye, &[]);
            _ = self.walk(&tree.bvh, &projector, &|_| {}, &mut |leaf| {
                break_if(visit_slot(leaf.prim_indices.start) == STOP)
            });
        });
    }

    pub(crate) fn leaves(
        &self,
        instance: &Instance<'_>,
        visit: &mut dyn FnMut(Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(primitives) = instance.primitives() else { return ControlFlow::Continue(()) };
        let projector = NodeProjector::new(
            self.screen,
            &primitives.tree().frame,
            &instance.transform,
            &instance.sections,
        )
        .with_depth_margin(instance.contact_depth());
        self.walk(primitives.tree(), &projector, &|leaf| primitives.fetch(leaf), visit)
    }

    fn walk(
        &self,
        tree: &Bvh,
        projector: &NodeProjector,
        prefetch: &dyn Fn(&Leaf),
        visit: &mut dyn FnMut(Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let least = if self.screen.view.perspective { 0.0 } else { -self.reach };
        let mut flow = ControlFlow::Continue(());
        projector.nearest(
            tree,
            &|depth| ((depth - least) / self.reach) as f32,
            self.is_open,
            prefetch,
            &mut |leaf| {
                flow = visit(leaf);
                flow
            },
        );
        flow
    }
}
