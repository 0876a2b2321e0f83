//! A primitive under a transform, and the dimensions that a caller reads from it.

use glam::{DMat3, DVec3};

use super::primitive::{Primitive, Profile};
use super::{Surface, SurfaceKind};
use crate::math::{length, unit};

/// Scales that differ by less than this part are equal. A few matrices multiplied in `f32` are well within it.
const SAME_SCALE: f64 = 1e-5;

impl Primitive {
    /// `None` if its circles become ellipses.
    pub(super) fn transformed(&self, linear: &DMat3) -> Option<Self> {
        let along = *linear * self.axis;
        let (axis, lengthening) = (unit(along)?, length(along));
        let (u, v) = self.axis.any_orthonormal_pair();
        let (u, v) = (*linear * u, *linear * v);
        let [across_u, across_v] = [u, v].map(|side| side.reject_from_normalized(axis));
        let widening = (length(across_u) + length(across_v)) / 2.0;
        let is_small = |error: f64| error.abs() <= SAME_SCALE * widening;
        let stays_round =
            is_small(length(across_u) - length(across_v)) && is_small((across_u / widening).dot(across_v));
        let stays_upright = is_small(u.dot(axis)) && is_small(v.dot(axis));
        let is_similar = stays_upright && is_small(lengthening - widening);
        let profile = match self.profile {
            Profile::Cylinder { .. } => self.placed(widening, DVec3::ZERO).profile,
            Profile::Cone { radius, slope } if stays_upright => {
                Profile::Cone { radius: radius * widening, slope: slope * widening / lengthening }
            }
            Profile::Sphere { .. } | Profile::Torus { .. } if is_similar => {
                self.placed(widening, DVec3::ZERO).profile
            }
            _ => return None,
        };
        stays_round.then_some(Self { origin: *linear * self.origin, axis, profile })
    }
}

impl Surface {
    /// With no faces, outline or dimensions.
    pub(super) fn free(area: f64, centroid: DVec3) -> Self {
        Self {
            kind: SurfaceKind::Free,
            faces: Vec::new(),
            outline: Vec::new(),
            area,
            centroid: (centroid + 0.0).into(),
            normal: None,
            axis: None,
            center: None,
            radius: None,
            major_radius: None,
            length: None,
            apex: None,
            half_angle: None,
            is_concave: None,
        }
    }

    /// The same, as the part of a primitive between two heights along its axis.
    pub(super) fn on(self, primitive: &Primitive, [low, high]: [f64; 2], is_concave: bool) -> Self {
        let Primitive { origin, axis, profile } = *primitive;
        // Adding zero turns -0 into 0.
        let array = |vector: DVec3| Some((vector + 0.0).to_array());
        // Some coordinate of a unit vector is over a half, and the usual directions have none near this.
        let leading = axis.to_array().into_iter().find(|x| x.abs() > 0.45).unwrap_or(1.0);
        let round = Self {
            axis: array(axis * leading.signum()),
            center: array(origin),
            is_concave: Some(is_concave),
            ..self
        };
        let (centre, length) = (array(origin + axis * low.midpoint(high)), Some(high - low));
        match profile {
            Profile::Cylinder { radius } => {
                Self { kind: SurfaceKind::Cylinder, radius: Some(radius), center: centre, length, ..round }
            }
            Profile::Cone { radius, slope } => Self {
                kind: SurfaceKind::Cone,
                axis: array(axis * slope.signum()),
                radius: Some(radius + (slope * low).max(slope * high)),
                apex: array(origin - axis * (radius / slope)),
                half_angle: Some(slope.abs().atan()),
                center: centre,
                length,
                ..round
            },
            Profile::Sphere { radius } => {
                Self { kind: SurfaceKind::Sphere, radius: Some(radius), axis: None, ..round }
            }
            Profile::Torus { major, minor } => Self {
                kind: SurfaceKind::Torus,
                radius: Some(minor),
                major_radius: Some(major.abs()),
                ..round
            },
        }
    }
}
