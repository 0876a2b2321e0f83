//! Images of ids and depths, drawn on the CPU.

use numpy::PyReadwriteArray1;
use pick3d::Query;
use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdBuffer, IdRenderer, Named, Part};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::run::Work;
use crate::scene::SceneCell;
use crate::settings::Settings;
use crate::view::Camera;

crate::export!(render);

/// `ids` has four numbers for each pixel: the object, face, edge and vertex.
#[pyfunction]
fn render(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    camera: &Camera,
    mut ids: PyReadwriteArray1<i64>,
    mut depths: PyReadwriteArray1<f64>,
) -> Result<()> {
    let ids: &mut [[i64; 4]] = ids.as_slice_mut().map_err(Error::value)?.as_chunks_mut().0;
    let depths = depths.as_slice_mut().map_err(Error::value)?;
    scene.query(py, Work::Long, (&camera.0, settings), |query, _, interrupt| {
        let buffer = CpuRenderer.render(query.plan(Area::Viewport, Granularity::Element)?)?;
        let width = buffer.size()[0] as usize;
        let rows =
            ids.par_chunks_mut(width).zip(depths.par_chunks_mut(width)).zip(buffer.ids().par_chunks(width));
        rows.enumerate().filter(|_| !interrupt.is_set()).try_for_each(|(y, ((ids, depths), drawn))| {
            ids.fill([-1; 4]);
            depths.fill(f64::INFINITY);
            for (x, &id) in drawn.iter().enumerate() {
                let Some(named) = buffer.table().name(id) else { continue };
                let object = named.object.map_or(-1, |object| object.to_bits() as i64);
                ids[x] = match named.part {
                    Part::Face(face) => [object, face.into(), -1, -1],
                    Part::Edge(edge) => [object, -1, edge.into(), -1],
                    Part::Vertex(vertex) => [object, -1, -1, vertex.into()],
                    _ => [object, -1, -1, -1],
                };
                let point = shown_point(query, &buffer, named, [x as f64 + 0.5, y as f64 + 0.5])?;
                depths[x] = point.and_then(|it| camera.0.project(it)).map_or(f64::INFINITY, |it| it.depth);
            }
            Ok(())
        })
    })
}

/// The buffer can find it for any pixel, but where a ray meets the same object, that is many times quicker.
fn shown_point(query: Query<'_>, buffer: &IdBuffer, named: Named, at: [f64; 2]) -> Result<Option<[f64; 3]>> {
    let is_named = |hit: &pick3d::Hit| Some(hit.object) == named.object;
    match query.pick(at)?.filter(is_named) {
        Some(hit) => Ok(Some(hit.point)),
        None => Ok(buffer.snapped(at)?.map(|snapped| snapped.point)),
    }
}
