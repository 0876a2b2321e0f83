//! Analytic shapes, as solids under any affine transform, against a volume.

use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};

use super::swept_sphere::SweptSphere;
use super::{Volume, clearance};
use crate::intersect::{Plane, Shape};
use crate::math::{ROUNDING, comes_within, farthest, length, rescaled, unit};

impl Volume {
    /// Whether any of a shape is in the volume.
    pub(crate) fn touches_shape(&self, shape: &Shape, to_world: &DAffine3) -> bool {
        if let Shape::Plane(plane) = shape {
            return self.touches_plane(plane, to_world);
        }
        let support = |direction| support(shape, to_world, direction);
        let low = DVec3::AXES.map(|axis| support(-axis));
        let high = DVec3::AXES.map(support);
        // Every shape is symmetric about its centre.
        let centre = low[0].midpoint(high[0]);
        let meets = |other: &dyn Fn(DVec3) -> DVec3| {
            let reach = ROUNDING * centre.abs().max_element();
            comes_within(reach, centre - other(DVec3::X), |direction| support(direction) - other(-direction))
        };
        if self.contains(centre) {
            return true;
        }
        if let Some(own) = &self.shape {
            return meets(&|direction| own.support(direction).unwrap_or_default());
        }
        // With its centre outside, it can only reach in through a plane, and only the nearby part of one matters.
        let diameter = length(DVec3::from_array([0, 1, 2].map(|axis| high[axis][axis] - low[axis][axis])));
        let square = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::new(-1.0, 1.0)];
        self.planes().iter().any(|boundary| {
            let (normal, signed_distance) = (boundary.truncate(), boundary.dot(centre.extend(1.0)));
            let (u, v) = normal.any_orthonormal_pair();
            signed_distance < 0.0 && -signed_distance <= diameter && {
                let face = self.clip_polygon(
                    centre - normal * signed_distance,
                    [u * diameter, v * diameter],
                    &square,
                );
                !face.is_empty() && meets(&|direction| farthest(&face, direction))
            }
        })
    }

    /// Whether all of a shape is in the volume.
    pub(crate) fn encloses_shape(&self, shape: &Shape, to_world: &DAffine3) -> bool {
        let is_clear =
            |&boundary: &DVec4| clearance(boundary, support(shape, to_world, -boundary.truncate())) >= 0.0;
        !matches!(shape, Shape::Plane(_))
            && self.planes().iter().all(is_clear)
            && self
                .swept_sphere
                .is_none_or(|swept_sphere| swept_sphere_encloses(&swept_sphere, shape, to_world))
    }

    fn touches_plane(&self, plane: &Plane, to_world: &DAffine3) -> bool {
        let origin = to_world.transform_point3(plane.origin().into());
        let [u, v] = plane.axes().map(|axis| rescaled(to_world.transform_vector3(axis.into())));
        // Like a ray, a volume finds nothing in a plane that is flattened into a line.
        let Some(normal) = unit(u.cross(v)) else { return false };
        let front = normal.extend(-normal.dot(origin));
        if let Some(own) = &self.shape {
            let reaches =
                |side: DVec4| own.support(side.truncate()).is_some_and(|at| clearance(side, at) >= 0.0);
            return reaches(front) && reaches(-front);
        }
        // What the planes leave of the plane is all of it, or nothing, or has a side along one of them.
        self.contains(origin)
            || self.planes().iter().any(|boundary| {
                let across = boundary.truncate().cross(normal);
                across.length() > ROUNDING && {
                    let (along, inward) = (across.normalize(), normal.cross(across.normalize()));
                    let step = boundary.dot(origin.extend(1.0)) / boundary.truncate().dot(inward);
                    self.planes_admit_line(origin - inward * step, along, boundary)
                }
            })
    }

    /// Whether any of an endless line that lies in one plane is in front of all the others.
    fn planes_admit_line(&self, point: DVec3, direction: DVec3, own: &DVec4) -> bool {
        let (mut from, mut to) = (f64::NEG_INFINITY, f64::INFINITY);
        for &boundary in self.planes().iter().filter(|&boundary| boundary != own) {
            let (signed_distance, rate) = (clearance(boundary, point), boundary.truncate().dot(direction));
            if rate > ROUNDING {
                from = from.max(-signed_distance / rate);
            } else if rate < -ROUNDING {
                to = to.min(-signed_distance / rate);
            } else if signed_distance < 0.0 {
                return false;
            }
        }
        from <= to
    }
}

/// The farthest point along a direction in the world, for any shape but a plane.
fn support(shape: &Shape, to_world: &DAffine3, direction: DVec3) -> DVec3 {
    let local = to_world.matrix3.transpose_mul_vec3(rescaled(direction));
    to_world.transform_point3(shape.support(local).unwrap_or_default())
}

/// A shape is the convex hull of its corners, or of two discs or balls, so it is enclosed if they are.
fn swept_sphere_encloses(swept_sphere: &SweptSphere, shape: &Shape, to_world: &DAffine3) -> bool {
    let holds_rounds = |centres: &[[f64; 3]], axes: DMat3| {
        let axes = to_world.matrix3 * axes;
        centres
            .iter()
            .all(|&centre| swept_sphere.encloses_ellipsoid(to_world.transform_point3(centre.into()), axes))
    };
    let holds_corners = |first: DVec3, edges: DMat3| {
        let steps = |bits: u8| DVec3::from_array([0, 1, 2].map(|axis| f64::from(bits >> axis & 1)));
        (0..8).all(|bits| swept_sphere.contains(to_world.transform_point3(first + edges * steps(bits))))
    };
    match shape {
        Shape::Plane(_) => false,
        Shape::Sphere(sphere) => holds_rounds(&[sphere.center()], DMat3::IDENTITY * sphere.radius()),
        Shape::Capsule(capsule) => holds_rounds(&capsule.ends(), DMat3::IDENTITY * capsule.radius()),
        Shape::Cylinder(cylinder) => {
            let (u, v) = DVec3::from(cylinder.axis()).any_orthonormal_pair();
            holds_rounds(&cylinder.ends(), DMat3::from_cols(u, v, DVec3::ZERO) * cylinder.radius())
        }
        Shape::Aabb(aabb) => holds_corners(aabb.min, DMat3::from_diagonal(aabb.max - aabb.min)),
        Shape::OrientedBox(solid) => {
            let halves =
                DMat3::from_cols_array_2d(&solid.axes()).mul_diagonal_scale(solid.half_size().into());
            holds_corners(DVec3::from(solid.center()) - halves * DVec3::ONE, halves * 2.0)
        }
        Shape::Rectangle(rectangle) => {
            let [u, v] = rectangle.edges();
            holds_corners(rectangle.corner().into(), DMat3::from_cols_array_2d(&[u, v, [0.0; 3]]))
        }
    }
}
