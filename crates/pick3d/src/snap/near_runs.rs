//! Gathering the straight runs that appear in a ring round the cursor, to be paired.

use std::cell::RefCell;
use std::ops::ControlFlow;

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::Snap;
use super::close_pairs::{Fragment, PairVisitor, visit_close_pairs};
use super::collector::SnapCollector;
use super::contact::contact;
use super::instance_curves::InstanceCurves;
use super::search::SnapSearch;
use crate::base::count_visits;
use crate::bvh::{Node, STOP};
use crate::geometry::{Curves, Geometry, ItemTree};
use crate::math::{Bounds, Overlap, extremes, length, nearest_point};
use crate::screen::{Screen, ScreenBounds};
use crate::traverse::{ConeTraversal, Cull, Instance, break_if};

pub(super) struct NearRun {
    pub(super) object: usize,
    pub(super) run: u32,
    /// Less the eye.
    pub(super) ends: [DVec3; 2],
    /// The fractions between which it is in the window.
    pub(super) shown: [f64; 2],
    pub(super) tolerance: f64,
    /// Whether it has a visible part in range, once that has been asked.
    pub(super) is_visible: Option<bool>,
}

#[derive(Default)]
pub(super) struct NearRuns<'a> {
    pub(super) objects: Vec<InstanceCurves<'a>>,
    pub(super) runs: Vec<NearRun>,
}

impl<'a> SnapSearch<'a> {
    /// Those that reach between two radii and are not known to be hidden. `None` if there are too many.
    pub(super) fn near_runs(
        &self,
        screen: &Screen<'_>,
        collector: &mut SnapCollector<'_>,
        [inner, outer]: [f64; 2],
        most_runs: usize,
    ) -> Option<NearRuns<'a>> {
        /// So few are paired sooner than they are tested.
        const UNPROBED: usize = 24;
        let (kind, collector) = (collector.kind, RefCell::new(collector));
        let is_inside = |position: DVec2| position.distance_squared(self.cursor) < inner * inner;
        let rejects = |bounds @ &ScreenBounds { window: [min, max], .. }: &ScreenBounds| {
            is_inside(self.cursor + (self.cursor - min).max(max - self.cursor))
                || collector.borrow().rules_out_within(bounds, outer)
        };
        let (traversal, mut near) =
            (ConeTraversal::new(&self.context, screen, self.cursor, outer), NearRuns::default());
        traversal.rejects.set(Some(&rejects));
        let mut gather = |instance| {
            let Some(placed) = InstanceCurves::new(instance, self.curve_angle()) else {
                return ControlFlow::Continue(());
            };
            let (NearRuns { objects, runs }, instance) = (&mut near, &placed.instance);
            let is_hidden = |[a, b]: [DVec3; 2], outline: [DVec2; 2]| {
                let (tester, depth) = (&collector.borrow().tester, screen.depth(a).min(screen.depth(b)));
                tester.knows_occluders()
                    && tester.is_occluded(extremes(&outline), depth - instance.contact_depth())
            };
            let in_ring = |&run: &u32| {
                let ends = placed.run_points(run);
                let shown = screen.shown_span(ends, &instance.sections)?;
                let outline = shown.map(|fraction| screen.position(ends[0].lerp(ends[1], fraction)));
                let is_near = !outline.into_iter().all(is_inside)
                    && nearest_point(&outline, self.cursor).distance(self.cursor) <= outer
                    && !is_hidden(ends, outline)
                    && (instance.cull == Cull::None && !instance.filters_prims()
                        || placed
                            .pickable_sides(screen, placed.curves.run(run).edges.clone())
                            .next()
                            .is_some());
                is_near.then(|| NearRun {
                    object: objects.len(),
                    run,
                    ends,
                    shown,
                    tolerance: placed.tolerance(run),
                    is_visible: None,
                })
            };
            let items = self.runs_to_pair(&placed, kind);
            let flow = traversal.leaves(instance, &items.tree, &|_| {}, &mut |leaf| {
                count_visits(2 * leaf.prim_indices.len());
                let first = runs.len().max(UNPROBED);
                runs.extend(items.items_in(&leaf).iter().filter_map(in_ring));
                for &NearRun { ends: [a, b], shown: [from, to], .. } in runs.iter().skip(first) {
                    collector.borrow_mut().probe(instance, a.lerp(b, from.midpoint(to)));
                }
                break_if(runs.len() > most_runs)
            });
            objects.push(placed);
            flow
        };
        let flow = self.visit_instances(|visit| traversal.objects(visit), &has_edges, false, &mut gather);
        flow.is_continue().then_some(near)
    }

    /// An object with many curves and few corners, such as a rack of pipes, remembers which runs meet each other.
    fn runs_to_pair<'p>(&self, placed: &'p InstanceCurves<'_>, kind: Snap) -> &'p ItemTree {
        const MANY: u32 = 512;
        let InstanceCurves { instance, curves } = placed;
        let is_mostly_smooth = curves.run_count() > MANY.max(8 * curves.corner_count());
        if kind == Snap::INTERSECTION && is_mostly_smooth && self.stands_apart(instance) {
            curves.meeting_tree(|| runs_that_meet(&instance.bounded.geometry, curves))
        } else {
            curves.run_tree()
        }
    }

    /// Whether its box overlaps that of nothing else with edges.
    fn stands_apart(&self, instance: &Instance<'_>) -> bool {
        let (context, margin) = (&self.context, 8.0 * length(instance.precision) + instance.error_bound);
        let Some(own) = instance.bounded.bounds else { return false };
        let own = own.transformed(&context.geometry_to_world(instance.slot())).inflated(margin);
        let mut stands_apart = true;
        let visit_slot = |slot| {
            let is_other = slot != instance.slot() && context.sees(context.record(slot));
            stands_apart &= !(is_other && context.tlas.unposed(context.scene, slot).is_some_and(has_edges));
            if stands_apart { f64::INFINITY } else { STOP }
        };
        context.enter(f64::INFINITY, false, visit_slot, |tree, _, visit_slot| {
            let Bounds { min, max } = own.transformed(&tree.to_tree().after(&DAffine3::IDENTITY));
            let [min, max] = [min, max].map(|corner| tree.bvh.frame.local(corner));
            let mut node_test = |Node { planes, .. }: &Node| {
                std::array::from_fn(|lane| {
                    let overlaps = |axis: usize| {
                        f64::from(planes[axis][lane]) <= max[axis]
                            && min[axis] <= f64::from(planes[axis + 3][lane])
                    };
                    if (0..3).all(overlaps) { Overlap::Partly } else { Overlap::Outside }
                })
            };
            _ = tree.bvh.classify(&mut node_test, &mut |leaf, _| break_if(visit_slot(leaf.start) == STOP));
        });
        stands_apart
    }
}

pub(super) fn has_edges(geometry: &Geometry) -> bool {
    geometry.face_count() > 0 || geometry.dimension() == 1
}

/// Those that touch a run which does not follow them in their curve, or all if finding out is too much work.
fn runs_that_meet(geometry: &Geometry, curves: &Curves) -> Vec<u32> {
    let fragment = |run: u32| {
        let ends @ [a, b] = curves.run_ends(run).map(|vertex| curves.point(vertex));
        let margin = 8.0 * length(geometry.precision_within(&DMat3::IDENTITY, a.abs().max(b.abs())));
        Fragment { segment: run, ends, margin: margin + 2.0 * curves.run(run).bulge, rank: 0.0 }
    };
    let fragments: Vec<Fragment> = (0..curves.run_count()).map(fragment).collect();
    let mut marks = Meetings {
        curves,
        fragments: &fragments,
        meets: vec![false; fragments.len()],
        budget: 32 * fragments.len(),
    };
    visit_close_pairs(fragments.clone(), &mut marks);
    (0..curves.run_count()).filter(|&run| marks.budget == 0 || marks.meets[run as usize]).collect()
}

struct Meetings<'c> {
    curves: &'c Curves,
    fragments: &'c [Fragment],
    meets: Vec<bool>,
    /// How many more pairs it may test.
    budget: usize,
}

impl PairVisitor for Meetings<'_> {
    fn rank(&self, _: [DVec3; 2]) -> f64 {
        0.0
    }

    fn wants(&self, _: &Fragment) -> bool {
        self.budget > 0
    }

    fn visit(&mut self, runs: [u32; 2]) {
        let [a, b] = runs.map(|run| &self.fragments[run as usize]);
        self.budget -= 1;
        if !self.curves.neighbours(runs[0]).contains(&Some(runs[1]))
            && contact(a.ends, b.ends, a.margin + b.margin).is_some()
        {
            runs.into_iter().for_each(|run| self.meets[run as usize] = true);
        }
    }
}
