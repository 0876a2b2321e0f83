//! The visible length of a segment.

use std::mem::take;

use glam::{DVec2, DVec3};

use super::area::SampleOrder;
use super::occluders::{OcclusionRay, SamplePoint};
use super::{Occludee, VisibilityTester};
use crate::math::kept_span;
use crate::screen::{Region, Screen};

/// Fractions of a segment that differ by less are not told apart.
const LEAST_SPAN: f64 = 4096.0 * f64::EPSILON;

/// A segment on the screen. Fractions are of the way along it in space.
pub(crate) struct ProjectedSegment {
    /// Each end's position times its `w`, and that `w`.
    ends: [DVec3; 2],
    /// The fractions between which it is shown.
    pub(crate) shown: [f64; 2],
    /// Where the two ends of the shown part are on the screen.
    outline: [DVec2; 2],
    /// If it is seen end-on, the end that is nearer the eye.
    tip: Option<usize>,
}

impl ProjectedSegment {
    pub(crate) fn new(screen: &Screen<'_>, occludee: &Occludee<'_>) -> Option<Self> {
        let ends: [DVec3; 2] = occludee.corners.try_into().ok()?;
        let shown = screen.shown_span(ends, &occludee.instance.sections)?;
        let mut segment = Self {
            ends: ends.map(|end| screen.homogeneous(end)),
            shown,
            outline: [DVec2::ZERO; 2],
            tip: None,
        };
        segment.outline = shown.map(|fraction| segment.position(fraction));
        let is_end_on = segment.outline[0].distance(segment.outline[1]) <= screen.epsilon;
        let tip = is_end_on.then(|| usize::from(screen.depth(ends[1]) < screen.depth(ends[0])));
        Some(Self { tip, ..segment })
    }

    fn at(&self, fraction: f64) -> DVec3 {
        self.ends[0].lerp(self.ends[1], fraction)
    }

    pub(crate) fn position(&self, fraction: f64) -> DVec2 {
        let scaled = self.at(fraction);
        scaled.truncate() / scaled.z
    }

    /// The fraction that appears this share of the way along a span.
    fn fraction(&self, [from, to]: [f64; 2], share: f64) -> f64 {
        let (near, far) = (share * self.at(from).z, (1.0 - share) * self.at(to).z);
        from + (to - from) * (near / (near + far))
    }

    /// The fraction in a span that appears nearest to the cursor.
    pub(crate) fn nearest(&self, span: [f64; 2], cursor: DVec2) -> f64 {
        if let Some(tip) = self.tip {
            return span[tip];
        }
        let [a, b] = span.map(|fraction| self.position(fraction));
        let share = (cursor - a).dot(b - a) / a.distance_squared(b);
        self.fraction(span, if share > 0.0 { share.min(1.0) } else { 0.0 })
    }
}

impl VisibilityTester<'_> {
    pub(super) fn has_visible_length_in(&mut self, region: Option<&Region>, occludee: &Occludee<'_>) -> bool {
        let Some(segment) = ProjectedSegment::new(&self.screen, occludee) else { return false };
        let [a, b] = segment.outline;
        let mut spans = take(&mut self.spans);
        spans.clear();
        let mut add = |from: f64, to: f64| {
            // Where it only grazes the region or the window, it has no length inside.
            if to - from == 1.0 && segment.tip.is_some() || (to - from) * a.distance(b) > self.screen.epsilon
            {
                spans.push([from, to].map(|share| segment.fraction(segment.shown, share)));
            }
        };
        match region {
            Some(region) => region.spans(a, b, &mut add),
            None => add(0.0, 1.0),
        }
        self.spans = spans;
        self.visible_fraction(occludee, &segment, SampleOrder::Any).is_some()
    }

    /// The visible fraction that appears nearest to the cursor, if that is within the radius.
    pub(crate) fn nearest_on_segment(
        &mut self,
        occludee: &Occludee<'_>,
        segment: &ProjectedSegment,
        cursor: DVec2,
        radius: f64,
    ) -> Option<f64> {
        self.spans.clear();
        self.spans.push(segment.shown);
        self.visible_fraction(occludee, segment, SampleOrder::Nearest(cursor, radius))
    }

    /// A visible fraction within `spans`.
    fn visible_fraction(
        &mut self,
        occludee: &Occludee<'_>,
        segment: &ProjectedSegment,
        order: SampleOrder,
    ) -> Option<f64> {
        let [a, b] = segment.outline;
        let line = (b - a).perp().extend(-(b - a).perp_dot(a));
        let (lines, mut on_grid) = ([line, -line, line], None);
        loop {
            let (index, mut fraction) = match order {
                SampleOrder::Any => (
                    self.spans.len().checked_sub(1)?,
                    self.spans.last().map(|[from, to]| from.midpoint(*to))?,
                ),
                SampleOrder::Nearest(cursor, radius) => {
                    let gap = |&(_, fraction): &(usize, f64)| segment.position(fraction).distance(cursor);
                    let nearest = self.spans.iter().map(|&span| segment.nearest(span, cursor)).enumerate();
                    nearest
                        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                        .filter(|nearest| gap(nearest) <= radius)?
                }
            };
            let span @ [from, to] = self.spans.swap_remove(index);
            let fragment = &span.map(|fraction| segment.position(fraction));
            let ray_at = |fraction: f64| {
                let sample = SamplePoint::Weighted(DVec3::new(1.0 - fraction, fraction, 0.0));
                OcclusionRay { occludee, position: segment.position(fraction), sample, fragment }
            };
            let mut ray = ray_at(fraction);
            let Some(open) = self.open_position(&ray, &lines, &mut on_grid) else { continue };
            if open != ray.position && matches!(order, SampleOrder::Any) {
                // An end may be all that shows, and has no length.
                let nearest = segment.nearest(span, open);
                if from < nearest && nearest < to {
                    (fraction, ray) = (nearest, ray_at(nearest));
                }
            }
            let Some(behind) = self.trace(&ray) else { return Some(fraction) };
            self.expand_shadow(&ray, lines);
            let mut limits =
                self.shadow.iter().map(|line| [line.dot(segment.ends[0]), line.dot(segment.ends[1])]);
            let hidden =
                kept_span([0.0, 1.0], [behind.x, behind.y]).and_then(|span| limits.try_fold(span, kept_span));
            let hidden = hidden.unwrap_or([fraction; 2]);
            let rests =
                [[from, hidden[0].min(fraction) - LEAST_SPAN], [hidden[1].max(fraction) + LEAST_SPAN, to]];
            let has_length = |&[from, to]: &[f64; 2]| {
                from < to && segment.position(from).distance(segment.position(to)) > self.screen.epsilon
            };
            for rest in rests {
                if has_length(&rest) {
                    self.spans.push(rest);
                }
            }
        }
    }
}
