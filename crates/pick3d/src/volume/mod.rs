//! Parts of the world to select with.
//!
//! All six kinds are one thing: what is in front of some walls and, for the round kinds, near a segment. A cylinder
//! is a capsule between two walls.

mod shapes;
mod simplices;
mod tube;

use glam::{DAffine3, DVec3, DVec4};

pub(crate) use self::tube::Tube;
use crate::intersect::{Aabb, Capsule, Cylinder, Frustum, OrientedBox, Shape, Sphere};
use crate::math::magnitude::{ROUNDING, length, unit};
use crate::math::{Bounds, Overlap, Scalar, vec3};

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
    walls: [DVec4; 6],
    wall_count: usize,
    tube: Option<Tube>,
    /// The same volume, for its support function. A frustum has none, because it may be endless.
    shape: Option<Shape>,
}

impl Volume {
    fn new(equations: impl IntoIterator<Item = DVec4>, tube: Option<Tube>, shape: Option<Shape>) -> Self {
        let mut volume = Self { walls: [DVec4::W; 6], wall_count: 0, tube, shape };
        for equation in equations {
            volume.walls[volume.wall_count] = equation;
            volume.wall_count += 1;
        }
        volume
    }

    #[inline]
    fn walls(&self) -> &[DVec4] {
        &self.walls[..self.wall_count]
    }

    /// Whether the point is inside or on the surface.
    #[inline]
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let point = vec3(point);
        point.is_finite()
            && self.walls().iter().all(|&wall| clearance(wall, point) >= 0.0)
            && self.tube.is_none_or(|tube| tube.contains(point))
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
        for &wall in self.walls() {
            let (height, reach) = (wall.dot(centre.extend(1.0)), reach(wall.truncate()));
            let doubt = reach + 2.0 * slack(wall, magnitude);
            if height < -doubt {
                return Overlap::Outside;
            }
            is_inside &= height >= doubt;
        }
        if let Some(tube) = &self.tube {
            let (gap, doubt) = (tube.gap(centre), 2.0 * tube.slack(magnitude));
            if unit(gap).is_some_and(|outward| outward.dot(gap) - reach(outward) > tube.radius + doubt) {
                return Overlap::Outside;
            }
            let [x, y, z] = [half_edges.x_axis, half_edges.y_axis, half_edges.z_axis];
            let room = tube.radius - doubt - length(gap);
            is_inside =
                is_inside && [x + y + z, x + y - z, x - y + z, x - y - z].iter().all(|&v| length(v) <= room);
        }
        if is_inside { Overlap::Inside } else { Overlap::Partly }
    }
}

/// How far rounding may move a point of this magnitude across a wall.
#[inline]
fn slack(wall: DVec4, magnitude: DVec3) -> f64 {
    2.0 * ROUNDING * wall.abs().dot(magnitude.extend(1.0))
}

/// How far inside a wall a point is. One that is on it, as far as rounding can tell, is not negative.
#[inline]
fn clearance(wall: DVec4, point: DVec3) -> f64 {
    wall.dot(point.extend(1.0)) + slack(wall, point.abs())
}

/// The two walls between which `normal · point` goes from `low` to `high`.
fn slab(normal: DVec3, low: f64, high: f64) -> [DVec4; 2] {
    [normal.extend(-low), (-normal).extend(high)]
}

impl From<Sphere> for Volume {
    fn from(sphere: Sphere) -> Self {
        Self::new([], Some(Tube::new([sphere.center(); 2], sphere.radius())), Some(sphere.into()))
    }
}

impl From<Capsule> for Volume {
    fn from(capsule: Capsule) -> Self {
        Self::new([], Some(Tube::new(capsule.ends(), capsule.radius())), Some(capsule.into()))
    }
}

impl From<Cylinder> for Volume {
    fn from(cylinder: Cylinder) -> Self {
        let axis = DVec3::from(cylinder.axis());
        let [low, high] = cylinder.ends().map(|end| axis.dot(end.into()));
        let tube = Tube::new(cylinder.ends(), cylinder.radius());
        Self::new(slab(axis, low, high), Some(tube), Some(cylinder.into()))
    }
}

impl From<Aabb> for Volume {
    fn from(aabb: Aabb) -> Self {
        let walls = (0..3).flat_map(|axis| slab(DVec3::AXES[axis], aabb.min[axis], aabb.max[axis]));
        Self::new(walls, None, Some(aabb.into()))
    }
}

impl From<OrientedBox> for Volume {
    fn from(solid: OrientedBox) -> Self {
        let walls = solid.slabs().flat_map(|(normal, reach)| {
            let middle = normal.dot(solid.center().into());
            slab(normal, middle - reach, middle + reach)
        });
        Self::new(walls, None, Some(solid.into()))
    }
}

impl From<Frustum> for Volume {
    fn from(frustum: Frustum) -> Self {
        Self::new(frustum.planes().map(Into::into), None, None)
    }
}
