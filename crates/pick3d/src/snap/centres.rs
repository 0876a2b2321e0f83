//! Finding the centres that are themselves near the cursor, of arcs that show anywhere on the screen.

use std::cell::RefCell;
use std::ops::ControlFlow;

use glam::DVec3;

use super::collector::SnapCollector;
use super::instance_curves::{InstanceCurves, SHORT_ARC_EDGE};
use super::near_runs::has_edges;
use super::on_curves::CurveWalk;
use super::search::SnapSearch;
use crate::base::Progress;
use crate::geometry::{PrimSide, Span};
use crate::screen::{Screen, ScreenBounds, ScreenRect};
use crate::traverse::ConeTraversal;
use crate::visibility::{Focus, VisibilityTester};

/// A centre may lie outside its object. It is looked for up to this many times the radius of the object's bounds from
/// their middle, which is enough for a lone arc of 37 degrees.
const REACH: f64 = 3.0;

impl SnapSearch<'_> {
    pub(super) fn offer_centres(&self, collector: &RefCell<SnapCollector<'_>>, all: bool) {
        let (screen, progress, radius) =
            (Screen::of(self.view), Progress::new(None), collector.borrow().radius);
        let tester = VisibilityTester::new(&self.context, screen, &self.options, &progress);
        let arcs = RefCell::new(ArcTester { search: self, screen, tester, focus: 0.0 });
        let rejects = |bounds: &ScreenBounds| {
            collector.borrow().is_out_of_range(bounds.window) || arcs.borrow().is_occluded(bounds)
        };
        let traversal = &ConeTraversal::new(&self.context, &screen, self.cursor, radius);
        let narrow = &|collector: &SnapCollector<'_>| {
            traversal.radius.set(collector.radius);
            traversal.rejects.set(Some(&rejects));
        };
        _ = self.visit_instances(
            |visit| traversal.objects_round(REACH, visit),
            &has_edges,
            all,
            &mut |instance| {
                let Some(placed) = &InstanceCurves::new(instance, self.curve_angle()) else {
                    return ControlFlow::Continue(());
                };
                let circle = |arc: u32| placed.circle(placed.curves.span(arc));
                CurveWalk { placed, traversal, collector, narrow }.offer_items(
                    placed.curves.centre_tree(),
                    |_, arc| {
                        let position = circle(arc).and_then(|it| screen.shown(it.center.into(), &[]));
                        position.map_or(f64::INFINITY, |position| position.distance(self.cursor))
                    },
                    |collector, arc, pixels| {
                        let span = placed.curves.span(arc);
                        collector.offer_centre(placed, span, pixels, || {
                            arcs.borrow_mut().visible_side(placed, span)
                        });
                    },
                )
            },
        );
    }
}

/// Tells whether arcs show. Its focus grows to hold them all.
struct ArcTester<'a> {
    search: &'a SnapSearch<'a>,
    screen: Screen<'a>,
    tester: VisibilityTester<'a>,
    focus: f64,
}

impl ArcTester<'_> {
    /// How far from the cursor the shown part of a rectangle reaches.
    fn reach(&self, [min, max]: ScreenRect) -> f64 {
        let ([low, high], cursor) = (self.screen.window, self.search.cursor);
        (cursor - min.max(low)).max(max.min(high) - cursor).length()
    }

    fn is_occluded(&self, bounds: &ScreenBounds) -> bool {
        self.reach(bounds.window) <= self.focus && self.tester.is_occluded(bounds.window, bounds.depth)
    }

    fn visible_side(&mut self, placed: &InstanceCurves<'_>, arc: &Span) -> Option<PrimSide> {
        const MOST_EDGES: usize = 256;
        let (InstanceCurves { instance, curves }, screen) = (placed, self.screen);
        let tried = curves.edges_of(arc).step_by(curves.edges_of(arc).len().div_ceil(MOST_EDGES));
        let ends = |edge: u32| curves.edge_ends(edge).map(|vertex| placed.point(vertex));
        let points: Vec<DVec3> = tried.clone().flat_map(ends).collect();
        let bounds = screen.screen_bounds(&points, instance.contact_depth(), &[]);
        if self.is_occluded(&bounds) {
            return None;
        } else if self.reach(bounds.window) > self.focus {
            self.focus = 2.0 * self.reach(bounds.window);
            let (centre, radius) = (self.search.cursor, self.focus);
            self.tester.focus_on(Focus { centre, radius, work_for_tile: 1500, least_budget: 4000 });
        }
        // About one edge is tried for every four pixels of its length.
        let samples = ((bounds.window[1] - bounds.window[0]).element_sum() as usize / 2).max(8);
        let anywhere = (self.search.cursor, f64::INFINITY);
        let visible =
            |edge| placed.nearest_visible(&mut self.tester, &screen, edge, anywhere, SHORT_ARC_EDGE);
        tried.clone().step_by(tried.len().div_ceil(samples)).find_map(visible).map(|(side, _)| side)
    }
}
