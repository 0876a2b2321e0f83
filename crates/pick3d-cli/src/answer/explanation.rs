//! Why a ray hit what it did.

use pick3d::{Explanation, Outcome};
use pick3d_io::Model;
use serde::Serialize;

use super::object_name::ObjectName;
use crate::output::Column::{Left, Right};
use crate::output::{Column, Rounding, Text};

#[derive(Serialize)]
pub(super) struct ExplanationReport<'a> {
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

impl<'a> ExplanationReport<'a> {
    pub(super) fn new(model: &'a Model, explanation: &Explanation) -> Self {
        let candidates = explanation.candidates.iter().map(|candidate| {
            let (outcome, reason) = match candidate.outcome {
                Outcome::Hit => ("hit", "the nearest along the ray"),
                Outcome::Behind => ("behind", "another object is hit first"),
                Outcome::Missed => ("missed", "the ray meets only its bounds"),
                Outcome::Culled => ("culled", "the ray meets only its back faces"),
                Outcome::Sectioned => ("clipped", "the ray meets only what a section plane cuts away"),
                Outcome::CutOut => ("cut-out", "the ray passes through a transparent texel"),
                Outcome::Locked => ("locked", "it cannot be selected, but hides what is behind it"),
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

    pub(super) fn describe(&self, text: &mut Text, rounding: Rounding) {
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
