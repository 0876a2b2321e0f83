//! The curved surfaces that are looked for. Each is a line or a circle turned about an axis.

use glam::{DVec2, DVec3};

/// What is turned, in the half-plane of the distance from the axis and the height along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Profile {
    Cylinder {
        radius: f64,
    },
    /// `radius` is at the origin, and grows by `slope` for each unit of height.
    Cone {
        radius: f64,
        slope: f64,
    },
    Sphere {
        radius: f64,
    },
    /// `major` is negative for the inner part of a spindle torus, such as a barrel's side.
    Torus {
        major: f64,
        minor: f64,
    },
}

/// In the order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Cylinder,
    Cone,
    Sphere,
    Torus,
}

impl Kind {
    pub(super) const ALL: [Self; 4] = [Self::Cylinder, Self::Cone, Self::Sphere, Self::Torus];

    /// The fewest vertices whose fit is no accident. That is more than the degrees of freedom: 5, 6, 4 and 7.
    pub(super) fn least_vertices(self) -> usize {
        match self {
            Self::Cylinder => 6,
            Self::Cone | Self::Sphere => 7,
            Self::Torus => 9,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Primitive {
    /// On the axis. It is the centre of a sphere or a torus.
    pub(super) origin: DVec3,
    /// A unit vector.
    pub(super) axis: DVec3,
    pub(super) profile: Profile,
}

/// A point's place about an axis.
pub(super) struct Cylindrical {
    /// The unit vector away from the axis, or zero on it.
    pub(super) outward: DVec3,
    /// The distance from the axis, and the height along it.
    pub(super) place: DVec2,
}

impl Profile {
    /// The signed distance of a place, positive on the convex side, and its gradient.
    #[inline]
    pub(super) fn distance(self, place: DVec2) -> (f64, DVec2) {
        let from_circle = |major: f64, radius: f64| {
            let offset = place - DVec2::new(major, 0.0);
            let length = offset.length();
            (length - radius, offset * length.recip())
        };
        match self {
            Self::Cylinder { radius } => (place.x - radius, DVec2::X),
            Self::Cone { radius, slope } => {
                let normal = DVec2::new(1.0, -slope).normalize();
                (normal.dot(place - DVec2::new(radius, 0.0)), normal)
            }
            Self::Sphere { radius } => from_circle(0.0, radius),
            Self::Torus { major, minor } => from_circle(major, minor),
        }
    }
}

impl Primitive {
    pub(super) fn kind(&self) -> Kind {
        match self.profile {
            Profile::Cylinder { .. } => Kind::Cylinder,
            Profile::Cone { .. } => Kind::Cone,
            Profile::Sphere { .. } => Kind::Sphere,
            Profile::Torus { .. } => Kind::Torus,
        }
    }

    #[inline]
    pub(super) fn cylindrical(&self, point: DVec3) -> Cylindrical {
        let offset = point - self.origin;
        let height = offset.dot(self.axis);
        let radial = offset - self.axis * height;
        let distance = radial.length();
        let outward = if distance > 0.0 { radial * distance.recip() } else { DVec3::ZERO };
        Cylindrical { outward, place: DVec2::new(distance, height) }
    }

    /// Signed: positive on the convex side.
    #[inline]
    pub(super) fn distance(&self, point: DVec3) -> f64 {
        self.profile.distance(self.cylindrical(point).place).0
    }

    /// The distance, and the normal on the convex side at the nearest point.
    #[inline]
    pub(super) fn distance_and_normal(&self, point: DVec3) -> (f64, DVec3) {
        let Cylindrical { outward, place } = self.cylindrical(point);
        let (distance, gradient) = self.profile.distance(place);
        (distance, outward * gradient.x + self.axis * gradient.y)
    }

    /// How far the farthest of some points is. It is infinite if any distance is not a number.
    #[inline]
    pub(super) fn deviation(&self, points: impl IntoIterator<Item = DVec3>) -> f64 {
        let distances = points.into_iter().map(|point| self.distance(point).abs());
        distances
            .fold(0.0, |most, distance| if distance.is_nan() { f64::INFINITY } else { most.max(distance) })
    }

    /// The same, enlarged about zero and then moved.
    pub(super) fn placed(&self, scale: f64, offset: DVec3) -> Self {
        let profile = match self.profile {
            Profile::Cylinder { radius } => Profile::Cylinder { radius: radius * scale },
            Profile::Cone { radius, slope } => Profile::Cone { radius: radius * scale, slope },
            Profile::Sphere { radius } => Profile::Sphere { radius: radius * scale },
            Profile::Torus { major, minor } => Profile::Torus { major: major * scale, minor: minor * scale },
        };
        Self { origin: self.origin * scale + offset, axis: self.axis, profile }
    }
}
