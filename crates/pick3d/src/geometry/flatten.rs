//! Geometry under a transform with no inverse, such as a zero scale.
//!
//! No ray can be taken into such an object's space, so the geometry is taken into the world's.

use glam::{DMat3, DVec3};

use super::Geometry;
use super::mesh::Mesh;
use crate::intersect::{Plane, Shape};
use crate::math::{ROUNDING, rescaled, unit};

/// Puts a round outline within 3e-7 of its radius.
const OUTLINE_CORNERS: u32 = 4096;

impl Geometry {
    /// Whether a transform presses a surface into a line or a point, or anything but a marker into a point.
    pub(crate) fn collapses_under(&self, matrix: DMat3) -> bool {
        let [x, y, z] = [0, 1, 2].map(|axis| rescaled(matrix.col(axis)));
        let is_a_line = [x.cross(y), y.cross(z), z.cross(x)].iter().all(|normal| normal.length() <= ROUNDING);
        self.is_surface() && is_a_line || matrix == DMat3::ZERO && self.as_marker().is_none()
    }

    /// `None` if a shape has no area left.
    pub(crate) fn flattened(&self, matrix: DMat3) -> Option<Self> {
        match self {
            Self::Mesh(mesh) => Some(mesh.mapped(|point| matrix * point).into()),
            Self::PointCloud(cloud) => Some(cloud.mapped(|point| matrix * point).into()),
            Self::Polylines(lines) => Some(lines.mapped(|point| matrix * point).into()),
            Self::Marker(_) => Some(self.clone()),
            Self::Shape(Shape::Plane(plane)) => {
                let [origin, u, v] =
                    [plane.origin(), plane.axes()[0], plane.axes()[1]].map(|v| matrix * DVec3::from(v));
                Plane::from_axes(origin, u, v).ok().map(Self::from)
            }
            Self::Shape(shape) => flattened_outline(shape, matrix).map(Self::Mesh),
        }
    }
}

/// The polygon that a convex shape is pressed into.
fn flattened_outline(shape: &Shape, matrix: DMat3) -> Option<Mesh> {
    let lost_directions = [(0, 1), (1, 2), (2, 0)].map(|(a, b)| matrix.row(a).cross(matrix.row(b)));
    let lost = lost_directions.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let (u, v) = unit(lost?)?.any_orthonormal_pair();
    let outline = (0..OUTLINE_CORNERS).map(|corner| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(corner) / f64::from(OUTLINE_CORNERS)).sin_cos();
        shape.support(u * cos + v * sin).map(|point| matrix * point)
    });
    let mut outline: Vec<DVec3> = outline.collect::<Option<_>>()?;
    outline.dedup();
    let fan: Vec<[u32; 3]> = (2..outline.len() as u32).map(|corner| [0, corner - 1, corner]).collect();
    Some(Mesh::faceless(&outline, &fan))
}
