//! Finding where feature edges cross near the cursor, in space or on the screen alone.

use std::collections::HashSet;

use glam::{DVec2, DVec3};

use super::close_pairs::{Fragment, PairVisitor, visit_close_pairs};
use super::collector::SnapCollector;
use super::contact::{Branches, branches, contact, diverge};
use super::instance_curves::InstanceCurves;
use super::near_runs::{NearRun, NearRuns};
use super::search::SnapSearch;
use super::{Feature, Snap};
use crate::base::count_visits;
use crate::math::{length, nearest_point, rescaled};
use crate::screen::Screen;
use crate::traverse::CHORD_ERROR;

impl SnapSearch<'_> {
    /// In a crowd some edges mostly cross close to the cursor, so this goes outward in rings that each hold a few.
    pub(super) fn offer_crossings(&self, screen: &Screen<'_>, collector: &mut SnapCollector<'_>, all: bool) {
        const FEW: usize = 96;
        /// Nobody can aim at a crossing on the screen among more runs than this, and they cannot be ruled out ahead.
        const MOST_ON_SCREEN: usize = 700;
        let is_apparent = collector.kind == Snap::APPARENT_INTERSECTION;
        let (mut inner, mut width, mut paired) = (0.0, f64::INFINITY, 0);
        let mut most_runs = if all { usize::MAX } else { FEW };
        loop {
            let outer = collector.radius.min(inner + width);
            let mut count = 0;
            if let Some(screen) = screen.narrowed([self.cursor - outer, self.cursor + outer]) {
                let Some(near) = self.near_runs(&screen, collector, [inner, outer], most_runs) else {
                    (width, most_runs) = ((outer - inner) / 4.0, most_runs + most_runs / 4);
                    continue;
                };
                count = near.runs.len();
                let (ring, seen) = ([inner, outer], HashSet::new());
                let mut pairs =
                    Crossings { near, fragments: Vec::new(), screen, collector, ring, is_apparent, seen };
                pairs.fragments = (0..count as u32).map(|at| pairs.fragment(at)).collect();
                visit_close_pairs(pairs.fragments.clone(), &mut pairs);
            }
            paired += count;
            if collector.radius <= outer || is_apparent && paired > MOST_ON_SCREEN {
                return;
            }
            // Every ring walks the trees again, so they grow with the work so far.
            most_runs = most_runs.max(2 * count).max(paired / 2);
            let growth = (0.6 * most_runs as f64 / count as f64).min(2.0);
            (inner, width) = (outer, growth * (outer - inner).max(screen.epsilon));
        }
    }
}

/// Offers the crossings among some runs. Apparent ones are found on the screen, and real ones in space.
struct Crossings<'s, 'c> {
    near: NearRuns<'s>,
    /// One for each run.
    fragments: Vec<Fragment>,
    screen: Screen<'s>,
    collector: &'s mut SnapCollector<'c>,
    /// The least and the most pixels from the cursor.
    ring: [f64; 2],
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
        fragment.rank <= self.radius() + self.screen.epsilon
            && self.run(fragment.segment).is_visible != Some(false)
    }

    fn visit(&mut self, mut pair: [u32; 2]) {
        let [a, b] = pair.map(|at| self.run(at));
        if a.object == b.object && self.placed(pair[0]).curves.neighbours(a.run).contains(&Some(b.run)) {
            return;
        }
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
        if (self.ring[0]..=self.radius()).contains(&position.distance(self.collector.cursor))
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
        &self.near.runs[at as usize]
    }

    fn placed(&self, at: u32) -> &InstanceCurves<'s> {
        &self.near.objects[self.run(at).object]
    }

    fn radius(&self) -> f64 {
        self.ring[1].min(self.collector.radius)
    }

    /// Curves that were tessellated twice, with other rounding, cross at every vertex by a small angle.
    fn diverge(&self, pair: [u32; 2], [first, second]: [Branches; 2], tolerance: f64) -> bool {
        const LEAST_SLOPE: f64 = 0.03;
        let is_curved = |at: u32| self.placed(at).curves.neighbours(self.run(at).run) != [None; 2];
        diverge(first, second, tolerance, if pair.into_iter().all(is_curved) { LEAST_SLOPE } else { 0.0 })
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
        let ways = [0, 1].map(|at| {
            let NearRun { run, ends, .. } = *self.run(pair[at]);
            branches(ends, fractions[at], |end| self.placed(pair[at]).beyond(run, end))
        });
        self.diverge(pair, ways, tolerance).then_some(fractions)
    }

    fn crossing_on_screen(&self, pair: [u32; 2]) -> Option<[f64; 2]> {
        let fragments @ [a, b] = pair.map(|at| self.fragments[at as usize]);
        let tolerance = a.margin + b.margin;
        let has_length = fragments.iter().all(|it| it.ends[0].distance(it.ends[1]) > it.margin);
        let shares =
            contact(a.ends, b.ends, tolerance).filter(|_| has_length && self.contact(pair).is_none())?;
        let ways = [0, 1].map(|at| {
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
        // From the whole runs, so that the point does not depend on the window.
        let projected = pair.map(|at| self.run(at).ends.map(|end| self.screen.homogeneous(end)));
        let fraction = |at: usize| {
            let (shown, [c, d]) = (self.run(pair[at]).shown, projected[1 - at].map(rescaled));
            let [start, end] = projected[at].map(|end| end.dot(c.cross(d)));
            let own_end =
                shown.into_iter().zip([0.0, 1.0]).find(|&(shown, end)| shown == end && shares[at] == end);
            own_end.map_or((start / (start - end)).max(shown[0]).min(shown[1]), |(end, _)| end)
        };
        self.diverge(pair, ways, tolerance).then(|| [0, 1].map(fraction))
    }

    /// Two tessellations of one circle cross all the way round, which means nothing.
    fn share_a_circle(&self, pair: [u32; 2]) -> bool {
        const ALIKE: f64 = 1e-3;
        let circles = pair.map(|at| {
            let placed = self.placed(at);
            placed.circle(placed.curves.span(placed.curves.run(self.run(at).run).curve))
        });
        let [Some(a), Some(b)] = circles else { return false };
        let mut offset = DVec3::from(a.center) - DVec3::from(b.center);
        if self.is_apparent && !self.screen.view.perspective {
            offset = offset.reject_from(self.screen.view_ray(DVec2::ZERO).1);
        }
        length(offset) + (a.radius - b.radius).abs() <= ALIKE * a.radius
            && DVec3::from(a.normal).cross(b.normal.into()).length() <= ALIKE
    }

    /// Whether a run has a visible part in range. One that has none is paired no more.
    fn is_visible(&mut self, at: u32) -> bool {
        let NearRuns { objects, runs } = &mut self.near;
        let NearRun { object, run, is_visible, .. } = &mut runs[at as usize];
        let (placed, collector) = (&objects[*object], &mut *self.collector);
        let (cursor, radius) = (collector.cursor, self.ring[1].min(collector.radius));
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
            let near = &self.near.runs[at as usize];
            (&self.near.objects[near.object], near.run)
        });
        let (local, edges) = own.curves.locate(run, fractions[0]);
        let (other_local, other_edges) = other.curves.locate(other_run, fractions[1]);
        let (edge, other_edge) = (own.run_numbers(run), other.run_numbers(other_run));
        let (object, other_section) = (other.instance.record.id, other.instance.record.section());
        let (feature, other_side) = if self.is_apparent {
            // The farther may pass behind the nearer's face, so it need only show up to the crossing.
            let position = self.screen.position(other.instance.transform.transform_point3(other_local));
            let side = self.collector.visible_side(other, other_edges, position, 8.0 * CHORD_ERROR);
            (Feature::ApparentIntersection { edge, other: object, other_edge, other_section }, side)
        } else {
            let side = other.pickable_sides(&self.screen, other_edges).next();
            (Feature::Intersection { edge, other: object, other_edge, other_section }, side)
        };
        if let Some(side) = other_side {
            self.collector.offer_on_edges(own, edges, feature, local, side.ends);
        }
    }
}
