//! Points, segments and triangles against a volume.

use glam::{DVec2, DVec3};

use super::{Volume, clearance, slack};
use crate::math::convex::clip;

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
        for &wall in self.walls() {
            match corners.iter().filter(|&&corner| clearance(wall, corner) < 0.0).count() {
                behind if behind == corners.len() => return false,
                behind => is_cut |= behind > 0,
            }
        }
        let meets_tube = |corners: &[DVec3]| self.tube.is_none_or(|tube| tube.touches(corners));
        if !is_cut {
            return meets_tube(corners);
        }
        let edges = [corners[1] - corners[0], corners[corners.len() - 1] - corners[0]];
        let kept = self.between_walls(corners[0], edges, &[DVec2::ZERO, DVec2::X, DVec2::Y][..corners.len()]);
        !kept.is_empty() && meets_tube(&kept)
    }

    /// The part in front of every wall of a flat convex polygon, whose coordinates along `u` and `v` are at most 1.
    pub(super) fn between_walls(&self, origin: DVec3, [u, v]: [DVec3; 2], polygon: &[DVec2]) -> Vec<DVec3> {
        let magnitude = origin.abs() + u.abs() + v.abs();
        let (mut polygon, mut kept) = (polygon.to_vec(), Vec::new());
        for &wall in self.walls() {
            let height = wall.dot(origin.extend(1.0)) + slack(wall, magnitude);
            clip(&polygon, DVec3::new(wall.truncate().dot(u), wall.truncate().dot(v), height), &mut kept);
            std::mem::swap(&mut polygon, &mut kept);
        }
        polygon.iter().map(|corner| origin + u * corner.x + v * corner.y).collect()
    }
}
