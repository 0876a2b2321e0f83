//! A triangle as lines on the screen, which needs no clipping even if it passes behind the eye (Olano and Greer 1997).

use std::hint::select_unpredictable;

use glam::{DVec2, DVec3};

use super::projection::Screen;
use crate::math::rescaled;

/// Lines are equations over screen positions.
#[derive(Clone, Copy)]
pub(crate) struct ScreenTriangle {
    /// Less the eye.
    pub(crate) corners: [DVec3; 3],
    /// At a position, each is in proportion to the weight of the opposite corner, and so positive inside.
    pub(crate) edges: [DVec3; 3],
    /// Whether its corners run anticlockwise as the eye sees them.
    pub(crate) faces_eye: bool,
}

impl ScreenTriangle {
    /// `None` if it has no area on the screen.
    #[inline]
    pub(crate) fn new(screen: &Screen<'_>, corners: [DVec3; 3]) -> Option<Self> {
        let [a, b, c] =
            [screen.homogeneous(corners[0]), screen.homogeneous(corners[1]), screen.homogeneous(corners[2])];
        let area = a.dot((b - a).cross(c - a));
        let edges = [line_through(b, c), line_through(c, a), line_through(a, b)];
        let longest = edges[0].abs().max(edges[1].abs()).max(edges[2].abs()).truncate().max_element();
        let deepest = DVec3::new(a.z, b.z, c.z).abs().max_element();
        (area.abs() > screen.epsilon * longest * deepest && area.is_finite()).then(|| Self {
            corners,
            edges: if area > 0.0 { edges } else { [-edges[0], -edges[1], -edges[2]] },
            faces_eye: screen.faces_eye(area),
        })
    }

    /// The line on whose positive side a linear function, with these values at the corners, is positive.
    #[inline]
    pub(crate) fn line_of(&self, values: DVec3) -> DVec3 {
        let values = rescaled(values);
        self.edges[0] * values.x + self.edges[1] * values.y + self.edges[2] * values.z
    }

    /// The weight of each corner in the point that appears at a position.
    #[inline]
    pub(crate) fn weights(&self, position: DVec2) -> DVec3 {
        let weights = self.edges_at(position);
        weights / weights.element_sum()
    }

    /// The same for a position that only rounding can have put outside.
    pub(crate) fn weights_inside(&self, position: DVec2) -> DVec3 {
        let weights = self.edges_at(position).max(DVec3::ZERO);
        weights / weights.element_sum()
    }

    #[inline]
    fn edges_at(&self, position: DVec2) -> DVec3 {
        let ([a, b, c], position) = (&self.edges, position.extend(1.0));
        DVec3::new(a.dot(position), b.dot(position), c.dot(position))
    }

    pub(crate) fn point(&self, weights: DVec3) -> DVec3 {
        let [a, b, c] = self.corners;
        a + (b - a) * weights.y + (c - a) * weights.z
    }
}

/// From the ends in a fixed order, so that the faces on either side of an edge get the very same line.
#[inline(always)]
fn line_through(from: DVec3, to: DVec3) -> DVec3 {
    let is_first = (from.x < to.x) | (from.x == to.x) & (from.y < to.y);
    select_unpredictable(is_first, &from, &to).cross(to - from)
}

/// The line, moved by between one and one and a half times this many pixels, so that more is on its positive side.
#[inline(always)]
pub(crate) fn widened(line: DVec3, pixels: f64) -> DVec3 {
    line.with_z(line.z + pixels * (line.x.abs() + line.y.abs()))
}
