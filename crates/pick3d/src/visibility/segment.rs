//! The visible length of a segment.

use glam::{DVec2, DVec3};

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
    /// If it is seen end-on, the end that is nearer the eye.
    tip: Option<usize>,
}

impl ProjectedSegment {
    pub(crate) fn new(screen: &Screen<'_>, occludee: &Occludee<'_>) -> Option<Self> {
        let ends: [DVec3; 2] = occludee.corners.try_into().ok()?;
        let shown = screen.shown_span(ends, &occludee.instance.sections)?;
        let segment = Self { ends: ends.map(|end| screen.homogeneous(end)), shown, tip: None };
        let is_end_on = segment.position(shown[0]).distance(segment.position(shown[1])) <= screen.epsilon;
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
    pub(super) fn has_visible_length_in(&mut self, region: &Region, occludee: &Occludee<'_>) -> bool {
        let Some(segment) = ProjectedSegment::new(&self.shared.screen, occludee) else { return false };
        let [a, b] = segment.shown.map(|fraction| segment.position(fraction));
        let mut spans = Vec::new();
        region.spans(a, b, &mut |from, to| {
            // Where it only grazes the region, it has no length inside.
            if to - from == 1.0 || (to - from) * a.distance(b) > self.shared.screen.epsilon {
                spans.push([from, to].map(|share| segment.fraction(segment.shown, share)));
            }
        });
        self.visible_fraction(occludee, &segment, spans, |spans| {
            let [from, to] = *spans.last()?;
            Some((spans.len() - 1, from.midpoint(to)))
        })
        .is_some()
    }

    /// The visible fraction that appears nearest to the cursor, if that is within the radius.
    pub(crate) fn nearest_on_segment(
        &mut self,
        occludee: &Occludee<'_>,
        segment: &ProjectedSegment,
        cursor: DVec2,
        radius: f64,
    ) -> Option<f64> {
        self.visible_fraction(occludee, segment, vec![segment.shown], |spans| {
            let gap = |&(_, fraction): &(usize, f64)| segment.position(fraction).distance(cursor);
            let nearest = spans.iter().map(|&span| segment.nearest(span, cursor)).enumerate();
            nearest.min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|nearest| gap(nearest) <= radius)
        })
    }

    /// `choose` says which span to look at next, and where.
    fn visible_fraction(
        &mut self,
        occludee: &Occludee<'_>,
        segment: &ProjectedSegment,
        mut spans: Vec<[f64; 2]>,
        choose: impl Fn(&[[f64; 2]]) -> Option<(usize, f64)>,
    ) -> Option<f64> {
        loop {
            let (index, fraction) = choose(&spans)?;
            let [from, to] = spans.swap_remove(index);
            let weights = DVec3::new(1.0 - fraction, fraction, 0.0);
            let Some(behind) = self.find_occluder(occludee, segment.position(fraction), weights) else {
                return Some(fraction);
            };
            let mut limits = self
                .shadow
                .iter()
                .map(|line| segment.ends.map(|end| line.dot(end)))
                .chain([[behind.x, behind.y]]);
            let hidden = limits.try_fold([0.0, 1.0], kept_span).unwrap_or([fraction; 2]);
            let rests =
                [[from, hidden[0].min(fraction) - LEAST_SPAN], [hidden[1].max(fraction) + LEAST_SPAN, to]];
            let has_length = |&[from, to]: &[f64; 2]| {
                from < to
                    && segment.position(from).distance(segment.position(to)) > self.shared.screen.epsilon
            };
            spans.extend(rests.into_iter().filter(has_length));
        }
    }
}
