//! The nearest vertex, edge or surface within some pixels of the cursor.

mod candidate_source;
mod candidates;
mod centres;
mod click;
mod close_pairs;
mod collector;
mod contact;
mod coverage;
mod crossings;
mod curve;
mod drawn;
mod element;
mod explain;
mod face_centres;
mod instance_curves;
mod near_runs;
mod on_curves;
mod order;
mod ranking;
mod search;
mod under_cursor;

use std::ops::BitOr;

use glam::{DVec2, DVec3};

use crate::base::{hash_point, mix};
use crate::geometry::Geometry;
use crate::scene::ObjectId;
use crate::screen::Screen;
use crate::traverse::{Hit, Instance, QueryContext};

pub use curve::{Circle, Curve};
pub(crate) use search::SnapSearch;

/// The feature angle that the kinds for measuring bring with them.
const DEFAULT_FEATURE_ANGLE: f64 = 30_f64.to_radians();

/// What to snap to. Kinds combine with `|`, and then win in the order in which they are listed here.
///
/// All but `VERTEX`, `MIDPOINT`, `EDGE` and `FACE` are for measuring. Asking for one of those turns
/// [feature edges](crate::Query::feature_edges) on for the whole snap, at 30 degrees unless the query has an angle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Snap(u16);

impl Snap {
    /// Vertices, the points of clouds, and markers.
    pub const VERTEX: Self = Self(1);
    /// The ends of straight runs, arcs and other smooth curves. Within an arc, where it turns by more than the feature
    /// angle.
    #[doc(alias = "endpoint")]
    pub const CORNER: Self = Self(16);
    /// Where two runs or curves meet in space, of one object or of two.
    pub const INTERSECTION: Self = Self(32);
    /// The centres of circles and arcs. The cursor may be near a visible part of the curve, or near the centre of a
    /// curve that has a visible part.
    #[doc(alias = "CENTRE")]
    pub const CENTER: Self = Self(64);
    /// The middles of edges.
    pub const MIDPOINT: Self = Self(2);
    /// The centroid of the flat [surface](crate::Query::surface) under the cursor.
    #[doc(alias = "FACE_CENTRE")]
    pub const FACE_CENTER: Self = Self(128);
    /// Where two visible edges cross on the screen alone. The point is on the nearer.
    pub const APPARENT_INTERSECTION: Self = Self(256);
    /// The foot, on an edge, of the perpendicular [from a point](crate::Query::perpendicular_from).
    pub const PERPENDICULAR: Self = Self(512);
    /// The nearest point of an edge or a polyline.
    pub const EDGE: Self = Self(4);
    /// The surface under the cursor, or the nearest point of one that it just misses.
    pub const FACE: Self = Self(8);

    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        const IN_ORDER: [Snap; 10] = [
            Snap::VERTEX,
            Snap::CORNER,
            Snap::INTERSECTION,
            Snap::CENTER,
            Snap::MIDPOINT,
            Snap::FACE_CENTER,
            Snap::APPARENT_INTERSECTION,
            Snap::PERPENDICULAR,
            Snap::EDGE,
            Snap::FACE,
        ];
        IN_ORDER.into_iter().filter(move |&kind| self.has_any(kind))
    }

    pub(crate) fn has_any(self, kinds: Self) -> bool {
        self.0 & kinds.0 != 0
    }

    fn is_for_measuring(self) -> bool {
        self.0 >= Self::CORNER.0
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
    /// If it is on a [cap](crate::Scene::set_caps) or on the outline of a cut, the number of the plane, as in
    /// [`Hit::section`]. The ends of an edge are then the outline's own numbers, and not the object's vertices.
    #[doc(alias("cap"))]
    pub section: Option<u32>,
    /// In world space.
    pub point: [f64; 3],
    /// Where that point appears.
    pub position: [f64; 2],
    /// How far that is from the cursor. For the centre of an arc or the anchor of a marker, this may exceed the radius.
    pub pixels: f64,
    /// In world units from the near plane, along the point's view ray.
    pub distance: f64,
    pub(crate) source: SnapSource,
}

/// How a snap was found, which leads back to its edges.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SnapSource {
    /// The vertices of the side that it is on, and of the one that crosses there.
    sides: [[u32; 2]; 2],
    feature_angle: Option<f64>,
    /// The pixels from the cursor to the arc or the rectangle by which it was found.
    gap: Option<f64>,
}

/// Two snaps to the same thing are equal, however they were found.
impl PartialEq for SnapSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A part of an object. An edge is its two vertices, lower first. With feature edges, those are the ends of its straight
/// run, and [`Snapped::curves`] has all that is between them.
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
        /// The caller's number for the face. `None` for a shape or a cap.
        face: Option<u32>,
        /// The unit normal of the front, in world space.
        normal: [f64; 3],
    },
    /// An end of a run or a curve.
    #[non_exhaustive]
    Corner {
        /// The lowest-numbered vertex there. `None` where a section plane makes the corner.
        vertex: Option<u32>,
    },
    /// Where two edges meet.
    #[non_exhaustive]
    Intersection {
        /// The one of this object.
        edge: [u32; 2],
        /// The object of the other, which may be the same.
        other: ObjectId,
        /// The other.
        other_edge: [u32; 2],
        /// Its plane, if it is in the outline of a cut.
        other_section: Option<u32>,
    },
    /// Where an edge passes in front of another.
    #[non_exhaustive]
    ApparentIntersection {
        /// The nearer, which is of this object.
        edge: [u32; 2],
        /// The object of the farther, which may be the same.
        other: ObjectId,
        /// The farther.
        other_edge: [u32; 2],
        /// Its plane, if it is in the outline of a cut.
        other_section: Option<u32>,
    },
    /// The centre of a circle or an arc.
    #[non_exhaustive]
    Center {
        /// In world units.
        radius: f64,
        /// The unit normal of its plane, in world space and towards the eye.
        normal: [f64; 3],
    },
    /// The centroid of a flat surface.
    #[non_exhaustive]
    FaceCenter {
        /// The caller's number for the face under the cursor. `None` for a shape or a cap.
        face: Option<u32>,
        /// The unit normal of the front, in world space.
        normal: [f64; 3],
    },
    /// The foot of a perpendicular on an edge.
    Perpendicular([u32; 2]),
}

impl Feature {
    /// Tells it from the others of its kind in one object.
    #[inline]
    fn ids(&self, point: DVec3) -> [u32; 2] {
        let halves = |hash: u64| [(hash >> 32) as u32, hash as u32];
        match *self {
            Self::Surface { face, .. } => [face.unwrap_or(u32::MAX); 2],
            Self::Vertex(vertex) => [vertex; 2],
            Self::Midpoint(ends) | Self::Edge(ends) | Self::Perpendicular(ends) => ends,
            Self::Marker => [0; 2],
            Self::Center { radius, .. } => halves(mix(hash_point(point) ^ radius.to_bits())),
            Self::Corner { .. }
            | Self::FaceCenter { .. }
            | Self::Intersection { .. }
            | Self::ApparentIntersection { .. } => halves(hash_point(point)),
        }
    }
}

impl Snapped {
    /// A point that is known in the object's space goes straight to the world, so a vertex comes back unrounded.
    fn at(
        context: &QueryContext<'_>,
        screen: &Screen<'_>,
        cursor: DVec2,
        instance: &Instance<'_>,
        feature: Feature,
        from_eye: DVec3,
        local: Option<DVec3>,
    ) -> Self {
        let (position, to_world) = (screen.position(from_eye), context.geometry_to_world(instance.slot()));
        Self {
            object: instance.record.id,
            tag: instance.record.tag,
            feature,
            section: instance.record.section(),
            point: local.map_or(screen.view.eye + from_eye, |point| to_world.transform_point3(point)).into(),
            position: position.into(),
            pixels: position.distance(cursor),
            distance: screen.distance(from_eye),
            source: SnapSource::default(),
        }
    }

    pub(crate) fn of_hit(hit: &Hit, cursor: DVec2) -> Self {
        let Hit { object, tag, distance, point, normal, face, section, .. } = *hit;
        Self {
            object,
            tag,
            feature: Feature::Surface { face, normal },
            section,
            point,
            position: cursor.into(),
            pixels: 0.0,
            distance,
            source: SnapSource::default(),
        }
    }

    #[inline]
    fn ids(&self) -> [u32; 2] {
        self.feature.ids(self.point.into())
    }

    /// By how many pixels the cursor missed it.
    fn gap(&self) -> f64 {
        self.source.gap.unwrap_or(self.pixels)
    }

    fn on(mut self, sides: [[u32; 2]; 2]) -> Self {
        self.source.sides = sides;
        self
    }
}
