//! Passing over the triangles in a plane that cannot hide an occludee.

use glam::DVec3;

use crate::math::rescaled;
use crate::traverse::Instance;

/// Beyond this many triangles in the plane of an occludee, it pays to tell the rest by their plane.
pub(super) const FEW_COPLANAR: usize = 12;

pub(super) struct OccluderPlane {
    point: DVec3,
    normal: DVec3,
    tolerance: f64,
}

impl OccluderPlane {
    /// Of a triangle that has some area.
    pub(super) fn of(instance: &Instance<'_>, corners @ [a, b, c]: [DVec3; 3]) -> Self {
        let normal = rescaled((b - a).cross(c - a));
        let tolerance = 2.0 * normal.abs().dot(instance.precision_at(&corners) + instance.error_bound);
        Self { point: a, normal, tolerance }
    }

    #[inline]
    pub(super) fn holds(&self, corners: &[DVec3; 3]) -> bool {
        corners.iter().all(|corner| self.normal.dot(corner - self.point).abs() <= self.tolerance)
    }
}
