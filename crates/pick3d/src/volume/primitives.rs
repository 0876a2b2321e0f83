//! Points, segments and triangles against a volume.

use glam::{DVec2, DVec3};

use super::{Volume, clearance, slack};
use crate::math::clip;

impl Volume {
    /// Whether all of a point, a segment or a triangle is in the volume.
    #[inline]
    pub(crate) fn encloses(&self, corners: &[DVec3]) -> bool {
        corners.iter().all(|&corner| self.contains(corner))
    }

    /// Whether any of a point, a segment or a triangle is in the volume.
    #[inline]
    pub(crate) fn touches(&self, corners: &[DVec3]) -> bool {
        corners.iter().all(|corner| corner.is_finite())
            && (corners.iter().any(|&corner| self.contains(corner))
                || (corners.len() > 1 && self.passes_between(corners)))
    }

    fn passes_between(&self, corners: &[DVec3]) -> bool {
        let mut is_cut = false;
        for &boundary in self.planes() {
            match corners.iter().filter(|&&corner| clearance(boundary, corner) < 0.0).count() {
                behind if behind == corners.len() => return false,
                behind => is_cut |= behind > 0,
            }
        }
        let meets_swept_sphere =
            |corners: &[DVec3]| self.swept_sphere.is_none_or(|swept_sphere| swept_sphere.touches(corners));
        if !is_cut {
            return meets_swept_sphere(corners);
        }
        let edges = [corners[1] - corners[0], corners[corners.len() - 1] - corners[0]];
        let kept = self.clip_polygon(corners[0], edges, &[DVec2::ZERO, DVec2::X, DVec2::Y][..corners.len()]);
        !kept.is_empty() && meets_swept_sphere(&kept)
    }

    /// The part in front of every plane of a flat convex polygon, whose coordinates along `u` and `v` are at most 1.
    pub(super) fn clip_polygon(&self, origin: DVec3, [u, v]: [DVec3; 2], polygon: &[DVec2]) -> Vec<DVec3> {
        let magnitude = origin.abs() + u.abs() + v.abs();
        let (mut polygon, mut kept) = (polygon.to_vec(), Vec::new());
        for &boundary in self.planes() {
            let signed_distance = boundary.dot(origin.extend(1.0)) + slack(boundary, magnitude);
            clip(
                &polygon,
                DVec3::new(boundary.truncate().dot(u), boundary.truncate().dot(v), signed_distance),
                &mut kept,
            );
            std::mem::swap(&mut polygon, &mut kept);
        }
        polygon.iter().map(|corner| origin + u * corner.x + v * corner.y).collect()
    }
}
