//! Planes, with coordinates in them.

use glam::{DVec2, DVec3, DVec4};

use super::baked::are_unit;
use super::crossing::{Crossing, ErrorBounds, LineHit};
use super::ray::{Ray, Side};
use crate::base::{Error, Scalar, finite_vec3};
use crate::format::stored_fields;
use crate::math::{ROUNDING, length, unit, unit_direction};

/// An endless plane with a front, an origin and two axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub(super) origin: DVec3,
    pub(super) normal: DVec3,
    axes: [DVec3; 2],
}

stored_fields!(Plane { origin, normal, axes }
    if |plane| are_unit(&[plane.normal]) && are_unit(&plane.axes), else "a plane has no direction");

impl Plane {
    /// The plane through a point, whose front faces along `normal`. The normal may have any length but zero.
    ///
    /// The axes are perpendicular, and are x and y if the normal is z. To choose them, use [`Plane::from_axes`].
    pub fn new<S: Scalar>(point: impl Into<[S; 3]>, normal: impl Into<[S; 3]>) -> Result<Self, Error> {
        let origin = finite_vec3(point, "the plane's point")?;
        let normal = unit_direction(normal, "the plane's normal")?;
        Ok(Self { origin, normal, axes: normal.any_orthonormal_pair().into() })
    }

    /// The plane `a x + b y + c z + d = 0`, from `[a, b, c, d]`. The sum is positive in front of it.
    ///
    /// Its origin is its nearest point to (0, 0, 0).
    pub fn from_equation<S: Scalar>(equation: impl Into<[S; 4]>) -> Result<Self, Error> {
        let equation = DVec4::from_array(equation.into().map(Into::into));
        Error::unless_finite(equation.is_finite(), "the plane's equation")?;
        let normal = unit_direction(equation.truncate(), "the plane's normal")?;
        Self::new(normal * (-equation.w / length(equation.truncate())), normal)
    }

    /// The plane with this origin and these axes, whose front faces along `u × v`.
    ///
    /// The axes may be skewed. Their lengths do not matter: coordinates are distances along them.
    pub fn from_axes<S: Scalar>(
        origin: impl Into<[S; 3]>,
        u: impl Into<[S; 3]>,
        v: impl Into<[S; 3]>,
    ) -> Result<Self, Error> {
        let origin = finite_vec3(origin, "the plane's origin")?;
        let u = unit_direction(u, "the plane's first axis")?;
        let v = unit_direction(v, "the plane's second axis")?;
        Self::spanned(origin, [u, v], "the plane's axes")
    }

    pub(super) fn spanned(origin: DVec3, [u, v]: [DVec3; 2], what: &'static str) -> Result<Self, Error> {
        let normal = unit(u.cross(v)).filter(|_| u.cross(v).length() > ROUNDING);
        Ok(Self { origin, normal: normal.ok_or(Error::Invalid { what, why: "are parallel" })?, axes: [u, v] })
    }

    /// Its equation over the world less `origin`, and how far rounding may have moved that.
    #[inline]
    pub(crate) fn over(&self, origin: DVec3) -> (DVec4, f64) {
        let rounding = ROUNDING * self.normal.abs().dot(self.origin.abs() + origin.abs());
        (self.normal.extend(self.normal.dot(origin - self.origin)), rounding)
    }

    /// The point whose coordinates are (0, 0).
    pub fn origin(&self) -> [f64; 3] {
        self.origin.into()
    }

    /// The unit normal of the front.
    pub fn normal(&self) -> [f64; 3] {
        self.normal.into()
    }

    /// The unit vectors along which coordinates are measured.
    pub fn axes(&self) -> [[f64; 3]; 2] {
        self.axes.map(Into::into)
    }

    /// `[a, b, c, d]`, such that `a x + b y + c z + d` is a point's distance in front of the plane.
    pub fn equation(&self) -> [f64; 4] {
        self.normal.extend(-self.normal.dot(self.origin)).into()
    }

    /// The vectors whose dot products with an offset from the origin are its coordinates.
    pub(super) fn dual_axes(&self) -> [DVec3; 2] {
        let [u, v] = self.axes;
        let area = u.cross(v).dot(self.normal);
        [v.cross(self.normal) / area, self.normal.cross(u) / area]
    }

    /// Where the ray's line meets the plane, unless it is parallel as far as rounding can tell.
    pub(super) fn line_hit(&self, ray: &Ray) -> Option<LineHit> {
        let rate = self.normal.dot(ray.dir);
        (rate.abs() > ROUNDING * self.normal.abs().dot(ray.dir.abs()))
            .then(|| LineHit { t: self.normal.dot(self.origin - ray.origin) / rate, normal: self.normal })
    }

    pub(super) fn coordinates(&self, ray: &Ray, t: f64) -> DVec2 {
        let offset = (ray.origin - self.origin) + ray.dir * t;
        self.dual_axes().map(|dual| dual.dot(offset) + 0.0).into()
    }

    pub(super) fn side(&self, ray: &Ray) -> Side {
        if self.normal.dot(ray.dir) < 0.0 { Side::Front } else { Side::Back }
    }

    pub(super) fn error_bounds(&self) -> ErrorBounds {
        ErrorBounds { magnitude: self.origin.abs(), width: f64::INFINITY }
    }

    pub(super) fn crossing(&self, ray: &Ray) -> Option<Crossing> {
        let crossing = self.error_bounds().crossing(ray, self.line_hit(ray)?, self.side(ray))?;
        let coordinates = self.coordinates(ray, crossing.distance / ray.t_scale);
        Some(Crossing { coordinates: Some(coordinates.into()), ..crossing })
    }
}
