//! Planes as equations, and what they keep of points, segments and polygons.

use glam::{DVec3, DVec4};

use super::convex::clip_by;

/// Positive on the kept side, and in lengths of the normal.
#[inline(always)]
pub(crate) fn plane_distance(plane: DVec4, point: DVec3) -> f64 {
    plane.x * point.x + plane.y * point.y + plane.z * point.z + plane.w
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
        let is_kept = |&corner: &DVec3| plane_distance(plane, corner) >= 0.0;
        if !source.iter().any(is_kept) {
            return Vec::new();
        } else if !source.iter().all(is_kept) {
            let mut kept = Vec::with_capacity(source.len() + 1);
            clip_by(source, |corner| plane_distance(plane, corner), &mut kept);
            (polygon, is_cut) = (kept, true);
        }
    }
    if is_cut { polygon } else { corners.to_vec() }
}
