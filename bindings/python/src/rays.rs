//! Rays, in the world and under cursors.

use numpy::PyArray1;
use pick3d::{Hit, Ray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, Columns, Rows};
use crate::batch::{Answers, Gathered, answer_rows};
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
    let (inputs, length, wanted) = ([rays.0.reader()?, rays.1.reader()?], rays.2, Wanted::of(&fields));
    let hits = scene.query_world(py, Work::of_rows(rays.0.count()), settings, |query, interrupt| {
        answer_rows(inputs, interrupt, |row, [origin, direction], hits| {
            let ray = Ray::new(origin, direction)?.with_length(length)?;
            wanted.add(hits, row, &query.cast_all(&ray));
            Ok(())
        })
    })?;
    wanted.listed(py, &hits)
}

#[pyfunction]
fn cast_any(py: Python<'_>, scene: &SceneCell, settings: &Settings, rays: Rays) -> Result<Array<bool>> {
    let (inputs, length) = ([rays.0.reader()?, rays.1.reader()?], rays.2);
    scene.query_world(py, Work::of_rows(rays.0.count()), settings, |query, interrupt| {
        let answers = answer_rows(inputs, interrupt, |_, [origin, direction], answers: &mut Vec<_>| {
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
    let (cursors, wanted) = (cursors.reader()?, Wanted::of(&fields));
    let hits =
        scene.query(py, Work::of_rows(cursors.count), (&camera.0, settings), |query, _, interrupt| {
            answer_rows([cursors], interrupt, |row, [cursor], hits| {
                query.pick_all(cursor).map(|all| wanted.add(hits, row, &all))
            })
        })?;
    wanted.listed(py, &hits)
}

/// Each hit's row, and flat columns by their names.
type Listed<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyDict>);

macro_rules! hit_lists {
    ($hit:ident => $($field:ident: $number:ty = $numbers:expr,)*) => {
        /// Hits, as flat columns of only the fields that are wanted. What a hit lacks is marked as in [`pick3d::HitColumns`].
        #[derive(Default)]
        struct HitLists {
            rows: Vec<i64>,
            $($field: Vec<$number>,)*
        }

        impl Gathered for HitLists {
            fn bytes(&self) -> usize {
                self.rows.bytes() $(+ self.$field.bytes())*
            }
        }

        struct Wanted {
            $($field: bool,)*
        }

        impl Wanted {
            fn of(fields: &[String]) -> Self {
                Self { $($field: fields.iter().any(|field| field == stringify!($field)),)* }
            }

            fn add(&self, lists: &mut HitLists, row: usize, hits: &[Hit]) {
                for $hit in hits {
                    lists.rows.push(row as i64);
                    $(if self.$field {
                        lists.$field.extend($numbers);
                    })*
                }
            }

            fn listed<'py>(&self, py: Python<'py>, hits: &Answers<HitLists>) -> Result<Listed<'py>> {
                let columns = PyDict::new(py);
                $(if self.$field {
                    columns.set_item(stringify!($field), hits.joined(py, |lists| &lists.$field)?)?;
                })*
                Ok((hits.joined(py, |lists| &lists.rows)?, columns))
            }
        }
    };
}

hit_lists! { hit =>
    object: u64 = [hit.object.to_bits()],
    tag: u64 = [hit.tag],
    distance: f64 = [hit.distance],
    point: f64 = hit.point,
    normal: f64 = hit.normal,
    face: u32 = [hit.face.unwrap_or(u32::MAX)],
    vertices: u32 = hit.vertices.unwrap_or([u32::MAX; 3]),
    barycentric: f64 = hit.barycentric.unwrap_or([f64::NAN; 3]),
    group: u32 = [hit.group.unwrap_or(u32::MAX)],
    section: u32 = [hit.section.unwrap_or(u32::MAX)],
}
