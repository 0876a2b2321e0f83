//! The part of a point, a segment or a triangle that a screen shows.

use glam::{DVec2, DVec3, DVec4};

use super::projection::Screen;
use crate::math::{clipped, kept_span, plane_distance};

impl Screen<'_> {
    /// Calls `visit` with the convex outline of what is shown of up to three corners, and whether anything was cut.
    #[inline]
    pub(crate) fn with_outline<R>(
        &self,
        corners: &[DVec3],
        sections: &[DVec4],
        visit: impl FnOnce(&[DVec2], bool) -> R,
    ) -> R {
        let mut outline = [DVec2::ZERO; 3];
        for (position, &corner) in outline.iter_mut().zip(corners) {
            match self.shown(corner, sections) {
                Some(shown) => *position = shown,
                None => return visit(&self.clipped_outline(corners, sections), true),
            }
        }
        visit(&outline[..corners.len()], false)
    }

    fn clipped_outline(&self, corners: &[DVec3], sections: &[DVec4]) -> Vec<DVec2> {
        let kept = clipped(corners, self.limits(sections));
        let positions = kept.into_iter().map(|point| self.position(point)).filter(|at| at.is_finite());
        positions.map(|at| at.clamp(self.window[0], self.window[1])).collect()
    }

    /// The fractions of the way along a segment between which it is shown.
    pub(crate) fn shown_span(&self, [a, b]: [DVec3; 2], sections: &[DVec4]) -> Option<[f64; 2]> {
        if self.shown(a, sections).is_some() && self.shown(b, sections).is_some() {
            return Some([0.0, 1.0]);
        }
        let mut planes = self.limits(sections);
        planes.try_fold([0.0, 1.0], |span, plane| {
            kept_span(span, [plane_distance(plane, a), plane_distance(plane, b)])
        })
    }
}
