//! The part of a point, a segment or a triangle that a screen shows.

use glam::{DVec2, DVec3, DVec4};

use super::screen::{Screen, height};

impl Screen<'_> {
    /// Calls `look` with the convex outline of what is shown of up to three corners, and whether anything was cut.
    #[inline]
    pub(crate) fn with_outline<R>(
        &self,
        corners: &[DVec3],
        sections: &[DVec4],
        look: impl FnOnce(&[DVec2], bool) -> R,
    ) -> R {
        let mut outline = [DVec2::ZERO; 3];
        for (position, &corner) in outline.iter_mut().zip(corners) {
            match self.shown(corner, sections) {
                Some(shown) => *position = shown,
                None => return look(&self.clipped_outline(corners, sections), true),
            }
        }
        look(&outline[..corners.len()], false)
    }

    fn clipped_outline(&self, corners: &[DVec3], sections: &[DVec4]) -> Vec<DVec2> {
        let kept = clipped(corners, self.limits(sections));
        let positions = kept.into_iter().map(|point| self.position(point)).filter(|at| at.is_finite());
        positions.map(|at| at.clamp(self.window[0], self.window[1])).collect()
    }

    /// The fractions of the way along a segment between which it is shown.
    pub(crate) fn shown_span(&self, [a, b]: [DVec3; 2], sections: &[DVec4]) -> Option<[f64; 2]> {
        let mut planes = self.limits(sections);
        planes.try_fold([0.0, 1.0], |span, plane| kept_span(span, [height(plane, a), height(plane, b)]))
    }
}

/// The part of a span of fractions where a linear function, with these values at 0 and 1, is not negative.
pub(crate) fn kept_span([from, to]: [f64; 2], [start, end]: [f64; 2]) -> Option<[f64; 2]> {
    let zero = start / (start - end);
    let span = match (start >= 0.0, end >= 0.0) {
        (true, true) => [from, to],
        (true, false) => [from, to.min(zero)],
        (false, true) => [from.max(zero), to],
        (false, false) => return None,
    };
    (span[0] <= span[1]).then_some(span)
}

/// What the planes keep of a point, a segment or a convex polygon.
pub(crate) fn clipped(corners: &[DVec3], planes: impl IntoIterator<Item = DVec4>) -> Vec<DVec3> {
    let mut polygon = Vec::new();
    let mut is_cut = false;
    for plane in planes {
        let source = if is_cut { &polygon[..] } else { corners };
        let is_kept = |&corner: &DVec3| height(plane, corner) >= 0.0;
        if !source.iter().any(is_kept) {
            return Vec::new();
        } else if !source.iter().all(is_kept) {
            let mut kept = Vec::with_capacity(source.len() + 1);
            crate::math::convex::clip_by(source, |corner| height(plane, corner), &mut kept);
            (polygon, is_cut) = (kept, true);
        }
    }
    if is_cut { polygon } else { corners.to_vec() }
}
