//! Dividing a chain of points into straight runs, and those into arcs and other smooth curves.

use std::f64::consts::{FRAC_PI_6, TAU};
use std::ops::Range;

use glam::DVec3;

use super::circle::CircleFit;
use crate::geometry::topology::precision::Straightness;
use crate::math::for_each_straight_part;

/// An arc has at least five vertices.
const LEAST_STEPS: usize = 4;

/// The points at which a chain bends, and its two ends, by their positions in it.
pub(super) fn bends(points: &[DVec3], straightness: Straightness) -> Vec<usize> {
    let deviation =
        |at: usize, chord: [usize; 2]| straightness.deviation(points[at], chord.map(|it| points[it]));
    let (mut bends, mut from) = (vec![0], 0);
    for at in 1..points.len() {
        if at + 1 == points.len() || deviation(at, [at - 1, at + 1]) > 1.0 {
            for_each_straight_part([from, at], &deviation, 0, &mut |[_, end]| {
                // A cut may fall in the middle of a side that is parallel to the chord.
                if let [.., before, last] = bends[..]
                    && deviation(last, [before, end]) <= 1.0
                {
                    bends.pop();
                }
                bends.push(end);
            });
            from = at;
        }
    }
    bends
}

/// The bends of a chain. Step `i` is the straight run from bend `i` to the next.
pub(super) struct Bends<'a> {
    pub(super) points: &'a [DVec3],
    /// How far rounding can have moved one point from where the others put it.
    pub(super) error: f64,
    /// A turn of more than this is a corner, even within an arc.
    pub(super) angle: f64,
}

/// How the steps of a chain are grouped.
#[derive(Default)]
pub(super) struct Segmentation {
    pub(super) arcs: Vec<(Range<usize>, CircleFit)>,
    /// The bends at which one curve ends and the next begins, ascending. The chain's ends are not listed.
    pub(super) corners: Vec<usize>,
}

impl Bends<'_> {
    pub(super) fn segmentation(&self) -> Segmentation {
        let (arcs, mut corners, mut free) = (self.arcs(), Vec::new(), 0);
        for (steps, _) in &arcs {
            corners.extend(self.corners_of_free(free..steps.start));
            corners.push(steps.start);
            corners.extend((steps.start + 1..steps.end).filter(|&at| self.is_sharp(at, self.angle)));
            corners.push(steps.end);
            free = steps.end;
        }
        corners.extend(self.corners_of_free(free..self.step_count()));
        corners.dedup();
        corners.retain(|&at| 0 < at && at < self.step_count());
        Segmentation { arcs, corners }
    }

    /// The circle through all of it.
    pub(super) fn circle(&self) -> Option<CircleFit> {
        self.fit(0..self.step_count()).filter(|fit| self.is_curved(0..self.step_count(), fit))
    }

    /// Whether it turns at a bend by more than an angle, and by more than rounding explains.
    pub(super) fn is_sharp(&self, at: usize, angle: f64) -> bool {
        let [before, after] = [at - 1, at].map(|step| self.step(step));
        let slack = (self.error * (before.length_recip() + after.length_recip())).min(1.0 / 64.0);
        before.cross(after).length().atan2(before.dot(after)) > angle + slack
    }

    fn step_count(&self) -> usize {
        self.points.len() - 1
    }

    fn step(&self, step: usize) -> DVec3 {
        self.points[step + 1] - self.points[step]
    }

    fn length(&self, steps: Range<usize>) -> f64 {
        steps.map(|step| self.step(step).length()).sum()
    }

    fn arcs(&self) -> Vec<(Range<usize>, CircleFit)> {
        let (mut arcs, mut start, mut taken) = (Vec::new(), 0, 0);
        while start + LEAST_STEPS <= self.step_count() {
            if self.fit(start..start + LEAST_STEPS).is_none() {
                start += 1;
                continue;
            }
            let least = start + LEAST_STEPS;
            let end = least + most(self.step_count() - least, |more| self.fit(start..least + more).is_some());
            let first = start - most(start - taken, |more| self.fit(start - more..end).is_some());
            match self.trimmed(first..end).filter(|(steps, fit)| self.is_whole_arc(steps.clone(), fit)) {
                Some((steps, fit)) => {
                    (start, taken) = (steps.end.max(start + 1), steps.end);
                    arcs.push((steps, fit));
                }
                None => start = start.midpoint(end) - 1,
            }
        }
        arcs
    }

    /// The circle along some steps, if they turn evenly round one.
    fn fit(&self, steps: Range<usize>) -> Option<CircleFit> {
        let fit =
            CircleFit::new(&self.points[steps.start..=steps.end]).filter(|_| steps.len() >= LEAST_STEPS)?;
        let total = self.length(steps.clone());
        // Many exporters are less exact than their digits. A tenth of what a chord strays from its arc does no harm.
        let sagitta = (total / steps.len() as f64).powi(2) / (8.0 * fit.radius);
        let tolerance = self.error.max((sagitta / 10.0).min(fit.radius / 1000.0));
        let turns_left = |at: usize| self.step(at - 1).cross(self.step(at)).dot(fit.normal) > 0.0;
        (fit.residual <= tolerance
            && total <= TAU * (fit.radius + tolerance)
            && !steps.clone().any(|step| self.is_flat(step, &steps, total, fit.radius))
            && (steps.start + 1..steps.end).all(turns_left))
        .then_some(fit)
    }

    /// Whether one of some steps, of this total length, is too long to be part of their arc. A flat, as on a keyed shaft,
    /// has both its ends on the circle too.
    fn is_flat(&self, step: usize, steps: &Range<usize>, total: f64, radius: f64) -> bool {
        let own = self.step(step).length();
        let most = own / if own > FRAC_PI_6 * radius { 2.0 } else { 6.0 };
        let mut beside = [step.wrapping_sub(1), step + 1].into_iter().filter(|it| steps.contains(it));
        (total - own) / ((steps.len() - 1) as f64) < most && beside.all(|it| self.step(it).length() < most)
    }

    /// The first short steps of a tangent curve may be within the tolerance, but fit far worse than the arc's own.
    fn trimmed(&self, mut steps: Range<usize>) -> Option<(Range<usize>, CircleFit)> {
        const MOST_TRIMMED: usize = 3;
        let mut fit = self.fit(steps.clone())?;
        if fit.residual > self.error {
            let whole = steps.clone();
            for (head, tail) in (0..=MOST_TRIMMED).flat_map(|a| (0..=MOST_TRIMMED).map(move |b| (a, b))) {
                let part = whole.start + head..whole.end - tail;
                let is_better = |it: &CircleFit| fit.residual > self.error.max(16.0 * it.residual);
                if let Some(better) =
                    (part.len() > LEAST_STEPS).then(|| self.fit(part.clone())).flatten().filter(is_better)
                {
                    (steps, fit) = (part, better);
                }
            }
        }
        Some((steps, fit))
    }

    /// Any smooth curve is nearly a circle for a while, and then drifts off it. An arc ends abruptly.
    fn is_whole_arc(&self, steps: Range<usize>, fit: &CircleFit) -> bool {
        let Range { start, end } = steps;
        let (ahead, limit) = (steps.len().div_ceil(4), (50.0 * fit.residual).max(8.0 * self.error));
        // A few vertices of a noisy curve fit a circle by chance, but not over ten degrees.
        let is_wide = self.length(steps.clone()) > fit.radius * 10_f64.to_radians();
        // `next` is the step beyond the end, and `beyond` has the bends there.
        let ends_at = |at: usize, next: usize, beyond: &[DVec3]| {
            let longer = start.min(next)..end.max(next + 1);
            beyond.is_empty()
                || self.is_sharp(at, FRAC_PI_6)
                || is_wide && fit.farthest(beyond) > limit
                || self.is_flat(next, &longer, self.length(longer.clone()), fit.radius)
        };
        self.is_curved(steps, fit)
            && ends_at(start, start.saturating_sub(1), &self.points[start.saturating_sub(ahead)..start])
            && ends_at(end, end, &self.points[end + 1..self.points.len().min(end + 1 + ahead)])
    }

    /// Whether the steps bulge so far beyond rounding that they fix a centre.
    fn is_curved(&self, steps: Range<usize>, fit: &CircleFit) -> bool {
        fit.radius * (1.0 - (self.length(steps) / (2.0 * fit.radius)).cos())
            > 8.0 * self.error.max(fit.residual)
    }

    /// The bends among some steps that are not within a smooth curve: five vertices that turn gently, the same way.
    fn corners_of_free(&self, steps: Range<usize>) -> Vec<usize> {
        let length = |step: usize| if steps.contains(&step) { self.step(step).length() } else { 0.0 };
        // A step that dwarfs those beside it is a straight side.
        let is_gentle = |at: usize| {
            !self.is_sharp(at, self.angle.min(FRAC_PI_6))
                && length(at) <= 4.0 * length(at - 1).max(length(at.wrapping_sub(2)))
                && length(at - 1) <= 4.0 * length(at).max(length(at + 1))
        };
        let inner = steps.start + 1..steps.end;
        let turn =
            |at: usize| is_gentle(at).then(|| self.step(at - 1).normalize().cross(self.step(at).normalize()));
        let turns: Vec<Option<DVec3>> = inner.clone().map(turn).collect();
        // Which way it turns by less than a degree, as at an inflection, is often noise.
        let agree = |pair: &[Option<DVec3>]| {
            pair[0]
                .zip(pair[1])
                .is_some_and(|(a, b)| a.dot(b) > 0.0 || a.length().min(b.length()) < 1_f64.to_radians())
        };
        let is_smooth = |at: usize| {
            let nearby = &turns[at.saturating_sub(2)..turns.len().min(at + 3)];
            nearby.windows(3).any(|three| three.windows(2).all(agree))
        };
        inner.enumerate().filter(|&(at, _)| !is_smooth(at)).map(|(_, bend)| bend).collect()
    }
}

/// The greatest count up to a limit that passes a test, by doubling and then halving. Zero is taken to pass.
fn most(limit: usize, passes: impl Fn(usize) -> bool) -> usize {
    let (mut good, mut bad) = (0, limit + 1);
    while good + 1 < bad {
        let count = if bad > limit { (2 * good + 1).min(limit) } else { good.midpoint(bad) };
        if passes(count) { good = count } else { bad = count }
    }
    good
}
