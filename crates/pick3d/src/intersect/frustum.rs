//! The volume that a camera sees.

use glam::{DVec3, DVec4};

use super::plane::Plane;
use crate::base::{Error, Scalar, vec3};
use crate::math::{ROUNDING, length, rescaled, unit};

/// The corners of each face, in order round it.
const FACES: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]];

/// The space in front of up to six planes.
///
/// ```
/// use pick3d::intersect::Frustum;
///
/// let near = [[-1.0, -1.0, -1.0], [1.0, -1.0, -1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, -1.0]];
/// let far = near.map(|corner| corner.map(|x| x * 10.0));
/// let frustum = Frustum::from_corners(near, far)?;
/// assert!(frustum.contains([4.0, 0.0, -5.0]));
/// assert!(!frustum.contains([6.0, 0.0, -5.0]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Equations with unit normals, positive inside. An absent plane is `DVec4::W`, which is positive everywhere.
    planes: [DVec4; 6],
}

impl Frustum {
    /// The space in front of all six planes, which may come in any order.
    pub fn from_planes(planes: [Plane; 6]) -> Self {
        Self { planes: planes.map(|plane| plane.equation().into()) }
    }

    /// The frustum between its near and far faces, in either handedness.
    ///
    /// The corners go round each face, either way, and `near[i]` is joined to `far[i]`. The near face may be a point.
    pub fn from_corners<S: Scalar>(
        near: [impl Into<[S; 3]>; 4],
        far: [impl Into<[S; 3]>; 4],
    ) -> Result<Self, Error> {
        let (near, far) = (near.map(vec3), far.map(vec3));
        let corners: [DVec3; 8] = std::array::from_fn(|i| if i < 4 { near[i] } else { far[i - 4] });
        Error::unless_finite(corners.iter().all(|corner| corner.is_finite()), "a corner of the frustum")?;
        let middle = corners.iter().map(|corner| corner / 8.0).sum();
        let faces = FACES.iter().filter_map(|face| facing(face.map(|i| corners[i]), middle));
        let frustum = Self::from_equations(faces);

        let has_volume =
            frustum.planes().count() >= 4 && frustum.planes.iter().all(|&plane| !holds(-plane, middle));
        let is_convex = corners.iter().all(|&corner| frustum.contains(corner));
        Error::unless(has_volume && is_convex, "the frustum's corners", "do not go round a convex volume")?;
        Ok(frustum)
    }

    /// From up to six equations of any scale that are positive inside. One with no normal, such as an infinite
    /// far plane, bounds nothing.
    pub(crate) fn from_equations(equations: impl IntoIterator<Item = DVec4>) -> Self {
        let mut planes = [DVec4::W; 6];
        for (plane, equation) in planes.iter_mut().zip(equations) {
            let normalised = equation / length(equation.truncate());
            if normalised.is_finite() {
                *plane = normalised;
            }
        }
        Self { planes }
    }

    /// The planes that bound it, as `[a, b, c, d]` such that `a x + b y + c z + d` is the distance inward.
    pub fn planes(&self) -> impl Iterator<Item = [f64; 4]> + use<> {
        self.planes.into_iter().filter(|&plane| plane != DVec4::W).map(Into::into)
    }

    /// Whether the point is inside or on the surface.
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let point = vec3(point);
        point.is_finite() && self.planes.iter().all(|&plane| holds(plane, point))
    }
}

/// Whether the point is in front of the plane, or on it as far as rounding can tell.
fn holds(plane: DVec4, point: DVec3) -> bool {
    let point = point.extend(1.0);
    plane.dot(point) >= -ROUNDING * plane.abs().dot(point.abs())
}

/// The plane of a face, turned towards `inside`, unless the face has no area.
///
/// Rounded corners are never quite coplanar, so it passes through the outermost.
fn facing(face: [DVec3; 4], inside: DVec3) -> Option<DVec4> {
    let normal = unit(rescaled(face[2] - face[0]).cross(rescaled(face[3] - face[1])))?;
    let normal = normal * normal.dot(inside - face[0]).signum();
    Some(normal.extend(face.iter().map(|&corner| -normal.dot(corner)).fold(f64::NEG_INFINITY, f64::max)))
}
