//! The nearest vertex, edge or surface within some pixels of the cursor.

mod candidates;
mod click;
mod collector;
mod coverage;
mod element;
mod search;

use std::ops::BitOr;

use glam::DVec2;

use crate::geometry::Geometry;
use crate::scene::ObjectId;
use crate::traverse::Hit;

pub(crate) use search::SnapSearch;

/// What to snap to. Kinds combine with `|`, and then win in the order in which they are listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Snap(u8);

impl Snap {
    /// Vertices, the points of clouds, and markers.
    pub const VERTEX: Self = Self(1);
    /// The middles of edges.
    pub const MIDPOINT: Self = Self(2);
    /// The nearest point of an edge or a polyline.
    pub const EDGE: Self = Self(4);
    /// The surface under the cursor, or the nearest point of one that it just misses.
    pub const FACE: Self = Self(8);

    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        [Self::VERTEX, Self::MIDPOINT, Self::EDGE, Self::FACE]
            .into_iter()
            .filter(move |kind| kind.0 & self.0 != 0)
    }

    fn is_offered_by(self, geometry: &Geometry) -> bool {
        match geometry {
            // The outline of a flattened shape has no vertices or edges to name.
            Geometry::Mesh(mesh) => self == Self::FACE || mesh.face_count() > 0,
            Geometry::Shape(_) => self == Self::FACE,
            Geometry::Polylines(_) => self != Self::FACE,
            Geometry::PointCloud(_) | Geometry::Marker(_) => self == Self::VERTEX,
        }
    }
}

impl BitOr for Snap {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a snap or a click found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapped {
    /// The object.
    pub object: ObjectId,
    /// The caller's own id for the object.
    pub tag: u64,
    /// The part of it.
    pub feature: Feature,
    /// In world space.
    pub point: [f64; 3],
    /// Where that point appears.
    pub position: [f64; 2],
    /// How far that is from the cursor.
    pub pixels: f64,
    /// In world units from the near plane, along the point's view ray.
    pub distance: f64,
}

/// A part of an object. An edge is its two vertices, lower first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Feature {
    /// A vertex, or a point of a cloud.
    Vertex(u32),
    /// A marker.
    Marker,
    /// The middle of an edge.
    Midpoint([u32; 2]),
    /// A point on an edge.
    Edge([u32; 2]),
    /// A point on a face or a shape.
    #[non_exhaustive]
    Surface {
        /// The caller's number for the face. `None` for a shape.
        face: Option<u32>,
        /// The unit normal of the front, in world space.
        normal: [f64; 3],
    },
}

impl Feature {
    /// Tells it from the others of its kind in one object.
    fn ids(&self) -> [u32; 2] {
        match *self {
            Self::Surface { face, .. } => [face.unwrap_or(u32::MAX); 2],
            Self::Vertex(vertex) => [vertex; 2],
            Self::Midpoint(ends) | Self::Edge(ends) => ends,
            Self::Marker => [0; 2],
        }
    }
}

impl Snapped {
    pub(crate) fn of_hit(hit: &Hit, cursor: DVec2) -> Self {
        let Hit { object, tag, distance, point, normal, face, .. } = *hit;
        Self {
            object,
            tag,
            feature: Feature::Surface { face, normal },
            point,
            position: cursor.into(),
            pixels: 0.0,
            distance,
        }
    }
}
