//! A symmetric camera, by similar triangles.

use glam::{DVec2, DVec3};

use super::spans::Plane;

/// A camera in a right-handed world, and its viewport in logical pixels.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// Where it is.
    pub eye: DVec3,
    /// The unit vector along which it looks.
    pub forward: DVec3,
    /// A unit vector square to `forward`.
    pub up: DVec3,
    /// If not, it is orthographic.
    pub perspective: bool,
    /// The height that it shows, in perspective at a depth of 1.
    pub height: f64,
    /// The depth of the near plane.
    pub near: f64,
    /// The depth of the far plane, which may be infinite.
    pub far: f64,
    /// The viewport's top left corner.
    pub corner: DVec2,
    /// The viewport's width and height.
    pub size: DVec2,
}

impl Camera {
    /// Where a point appears.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let offset = point - self.eye;
        let across = DVec2::new(offset.dot(self.forward.cross(self.up)), -offset.dot(self.up));
        self.corner + self.size / 2.0 + across / self.pixel_width(self.depth(point))
    }

    /// The point that appears at a position and depth.
    pub fn unproject(&self, position: DVec2, depth: f64) -> DVec3 {
        let across = (position - self.corner - self.size / 2.0) * self.pixel_width(depth);
        self.eye + self.forward * depth + self.forward.cross(self.up) * across.x - self.up * across.y
    }

    pub(super) fn depth(&self, point: DVec3) -> f64 {
        self.forward.dot(point - self.eye)
    }

    pub(super) fn pixel_width(&self, depth: f64) -> f64 {
        self.height / self.size.y * if self.perspective { depth } else { 1.0 }
    }

    /// The direction in which a point is seen.
    pub(super) fn view_direction(&self, point: DVec3) -> DVec3 {
        if self.perspective { (point - self.eye).normalize() } else { self.forward }
    }

    /// The planes through the sides of a convex polygon and their lines of sight, which keep its middle.
    pub(super) fn side_planes(&self, polygon: &[DVec3]) -> Vec<Plane> {
        let middle = polygon.iter().sum::<DVec3>() / polygon.len() as f64;
        let side_plane = |[a, b]: [DVec3; 2]| {
            let normal = (b - a).cross(self.view_direction(a));
            Plane::through(a, normal * normal.dot(middle - a).signum())
        };
        super::spans::sides(polygon).map(side_plane).collect()
    }

    pub(super) fn near_plane(&self) -> Plane {
        Plane::through(self.eye + self.forward * self.near, self.forward)
    }

    pub(super) fn frustum(&self) -> Vec<Plane> {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        let mut planes =
            self.side_planes(&corners.map(|at| self.unproject(self.corner + self.size * at, 1.0)));
        planes.push(self.near_plane());
        if self.far.is_finite() {
            planes.push(Plane::through(self.eye + self.forward * self.far, -self.forward));
        }
        planes
    }
}
