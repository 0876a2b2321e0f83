//! The part of a line that is inside a convex solid. Every solid is built from slabs and balls.

use glam::DVec3;

use super::crossing::{Crossing, ErrorBounds, LineHit};
use super::ray::{Ray, Side};
use crate::math::{length, rescale_factor, unit};

/// Where a line enters a solid and where it leaves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chord {
    pub(super) entry: LineHit,
    pub(super) exit: LineHit,
}

impl Chord {
    /// A line that never leaves.
    pub(super) const ENDLESS: Self = Self {
        entry: LineHit { t: f64::NEG_INFINITY, normal: DVec3::ZERO },
        exit: LineHit { t: f64::INFINITY, normal: DVec3::ZERO },
    };

    /// Between two planes at heights `low` and `high` above the origin of a line that climbs `rate` each step.
    pub(super) fn of_slab([low, high]: [f64; 2], rate: f64, up: DVec3) -> Option<Self> {
        if rate == 0.0 {
            return (low <= 0.0 && high >= 0.0).then_some(Self::ENDLESS);
        }
        let floor = LineHit { t: low / rate, normal: -up };
        let ceiling = LineHit { t: high / rate, normal: up };
        Some(if rate > 0.0 {
            Self { entry: floor, exit: ceiling }
        } else {
            Self { entry: ceiling, exit: floor }
        })
    }

    /// Within `radius` of a centre that is at `offset` from the line's origin.
    ///
    /// The textbook quadratic subtracts squares of the distance, and so loses a ball 1e8 radii away. This measures
    /// by how much the line misses the centre instead (Haines, Günther and Akenine-Möller 2019).
    pub(super) fn of_ball(offset: DVec3, dir: DVec3, radius: f64) -> Option<Self> {
        if dir == DVec3::ZERO {
            return (length(offset) <= radius).then_some(Self::ENDLESS);
        }
        let factor = rescale_factor(dir);
        let dir = dir * factor;
        let length_squared = dir.length_squared();
        // From the centre to the line. Cross products make it exactly zero for a ray aimed at the centre.
        let miss = offset.cross(dir).cross(dir) / length_squared;
        let gap = length(miss);
        (gap <= radius).then(|| {
            let sine = if gap > 0.0 { gap / radius } else { 0.0 };
            let half_chord = ((1.0 - sine) * (1.0 + sine) / length_squared).sqrt();
            let middle = offset.dot(dir) / length_squared;
            let sideways = unit(miss).unwrap_or_default() * sine;
            let line_hit = |half_chord: f64| LineHit {
                t: (middle + half_chord * radius) * factor,
                normal: (sideways + dir * half_chord).normalize(),
            };
            Self { entry: line_hit(-half_chord), exit: line_hit(half_chord) }
        })
    }

    /// The part that is in both. Where they end together, the normal is that of `self`.
    pub(super) fn overlap(self, other: Self) -> Option<Self> {
        let entry = if other.entry.t > self.entry.t { other.entry } else { self.entry };
        let exit = if other.exit.t < self.exit.t { other.exit } else { self.exit };
        (entry.t <= exit.t).then_some(Self { entry, exit })
    }

    /// The ends that are on the ray, from near to far, with any `None` last. Ends that coincide are one.
    pub(super) fn crossings(self, ray: &Ray, error_bounds: ErrorBounds) -> [Option<Crossing>; 2] {
        let exit = error_bounds.crossing(ray, self.exit, Side::Back);
        match error_bounds.crossing(ray, self.entry, Side::Front) {
            Some(entry) => [Some(entry), exit.filter(|exit| exit.distance > entry.distance)],
            None => [exit, None],
        }
    }
}
