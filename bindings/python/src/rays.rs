//! Rays, in the world and under cursors.

use pick3d::{Hit, Ray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, Columns, Rows};
use crate::batch::{Answers, answer_rows};
use crate::error::Result;
use crate::run::Work;
use crate::scene::SceneCell;
use crate::settings::Settings;
use crate::view::Camera;

crate::export!(cast, cast_all, cast_any, pick, pick_all);

/// Origins, directions and the length.
pub(crate) type Rays<'py> = (Rows<'py>, Rows<'py>, f64);

#[pyfunction]
fn cast(py: Python<'_>, scene: &SceneCell, settings: &Settings, rays: Rays, mut out: Columns) -> Result<()> {
    let (origins, directions, length, out) = (rays.0.strided()?, rays.1.strided()?, rays.2, out.borrow()?);
    scene.query_world(py, Work::of_rows(rays.0.count()), settings, |query, _| {
        Ok(query.cast_into(origins, directions, length, out)?)
    })
}

#[pyfunction]
fn cast_all<'py>(
    py: Python<'py>,
    scene: &SceneCell,
    settings: &Settings,
    rays: Rays,
    fields: Vec<String>,
) -> Result<Listed<'py>> {
    let (inputs, length) = ([rays.0.reader()?, rays.1.reader()?], rays.2);
    let hits = scene.query_world(py, Work::of_rows(rays.0.count()), settings, |query, interrupt| {
        answer_rows(inputs, interrupt, |row, [origin, direction], hits| {
            let ray = Ray::new(origin, direction)?.with_length(length)?;
            hits.extend(query.cast_all(&ray).into_iter().map(|hit| (row, hit)));
            Ok(())
        })
    })?;
    listed(py, &hits, &fields)
}

#[pyfunction]
fn cast_any(py: Python<'_>, scene: &SceneCell, settings: &Settings, rays: Rays) -> Result<Array<bool>> {
    let (inputs, length) = ([rays.0.reader()?, rays.1.reader()?], rays.2);
    scene.query_world(py, Work::of_rows(rays.0.count()), settings, |query, interrupt| {
        let answers = answer_rows(inputs, interrupt, |_, [origin, direction], answers| {
            Ray::new(origin, direction)?.with_length(length).map(|ray| answers.push(query.cast_any(&ray)))
        });
        Ok(answers?.column(|&is_hit| [is_hit]))
    })
}

#[pyfunction]
fn pick(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    camera: &Camera,
    cursors: Rows,
    mut out: Columns,
) -> Result<()> {
    let (work, cursors, out) = (Work::of_rows(cursors.count()), cursors.strided()?, out.borrow()?);
    scene.query(py, work, (&camera.0, settings), |query, _, _| Ok(query.pick_into(cursors, out)?))
}

#[pyfunction]
fn pick_all<'py>(
    py: Python<'py>,
    scene: &SceneCell,
    settings: &Settings,
    camera: &Camera,
    cursors: Rows,
    fields: Vec<String>,
) -> Result<Listed<'py>> {
    let cursors = cursors.reader()?;
    let hits =
        scene.query(py, Work::of_rows(cursors.count), (&camera.0, settings), |query, _, interrupt| {
            answer_rows([cursors], interrupt, |row, [cursor], hits| {
                query.pick_all(cursor).map(|all| hits.extend(all.into_iter().map(|hit| (row, hit))))
            })
        })?;
    listed(py, &hits, &fields)
}

/// Each hit's row, and flat columns by their names.
type Listed<'py> = (Array<i64>, Bound<'py, PyDict>);

/// What a hit lacks is marked as in [`pick3d::HitColumns`].
fn listed<'py>(py: Python<'py>, hits: &Answers<(usize, Hit)>, fields: &[String]) -> Result<Listed<'py>> {
    let columns = PyDict::new(py);
    macro_rules! columns {
        ($hit:ident => $($name:literal: $numbers:expr,)*) => {
            $(if fields.iter().any(|field| field == $name) {
                columns.set_item($name, py.detach(|| hits.column(|(_, $hit)| $numbers)))?;
            })*
        };
    }
    columns! { hit =>
        "object": [hit.object.to_bits()],
        "tag": [hit.tag],
        "distance": [hit.distance],
        "point": hit.point,
        "normal": hit.normal,
        "face": [hit.face.unwrap_or(u32::MAX)],
        "vertices": hit.vertices.unwrap_or([u32::MAX; 3]),
        "barycentric": hit.barycentric.unwrap_or([f64::NAN; 3]),
        "group": [hit.group.unwrap_or(u32::MAX)],
        "section": [hit.section.unwrap_or(u32::MAX)],
    }
    Ok((py.detach(|| hits.column(|&(row, _)| [row as i64])), columns))
}
