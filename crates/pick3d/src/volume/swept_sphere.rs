//! Everything within a radius of a segment.

use glam::{DMat3, DVec3};

use crate::math::{ROUNDING, comes_within, farthest, greatest_stretch, length, unit};

/// How far an ellipsoid that counts as enclosed may stick out, as a fraction of its size.
const CURVE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SweptSphere {
    start: DVec3,
    /// A unit vector, or zero for a ball.
    axis: DVec3,
    length: f64,
    pub(crate) radius: f64,
}

impl SweptSphere {
    pub(crate) fn new(ends: [[f64; 3]; 2], radius: f64) -> Self {
        let [start, end] = ends.map(DVec3::from);
        Self { start, axis: unit(end - start).unwrap_or_default(), length: length(end - start), radius }
    }

    /// From the nearest point of the segment to this one.
    #[inline]
    pub(super) fn gap(&self, point: DVec3) -> DVec3 {
        let offset = point - self.start;
        offset - self.axis * self.axis.dot(offset).max(0.0).min(self.length)
    }

    /// From the segment.
    #[inline]
    pub(crate) fn distance(&self, point: DVec3) -> f64 {
        length(self.gap(point))
    }

    /// How far rounding may move a point of this magnitude across the surface.
    #[inline]
    pub(super) fn slack(&self, magnitude: DVec3) -> f64 {
        ROUNDING * (magnitude.max_element() + self.start.abs().max_element() + self.radius)
    }

    #[inline]
    pub(super) fn contains(&self, point: DVec3) -> bool {
        self.distance(point) <= self.radius + self.slack(point.abs())
    }

    /// Whether it meets the convex hull of some points.
    pub(super) fn touches(&self, corners: &[DVec3]) -> bool {
        let Some(&first) = corners.first() else { return false };
        comes_within(self.radius, self.gap(first), |direction| {
            let back = if self.axis.dot(direction) < 0.0 { self.length } else { 0.0 };
            farthest(corners, direction) - self.start - self.axis * back
        })
    }

    /// Whether it holds the unit ball once that is mapped by `axes`, which may flatten it, and moved to `centre`.
    pub(super) fn encloses_ellipsoid(&self, centre: DVec3, axes: DMat3) -> bool {
        let size = greatest_stretch(axes);
        let limit = self.radius + size * CURVE_TOLERANCE + self.slack(centre.abs() + size);
        if self.distance(centre) + size <= limit {
            return true;
        }
        // Distance from a segment is convex, so on a patch of the surface it is no greater than at the corners of a
        // polytope round the patch. Patches for which that settles nothing are divided.
        let fits = |direction: DVec3| self.distance(centre + axes * direction) <= limit;
        let octant =
            |signs: u8| [0, 1, 2].map(|i| DVec3::AXES[i] * if signs >> i & 1 == 1 { -1.0 } else { 1.0 });
        let mut patches: Vec<_> = (0..8).map(octant).collect();
        while let Some(patch @ [a, b, c]) = patches.pop() {
            if !patch.into_iter().all(fits) {
                return false;
            }
            let deviation = (b - a).cross(c - a).normalize().dot(a).abs().recip();
            if deviation > 1.0 + CURVE_TOLERANCE && !patch.iter().all(|corner| fits(corner * deviation)) {
                let [ab, bc, ca] = [a + b, b + c, c + a].map(DVec3::normalize);
                patches.extend([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]);
            }
        }
        true
    }
}
