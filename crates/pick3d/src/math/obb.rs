//! Oriented bounding boxes, and how far apart two of them surely are.

use glam::{DAffine3, DMat3, DVec3, DVec4};

use super::bounds::Bounds;
use super::magnitude::{rescaled, unit};
use super::plane::plane_distance;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Obb {
    pub(crate) centre: DVec3,
    /// Orthonormal.
    axes: DMat3,
    pub(crate) half_size: DVec3,
}

impl Obb {
    /// A box that holds the moved one, and is that one unless the transform shears.
    pub(crate) fn around(bounds: &Bounds, transform: &DAffine3) -> Self {
        let axes = axes_along(transform.matrix3.x_axis, transform.matrix3.y_axis);
        let half_size = (axes.transpose() * transform.matrix3).abs() * bounds.half_size();
        Self { centre: transform.transform_point3(bounds.centre()), axes, half_size }
    }

    /// A box along a large triangle among the points (after Larsson and Källberg 2011), so that it is flat if they are.
    pub(crate) fn fitted(points: &[DVec3]) -> Option<Self> {
        let first = *points.first()?;
        let farthest = |measure: &dyn Fn(DVec3) -> f64| {
            let farther = |best: (f64, DVec3), &point: &DVec3| match measure(point) {
                distance if distance > best.0 => (distance, point),
                _ => best,
            };
            points.iter().fold((0.0, first), farther).1
        };
        let start = farthest(&|point| point.distance_squared(first));
        let along = rescaled(farthest(&|point| point.distance_squared(start)) - start);
        let axes =
            axes_along(along, farthest(&|point| (point - start).cross(along).length_squared()) - start);
        let bounds = Bounds::of(points.iter().map(|&point| axes.transpose_mul_vec3(point - start)));
        Some(Self { centre: start + axes * bounds.centre(), axes, half_size: bounds.half_size() })
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self { half_size: self.half_size + margin, ..self }
    }

    /// How far it reaches from its centre along a direction, in lengths of that.
    #[inline]
    pub(crate) fn reach(&self, dir: DVec3) -> f64 {
        self.axes.transpose_mul_vec3(dir).abs().dot(self.half_size)
    }

    pub(crate) fn is_behind(&self, plane: DVec4) -> bool {
        plane_distance(plane, self.centre) + self.reach(plane.truncate()) < 0.0
    }

    /// The axis along which it is thinnest.
    #[inline]
    pub(crate) fn normal(&self) -> DVec3 {
        self.axes.col(self.half_size.min_position())
    }

    #[inline]
    pub(crate) fn closest_point(&self, point: DVec3) -> DVec3 {
        let local = self.axes.transpose_mul_vec3(point - self.centre);
        self.centre + self.axes * local.max(-self.half_size).min(self.half_size)
    }

    /// A lower bound on the distance: the widest gap along a few directions.
    pub(crate) fn gap(&self, other: &Self) -> f64 {
        let on_other = other.closest_point(self.closest_point(other.centre));
        let between = unit(on_other - self.closest_point(on_other)).unwrap_or_default();
        let gap = |dir: DVec3| dir.dot(other.centre - self.centre).abs() - self.reach(dir) - other.reach(dir);
        gap(between).max(gap(self.normal())).max(gap(other.normal())).max(0.0)
    }
}

/// The first is along `first`, and the second in its plane with `second`, if they span one.
fn axes_along(first: DVec3, second: DVec3) -> DMat3 {
    let x = unit(first).unwrap_or(DVec3::X);
    let y = unit(x.cross(second)).and_then(|z| unit(z.cross(x))).filter(|y| y.dot(x).abs() < 1e-15);
    let y = y.unwrap_or_else(|| x.any_orthonormal_vector());
    DMat3::from_cols(x, y, x.cross(y))
}
