//! The part of a line that is inside a convex solid. Every solid is built from slabs and balls.

use glam::DVec3;

use super::crossing::{Contact, Crossing, Extent};
use crate::math::magnitude::{length, rescale_factor, unit};
use crate::{Ray, Side};

/// Where a line enters a solid and where it leaves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chord {
    pub(super) entry: Contact,
    pub(super) exit: Contact,
}

impl Chord {
    /// A line that never leaves.
    pub(super) const ENDLESS: Self = Self {
        entry: Contact { step: f64::NEG_INFINITY, normal: DVec3::ZERO },
        exit: Contact { step: f64::INFINITY, normal: DVec3::ZERO },
    };

    /// Between two planes at heights `low` and `high` above the origin of a line that climbs `rate` each step.
    pub(super) fn of_slab([low, high]: [f64; 2], rate: f64, up: DVec3) -> Option<Self> {
        if rate == 0.0 {
            return (low <= 0.0 && high >= 0.0).then_some(Self::ENDLESS);
        }
        let floor = Contact { step: low / rate, normal: -up };
        let ceiling = Contact { step: high / rate, normal: up };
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
    pub(super) fn of_ball(offset: DVec3, heading: DVec3, radius: f64) -> Option<Self> {
        if heading == DVec3::ZERO {
            return (length(offset) <= radius).then_some(Self::ENDLESS);
        }
        let factor = rescale_factor(heading);
        let heading = heading * factor;
        let squared_speed = heading.length_squared();
        // From the centre to the line. Cross products make it exactly zero for a ray aimed at the centre.
        let miss = offset.cross(heading).cross(heading) / squared_speed;
        let gap = length(miss);
        (gap <= radius).then(|| {
            let sine = if gap > 0.0 { gap / radius } else { 0.0 };
            let half_chord = ((1.0 - sine) * (1.0 + sine) / squared_speed).sqrt();
            let middle = offset.dot(heading) / squared_speed;
            let sideways = unit(miss).unwrap_or_default() * sine;
            let contact = |half_chord: f64| Contact {
                step: (middle + half_chord * radius) * factor,
                normal: (sideways + heading * half_chord).normalize(),
            };
            Self { entry: contact(-half_chord), exit: contact(half_chord) }
        })
    }

    /// The part that is in both. Where they end together, the normal is that of `self`.
    pub(super) fn overlap(self, other: Self) -> Option<Self> {
        let entry = if other.entry.step > self.entry.step { other.entry } else { self.entry };
        let exit = if other.exit.step < self.exit.step { other.exit } else { self.exit };
        (entry.step <= exit.step).then_some(Self { entry, exit })
    }

    /// The ends that are on the ray, from near to far, with any `None` last. Ends that coincide are one.
    pub(super) fn crossings(self, ray: &Ray, extent: Extent) -> [Option<Crossing>; 2] {
        let exit = extent.admit(ray, self.exit, Side::Back);
        match extent.admit(ray, self.entry, Side::Front) {
            Some(entry) => [Some(entry), exit.filter(|exit| exit.distance > entry.distance)],
            None => [exit, None],
        }
    }
}
