//! What a position snapped to, or a click took.

use pick3d::{Curve, Feature, ObjectId, Scene, Snapped};
use pick3d_io::Model;
use serde::Serialize;

use super::object_name::ObjectName;
use crate::output::Column::{Left, Right};
use crate::output::{Column, Rounding};

pub(super) const COLUMNS: &[Column] = &[
    Left("at"),
    Left("object"),
    Right("id"),
    Left("element"),
    Right("pixels"),
    Right("distance"),
    Right("x"),
    Right("y"),
    Right("z"),
];

#[derive(Serialize)]
pub(super) struct SnapReport<'a> {
    #[serde(flatten)]
    object: ObjectName<'a>,
    #[serde(flatten)]
    element: Element,
    point: [f64; 3],
    normal: Option<[f64; 3]>,
    /// Of the arc, and of the whole edge, run or curve, that it is on.
    radius: Option<f64>,
    length: Option<f64>,
    distance: f64,
    position: [f64; 2],
    pixels: f64,
    #[serde(skip)]
    pub(super) snapped: Snapped,
}

/// In the file's numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Element {
    kind: &'static str,
    face: Option<u32>,
    edge: Option<[u32; 2]>,
    vertex: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cap: bool,
    /// Tells apart those that have no number.
    #[serde(skip)]
    place: [u64; 4],
}

impl<'a> SnapReport<'a> {
    pub(super) fn new(model: &'a Model, snapped: Snapped) -> Self {
        let number = |vertex| model.vertex_number(snapped.object, vertex);
        let of_kind = |kind| Element { kind, ..Element::default() };
        let at_point = |kind| {
            let radius = if let Feature::Center { radius, .. } = snapped.feature { radius } else { 0.0 };
            let [x, y, z] = snapped.point;
            Element { place: [x, y, z, radius].map(f64::to_bits), ..of_kind(kind) }
        };
        let (element, normal) = match snapped.feature {
            Feature::Vertex(vertex) => (Element { vertex: Some(number(vertex)), ..of_kind("vertex") }, None),
            Feature::Marker => (of_kind("marker"), None),
            Feature::Midpoint(ends) => {
                (Element { edge: Some(ends.map(number)), ..of_kind("midpoint") }, None)
            }
            Feature::Edge(ends) => (Element { edge: Some(ends.map(number)), ..of_kind("edge") }, None),
            Feature::Surface { face, normal, .. } => {
                let face = face.map(|face| model.face_number(snapped.object, face));
                (Element { face, ..of_kind("face") }, Some(normal))
            }
            Feature::Corner { vertex, .. } => {
                (Element { vertex: vertex.map(number), ..at_point("corner") }, None)
            }
            Feature::Intersection { edge, .. } => {
                (Element { edge: Some(edge.map(number)), ..at_point("intersection") }, None)
            }
            Feature::ApparentIntersection { edge, .. } => {
                (Element { edge: Some(edge.map(number)), ..at_point("apparent-intersection") }, None)
            }
            Feature::Center { normal, .. } => (at_point("centre"), Some(normal)),
            Feature::Perpendicular(ends) => {
                (Element { edge: Some(ends.map(number)), ..of_kind("perpendicular") }, None)
            }
            Feature::FaceCenter { face, normal, .. } => {
                let face = face.map(|face| model.face_number(snapped.object, face));
                (Element { face, ..at_point("face-centre") }, Some(normal))
            }
            _ => (of_kind("other"), None),
        };
        // The numbers on the outline of a cut are not the file's.
        let element = match snapped.section {
            Some(_) => Element { cap: true, ..at_point(element.kind) },
            None => element,
        };
        let curve = curve_of(model.scene(), &snapped);
        let Snapped { object, point, distance, position, pixels, .. } = snapped;
        Self {
            object: ObjectName::new(model, object),
            element,
            point,
            normal,
            radius: curve.as_ref().and_then(|curve| curve.circle).map(|circle| circle.radius),
            length: curve.map(|curve| curve.length),
            distance,
            position,
            pixels,
            snapped,
        }
    }

    /// The same for a vertex or an edge that an object's faces and lines share.
    pub(super) fn identity(&self, model: &Model) -> (ObjectId, Element) {
        (model.owner(self.snapped.object), self.element)
    }

    pub(super) fn cells(&self, rounding: Rounding) -> Vec<String> {
        let [name, id] = self.object.cells();
        let [x, y, z] = self.point.map(|x| rounding.length(x));
        let Element { kind, face, edge, vertex, cap, .. } = self.element;
        let kind = if cap { format!("cap's {kind}") } else { kind.into() };
        let element = match (face.or(vertex), edge) {
            (Some(number), _) => format!("{kind} {number}"),
            (_, Some([from, to])) => format!("{kind} {from}-{to}"),
            _ => self
                .radius
                .map_or(kind.clone(), |radius| format!("{kind}, radius {}", rounding.length(radius))),
        };
        vec![name, id, element, format!("{:.1}", self.pixels), rounding.length(self.distance), x, y, z]
    }
}

/// The edge, run or arc of a snap that is on just one.
fn curve_of(scene: &Scene, snapped: &Snapped) -> Option<Curve> {
    let is_on_one = matches!(
        snapped.feature,
        Feature::Edge(_) | Feature::Midpoint(_) | Feature::Perpendicular(_) | Feature::Center { .. }
    );
    is_on_one.then(|| snapped.curves(scene).pop())?
}
