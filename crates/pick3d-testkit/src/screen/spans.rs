//! Intervals of a line.

use glam::DVec3;

pub(super) type Span = [f64; 2];

/// A plane's unit normal and its offset. It keeps what has a positive signed distance.
#[derive(Clone, Copy)]
pub(super) struct Plane(pub(super) DVec3, pub(super) f64);

impl Plane {
    pub(super) fn through(point: DVec3, normal: DVec3) -> Self {
        let normal = normal.normalize();
        Self(normal, -normal.dot(point))
    }

    pub(super) fn signed_distance(self, point: DVec3) -> f64 {
        self.0.dot(point) + self.1
    }
}

/// The fractions of a segment that every plane keeps. Its ends may be one point.
pub(super) fn clip_segment([a, b]: [DVec3; 2], planes: &[Plane]) -> Option<Span> {
    planes.iter().try_fold([0.0, 1.0], |[start, end]: Span, plane| {
        let [at_a, at_b] = [a, b].map(|end| plane.signed_distance(end));
        let crossing = at_a / (at_a - at_b);
        let span = match (at_a >= 0.0, at_b >= 0.0) {
            (true, true) => [start, end],
            (true, false) => [start, end.min(crossing)],
            (false, true) => [start.max(crossing), end],
            (false, false) => return None,
        };
        (span[0] <= span[1]).then_some(span)
    })
}

/// What is left of a span without the holes.
pub(super) fn subtract([mut start, end]: Span, mut holes: Vec<Span>) -> Vec<Span> {
    holes.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut left = Vec::new();
    for [from, to] in holes.into_iter().chain([[end; 2]]) {
        if start < from.min(end) {
            left.push([start, from.min(end)]);
        }
        start = start.max(to);
    }
    left
}

/// The part of a convex polygon where a linear function is not negative (Sutherland and Hodgman 1974).
pub(super) fn clip(polygon: &[DVec3], signed_distance: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for [a, b] in sides(polygon) {
        let [at_a, at_b] = [a, b].map(&signed_distance);
        kept.extend((at_a >= 0.0).then_some(a));
        kept.extend((at_a * at_b < 0.0).then(|| a.lerp(b, at_a / (at_a - at_b))));
    }
    kept
}

/// The sides of a loop.
pub(super) fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..corners.len()).map(|corner| [corners[corner], corners[(corner + 1) % corners.len()]])
}
