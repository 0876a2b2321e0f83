//! Nearest points, distances and moving balls.

use numpy::PyReadwriteArray1;
use pick3d::ObjectId;
use pyo3::prelude::*;

use crate::arrays::{Columns, Rows};
use crate::error::{Error, Result};
use crate::rays::Rays;
use crate::run::Work;
use crate::scene::SceneCell;
use crate::settings::Settings;

crate::export!(nearest, nearest_points, contains, sweep, distance);

#[pyfunction]
fn nearest(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    points: Rows,
    limit: f64,
    signed: bool,
    mut out: Columns,
) -> Result<()> {
    let (work, points, out) = (Work::of_rows(points.count()), points.strided()?, out.borrow()?);
    scene.query_world(py, work, settings, |query, _| match signed {
        true => Ok(query.signed_distance_into(points, limit, out)?),
        false => Ok(query.nearest_into(points, limit, out)?),
    })
}

#[pyfunction]
fn nearest_points(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    points: Rows,
    count: usize,
    limit: f64,
    mut out: Columns,
) -> Result<()> {
    let work = Work::of_rows(points.count().saturating_mul(count));
    let (points, out) = (points.strided()?, out.borrow()?);
    scene.query_world(
        py,
        work,
        settings,
        |query, _| Ok(query.nearest_points_into(points, count, limit, out)?),
    )
}

#[pyfunction]
fn contains(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    points: Rows,
    mut out: PyReadwriteArray1<bool>,
) -> Result<()> {
    let (work, points) = (Work::of_rows(points.count()), points.strided()?);
    let out = out.as_slice_mut().map_err(Error::value)?;
    scene.query_world(py, work, settings, |query, _| Ok(query.contains_into(points, out)?))
}

#[pyfunction]
fn sweep(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    rays: Rays,
    radius: f64,
    half_angle: f64,
    mut out: Columns,
) -> Result<()> {
    let (origins, directions, length, out) = (rays.0.strided()?, rays.1.strided()?, rays.2, out.borrow()?);
    scene.query_world(py, Work::of_rows(rays.0.count()), settings, |query, _| {
        Ok(query.sweep_cone_into(origins, directions, length, radius, half_angle.to_radians(), out)?)
    })
}

/// The distance, and each end's object and point.
type Gap = (f64, [u64; 2], [[f64; 3]; 2]);

#[pyfunction]
fn distance(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    objects: [u64; 2],
    limit: f64,
) -> Result<Option<Gap>> {
    let [from, to] = objects.map(ObjectId::from_bits);
    let gap =
        scene.query_world(py, Work::Brief, settings, |query, _| Ok(query.distance(from, to, limit)?))?;
    Ok(gap.map(|gap| {
        let ends = [gap.from, gap.to];
        (gap.distance, ends.map(|end| end.object.to_bits()), ends.map(|end| end.point))
    }))
}
