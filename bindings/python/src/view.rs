//! A camera. Matrices come as four columns.

use pick3d::{DepthRange, Lens, View};
use pyo3::prelude::*;

use crate::arrays::{Array, Rows};
use crate::batch::answer_rows;
use crate::error::Result;
use crate::names::choose;
use crate::run::{Work, released};

type Matrix = [[f64; 4]; 4];

#[pyclass(frozen, module = "pick3d._pick3d")]
pub(crate) struct Camera(pub(crate) View);

#[pymethods]
impl Camera {
    #[staticmethod]
    fn look_at(
        pose: [[f64; 3]; 3],
        fov: f64,
        orthographic_height: Option<f64>,
        near: f64,
        far: f64,
        size: [f64; 2],
    ) -> Result<Self> {
        let [eye, target, up] = pose;
        let lens = match orthographic_height {
            Some(height) => Lens::orthographic(height, near, far),
            None => Lens::perspective(fov.to_radians(), near, far),
        };
        Ok(Self(View::look_at(eye, target, up, lens, size)?))
    }

    #[staticmethod]
    fn from_matrices(view: Matrix, projection: Matrix, depth_range: &str, size: [f64; 2]) -> Result<Self> {
        let ranges = [
            ("minus_one_to_one", DepthRange::MinusOneToOne),
            ("zero_to_one", DepthRange::ZeroToOne),
            ("reversed_z", DepthRange::ReversedZ),
        ];
        Ok(Self(View::from_matrices(view, projection, choose("depth_range", depth_range, &ranges)?, size)?))
    }

    fn eye(&self) -> [f64; 3] {
        self.0.eye()
    }

    fn forward(&self) -> [f64; 3] {
        self.0.forward()
    }

    /// An origin and a direction for each cursor.
    fn rays(&self, py: Python<'_>, cursors: Rows) -> Result<Array<f64>> {
        map_rows(py, &cursors, |cursor: [f64; 2]| {
            let ray = self.0.ray(cursor)?;
            let ([x, y, z], [dx, dy, dz]) = (ray.origin(), ray.direction());
            Ok([x, y, z, dx, dy, dz])
        })
    }

    /// A position and a depth for each point.
    fn project(&self, py: Python<'_>, points: Rows) -> Result<Array<f64>> {
        map_rows(py, &points, |point: [f64; 3]| {
            Ok(self.0.project(point).map_or([f64::NAN; 3], |at| [at.position[0], at.position[1], at.depth]))
        })
    }

    /// The inverse of `project`.
    fn unproject(&self, py: Python<'_>, shown: Rows) -> Result<Array<f64>> {
        map_rows(py, &shown, |[x, y, depth]: [f64; 3]| match depth.is_finite() {
            true => self.0.unproject([x, y], depth),
            false => Ok([f64::NAN; 3]),
        })
    }
}

fn map_rows<const IN: usize, const OUT: usize>(
    py: Python<'_>,
    rows: &Rows,
    map: impl Fn([f64; IN]) -> std::result::Result<[f64; OUT], pick3d::Error> + Sync,
) -> Result<Array<f64>> {
    let rows = rows.reader()?;
    released(py, || {
        Work::of_rows(rows.count).run(|interrupt| {
            let mapped = answer_rows([rows], interrupt, |_, [row], out: &mut Vec<_>| {
                map(row).map(|row| out.push(row))
            })?;
            Ok(mapped.column(|&row| row))
        })
    })
}
