//! Shapes as quadrilaterals, which are made finer only where a query needs that.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DVec2, DVec3};

use crate::intersect::Shape;
use crate::math::unit;

/// A piece of a shape's surface.
#[derive(Clone, Copy)]
pub(crate) enum TessPatch {
    Flat([DVec3; 4]),
    Revolved(RevolvedPatch),
}

/// Part of a surface of revolution.
#[derive(Clone, Copy)]
pub(crate) struct RevolvedPatch {
    /// Two directions across the axis, and the axis.
    axes: DMat3,
    radius: f64,
    /// The angles round the axis between which it lies.
    azimuths: [f64; 2],
    profile: Profile,
}

#[derive(Clone, Copy)]
enum Profile {
    /// Of a sphere, between two latitudes.
    Arc(DVec3, [f64; 2]),
    /// Between two circles, each a centre and a share of the radius.
    Line([(DVec3, f64); 2]),
}

impl TessPatch {
    /// The whole surface. A plane is cut off this far from the point of it nearest to `focus`.
    pub(crate) fn all_of(shape: &Shape, focus: DVec3, horizon: f64) -> Vec<Self> {
        let vectors = |vectors: [[f64; 3]; 2]| vectors.map(DVec3::from);
        match shape {
            Shape::Plane(plane) => {
                let normal = DVec3::from(plane.normal());
                let centre = focus - normal * normal.dot(focus - DVec3::from(plane.origin()));
                let u = normal.any_orthonormal_vector() * horizon;
                vec![flat(centre, u, normal.cross(u))]
            }
            Shape::Rectangle(rectangle) => {
                let (corner, [u, v]) = (DVec3::from(rectangle.corner()), vectors(rectangle.edges()));
                vec![Self::Flat([corner, corner + u, corner + u + v, corner + v])]
            }
            Shape::Aabb(solid) => box_sides(|high| DVec3::select(high, solid.max, solid.min), false),
            Shape::OrientedBox(solid) => {
                let axes = DMat3::from_cols_array_2d(&solid.axes());
                let (centre, half) = (DVec3::from(solid.center()), DVec3::from(solid.half_size()));
                box_sides(|high| centre + axes * DVec3::select(high, half, -half), axes.determinant() < 0.0)
            }
            Shape::Sphere(sphere) => round(DVec3::Z, sphere.radius, &domes([sphere.center; 2])),
            Shape::Cylinder(cylinder) => {
                let [a, b] = vectors(cylinder.ends());
                let lines = [[(a, 0.0), (a, 1.0)], [(a, 1.0), (b, 1.0)], [(b, 1.0), (b, 0.0)]];
                round(cylinder.axis().into(), cylinder.radius(), &lines.map(Profile::Line))
            }
            Shape::Capsule(capsule) => {
                let [a, b] = vectors(capsule.ends());
                let [low, high] = domes([a, b]);
                let profiles = [low, Profile::Line([(a, 1.0), (b, 1.0)]), high];
                round(unit(b - a).unwrap_or(DVec3::Z), capsule.radius(), &profiles)
            }
        }
    }

    /// Anticlockwise from outside. The quadrilateral is inside the shape.
    pub(crate) fn corners(&self) -> [DVec3; 4] {
        let round = match self {
            Self::Flat(corners) => return *corners,
            Self::Revolved(round) => round,
        };
        let radius = round.radius;
        let [low, high] = match round.profile {
            Profile::Line(circles) => circles.map(|(centre, share)| (centre, share * radius)),
            Profile::Arc(centre, latitudes) => latitudes.map(|latitude| {
                let (sin, cos) = latitude.sin_cos();
                (centre + round.axes.z_axis * (radius * sin), radius * cos)
            }),
        };
        let [from, to] = round.azimuths.map(|angle| round.axes * DVec2::from_angle(angle).extend(0.0));
        [low.0 + from * low.1, low.0 + to * low.1, high.0 + to * high.1, high.0 + from * high.1]
    }

    /// Neither the surface nor any finer quadrilateral is farther than this from the hull of the corners.
    pub(crate) fn deviation(&self) -> f64 {
        match self {
            Self::Flat(_) => 0.0,
            // Towards a pole, part of the sag is along the surface.
            Self::Revolved(round) => {
                round.radius * round.relative_error() / (1.0 - round.relative_error())
                    * (1.0 + round.highest_sine().powi(2) / 2.0)
            }
        }
    }

    /// Two that deviate less, unless it is flat.
    pub(crate) fn halves(&self) -> Option<[Self; 2]> {
        let Self::Revolved(round) = *self else { return None };
        let halves = |[from, to]: [f64; 2]| [[from, from.midpoint(to)], [from.midpoint(to), to]];
        let [along_azimuth, along_profile] = round.relative_errors();
        let halves = match round.profile {
            Profile::Arc(centre, latitudes) if along_profile > along_azimuth => {
                halves(latitudes).map(|half| RevolvedPatch { profile: Profile::Arc(centre, half), ..round })
            }
            _ => halves(round.azimuths).map(|azimuths| RevolvedPatch { azimuths, ..round }),
        };
        // Finer than this, a chord is its arc to the last digit.
        (round.relative_error() > f64::EPSILON).then(|| halves.map(Self::Revolved))
    }
}

impl RevolvedPatch {
    fn relative_error(&self) -> f64 {
        self.relative_errors().into_iter().sum()
    }

    /// Round the axis, and along the profile. A chord over an angle lies within an eighth of its square, in radii, of
    /// its arc.
    fn relative_errors(&self) -> [f64; 2] {
        let (widest, rise) = match self.profile {
            Profile::Line(_) => (1.0, 0.0),
            // No less than the cosine of the lower latitude.
            Profile::Arc(_, [from, to]) => ((FRAC_PI_2 - from.abs().min(to.abs())).min(1.0), to - from),
        };
        [widest * span(self.azimuths).powi(2) / 8.0, rise * rise / 8.0]
    }

    /// No less than the sine of any of its latitudes.
    fn highest_sine(&self) -> f64 {
        let Profile::Arc(_, [from, to]) = self.profile else { return 0.0 };
        from.abs().max(to.abs()).min(1.0)
    }
}

fn span([from, to]: [f64; 2]) -> f64 {
    to - from
}

fn flat(centre: DVec3, u: DVec3, v: DVec3) -> TessPatch {
    TessPatch::Flat([centre - u - v, centre + u - v, centre + u + v, centre - u + v])
}

fn box_sides(corner: impl Fn(glam::BVec3) -> DVec3, mirrored: bool) -> Vec<TessPatch> {
    let side = |axis: usize, high: bool| {
        let mut corners = [[false, false], [true, false], [true, true], [false, true]].map(|[u, v]| {
            let mut choice = [high, u, v];
            choice.rotate_right(axis);
            corner(choice.into())
        });
        if high == mirrored {
            corners.reverse();
        }
        TessPatch::Flat(corners)
    };
    (0..3).flat_map(|axis| [side(axis, false), side(axis, true)]).collect()
}

fn domes([low, high]: [DVec3; 2]) -> [Profile; 2] {
    [Profile::Arc(low, [-FRAC_PI_2, 0.0]), Profile::Arc(high, [0.0, FRAC_PI_2])]
}

fn round(axis: DVec3, radius: f64, profiles: &[Profile]) -> Vec<TessPatch> {
    let across = axis.any_orthonormal_vector();
    let axes = DMat3::from_cols(across, axis.cross(across), axis);
    let quarters = [-PI, -FRAC_PI_2, 0.0, FRAC_PI_2].map(|from| [from, from + FRAC_PI_2]);
    let tess_patches = |&profile| {
        quarters.map(|azimuths| TessPatch::Revolved(RevolvedPatch { axes, radius, azimuths, profile }))
    };
    profiles.iter().flat_map(tess_patches).collect()
}
