//! Nearest points, the contacts of moving balls, and gaps.

use pick3d::{ProximityHit, Ray, Separation};
use pick3d_io::Model;
use serde::Serialize;

use super::object_name::ObjectName;
use crate::output::Column::{Left, Right};
use crate::output::{Column, Report, Rounding, Text};

const fn columns(label: &'static str) -> [Column; 8] {
    [
        Left(label),
        Left("object"),
        Right("id"),
        Left("element"),
        Right("distance"),
        Right("x"),
        Right("y"),
        Right("z"),
    ]
}

#[derive(Serialize)]
pub(crate) struct ProximityAnswer<'a> {
    #[serde(flatten)]
    input: Input,
    hits: Vec<PointReport<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Point([f64; 3]),
    Ray { origin: [f64; 3], direction: [f64; 3] },
}

/// All are null if one of the objects has nothing to measure to.
#[derive(Serialize)]
pub(crate) struct GapAnswer<'a> {
    distance: Option<f64>,
    points: Option<[[f64; 3]; 2]>,
    from: Option<PointReport<'a>>,
    to: Option<PointReport<'a>>,
}

#[derive(Serialize)]
struct PointReport<'a> {
    #[serde(flatten)]
    object: ObjectName<'a>,
    face: Option<u32>,
    edge: Option<[u32; 2]>,
    vertex: Option<u32>,
    group: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cap: bool,
    point: [f64; 3],
    normal: Option<[f64; 3]>,
    distance: f64,
}

impl<'a> PointReport<'a> {
    fn new(model: &'a Model, hit: ProximityHit) -> Self {
        let number = |vertex| model.vertex_number(hit.object, vertex);
        let ends = hit.edge.map(|ends| ends.map(number));
        Self {
            object: ObjectName::new(model, hit.object),
            face: hit.face.map(|face| model.face_number(hit.object, face)),
            edge: ends.map(|[a, b]| [a.min(b), a.max(b)]),
            vertex: hit.vertex.map(number),
            group: hit.group,
            cap: hit.section.is_some(),
            point: hit.point,
            normal: hit.normal,
            distance: hit.distance,
        }
    }

    fn cells(&self, label: String, rounding: Rounding) -> [String; 8] {
        let [name, id] = self.object.cells();
        let [x, y, z] = self.point.map(|x| rounding.length(x));
        let element = match (self.face, self.edge, self.vertex) {
            (Some(face), ..) => format!("face {face}"),
            (_, Some([from, to]), _) => format!("edge {from}-{to}"),
            (.., Some(vertex)) => format!("vertex {vertex}"),
            _ => if self.cap { "cap" } else { "-" }.into(),
        };
        [label, name, id, element, rounding.length(self.distance), x, y, z]
    }
}

impl<'a> ProximityAnswer<'a> {
    pub(crate) fn of_point(model: &'a Model, point: [f64; 3], hits: Vec<ProximityHit>) -> Self {
        Self {
            input: Input::Point(point),
            hits: hits.into_iter().map(|hit| PointReport::new(model, hit)).collect(),
        }
    }

    pub(crate) fn of_sweep(model: &'a Model, ray: Ray, hit: Option<ProximityHit>) -> Self {
        let input = Input::Ray { origin: ray.origin(), direction: ray.direction() };
        Self { input, hits: Vec::from_iter(hit.map(|hit| PointReport::new(model, hit))) }
    }
}

impl Report for ProximityAnswer<'_> {
    fn describe(&self, text: &mut Text, rounding: Rounding) {
        let (columns, label) = match self.input {
            Input::Point(point) => (const { &columns("point") }, rounding.point(point)),
            Input::Ray { origin, .. } => (const { &columns("ray from") }, rounding.point(origin)),
        };
        self.hits.iter().for_each(|hit| text.row(columns, hit.cells(label.clone(), rounding)));
        if self.hits.is_empty() {
            text.row(columns, [label, "(nothing)".into()]);
        }
    }
}

impl<'a> GapAnswer<'a> {
    pub(crate) fn new(model: &'a Model, gap: Option<Separation>) -> Self {
        Self {
            distance: gap.map(|gap| gap.distance),
            points: gap.map(|gap| [gap.from.point, gap.to.point]),
            from: gap.map(|gap| PointReport::new(model, gap.from)),
            to: gap.map(|gap| PointReport::new(model, gap.to)),
        }
    }
}

impl Report for GapAnswer<'_> {
    fn describe(&self, text: &mut Text, rounding: Rounding) {
        const COLUMNS: &[Column] = &columns("end");
        for (label, end) in [("from", &self.from), ("to", &self.to)] {
            match end {
                Some(end) => text.row(COLUMNS, end.cells(label.into(), rounding)),
                None => text.row(COLUMNS, [label.into(), "(nothing)".into()]),
            }
        }
    }
}
