//! Axis-aligned bounds that may be empty.

use glam::{DAffine3, DVec3};

use super::magnitude::{ROUNDING, length};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The bounds of the finite points among these.
    pub(crate) fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether these hold anything, and can be computed with.
    pub(crate) fn is_proper(&self) -> bool {
        self.min.cmple(self.max).all() && (self.max - self.min).is_finite()
    }

    pub(crate) fn inflated(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(crate) fn centre(&self) -> DVec3 {
        self.min * 0.5 + self.max * 0.5
    }

    pub(crate) fn half_size(&self) -> DVec3 {
        self.max * 0.5 - self.min * 0.5
    }

    /// Bounds that hold the moved box.
    pub(crate) fn transformed(&self, transform: &DAffine3) -> Self {
        let (mut min, mut max) = (transform.translation, transform.translation);
        for axis in 0..3 {
            let column = transform.matrix3.col(axis);
            let (low, high) = (column * self.min[axis], column * self.max[axis]);
            min += low.min(high);
            max += low.max(high);
        }
        Some(Self { min, max }).filter(|moved| self.is_proper() && moved.is_proper()).unwrap_or(Self::EMPTY)
    }

    /// Tighter bounds for what is both in the box and within a radius of its centre, which is asked for only if it may
    /// help. Turning a ball then leaves its bounds their size.
    ///
    /// If the radius reaches every side of the box, [`transformed`](Self::transformed) is at most √3 times as wide.
    pub(crate) fn transformed_within(&self, transform: &DAffine3, radius: impl FnOnce() -> f64) -> Self {
        const WORTHWHILE: f64 = 1.01;
        let moved = self.transformed(transform);
        let stretches = DVec3::from_array([0, 1, 2].map(|axis| length(transform.matrix3.row(axis))));
        if !(stretches * self.half_size().max_element() * WORTHWHILE).cmplt(moved.half_size()).any() {
            return moved;
        }
        let centre = transform.transform_point3(self.centre());
        let reach = stretches * (radius() * (1.0 + ROUNDING) + ROUNDING * self.centre().abs().element_sum());
        Self { min: moved.min.max(centre - reach), max: moved.max.min(centre + reach) }
    }
}
