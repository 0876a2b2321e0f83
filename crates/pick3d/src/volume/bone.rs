//! Bones, and how their pull fades.

use glam::DVec3;

use super::Volume;
use super::swept_sphere::SweptSphere;
use crate::base::{Error, Scalar, finite_vec3, non_negative};
use crate::intersect::Capsule;

/// How weight fades as nearness `t` goes from 1, at a bone's inner radius, to 0 at its radius.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Falloff {
    /// `1`: it does not fade.
    Constant,
    /// `t`.
    Linear,
    /// `3t² - 2t³`, which is level at both ends.
    #[default]
    Smooth,
    /// `t²`, which drops quickly near the bone.
    Sharp,
    /// `√t`, which drops quickly near the radius.
    Root,
    /// `√(2t - t²)`, a quarter circle.
    Round,
}

impl Falloff {
    fn weight(self, t: f64) -> f64 {
        match self {
            Self::Constant => 1.0,
            Self::Linear => t,
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::Sharp => t * t,
            Self::Root => t.sqrt(),
            Self::Round => (t * (2.0 - t)).sqrt(),
        }
    }
}

/// A segment in the world that pulls on the vertices within a radius of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bone {
    capsule: Capsule,
    swept_sphere: SweptSphere,
    inner_radius: f64,
    falloff: Falloff,
}

impl Bone {
    /// A bone whose weight fades smoothly from 1 on the segment to 0 at the radius. The ends may be the same point.
    pub fn new<S: Scalar>(
        head: impl Into<[S; 3]>,
        tail: impl Into<[S; 3]>,
        radius: S,
    ) -> Result<Self, Error> {
        let (head, tail) = (finite_vec3(head, "the bone's head")?, finite_vec3(tail, "the bone's tail")?);
        let capsule = Capsule::new(head, tail, non_negative(radius, "the bone's radius")?)?;
        let swept_sphere = SweptSphere::new(capsule.ends(), capsule.radius());
        Ok(Self { capsule, swept_sphere, inner_radius: 0.0, falloff: Falloff::default() })
    }

    /// Gives full weight out to this distance, which is at most the radius, and fades from there.
    pub fn inner_radius(self, inner_radius: impl Scalar) -> Result<Self, Error> {
        let what = "the bone's inner radius";
        let inner_radius = non_negative(inner_radius, what)?;
        Error::unless(inner_radius <= self.swept_sphere.radius, what, "is greater than its radius")?;
        Ok(Self { inner_radius, ..self })
    }

    /// Chooses how its weight fades.
    pub fn falloff(self, falloff: Falloff) -> Self {
        Self { falloff, ..self }
    }

    pub(crate) fn volume(&self) -> Volume {
        self.capsule.into()
    }

    /// The weight of a point of its volume.
    pub(crate) fn weight(&self, point: DVec3) -> f64 {
        let distance = self.swept_sphere.distance(point).min(self.swept_sphere.radius);
        if distance <= self.inner_radius {
            return 1.0;
        }
        self.falloff
            .weight((self.swept_sphere.radius - distance) / (self.swept_sphere.radius - self.inner_radius))
    }
}
