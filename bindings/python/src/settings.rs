//! A query's keyword arguments.

use pick3d::{Cull, Mode, ObjectId, QuerySettings};
use pyo3::prelude::*;

use crate::error::Result;
use crate::names::choose;

#[pyclass(frozen, module = "pick3d._pick3d")]
pub(crate) struct Settings(pub(crate) QuerySettings);

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (
        *, layers, within, only, exclude, cull,
        enclose = false, visible_only = None, point_size = None, feature_angle = None, perpendicular_from = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        layers: Option<u64>,
        within: Option<u64>,
        only: Option<Vec<u64>>,
        exclude: Vec<u64>,
        cull: &str,
        enclose: bool,
        visible_only: Option<bool>,
        point_size: Option<f64>,
        feature_angle: Option<f64>,
        perpendicular_from: Option<[f64; 3]>,
    ) -> Result<Self> {
        let mut settings = QuerySettings::new()
            .layers64(layers.unwrap_or(u64::MAX))
            .except(exclude.into_iter().map(ObjectId::from_bits))
            .cull(choose("cull", cull, &[("none", Cull::None), ("back", Cull::Back)])?)
            .mode(if enclose { Mode::Enclose } else { Mode::Touch });
        if let Some(root) = within {
            settings = settings.within(ObjectId::from_bits(root));
        }
        if let Some(objects) = only {
            settings = settings.only(objects.into_iter().map(ObjectId::from_bits));
        }
        if let Some(visible_only) = visible_only {
            settings = if visible_only { settings.visible_only() } else { settings.x_ray() };
        }
        if let Some(pixels) = point_size {
            settings = settings.point_size(pixels)?;
        }
        if let Some(degrees) = feature_angle {
            settings = settings.feature_edges(degrees.to_radians())?;
        }
        if let Some(point) = perpendicular_from {
            settings = settings.perpendicular_from(point)?;
        }
        Ok(Self(settings))
    }
}
