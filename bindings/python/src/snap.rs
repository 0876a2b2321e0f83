//! Snaps and clicks.

use pick3d::{Curve, Feature, Scene, Snap, Snapped, Target};
use pyo3::prelude::*;

use crate::arrays::{Array, Rows};
use crate::batch::answer_rows;
use crate::error::{Error, Result};
use crate::names::choose;
use crate::run::Work;
use crate::scene::SceneCell;
use crate::settings::Settings;
use crate::view::Camera;

crate::export!(snap);

/// In the order of `_KINDS` in `_hits.py`, which also has a marker and, last, nothing.
const KINDS: [(&str, Snap); 10] = [
    ("vertex", Snap::VERTEX),
    ("midpoint", Snap::MIDPOINT),
    ("edge", Snap::EDGE),
    ("face", Snap::FACE),
    ("corner", Snap::CORNER),
    ("intersection", Snap::INTERSECTION),
    ("apparent_intersection", Snap::APPARENT_INTERSECTION),
    ("center", Snap::CENTER),
    ("face_center", Snap::FACE_CENTER),
    ("perpendicular", Snap::PERPENDICULAR),
];

/// Flat columns, with all bits set or NaN for what a row lacks.
#[derive(IntoPyObject)]
struct SnapColumns {
    kind: Array<i64>,
    object: Array<i64>,
    tag: Array<u64>,
    group: Array<u32>,
    point: Array<f64>,
    distance: Array<f64>,
    position: Array<f64>,
    pixels: Array<f64>,
    vertex: Array<i64>,
    edge: Array<i64>,
    face: Array<i64>,
    normal: Array<f64>,
    length: Array<f64>,
    radius: Array<f64>,
}

#[derive(Default)]
struct Row {
    snapped: Option<Snapped>,
    /// Into `KINDS`, or one past them for a marker.
    kind: Option<u32>,
    vertex: Option<u32>,
    edge: Option<[u32; 2]>,
    face: Option<u32>,
    normal: Option<[f64; 3]>,
    length: Option<f64>,
    radius: Option<f64>,
}

impl Row {
    fn new(scene: &Scene, snapped: Snapped) -> Self {
        let of = |kind| {
            let kind = KINDS.iter().position(|it| Some(it.1) == kind).unwrap_or(KINDS.len());
            Self { snapped: Some(snapped), kind: Some(kind as u32), ..Self::default() }
        };
        let on_curve = |kind, edge| {
            let curve: Option<Curve> = snapped.curves(scene).pop();
            let radius = curve.as_ref().and_then(|curve| curve.circle).map(|circle| circle.radius);
            Self { edge, radius, length: curve.map(|curve| curve.length), ..of(Some(kind)) }
        };
        let on_face = |kind, face, normal| Self { face, normal: Some(normal), ..of(Some(kind)) };
        let row = match snapped.feature {
            Feature::Vertex(vertex) => Self { vertex: Some(vertex), ..of(Some(Snap::VERTEX)) },
            Feature::Corner { vertex, .. } => Self { vertex, ..of(Some(Snap::CORNER)) },
            Feature::Midpoint(edge) => on_curve(Snap::MIDPOINT, Some(edge)),
            Feature::Edge(edge) => on_curve(Snap::EDGE, Some(edge)),
            Feature::Perpendicular(edge) => on_curve(Snap::PERPENDICULAR, Some(edge)),
            Feature::Center { normal, radius, .. } => {
                Self { normal: Some(normal), radius: Some(radius), ..on_curve(Snap::CENTER, None) }
            }
            Feature::Intersection { edge, .. } => Self { edge: Some(edge), ..of(Some(Snap::INTERSECTION)) },
            Feature::ApparentIntersection { edge, .. } => {
                Self { edge: Some(edge), ..of(Some(Snap::APPARENT_INTERSECTION)) }
            }
            Feature::Surface { face, normal, .. } => on_face(Snap::FACE, face, normal),
            Feature::FaceCenter { face, normal, .. } => on_face(Snap::FACE_CENTER, face, normal),
            _ => of(None),
        };
        // The numbers on the outline of a cut are not the mesh's.
        if snapped.section.is_some() { Self { vertex: None, edge: None, face: None, ..row } } else { row }
    }
}

/// With no `kinds`, it is a click.
#[pyfunction]
fn snap(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    camera: &Camera,
    cursors: Rows,
    radius: f64,
    kinds: Option<Vec<String>>,
) -> Result<SnapColumns> {
    let (cursors, kinds) = (cursors.reader()?, kinds.as_deref().map(union).transpose()?);
    scene.query(py, Work::of_rows(cursors.count), (&camera.0, settings), |query, content, interrupt| {
        let rows = answer_rows([cursors], interrupt, |_, [cursor], rows: &mut Vec<_>| {
            let snapped = match kinds {
                Some(kinds) => query.snap(cursor, radius, kinds)?,
                None => query.click(cursor, radius)?,
            };
            rows.push(snapped.map_or_else(Row::default, |snapped| Row::new(content.scene(), snapped)));
            Ok(())
        })?;
        let index = |index: Option<u32>| [index.map_or(-1, i64::from)];
        Ok(SnapColumns {
            kind: rows.column(|row| index(row.kind)),
            object: rows.column(|row| [row.snapped.map_or(-1, |it| it.object.to_bits() as i64)]),
            tag: rows.column(|row| [row.snapped.map_or(0, |it| it.tag)]),
            group: rows.column(|row| {
                [row.snapped.and_then(|it| it.element(content.scene(), Target::Group)).unwrap_or(u32::MAX)]
            }),
            point: rows.column(|row| row.snapped.map_or([f64::NAN; 3], |it| it.point)),
            distance: rows.column(|row| [row.snapped.map_or(f64::INFINITY, |it| it.distance)]),
            position: rows.column(|row| row.snapped.map_or([f64::NAN; 2], |it| it.position)),
            pixels: rows.column(|row| [row.snapped.map_or(f64::INFINITY, |it| it.pixels)]),
            vertex: rows.column(|row| index(row.vertex)),
            edge: rows.column(|row| row.edge.map_or([-1; 2], |ends| ends.map(i64::from))),
            face: rows.column(|row| index(row.face)),
            normal: rows.column(|row| row.normal.unwrap_or([f64::NAN; 3])),
            length: rows.column(|row| [row.length.unwrap_or(f64::NAN)]),
            radius: rows.column(|row| [row.radius.unwrap_or(f64::NAN)]),
        })
    })
}

fn union(names: &[String]) -> Result<Snap> {
    let kinds = names.iter().map(|name| choose("a kind", name, &KINDS));
    kinds.reduce(|all, kind| Ok(all? | kind?)).unwrap_or_else(|| Err(Error::value("kinds must not be empty")))
}
