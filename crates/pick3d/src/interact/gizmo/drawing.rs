//! Lines and triangles for the caller to draw, which are also what the cursor is tested against.

use glam::DVec2;

use crate::camera::View;

/// A gizmo in world space. Draw the lines and then the triangles, each in order: over the scene, blended, with no
/// depth test and no culling. A 2D painter can draw them through [`View::project`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// Shafts, rings and outlines.
    pub lines: Vec<GizmoLine>,
    /// Arrowheads, knobs, squares and the centre.
    pub triangles: Vec<GizmoTriangle>,
}

/// A segment to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GizmoLine {
    /// In world space.
    pub ends: [[f64; 3]; 2],
    /// In logical pixels.
    pub width: f64,
    /// sRGB and alpha, not premultiplied.
    pub color: [u8; 4],
}

/// A triangle to fill.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GizmoTriangle {
    /// In world space.
    pub corners: [[f64; 3]; 3],
    /// sRGB and alpha, not premultiplied.
    pub color: [u8; 4],
}

impl Drawing {
    /// The pixels from the cursor to the nearest thing drawn.
    pub(super) fn gap(&self, view: &View, cursor: DVec2) -> f64 {
        let offset = |point: [f64; 3]| Some(DVec2::from(view.project(point)?.position) - cursor);
        let lines = self.lines.iter().filter_map(|line| {
            let [a, b] = line.ends.map(offset);
            Some(gap_to_segment(a?, b?))
        });
        let triangles = self.triangles.iter().filter_map(|triangle| {
            let [a, b, c] = triangle.corners.map(offset);
            let sides = [(a?, b?), (b?, c?), (c?, a?)];
            let turns = sides.map(|(from, to)| from.perp_dot(to));
            let is_inside = turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0);
            let gaps = sides.into_iter().map(|(from, to)| gap_to_segment(from, to));
            if is_inside { Some(0.0) } else { gaps.reduce(f64::min) }
        });
        lines.chain(triangles).fold(f64::INFINITY, f64::min)
    }
}

/// From the origin.
fn gap_to_segment(start: DVec2, end: DVec2) -> f64 {
    let span = end - start;
    let share = if span == DVec2::ZERO { 0.0 } else { -start.dot(span) / span.length_squared() };
    (start + span * share.clamp(0.0, 1.0)).length()
}
