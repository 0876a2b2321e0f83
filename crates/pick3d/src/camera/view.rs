//! A camera and its viewport.

use glam::{DMat3, DVec2, DVec3};

use super::lens::{DepthRange, Lens, Projection};
use super::viewport::Viewport;
use crate::base::{Error, Scalar, finite_vec2, finite_vec3, vec3};
use crate::intersect::{Frustum, Ray};
use crate::math::{affine, mat4, unit};

/// What the user sees: a camera, and the part of the window that shows it.
///
/// Screen positions are in logical pixels from the top left of the window. They are continuous: the centre of the
/// first pixel is (0.5, 0.5).
///
/// ```
/// use pick3d::{Lens, View};
///
/// let lens = Lens::perspective(45_f64.to_radians(), 0.1, f64::INFINITY);
/// let view = View::look_at([0.0, 0.0, 5.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
/// assert_eq!(view.project([0.0, 0.0, 0.0]).unwrap().position, [400.0, 300.0]);
/// assert_eq!(view.ray([400.0, 300.0])?.direction(), [0.0, 0.0, -1.0]);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("camera"))]
pub struct View {
    pub(crate) eye: DVec3,
    /// Of a point less the eye, so that nothing large is rounded. In perspective `w` is the depth, and else 1.
    pub(crate) projection: Projection,
    pub(crate) forward: DVec3,
    pub(crate) perspective: bool,
    /// From clip x, clip y and depth back to a point less the eye.
    unprojection: DMat3,
    pub(crate) viewport: Viewport,
}

/// Where a point appears.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScreenPoint {
    /// In logical pixels. It may be outside the viewport.
    pub position: [f64; 2],
    /// How far in front of the eye, along the view axis, in world units.
    pub depth: f64,
}

impl View {
    /// From the two matrices that the scene is drawn with, each given as four columns.
    ///
    /// The projection may be perspective or orthographic, off-centre, oblique, of either handedness, and with an
    /// infinite far plane.
    pub fn from_matrices<S: Scalar>(
        world_to_view: impl Into<[[S; 4]; 4]>,
        projection: impl Into<[[S; 4]; 4]>,
        depth_range: DepthRange,
        viewport: impl Into<Viewport>,
    ) -> Result<Self, Error> {
        let to_view = affine(mat4(world_to_view), "the view matrix")?;
        let eye = -(to_view.matrix3.inverse() * to_view.translation);
        Error::unless(eye.is_finite(), "the view matrix", "has no inverse")?;
        let projection = mat4(projection);
        Error::unless_finite(projection.is_finite(), "the projection matrix")?;
        let projection = Projection::from_matrix(projection, depth_range);
        Self::new(eye, to_view.matrix3, projection, viewport.into().checked()?)
    }

    /// A camera at `eye` that looks at `target`, in a right-handed world.
    pub fn look_at<S: Scalar>(
        eye: impl Into<[S; 3]>,
        target: impl Into<[S; 3]>,
        up: impl Into<[S; 3]>,
        lens: Lens,
        viewport: impl Into<Viewport>,
    ) -> Result<Self, Error> {
        let viewport = viewport.into().checked()?;
        let eye = finite_vec3(eye, "the eye")?;
        let back = unit(eye - finite_vec3(target, "the target")?)
            .ok_or(Error::Invalid { what: "the target", why: "is at the eye" })?;
        let right = unit(finite_vec3(up, "the up vector")?.cross(back))
            .ok_or(Error::Invalid { what: "the up vector", why: "is zero or along the view axis" })?;
        let rotation = DMat3::from_cols(right, back.cross(right), back).transpose();
        let projection = lens.projection(viewport.size.x / viewport.size.y)?;
        let y = if viewport.y_down { -projection.y } else { projection.y };
        Self::new(eye, rotation, Projection { y, ..projection }, viewport)
    }

    fn new(mut eye: DVec3, rotation: DMat3, in_view: Projection, viewport: Viewport) -> Result<Self, Error> {
        const WHAT: &str = "the projection matrix";
        let rotated = in_view.map(|row| rotation.transpose_mul_vec3(row.truncate()).extend(row.w));
        let perspective = rotated.w.truncate() != DVec3::ZERO;
        let w_scale = if perspective { rotated.w.truncate().length() } else { rotated.w.w };
        let mut projection = rotated.map(|row| row / w_scale);
        let forward = if perspective { projection.w } else { projection.near }.truncate().normalize();
        let [x, y] = [projection.x, projection.y];
        let unprojection = DMat3::from_cols(x.truncate(), y.truncate(), forward).transpose().inverse();
        Error::unless(unprojection.is_finite() && w_scale > 0.0, WHAT, "has no inverse")?;
        if perspective {
            // The rays meet away from the view's origin if the projection holds a translation too.
            let apex = -(unprojection * DVec3::new(x.w, y.w, projection.w.w));
            eye += apex;
            projection = projection.map(|row| row.with_w(row.dot(apex.extend(1.0))));
            (projection.x.w, projection.y.w, projection.w.w) = (0.0, 0.0, 0.0);
            let near_is_ahead =
                projection.near.truncate().dot(unprojection.z_axis) > 0.0 && projection.near.w < 0.0;
            Error::unless(
                near_is_ahead,
                WHAT,
                "has no near plane in front of the eye: check its depth range",
            )?;
        }
        Ok(Self { eye, projection, forward, perspective, unprojection, viewport })
    }

    /// Where the camera is.
    pub fn eye(&self) -> [f64; 3] {
        self.eye.into()
    }

    /// The unit vector along the view axis.
    pub fn forward(&self) -> [f64; 3] {
        self.forward.into()
    }

    /// All that lies in the viewport between the near and far planes.
    pub fn frustum(&self) -> Frustum {
        let Projection { x, y, w, near, far } = self.projection;
        let planes = [w + x, w - x, w + y, w - y, near, far].into_iter();
        let planes = planes.filter(|plane| plane.truncate() != DVec3::ZERO);
        Frustum::from_equations(planes.map(|plane| plane.with_w(plane.dot((-self.eye).extend(1.0)))))
    }

    /// Where a point appears, or `None` if it is not finite or, in perspective, not in front of the eye.
    pub fn project<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Option<ScreenPoint> {
        let offset = vec3(point) - self.eye;
        let Projection { x, y, w, .. } = self.projection;
        let [x, y, w] = [x, y, w].map(|row| row.dot(offset.extend(1.0)));
        let position = self.viewport.centre() + DVec2::new(x, y) / w * self.viewport.reach();
        (w > 0.0 && position.is_finite())
            .then(|| ScreenPoint { position: position.into(), depth: self.forward.dot(offset) })
    }

    /// The point that appears at this position and depth: the inverse of [`project`](Self::project).
    pub fn unproject<S: Scalar>(&self, position: impl Into<[S; 2]>, depth: f64) -> Result<[f64; 3], Error> {
        Error::unless_finite(depth.is_finite(), "the depth")?;
        let (start, dir) = self.sight_line(finite_vec2(position, "the screen position")?);
        Ok((self.eye + (start + dir * depth)).into())
    }

    /// The ray under a cursor, from the near plane to the far one. The cursor may be outside the viewport.
    pub fn ray<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Ray, Error> {
        let ray = self.ray_through(finite_vec2(cursor, "the cursor")?);
        ray.ok_or(Error::Invalid { what: "the cursor", why: "has no ray between the near and far planes" })
    }

    #[inline]
    pub(crate) fn ray_in_viewport(&self, cursor: DVec2) -> Option<Ray> {
        if self.viewport.contains(cursor) { self.ray_through(cursor) } else { None }
    }

    /// `None` only far outside the viewport, or where an oblique near plane leaves nothing to see.
    #[inline]
    pub(crate) fn ray_through(&self, position: DVec2) -> Option<Ray> {
        let (start, dir) = self.sight_line(position);
        let Projection { near, far, .. } = self.projection;
        let (near_rate, far_rate) = (near.truncate().dot(dir), far.truncate().dot(dir));
        let origin = start - dir * (near.dot(start.extend(1.0)) / near_rate);
        let depth_left = if far_rate < 0.0 { far.dot(origin.extend(1.0)) / -far_rate } else { f64::INFINITY };
        (near_rate > 0.0 && depth_left >= 0.0 && origin.is_finite())
            .then(|| Ray { length: depth_left * dir.length(), ..Ray::along(self.eye + origin, dir) })
    }

    /// How a [line of sight](Self::sight_line) changes for a pixel along x, and along y.
    #[inline]
    pub(crate) fn sight_line_steps(&self) -> [(DVec3, DVec3); 2] {
        let step = |axis: usize| {
            let step = self.unprojection.col(axis) / self.viewport.reach()[axis];
            if self.perspective { (DVec3::ZERO, step) } else { (step, DVec3::ZERO) }
        };
        [step(0), step(1)]
    }

    /// The points, less the eye, that appear at a position: the one at depth 0, and the step for each unit of depth.
    #[inline]
    pub(crate) fn sight_line(&self, position: DVec2) -> (DVec3, DVec3) {
        let clip = (position - self.viewport.centre()) / self.viewport.reach();
        if self.perspective {
            (DVec3::ZERO, self.unprojection * clip.extend(1.0))
        } else {
            let across = clip - DVec2::new(self.projection.x.w, self.projection.y.w);
            (self.unprojection * across.extend(0.0), self.unprojection.z_axis)
        }
    }
}
