//! What a search measures from: a point, or a moving ball.

use glam::DVec3;

use crate::base::with_simd;
use crate::math::{MovingBall, closest_point, closest_to_origin, corner_lanes};

/// All else is measured from its origin.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub(super) origin: DVec3,
    /// `None` for a point.
    pub(super) ball: Option<MovingBall>,
    /// A ball's motion decides which faces it meets from behind, even where it has yet to move.
    pub(super) heading: Option<MovingBall>,
}

impl Probe {
    pub(super) fn point(origin: DVec3) -> Self {
        Self { origin, ball: None, heading: None }
    }

    pub(super) fn moving(origin: DVec3, ball: MovingBall) -> Self {
        Self { origin, ball: Some(ball), heading: Some(ball) }
    }

    /// The distance of a point, a segment or a triangle, and the point of it that has that distance.
    #[inline(always)]
    pub(super) fn reach(&self, simplex: &[DVec3]) -> Option<(f64, DVec3)> {
        let point = match (&self.ball, simplex) {
            (Some(ball), _) => return ball.first_contact(simplex),
            (None, &[point]) => point,
            (None, &[a, b, c]) => with_simd!(simd => closest_to_origin(corner_lanes(simd, [a, b, c]))),
            (None, _) => closest_point(simplex, DVec3::ZERO),
        };
        Some((point.length(), point))
    }

    /// Whether it meets the back of a surface that has this unit normal at this point.
    pub(super) fn is_behind(&self, point: DVec3, normal: DVec3) -> bool {
        self.heading.map_or(normal.dot(point) > 0.0, |ball| normal.dot(ball.dir) > ball.spread)
    }
}
