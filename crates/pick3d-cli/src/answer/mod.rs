//! The answer to one position or ray, in the file's own names and numbers.

mod explanation;
mod hit;
mod object_name;
mod proximity;
mod snap;
mod surface;

use std::collections::HashSet;

use pick3d::{Explanation, Hit, ObjectId, Snapped, Surface};
use pick3d_io::Model;
use serde::Serialize;

use self::explanation::ExplanationReport;
use self::hit::HitReport;
pub(crate) use self::object_name::{ObjectName, object_cells};
pub(crate) use self::proximity::{GapAnswer, ProximityAnswer};
use self::snap::SnapReport;
use crate::arguments::PickInput;
use crate::output::{Column, Report, Rounding, Text};

#[derive(Serialize)]
pub(crate) struct Answer<'a> {
    #[serde(flatten)]
    input: InputReport,
    hits: Results<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<ExplanationReport<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum InputReport {
    At([f64; 2]),
    Ray { origin: [f64; 3], direction: [f64; 3] },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Results<'a> {
    Hits(Vec<HitReport<'a>>),
    Snaps(Vec<SnapReport<'a>>),
}

impl From<PickInput> for InputReport {
    fn from(input: PickInput) -> Self {
        match input {
            PickInput::Screen(position) => Self::At(position),
            PickInput::World(ray) => Self::Ray { origin: ray.origin(), direction: ray.direction() },
        }
    }
}

impl<'a> Answer<'a> {
    pub(crate) fn of_ray(
        model: &'a Model,
        input: PickInput,
        hits: Vec<(Hit, Option<Surface>)>,
        explanation: Option<Explanation>,
    ) -> Self {
        Self {
            input: input.into(),
            hits: Results::Hits(
                hits.into_iter().map(|(hit, surface)| HitReport::new(model, hit, surface)).collect(),
            ),
            explain: explanation.map(|explanation| ExplanationReport::new(model, &explanation)),
        }
    }

    pub(crate) fn of_snap(model: &'a Model, input: PickInput, snaps: Vec<Snapped>) -> Self {
        let mut listed = HashSet::new();
        let reports = snaps.into_iter().map(|snapped| SnapReport::new(model, snapped));
        let reports = reports.filter(|report| listed.insert(report.identity(model)));
        Self { input: input.into(), hits: Results::Snaps(reports.collect()), explain: None }
    }

    pub(crate) fn hits(&self) -> impl Iterator<Item = Hit> {
        let reports = if let Results::Hits(reports) = &self.hits { &reports[..] } else { &[] };
        reports.iter().map(|report| report.hit)
    }

    /// The faces of the hits' surfaces, in the scene's numbers.
    pub(crate) fn surface_faces(&self) -> impl Iterator<Item = (ObjectId, u32)> {
        let reports = if let Results::Hits(reports) = &self.hits { &reports[..] } else { &[] };
        reports.iter().flat_map(|report| report.surface_faces.iter().map(|&face| (report.hit.object, face)))
    }

    pub(crate) fn snaps(&self) -> impl Iterator<Item = Snapped> {
        let reports = if let Results::Snaps(reports) = &self.hits { &reports[..] } else { &[] };
        reports.iter().map(|report| report.snapped)
    }
}

impl Report for Answer<'_> {
    fn describe(&self, text: &mut Text, rounding: Rounding) {
        let (hit_columns, label) = match self.input {
            InputReport::At([x, y]) => (const { &hit::columns("at") }, format!("{x},{y}")),
            InputReport::Ray { origin, .. } => (const { &hit::columns("ray from") }, rounding.point(origin)),
        };
        let (columns, mut rows): (&[Column], Vec<_>) = match &self.hits {
            Results::Hits(hits) => (hit_columns, hits.iter().map(|hit| hit.cells(rounding)).collect()),
            Results::Snaps(snaps) => (snap::COLUMNS, snaps.iter().map(|snap| snap.cells(rounding)).collect()),
        };
        if rows.is_empty() {
            rows.push(vec!["(nothing)".into()]);
        }
        for cells in rows {
            text.row(columns, [label.clone()].into_iter().chain(cells));
        }
        if let Some(explanation) = &self.explain {
            explanation.describe(text, rounding);
        }
    }
}
