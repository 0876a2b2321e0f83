//! The settings that change what a query answers.

use glam::DVec3;

use crate::base::{Error, Scalar, finite_vec3, non_negative};
use crate::selection::Mode;

/// Which faces a query passes through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cull {
    /// Both sides are hit.
    #[default]
    None,
    /// Faces seen from behind are neither hit nor hide anything, unless their object is
    /// [double-sided](crate::Object::double_sided).
    Back,
}

/// What a ray is tested against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Accuracy {
    /// The geometry itself.
    #[default]
    Exact,
    /// Each object's bounding box, which turns with it.
    BoundingBox,
    /// A sphere round the centre of that box.
    BoundingSphere,
}

/// The options of regions, volumes, snapping and clicks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueryOptions {
    pub(crate) mode: Mode,
    /// `None` leaves each kind of query its own default.
    pub(crate) visible_only: Option<bool>,
    pub(crate) point_size: f64,
    pub(crate) feature_angle: Option<f64>,
    pub(crate) perpendicular_from: Option<DVec3>,
    pub(crate) takes_near_misses: bool,
    /// Clicks prefer what is no wider than this.
    pub(crate) small_size: Option<f64>,
}

impl QueryOptions {
    pub(crate) const DEFAULT: Self = Self {
        mode: Mode::Touch,
        visible_only: None,
        point_size: 0.0,
        feature_angle: None,
        perpendicular_from: None,
        takes_near_misses: false,
        small_size: None,
    };

    pub(crate) fn set_point_size(&mut self, pixels: f64) -> Result<(), Error> {
        non_negative(pixels, "the point size").map(|pixels| self.point_size = pixels)
    }

    pub(crate) fn set_perpendicular_from<S: Scalar>(
        &mut self,
        point: impl Into<[S; 3]>,
    ) -> Result<(), Error> {
        finite_vec3(point, "the start of the perpendicular")
            .map(|point| self.perpendicular_from = Some(point))
    }

    pub(crate) fn set_small_size(&mut self, pixels: f64) -> Result<(), Error> {
        non_negative(pixels, "the size of small things").map(|pixels| self.small_size = Some(pixels))
    }

    pub(crate) fn set_feature_angle(&mut self, angle: f64) -> Result<(), Error> {
        non_negative(angle, "the crease angle").map(|angle| self.feature_angle = Some(angle))
    }
}
