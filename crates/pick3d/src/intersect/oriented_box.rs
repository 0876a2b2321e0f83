//! Boxes at any angle.

use glam::DVec3;

use super::baked::are_unit;
use super::chord::Chord;
use super::crossing::ErrorBounds;
use super::ray::Ray;
use crate::base::{Error, Scalar, finite_vec3, non_negative, vec3};
use crate::format::stored_fields;
use crate::math::{ROUNDING, unit_direction};

/// A solid box along any three axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrientedBox {
    center: DVec3,
    axes: [DVec3; 3],
    half_size: DVec3,
}

stored_fields!(OrientedBox { center, axes, half_size }
    if |it| are_unit(&it.axes) && Self::new(it.center, it.axes, it.half_size).is_ok(), else "a box has no volume");

impl OrientedBox {
    /// The box that reaches `half_size[i]` from its centre, both ways along `axes[i]`. It may have no thickness.
    ///
    /// The axes may have any lengths and either handedness. Skewed axes give a skewed box.
    pub fn new<S: Scalar>(
        center: impl Into<[S; 3]>,
        axes: [impl Into<[S; 3]>; 3],
        half_size: impl Into<[S; 3]>,
    ) -> Result<Self, Error> {
        let center = finite_vec3(center, "the box's centre")?;
        let [u, v, w] = axes.map(|axis| unit_direction(axis, "an axis of the box"));
        let [u, v, w] = [u?, v?, w?];
        Error::unless(u.cross(v).dot(w).abs() > ROUNDING, "the box's axes", "lie in one plane")?;
        let [x, y, z] = half_size.into().map(|half| non_negative(half, "the box's half size"));
        Ok(Self { center, axes: [u, v, w], half_size: DVec3::new(x?, y?, z?) })
    }

    /// The centre.
    pub fn center(&self) -> [f64; 3] {
        self.center.into()
    }

    /// The unit vectors along the edges.
    pub fn axes(&self) -> [[f64; 3]; 3] {
        self.axes.map(Into::into)
    }

    /// Half the length of the edges along each axis.
    pub fn half_size(&self) -> [f64; 3] {
        self.half_size.into()
    }

    /// Whether the point is inside or on the surface.
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let offset = vec3(point) - self.center;
        self.slabs().all(|(normal, reach)| normal.dot(offset).abs() <= reach)
    }

    /// For each pair of faces, a unit normal and their distance from the centre.
    pub(crate) fn slabs(&self) -> impl Iterator<Item = (DVec3, f64)> {
        (0..3).map(|axis| {
            let normal = self.axes[(axis + 1) % 3].cross(self.axes[(axis + 2) % 3]).normalize();
            (normal, self.half_size[axis] * normal.dot(self.axes[axis]).abs())
        })
    }

    pub(super) fn error_bounds(&self) -> ErrorBounds {
        let reach: DVec3 = (0..3).map(|axis| self.axes[axis].abs() * self.half_size[axis]).sum();
        ErrorBounds { magnitude: self.center.abs() + reach, width: self.half_size.element_sum() }
    }

    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        let onward =
            |axis: usize| self.axes[axis] * self.half_size[axis].copysign(self.axes[axis].dot(direction));
        self.center + (0..3).map(onward).sum::<DVec3>()
    }

    pub(super) fn chord(&self, ray: &Ray) -> Option<Chord> {
        let offset = self.center - ray.origin;
        self.slabs().try_fold(Chord::ENDLESS, |chord, (normal, reach)| {
            let middle = normal.dot(offset);
            chord.overlap(Chord::of_slab([middle - reach, middle + reach], normal.dot(ray.dir), normal)?)
        })
    }
}
