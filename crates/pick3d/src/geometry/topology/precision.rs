//! What counts as straight and as flat, given that the vertices were rounded when they were stored.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3};

use crate::geometry::positions::Positions;

/// No slope above this is put down to rounding, so a model only a few roundings wide still has its corners.
const STEEPEST_ERROR: f64 = 1.0 / 64.0;

/// How far a stored vertex may be from where it was meant to be, relative to the size of its coordinates.
#[derive(Clone, Copy)]
pub(crate) struct VertexPrecision(f64);

impl VertexPrecision {
    pub(crate) fn of(positions: &Positions) -> Self {
        Self(positions.epsilon())
    }

    #[inline]
    fn error_among<const N: usize>(self, points: [DVec3; N]) -> f64 {
        self.0 * points.iter().fold(DVec3::ZERO, |reach, point| reach.max(point.abs())).max_element()
    }

    /// How far a point is from the line through two others, in allowed errors: it is on the line up to 1.
    #[inline]
    pub(crate) fn deviation(self, point: DVec3, [a, b]: [DVec3; 2]) -> f64 {
        deviation(point, [a, b], self.error_among([point, a, b]))
    }

    /// Whether a finite triangle has no area.
    #[inline]
    pub(crate) fn is_sliver(self, [a, b, c]: [DVec3; 3]) -> bool {
        // Generous bounds on the base and the error settle nearly every triangle with no root and no branch.
        let base_squared = 2.0 * (a.distance_squared(b) + a.distance_squared(c));
        let error_squared = self.0 * self.0 * (a.length_squared() + b.length_squared() + c.length_squared());
        if (b - a).cross(c - a).length_squared() > base_squared * error_squared {
            return false;
        }
        let (base, apex) = longest_side([a, b, c]);
        base[0] == base[1] || self.deviation(apex, base) <= 1.0
    }
}

/// What is straight among some vertices, allowing also for the precision that the caller has stated.
#[derive(Clone, Copy)]
pub(super) struct Straightness {
    /// How far rounding can have moved one vertex from where the others put it.
    pub(super) error: f64,
    /// The same if they are good to only five digits, as many are that claim more. Zero for exact numbers.
    noise: f64,
}

impl Straightness {
    /// Of a geometry that is about `size` wide, once distances have been multiplied by no more than `stretch`.
    pub(super) fn new(
        positions: &Positions,
        precision: f64,
        vertices: &[u32],
        size: f64,
        stretch: f64,
    ) -> Self {
        let reach = vertices.iter().map(|&it| positions.get(it).abs().max_element()).fold(0.0, f64::max);
        let error = positions.epsilon() * reach + 2.0 * 3_f64.sqrt() * precision;
        let is_rounded = precision > 0.0 || matches!(positions, Positions::F32(_));
        // The leading digits of map coordinates do not count.
        let noise = if is_rounded { 5e-5 * reach.min(4.0 * size) } else { 0.0 };
        Self { error: error * stretch, noise: noise * stretch }
    }

    /// As [`VertexPrecision::deviation`].
    pub(super) fn deviation(self, point: DVec3, ends: [DVec3; 2]) -> f64 {
        /// Such noise is only suspected, so it excuses no turn of more than about half a degree.
        const STEEPEST_NOISE: f64 = 0.005;
        let leg = point.distance(ends[0]).min(point.distance(ends[1]));
        deviation(point, ends, self.error.max(self.noise.min(leg * STEEPEST_NOISE)))
    }
}

#[inline]
fn deviation(point: DVec3, [a, b]: [DVec3; 2], error: f64) -> f64 {
    let span = a.distance(b);
    let allowed = error.min(span * STEEPEST_ERROR);
    let deviation = ((b - a) * span.recip()).cross(point - a).length() / allowed;
    if deviation.is_nan() { f64::INFINITY } else { deviation }
}

/// Tells whether two triangles turn by more than some angle in the world.
pub(crate) struct CreaseTest<'a> {
    positions: &'a Positions,
    to_world: DMat3,
    /// In the world's units.
    precision: VertexPrecision,
    /// The cosine and sine of the angle.
    limit: DVec2,
}

impl<'a> CreaseTest<'a> {
    pub(crate) fn new(positions: &'a Positions, angle: f64, to_world: &DMat3) -> Self {
        let stretch = (to_world.abs() * DVec3::ONE).max_element();
        let precision = VertexPrecision(VertexPrecision::of(positions).0 * stretch);
        Self { positions, to_world: *to_world, precision, limit: DVec2::from_angle(angle.min(PI)) }
    }

    /// From the ends of an edge and the tips of the two triangles on it, so that their windings do not matter.
    pub(crate) fn is_crease(&self, [a, b]: [u32; 2], [c, d]: [u32; 2]) -> bool {
        let points @ [a, b, c, d] = [a, b, c, d].map(|vertex| self.positions.get(vertex));
        let axis = (self.to_world * (b - a)).normalize_or_zero();
        let first = axis.cross(self.to_world * (c - a));
        let second = (self.to_world * (d - a)).cross(axis);
        let [first_scale, second_scale] = [first.length().recip(), second.length().recip()];
        let (first, second) = (first * first_scale, second * second_scale);
        let turn = DVec2::new(first.dot(second), first.cross(second).dot(axis).abs());
        let error = (self.precision.error_among(points) * (first_scale + second_scale)).min(STEEPEST_ERROR);
        // The sine of the excess is small again as the excess nears half a turn.
        let excess = self.limit.perp_dot(turn);
        excess > error || (excess >= 0.0 && self.limit.dot(turn) < 0.0)
    }
}

/// The ends of that side of a triangle, and the third corner.
pub(crate) fn longest_side([a, b, c]: [DVec3; 3]) -> ([DVec3; 2], DVec3) {
    let [ab, bc, ca] = [b - a, c - b, a - c].map(DVec3::length_squared);
    if ab >= bc.max(ca) {
        ([a, b], c)
    } else if bc >= ca {
        ([b, c], a)
    } else {
        ([c, a], b)
    }
}
