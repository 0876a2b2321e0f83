//! When a moving ball first touches a point, a segment or a triangle.

use glam::DVec3;

use super::closest::{TrianglePlane, sides};
use super::magnitude::{ROUNDING, unit};

/// After travelling `t` its centre is `t * dir`, and its radius `radius + t * spread`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingBall {
    /// A unit vector.
    pub(crate) dir: DVec3,
    pub(crate) radius: f64,
    /// From 0 to less than 1: the sine of the half angle of the cone that it sweeps.
    pub(crate) spread: f64,
}

impl MovingBall {
    #[inline]
    pub(crate) fn radius_at(&self, t: f64) -> f64 {
        self.radius + t * self.spread
    }

    /// How far it surely travels before it touches anything within `reach` of a point.
    #[inline]
    pub(crate) fn free_travel(&self, point: DVec3, reach: f64) -> f64 {
        ((self.dir.dot(point) - reach - self.radius) / (1.0 + self.spread)).max(0.0)
    }

    /// How far it travels, and the point that it touches.
    pub(crate) fn first_contact(&self, simplex: &[DVec3]) -> Option<(f64, DVec3)> {
        if let Some(contact) = TrianglePlane::of(simplex).and_then(|plane| self.contact_inside(&plane)) {
            return Some(contact);
        }
        let on_corners = simplex.iter().filter_map(|&at| Some((self.entry(at, self.dir, at)?, at)));
        let on_sides = sides(simplex).filter_map(|[from, to]| {
            let along = unit(to - from)?;
            let across = |vector: DVec3| vector - along * along.dot(vector);
            let t = self.entry(across(from), across(self.dir), from.abs().max(to.abs()))?;
            let reach = along.dot(self.dir * t - from);
            (reach > 0.0 && reach < along.dot(to - from)).then(|| (t, from + along * reach))
        });
        on_corners.chain(on_sides).reduce(|first, other| if other.0 < first.0 { other } else { first })
    }

    fn contact_inside(&self, plane: &TrianglePlane) -> Option<(f64, DVec3)> {
        let height = plane.height_of(DVec3::ZERO);
        let rate = self.spread - plane.normal.dot(self.dir) * height.signum();
        let t = match height.abs() - self.radius {
            gap if gap <= 0.0 => 0.0,
            gap if rate > 0.0 => gap / rate,
            _ => return None,
        };
        let foot = self.dir * t - plane.normal * plane.height_of(self.dir * t);
        plane.covers(foot).then_some((t, foot))
    }

    /// The least `t` at which `t * velocity` is within the radius of a point. A miss by no more than rounding could
    /// do to coordinates of this magnitude counts, so that a ball of no size slips through no edge.
    #[inline]
    fn entry(&self, point: DVec3, velocity: DVec3, magnitude: DVec3) -> Option<f64> {
        let excess = point.length_squared() - self.radius * self.radius;
        if excess <= 0.0 {
            return Some(0.0);
        }
        // The discriminant is the difference of the squares of these, which keeps the outline of a small, far ball.
        let (reach, miss) =
            ((velocity * self.radius + point * self.spread).length(), point.cross(velocity).length());
        if miss > reach + ROUNDING * magnitude.abs().max_element() * velocity.abs().max_element() {
            return None;
        }
        let rate = point.dot(velocity)
            + self.radius * self.spread
            + ((reach - miss).max(0.0) * (reach + miss)).sqrt();
        (rate > 0.0).then(|| excess / rate)
    }
}
