//! The core's answers, as the header's structs.

use pick3d::interact::Motion;
use pick3d::intersect::Aabb;
use pick3d::{Feature, Hit, ProximityHit, Scene, Side, Snapped, Target};

use crate::convert::flat;
use crate::failure::Outcome;
use crate::ffi::{self, NONE, Out};

/// The fields that both kinds of hit have, besides those that are given.
macro_rules! hit {
    ($hit:ident, $($field:ident: $value:expr),*) => {{
        let miss = ffi::Hit::defaults();
        ffi::Hit {
            object: $hit.object.into(),
            tag: $hit.tag,
            distance: $hit.distance,
            point: $hit.point,
            barycentric: $hit.barycentric.unwrap_or(miss.barycentric),
            vertices: $hit.vertices.unwrap_or(miss.vertices),
            face: $hit.face.unwrap_or(NONE),
            group: $hit.group.unwrap_or(NONE),
            section: $hit.section.unwrap_or(NONE),
            $($field: $value,)*
            ..miss
        }
    }};
}

impl From<Hit> for ffi::Hit {
    fn from(hit: Hit) -> Self {
        hit!(hit, normal: hit.normal, is_back: (hit.side == Side::Back).into())
    }
}

impl From<ProximityHit> for ffi::Hit {
    fn from(hit: ProximityHit) -> Self {
        let (normal, edge) = (hit.normal.unwrap_or([f64::NAN; 3]), hit.edge.unwrap_or([NONE; 2]));
        hit!(hit, normal: normal, edge: edge, vertex: hit.vertex.unwrap_or(NONE))
    }
}

impl<T: Into<Self>> From<Option<T>> for ffi::Hit {
    fn from(hit: Option<T>) -> Self {
        hit.map_or_else(Self::defaults, Into::into)
    }
}

impl From<Motion> for ffi::Motion {
    fn from(motion: Motion) -> Self {
        let (translation, matrix) = (motion.translation(), flat(&motion.matrix()));
        Self { translation, angle: motion.angle(), scale: motion.scale(), matrix, ..Self::defaults() }
    }
}

pub(crate) fn snapped(found: impl Into<Option<Snapped>>, scene: &Scene) -> ffi::Snapped {
    let Some(found) = found.into() else { return ffi::Snapped::defaults() };
    let element = |target| found.element(scene, target).unwrap_or(NONE);
    let mut out = ffi::Snapped {
        object: found.object.into(),
        tag: found.tag,
        point: found.point,
        position: found.position,
        pixels: found.pixels,
        distance: found.distance,
        face: element(Target::Face),
        group: element(Target::Group),
        vertex: element(Target::Vertex),
        section: found.section.unwrap_or(NONE),
        ..ffi::Snapped::defaults()
    };
    match found.feature {
        Feature::Vertex(_) | Feature::Marker => out.kind = ffi::SNAP_VERTEX,
        Feature::Corner { .. } => out.kind = ffi::SNAP_CORNER,
        Feature::Midpoint(ends) => (out.kind, out.edge) = (ffi::SNAP_MIDPOINT, ends),
        Feature::Perpendicular(ends) => (out.kind, out.edge) = (ffi::SNAP_PERPENDICULAR, ends),
        Feature::Edge(ends) => (out.kind, out.edge) = (ffi::SNAP_EDGE, ends),
        Feature::Surface { normal, .. } => (out.kind, out.normal) = (ffi::SNAP_FACE, normal),
        Feature::FaceCenter { normal, .. } => (out.kind, out.normal) = (ffi::SNAP_FACE_CENTER, normal),
        Feature::Center { radius, normal, .. } => {
            (out.kind, out.radius, out.normal) = (ffi::SNAP_CENTER, radius, normal);
        }
        Feature::Intersection { edge, other, other_edge, other_section, .. }
        | Feature::ApparentIntersection { edge, other, other_edge, other_section, .. } => {
            let is_real = matches!(found.feature, Feature::Intersection { .. });
            out.kind = if is_real { ffi::SNAP_INTERSECTION } else { ffi::SNAP_APPARENT_INTERSECTION };
            (out.edge, out.other_object, out.other_edge) = (edge, other.into(), other_edge);
            out.other_section = other_section.unwrap_or(NONE);
        }
        other => unreachable!("the header has no kind for {other:?}"),
    }
    // The outline of a cut numbers its own vertices, which would index the wrong ones of the caller's.
    if out.section != NONE {
        out.edge = [NONE; 2];
    }
    if out.other_section != NONE {
        out.other_edge = [NONE; 2];
    }
    // Asking builds the table of edges, which a click on a face must not pay for.
    if out.edge != [NONE; 2] {
        out.edge_number = element(Target::Edge);
    }
    out
}

pub(crate) fn set_bounds(bounds: Option<Aabb>, min: Out<[f64; 3]>, max: Out<[f64; 3]>) -> Outcome {
    min.set(bounds.map_or([f64::INFINITY; 3], |bounds| bounds.min()))?;
    max.set(bounds.map_or([f64::NEG_INFINITY; 3], |bounds| bounds.max()))
}
