//! Planes, cylinders, cones, spheres and tori, recovered from a mesh's triangles. Start at `segment.rs`.

mod analytic;
mod borders;
mod cache;
mod cap;
mod dimensions;
mod estimate;
mod evidence;
mod facets;
mod grow;
mod least_squares;
mod leftovers;
mod marks;
mod mesh_surface;
mod outline;
mod patches;
mod planes;
mod primitive;
mod refine;
mod seed;
mod segment;
mod smooth;
mod whole;

pub(crate) use cache::SurfaceCache;

use crate::base::{Error, Progress};

/// What a [`Surface`] is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurfaceKind {
    /// A plane.
    Plane,
    /// A circular cylinder, such as a hole or a fillet along a straight edge.
    Cylinder,
    /// A right circular cone, such as a countersink.
    Cone,
    /// A sphere.
    Sphere,
    /// A torus, such as a fillet round a shaft.
    Torus,
    /// None of those.
    Free,
}

/// Connected faces on one plane, cylinder, cone, sphere or torus, from [`Query::surface`](crate::Query::surface).
///
/// Everything is in world space. A dimension that its kind does not have is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("B-rep face", "primitive", "fillet", "hole"))]
pub struct Surface {
    /// What it is part of.
    pub kind: SurfaceKind,
    /// The caller's numbers for its faces, ascending. A shape or a cap has none.
    pub faces: Vec<u32>,
    /// The loops that bound it, the longest first. Each ends with its first point again.
    pub outline: Vec<Vec<[f64; 3]>>,
    /// That of its faces, which on a curved surface is a little less than the true one.
    pub area: f64,
    /// The centre of that area.
    pub centroid: [f64; 3],
    /// The unit normal of a plane's front.
    pub normal: Option<[f64; 3]>,
    /// The unit direction of the axis of a cylinder, a cone or a torus. A cone widens along it.
    pub axis: Option<[f64; 3]>,
    /// The centre of a sphere or a torus. For a cylinder or a cone, the point of the axis halfway along the surface.
    #[doc(alias = "centre")]
    pub center: Option<[f64; 3]>,
    /// That of a cylinder, a sphere, a torus's tube, or a cone's wide end.
    #[doc(alias = "minor_radius")]
    pub radius: Option<f64>,
    /// The distance from a torus's axis to the middle of its tube.
    pub major_radius: Option<f64>,
    /// How far a cylinder or a cone reaches along its axis.
    pub length: Option<f64>,
    /// The tip of a cone, which the surface need not reach.
    pub apex: Option<[f64; 3]>,
    /// The angle between a cone's axis and its side, in radians.
    pub half_angle: Option<f64>,
    /// Whether the front of a curved surface faces its axis, its centre or the middle of its tube. A hole and an inside
    /// fillet are concave, and a boss and a rounded edge are not.
    pub is_concave: Option<bool>,
}

/// Asks whether to go on dividing a component.
fn check(progress: &Progress<'_>) -> Result<(), Error> {
    progress.advance(0);
    if progress.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
}
