//! The options of regions, volumes, snapping and clicks.

use std::fmt;
use std::ops::ControlFlow;

use super::Query;
use super::sight::Report;
use crate::intersect::argument::size;
use crate::{Error, Mode};

#[derive(Clone, Copy)]
pub(crate) struct Manner<'a> {
    pub(crate) mode: Mode,
    /// `None` leaves each kind of query its own default.
    pub(crate) visible_only: Option<bool>,
    pub(crate) point_size: f64,
    pub(super) feature_angle: Option<f64>,
    pub(super) progress: Option<Report<'a>>,
}

impl Manner<'_> {
    pub(super) const DEFAULT: Self =
        Self { mode: Mode::Touch, visible_only: None, point_size: 0.0, feature_angle: None, progress: None };
}

impl<V> Query<'_, V> {
    /// Selects what a region or a volume touches, as by default, or only what it encloses.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.manner.mode = mode;
        self
    }
}

impl<'a> Query<'a> {
    /// Selects only what has a visible part in the region, however small. Snapping and clicks do so by default.
    ///
    /// With the `rayon` feature, such a selection uses all cores.
    pub fn visible_only(mut self) -> Self {
        self.manner.visible_only = Some(true);
        self.scope.stops_at_walls = self.scope.index.has_walls;
        self
    }

    /// Snaps to hidden things too, and picks through locked walls. Regions see through everything by default.
    pub fn x_ray(mut self) -> Self {
        self.manner.visible_only = Some(false);
        self.scope.stops_at_walls = false;
        self
    }

    /// Makes each point of a cloud a disc this many pixels across, which hides what is behind it by more than its own
    /// width. By default points hide nothing. Rays pass through them either way.
    pub fn point_size(mut self, pixels: f64) -> Result<Self, Error> {
        self.manner.point_size = size(pixels, "the point size")?;
        Ok(self)
    }

    /// Snaps only to boundaries and to creases above this angle, in radians, and takes each straight run of them as
    /// one edge. Equal positions are welded first.
    pub fn feature_edges(mut self, angle: f64) -> Result<Self, Error> {
        self.manner.feature_angle = Some(size(angle, "the crease angle")?);
        Ok(self)
    }

    /// Tells `report` what fraction of a visible-only selection is done, from any thread but one at a time. If it
    /// breaks, the selection soon ends with [`Error::Cancelled`].
    pub fn progress(mut self, report: &'a (dyn Fn(f64) -> ControlFlow<()> + Sync)) -> Self {
        self.manner.progress = Some(report);
        self
    }
}

impl fmt::Debug for Manner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Manner");
        fields.field("mode", &self.mode).field("visible_only", &self.visible_only);
        fields.field("point_size", &self.point_size).field("feature_angle", &self.feature_angle);
        fields.finish_non_exhaustive()
    }
}
