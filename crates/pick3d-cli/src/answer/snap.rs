//! What a position snapped to, or a click took.

use pick3d::{Feature, ObjectId, Snapped};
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
}

impl<'a> SnapReport<'a> {
    pub(super) fn new(model: &'a Model, snapped: Snapped) -> Self {
        let number = |vertex| model.vertex_number(snapped.object, vertex);
        let of_kind = |kind| Element { kind, ..Element::default() };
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
            _ => (of_kind("other"), None),
        };
        let Snapped { object, point, distance, position, pixels, .. } = snapped;
        Self {
            object: ObjectName::new(model, object),
            element,
            point,
            normal,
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
        let Element { kind, face, edge, vertex } = self.element;
        let element = match (face.or(vertex), edge) {
            (Some(number), _) => format!("{kind} {number}"),
            (_, Some([from, to])) => format!("{kind} {from}-{to}"),
            _ => kind.into(),
        };
        vec![name, id, element, format!("{:.1}", self.pixels), rounding.length(self.distance), x, y, z]
    }
}
