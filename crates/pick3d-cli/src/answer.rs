//! The answer to one probe, in the file's own names and numbers.

use pick3d::{Explanation, Hit, ObjectId, Outcome, Side};
use pick3d_io::Model;
use serde::Serialize;

use crate::arguments::Probe;
use crate::output::Column::{Left, Right};
use crate::output::{Column, Report, Rounding, Text};

#[derive(Serialize)]
pub(crate) struct Answer<'a> {
    #[serde(flatten)]
    place: Place,
    hits: Vec<HitReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<ExplanationReport<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    At([f64; 2]),
    Ray { origin: [f64; 3], direction: [f64; 3] },
}

#[derive(Serialize)]
struct HitReport<'a> {
    #[serde(flatten)]
    object: ObjectName<'a>,
    face: Option<u32>,
    point: [f64; 3],
    normal: [f64; 3],
    distance: f64,
    side: &'static str,
    vertices: Option<[u32; 3]>,
    barycentric: Option<[f64; 3]>,
    #[serde(skip)]
    hit: Hit,
}

#[derive(Serialize)]
struct ExplanationReport<'a> {
    candidates: Vec<CandidateReport<'a>>,
    nodes_visited: usize,
    triangles_tested: usize,
}

#[derive(Serialize)]
struct CandidateReport<'a> {
    #[serde(flatten)]
    object: ObjectName<'a>,
    outcome: &'static str,
    distance: Option<f64>,
    #[serde(skip)]
    reason: &'static str,
}

/// Names may be empty or repeat, so an object also has a number.
#[derive(Serialize)]
pub(crate) struct ObjectName<'a> {
    object: &'a str,
    id: usize,
}

impl<'a> ObjectName<'a> {
    pub(crate) fn new(model: &'a Model, id: ObjectId) -> Self {
        Self { object: model.scene().object(id).map_or("", |object| object.name()), id: id.index() }
    }

    /// The name and the number, for a table.
    pub(crate) fn cells(&self) -> [String; 2] {
        [if self.object.is_empty() { "(unnamed)" } else { self.object }.to_owned(), self.id.to_string()]
    }
}

impl From<Probe> for Place {
    fn from(probe: Probe) -> Self {
        match probe {
            Probe::Screen(position) => Self::At(position),
            Probe::World(ray) => Self::Ray { origin: ray.origin(), direction: ray.direction() },
        }
    }
}

impl<'a> HitReport<'a> {
    fn new(model: &'a Model, hit: Hit) -> Self {
        Self {
            object: ObjectName::new(model, hit.object),
            face: hit.face.map(|face| model.face_number(hit.object, face)),
            point: hit.point,
            normal: hit.normal,
            distance: hit.distance,
            side: if hit.side == Side::Front { "front" } else { "back" },
            vertices: hit
                .vertices
                .map(|corners| corners.map(|vertex| model.vertex_number(hit.object, vertex))),
            barycentric: hit.barycentric,
            hit,
        }
    }

    fn cells(&self, rounding: Rounding) -> impl Iterator<Item = String> {
        let [name, id] = self.object.cells();
        let [x, y, z] = self.point.map(|x| rounding.length(x));
        let face = self.face.map_or("-".into(), |face| face.to_string());
        let normal = Rounding::direction(self.normal);
        [name, id, face, rounding.length(self.distance), x, y, z, normal, self.side.into()].into_iter()
    }
}

impl<'a> ExplanationReport<'a> {
    fn new(model: &'a Model, explanation: &Explanation) -> Self {
        let candidates = explanation.candidates.iter().map(|candidate| {
            let (outcome, reason) = match candidate.outcome {
                Outcome::Hit => ("hit", "the nearest along the ray"),
                Outcome::Behind => ("behind", "another object is hit first"),
                Outcome::Missed => ("missed", "the ray meets only its bounds"),
                Outcome::Culled => ("culled", "the ray meets only its back faces"),
                Outcome::Filtered => ("filtered", "it is hidden or left out"),
                _ => ("other", ""),
            };
            let object = ObjectName::new(model, candidate.object);
            CandidateReport { object, outcome, distance: candidate.distance, reason }
        });
        Self {
            candidates: candidates.collect(),
            nodes_visited: explanation.nodes_visited,
            triangles_tested: explanation.triangles_tested,
        }
    }

    fn describe(&self, text: &mut Text, rounding: Rounding) {
        const COLUMNS: &[Column] = &[Left("candidate"), Right("id"), Right("distance"), Left("outcome")];
        text.line("");
        for candidate in &self.candidates {
            let [name, id] = candidate.object.cells();
            let distance = candidate.distance.map_or("-".into(), |distance| rounding.length(distance));
            text.row(COLUMNS, [name, id, distance, format!("{}: {}", candidate.outcome, candidate.reason)]);
        }
        if self.candidates.is_empty() {
            text.line("The ray meets no object's bounds.");
        }
        text.line(&format!(
            "nodes visited: {}, triangles tested: {}",
            self.nodes_visited, self.triangles_tested
        ));
        text.line("");
    }
}

impl<'a> Answer<'a> {
    pub(crate) fn new(
        model: &'a Model,
        probe: Probe,
        hits: Vec<Hit>,
        explanation: Option<Explanation>,
    ) -> Self {
        Self {
            place: probe.into(),
            hits: hits.into_iter().map(|hit| HitReport::new(model, hit)).collect(),
            explain: explanation.map(|explanation| ExplanationReport::new(model, &explanation)),
        }
    }

    pub(crate) fn hits(&self) -> impl Iterator<Item = &Hit> {
        self.hits.iter().map(|report| &report.hit)
    }
}

const fn hit_columns(place: &'static str) -> [Column; 10] {
    [
        Left(place),
        Left("object"),
        Right("id"),
        Right("face"),
        Right("distance"),
        Right("x"),
        Right("y"),
        Right("z"),
        Right("normal"),
        Left("side"),
    ]
}

impl Report for Answer<'_> {
    fn describe(&self, text: &mut Text, rounding: Rounding) {
        let (columns, place) = match self.place {
            Place::At([x, y]) => (const { &hit_columns("at") }, format!("{x},{y}")),
            Place::Ray { origin, .. } => (const { &hit_columns("ray from") }, rounding.point(origin)),
        };
        for hit in &self.hits {
            text.row(columns, [place.clone()].into_iter().chain(hit.cells(rounding)));
        }
        if self.hits.is_empty() {
            text.row(columns, [place, "(nothing)".into()]);
        }
        if let Some(explanation) = &self.explain {
            explanation.describe(text, rounding);
        }
    }
}
