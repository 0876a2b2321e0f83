//! Finding where feature edges cross near the cursor, in space or on the screen alone.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::close_pairs::{Fragment, PairVisitor, visit_close_pairs};
use super::collector::SnapCollector;
use super::contact::{branches, contact, diverge};
use super::instance_curves::InstanceCurves;
use super::search::SnapSearch;
use super::{Feature, Snap};
use crate::base::count_visits;
use crate::math::{length, nearest_point};
use crate::screen::{Screen, ScreenBounds};
use crate::traverse::{CHORD_ERROR, ConeTraversal, break_if};

/// A straight run that appears near the cursor.
struct NearRun {
    object: usize,
    run: u32,
    /// Less the eye.
    ends: [DVec3; 2],
    /// The fractions between which it is near.
    shown: [f64; 2],
    tolerance: f64,
    /// Whether it has a visible part in range, once that has been asked.
    is_visible: Option<bool>,
}

#[derive(Default)]
struct Gathered<'a> {
    objects: Vec<InstanceCurves<'a>>,
    runs: Vec<NearRun>,
}

impl<'a> SnapSearch<'a> {
    /// In a crowd some edges mostly cross close to the cursor, so this first looks at a circle that holds only a few.
    pub(super) fn offer_crossings(
        &self,
        screen: &Screen<'_>,
        collector: &RefCell<SnapCollector<'_>>,
        all: bool,
    ) {
        let (mut searched, mut step) = (0.0, f64::INFINITY);
        let mut most_runs = if all { usize::MAX } else { 128 };
        loop {
            let limit = collector.borrow().radius;
            let radius = limit.min(searched + step);
            let Some(screen) = screen.narrowed([self.cursor - radius, self.cursor + radius]) else {
                (searched, step) = (radius, f64::INFINITY);
                if radius < limit { continue } else { return }
            };
            let Some(gathered) = self.gather(&screen, &collector.borrow(), radius, most_runs) else {
                (step, most_runs) = ((radius - searched) / 4.0, most_runs + most_runs / 2);
                continue;
            };
            most_runs = most_runs.max(4 * gathered.runs.len());
            let collector = &mut *collector.borrow_mut();
            let is_apparent = collector.kind == Snap::APPARENT_INTERSECTION;
            let mut pairs =
                Crossings { gathered, screen, collector, radius, is_apparent, seen: HashSet::new() };
            visit_close_pairs(pairs.fragments(), &mut pairs);
            if collector.radius <= radius {
                return;
            }
            (searched, step) = (radius, 2.0 * (radius - searched));
        }
    }

    /// The runs within a radius that are not known to be hidden. `None` if there are too many.
    fn gather(
        &self,
        screen: &Screen<'_>,
        collector: &SnapCollector<'_>,
        radius: f64,
        most_runs: usize,
    ) -> Option<Gathered<'a>> {
        let rejects = |bounds: &ScreenBounds| collector.rules_out_within(bounds, radius);
        let traversal = ConeTraversal::new(&self.context, screen, self.cursor, radius);
        let mut gathered = Gathered::default();
        traversal.rejects.set(Some(&rejects));
        let flow = self.visit_instances(
            |visit| traversal.objects(visit),
            &|it| it.dimension() > 0,
            false,
            &mut |instance| {
                let Some(placed) = InstanceCurves::new(instance, self.curve_angle()) else {
                    return ControlFlow::Continue(());
                };
                let (Gathered { objects, runs }, items) = (&mut gathered, placed.curves.run_tree());
                let near = |&run: &u32| {
                    let ends = placed.run_points(run);
                    let shown = screen.shown_span(ends, &placed.instance.sections)?;
                    let outline = shown.map(|fraction| screen.position(ends[0].lerp(ends[1], fraction)));
                    (nearest_point(&outline, self.cursor).distance(self.cursor) <= radius).then_some(())?;
                    placed.pickable_sides(screen, placed.curves.run(run).edges.clone()).next()?;
                    let tolerance = placed.tolerance(run);
                    Some(NearRun { object: objects.len(), run, ends, shown, tolerance, is_visible: None })
                };
                let flow = traversal.leaves(&placed.instance, &items.tree, &|_| {}, &mut |leaf| {
                    count_visits(2 * leaf.prim_indices.len());
                    runs.extend(items.items_in(&leaf).iter().filter_map(near));
                    break_if(runs.len() > most_runs)
                });
                objects.push(placed);
                flow
            },
        );
        flow.is_continue().then_some(gathered)
    }
}

/// Offers the crossings among some runs. Apparent ones are found on the screen, and real ones in space.
struct Crossings<'s, 'c> {
    gathered: Gathered<'s>,
    screen: Screen<'s>,
    collector: &'s mut SnapCollector<'c>,
    /// The runs are all those within this.
    radius: f64,
    is_apparent: bool,
    seen: HashSet<[u32; 2]>,
}

impl PairVisitor for Crossings<'_, '_> {
    fn rank(&self, ends: [DVec3; 2]) -> f64 {
        let outline =
            ends.map(|end| if self.is_apparent { end.truncate() } else { self.screen.position(end) });
        nearest_point(&outline, self.collector.cursor).distance(self.collector.cursor)
    }

    fn wants(&self, fragment: &Fragment) -> bool {
        fragment.rank <= self.radius.min(self.collector.radius) + self.screen.epsilon
            && self.run(fragment.segment).is_visible != Some(false)
    }

    fn visit(&mut self, mut pair: [u32; 2]) {
        count_visits(4);
        pair.sort_by_key(|&at| (self.placed(at).instance.record.id, self.run(at).object, self.run(at).run));
        let found =
            if self.is_apparent { self.crossing_on_screen(pair) } else { self.crossing_in_space(pair) };
        let Some(mut fractions) = found.filter(|_| !self.share_a_circle(pair)) else { return };
        let point = |at: usize| self.run(pair[at]).ends[0].lerp(self.run(pair[at]).ends[1], fractions[at]);
        let (position, is_end) = (self.screen.position(point(0)), fractions.map(|it| it == 0.0 || it == 1.0));
        // A real one is put on a vertex if it is at one, so that every pair there finds the very same point.
        let takes_second = if self.is_apparent {
            self.screen.depth(point(1)) < self.screen.depth(point(0))
        } else {
            is_end == [false, true]
        };
        if position.distance(self.collector.cursor) <= self.radius.min(self.collector.radius)
            && self.seen.insert(pair)
        {
            if takes_second {
                pair.reverse();
                fractions.reverse();
            }
            self.offer(pair, fractions);
        }
    }
}

impl<'s> Crossings<'s, '_> {
    fn run(&self, at: u32) -> &NearRun {
        &self.gathered.runs[at as usize]
    }

    fn placed(&self, at: u32) -> &InstanceCurves<'s> {
        &self.gathered.objects[self.run(at).object]
    }

    fn fragments(&self) -> Vec<Fragment> {
        (0..self.gathered.runs.len() as u32).map(|at| self.fragment(at)).collect()
    }

    fn fragment(&self, segment: u32) -> Fragment {
        let NearRun { ends: [a, b], shown, tolerance, .. } = *self.run(segment);
        let (mut ends, mut margin) = (shown.map(|fraction| a.lerp(b, fraction)), tolerance);
        if self.is_apparent {
            let nearest = self.screen.depth(ends[0]).min(self.screen.depth(ends[1]));
            margin = (tolerance / self.screen.pixel_size()(nearest)).min(CHORD_ERROR) + self.screen.epsilon;
            ends = ends.map(|end| self.screen.position(end).extend(0.0));
        }
        Fragment { segment, ends, margin, rank: self.rank(ends) }
    }

    /// The fractions at which two runs touch in space, and the tolerance.
    fn contact(&self, pair: [u32; 2]) -> Option<([f64; 2], f64)> {
        let [a, b] = pair.map(|at| self.run(at));
        contact(a.ends, b.ends, a.tolerance + b.tolerance).zip(Some(a.tolerance + b.tolerance))
    }

    fn crossing_in_space(&self, pair: [u32; 2]) -> Option<[f64; 2]> {
        let (fractions, tolerance) = self.contact(pair)?;
        let [first, second] = [0, 1].map(|at| {
            let NearRun { run, ends, .. } = *self.run(pair[at]);
            branches(ends, fractions[at], |end| self.placed(pair[at]).beyond(run, end))
        });
        diverge(first, second, tolerance).then_some(fractions)
    }

    fn crossing_on_screen(&self, pair: [u32; 2]) -> Option<[f64; 2]> {
        let fragments @ [a, b] = pair.map(|at| self.fragment(at));
        let tolerance = a.margin + b.margin;
        let has_length = fragments.iter().all(|it| it.ends[0].distance(it.ends[1]) > it.margin);
        let shares =
            contact(a.ends, b.ends, tolerance).filter(|_| has_length && self.contact(pair).is_none())?;
        let [first, second] = [0, 1].map(|at| {
            let NearRun { run, ends, shown, .. } = *self.run(pair[at]);
            branches(fragments[at].ends, shares[at], |end| {
                // Where the window cuts a run, it goes straight on.
                let next = if shown[end] == end as f64 {
                    self.placed(pair[at]).beyond(run, end)?
                } else {
                    ends[end]
                };
                self.screen.uncut(next, &[]).map(|position| position.extend(0.0))
            })
        });
        diverge(first, second, tolerance).then(|| {
            [0, 1].map(|at| {
                let NearRun { ends: [a, b], shown: [from, to], .. } = *self.run(pair[at]);
                let [near, far] = [from, to].map(|fraction| self.screen.homogeneous(a.lerp(b, fraction)).z);
                let (near, far) = (shares[at] * near, (1.0 - shares[at]) * far);
                from + (to - from) * (near / (near + far))
            })
        })
    }

    /// Two tessellations of one circle cross all the way round, which means nothing.
    fn share_a_circle(&self, pair: [u32; 2]) -> bool {
        const ALIKE: f64 = 1e-3;
        let circles = pair.map(|at| {
            let placed = self.placed(at);
            placed.circle(placed.curves.span(placed.curves.run(self.run(at).run).curve))
        });
        let [Some(a), Some(b)] = circles else { return false };
        let mut offset = DVec3::from(a.centre) - DVec3::from(b.centre);
        if self.is_apparent && !self.screen.view.perspective {
            offset = offset.reject_from(self.screen.view_ray(DVec2::ZERO).1);
        }
        length(offset) + (a.radius - b.radius).abs() <= ALIKE * a.radius
            && DVec3::from(a.normal).cross(b.normal.into()).length() <= ALIKE
    }

    /// Whether a run has a visible part in range. One that has none is paired no more.
    fn is_visible(&mut self, at: u32) -> bool {
        let Gathered { objects, runs } = &mut self.gathered;
        let NearRun { object, run, is_visible, .. } = &mut runs[at as usize];
        let (placed, collector) = (&objects[*object], &mut *self.collector);
        let (cursor, radius) = (collector.cursor, self.radius.min(collector.radius));
        *is_visible.get_or_insert_with(|| {
            collector.visible_side(placed, placed.curves.run(*run).edges.clone(), cursor, radius).is_some()
        })
    }

    /// The point is on the first.
    fn offer(&mut self, pair: [u32; 2], fractions: [f64; 2]) {
        if self.is_apparent && !pair.into_iter().all(|at| self.is_visible(at)) {
            return;
        }
        let [(own, run), (other, other_run)] = pair.map(|at| {
            let near = &self.gathered.runs[at as usize];
            (&self.gathered.objects[near.object], near.run)
        });
        let (local, edges) = own.curves.locate(run, fractions[0]);
        let (other_local, other_edges) = other.curves.locate(other_run, fractions[1]);
        let (edge, other_edge) = (own.run_numbers(run), other.run_numbers(other_run));
        let (feature, other_side) = if self.is_apparent {
            // The farther may pass behind the nearer's face, so it need only show up to the crossing.
            let position = self.screen.position(other.instance.transform.transform_point3(other_local));
            let side = self.collector.visible_side(other, other_edges, position, 8.0 * CHORD_ERROR);
            (Feature::ApparentIntersection { edge, other: other.instance.record.id, other_edge }, side)
        } else {
            let side = other.pickable_sides(&self.screen, other_edges).next();
            (Feature::Intersection { edge, other: other.instance.record.id, other_edge }, side)
        };
        if let Some(side) = other_side {
            self.collector.offer_on_edges(own, edges, feature, local, side.ends);
        }
    }
}
