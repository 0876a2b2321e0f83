//! Parts of the world to select with.
//!
//! All six kinds are one thing: what is in front of some planes and, for the round kinds, near a segment. A cylinder
//! is a capsule between two planes.

mod bone;
mod primitives;
mod shapes;
mod swept_sphere;
mod weights;

use glam::{DAffine3, DVec3, DVec4};

use self::swept_sphere::SweptSphere;
use crate::base::{Scalar, vec3};
use crate::intersect::{Aabb, Capsule, Cylinder, Frustum, OrientedBox, Shape, Sphere};
use crate::math::{Bounds, Overlap, ROUNDING, length, unit};

pub use bone::{Bone, Falloff};
pub use weights::{Influence, Weights};

/// A convex part of the world, with its surface. Each of these converts into it: [`Sphere`], [`Aabb`],
/// [`OrientedBox`], [`Cylinder`], [`Capsule`] and [`Frustum`].
///
/// ```
/// use pick3d::{Volume, intersect::Cylinder};
///
/// let volume = Volume::from(Cylinder::new([0.0, 0.0, 0.0], [0.0, 0.0, 4.0], 1.0)?);
/// assert!(volume.contains([1.0, 0.0, 4.0]));
/// assert!(!volume.contains([0.0, 0.0, 4.1]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    /// Equations with unit normals, positive inside.
    planes: [DVec4; 6],
    plane_count: usize,
    swept_sphere: Option<SweptSphere>,
    /// The same volume, for its support function. A frustum has none, because it may be endless.
    shape: Option<Shape>,
}

impl Volume {
    fn new(
        equations: impl IntoIterator<Item = DVec4>,
        swept_sphere: Option<SweptSphere>,
        shape: Option<Shape>,
    ) -> Self {
        let mut volume = Self { planes: [DVec4::W; 6], plane_count: 0, swept_sphere, shape };
        for equation in equations {
            volume.planes[volume.plane_count] = equation;
            volume.plane_count += 1;
        }
        volume
    }

    #[inline]
    fn planes(&self) -> &[DVec4] {
        &self.planes[..self.plane_count]
    }

    /// Whether the point is inside or on the surface.
    #[inline]
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let point = vec3(point);
        point.is_finite()
            && self.planes().iter().all(|&boundary| clearance(boundary, point) >= 0.0)
            && self.swept_sphere.is_none_or(|swept_sphere| swept_sphere.contains(point))
    }

    /// Where a box in an object's space lies.
    pub(crate) fn overlap(&self, bounds: &Bounds, to_world: &DAffine3) -> Overlap {
        let centre = to_world.transform_point3(bounds.centre());
        let half_edges = to_world.matrix3.mul_diagonal_scale(bounds.half_size());
        let reach = |direction: DVec3| half_edges.transpose_mul_vec3(direction).abs().element_sum();
        let magnitude =
            to_world.matrix3.abs() * bounds.min.abs().max(bounds.max.abs()) + to_world.translation.abs();
        if !magnitude.is_finite() {
            return Overlap::Partly;
        }

        let mut is_inside = true;
        for &boundary in self.planes() {
            let (signed_distance, reach) = (boundary.dot(centre.extend(1.0)), reach(boundary.truncate()));
            let margin = reach + 2.0 * slack(boundary, magnitude);
            if signed_distance < -margin {
                return Overlap::Outside;
            }
            is_inside &= signed_distance >= margin;
        }
        if let Some(swept_sphere) = &self.swept_sphere {
            let (gap, margin) = (swept_sphere.gap(centre), 2.0 * swept_sphere.slack(magnitude));
            if unit(gap)
                .is_some_and(|outward| outward.dot(gap) - reach(outward) > swept_sphere.radius + margin)
            {
                return Overlap::Outside;
            }
            let [x, y, z] = [half_edges.x_axis, half_edges.y_axis, half_edges.z_axis];
            let room = swept_sphere.radius - margin - length(gap);
            is_inside =
                is_inside && [x + y + z, x + y - z, x - y + z, x - y - z].iter().all(|&v| length(v) <= room);
        }
        if is_inside { Overlap::Inside } else { Overlap::Partly }
    }
}

/// How far rounding may move a point of this magnitude across a plane.
#[inline]
fn slack(boundary: DVec4, magnitude: DVec3) -> f64 {
    2.0 * ROUNDING * boundary.abs().dot(magnitude.extend(1.0))
}

/// How far inside a plane a point is. One that is on it, as far as rounding can tell, is not negative.
#[inline]
fn clearance(boundary: DVec4, point: DVec3) -> f64 {
    boundary.dot(point.extend(1.0)) + slack(boundary, point.abs())
}

/// The two planes between which `normal · point` goes from `low` to `high`.
fn slab(normal: DVec3, low: f64, high: f64) -> [DVec4; 2] {
    [normal.extend(-low), (-normal).extend(high)]
}

impl From<Sphere> for Volume {
    fn from(sphere: Sphere) -> Self {
        Self::new([], Some(SweptSphere::new([sphere.center(); 2], sphere.radius())), Some(sphere.into()))
    }
}

impl From<Capsule> for Volume {
    fn from(capsule: Capsule) -> Self {
        Self::new([], Some(SweptSphere::new(capsule.ends(), capsule.radius())), Some(capsule.into()))
    }
}

impl From<Cylinder> for Volume {
    fn from(cylinder: Cylinder) -> Self {
        let axis = DVec3::from(cylinder.axis());
        let [low, high] = cylinder.ends().map(|end| axis.dot(end.into()));
        let swept_sphere = SweptSphere::new(cylinder.ends(), cylinder.radius());
        Self::new(slab(axis, low, high), Some(swept_sphere), Some(cylinder.into()))
    }
}

impl From<Aabb> for Volume {
    fn from(aabb: Aabb) -> Self {
        let planes = (0..3).flat_map(|axis| slab(DVec3::AXES[axis], aabb.min[axis], aabb.max[axis]));
        Self::new(planes, None, Some(aabb.into()))
    }
}

impl From<OrientedBox> for Volume {
    fn from(solid: OrientedBox) -> Self {
        let planes = solid.slabs().flat_map(|(normal, reach)| {
            let middle = normal.dot(solid.center().into());
            slab(normal, middle - reach, middle + reach)
        });
        Self::new(planes, None, Some(solid.into()))
    }
}

impl From<Frustum> for Volume {
    fn from(frustum: Frustum) -> Self {
        Self::new(frustum.planes().map(Into::into), None, None)
    }
}
