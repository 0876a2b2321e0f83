//! What counts as straight and as flat, given that the vertices were rounded when they were stored.

use glam::{DMat3, DVec3};

use crate::geometry::positions::Positions;
use crate::math::magnitude::{ROUNDING, length, unit};

/// No slope above this is put down to rounding, so a model only a few roundings wide still has its corners.
pub(super) const STEEPEST_ERROR: f64 = 1.0 / 64.0;

/// How far a stored vertex may be from where it was meant to be, relative to the size of its coordinates.
#[derive(Clone, Copy)]
pub(super) struct Rounding(f64);

impl Rounding {
    /// It allows for the few operations that placed the vertices, as well as for the last.
    pub(super) fn of(positions: &Positions) -> Self {
        Self(match positions {
            Positions::Single(_) => 4.0 * f64::from(f32::EPSILON),
            Positions::Double(_) => ROUNDING,
        })
    }

    fn error_among<const N: usize>(self, points: [DVec3; N]) -> f64 {
        self.0 * points.iter().fold(DVec3::ZERO, |reach, point| reach.max(point.abs())).max_element()
    }

    /// How far a point is from the line through two others, in allowed errors: it is on the line up to 1.
    pub(super) fn deviation(self, point: DVec3, [a, b]: [DVec3; 2]) -> f64 {
        let span = length(b - a);
        let allowed = self.error_among([point, a, b]).min(span * STEEPEST_ERROR);
        let deviation = length(((b - a) / span).cross(point - a)) / allowed;
        if deviation.is_nan() { f64::INFINITY } else { deviation }
    }

    /// Whether two triangles that meet along a line turn by more than `angle` in the world.
    ///
    /// Their windings are not consulted, so a flipped face makes no crease.
    pub(super) fn is_crease(
        self,
        [a, b]: [DVec3; 2],
        wings: [[DVec3; 3]; 2],
        angle: f64,
        to_world: &DMat3,
    ) -> bool {
        let Some(axis) = unit(*to_world * (b - a)) else { return false };
        let stretch = (to_world.abs() * DVec3::ONE).max_element();
        let [first, second] = wings.map(|corners| {
            let arms = corners.map(|corner| axis.cross(*to_world * (corner - a)));
            let arm = arms.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
            Some((unit(arm)?, self.error_among(corners) * stretch / length(arm)))
        });
        first.zip(second).is_some_and(|((first, first_error), (second, second_error))| {
            let turn = first.cross(second).length().atan2(-first.dot(second));
            turn > angle + (first_error + second_error).min(STEEPEST_ERROR)
        })
    }
}
