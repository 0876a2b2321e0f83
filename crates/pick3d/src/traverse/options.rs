//! The settings that change what a query answers.

use std::fmt;

use crate::base::ProgressFn;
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
#[derive(Clone, Copy)]
pub(crate) struct QueryOptions<'a> {
    pub(crate) mode: Mode,
    /// `None` leaves each kind of query its own default.
    pub(crate) visible_only: Option<bool>,
    pub(crate) point_size: f64,
    pub(crate) feature_angle: Option<f64>,
    pub(crate) takes_near_misses: bool,
    pub(crate) progress: Option<ProgressFn<'a>>,
}

impl QueryOptions<'_> {
    pub(crate) const DEFAULT: Self = Self {
        mode: Mode::Touch,
        visible_only: None,
        point_size: 0.0,
        feature_angle: None,
        takes_near_misses: false,
        progress: None,
    };
}

impl fmt::Debug for QueryOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Manner");
        fields.field("mode", &self.mode).field("visible_only", &self.visible_only);
        fields.field("point_size", &self.point_size).field("feature_angle", &self.feature_angle);
        fields.finish_non_exhaustive()
    }
}
