//! The methods that set a query's options.

use std::ops::ControlFlow;

use super::Query;
use crate::base::{Error, non_negative};
use crate::scene::{ObjectId, ObjectRef};
use crate::selection::Mode;
use crate::traverse::{Accuracy, Cull, Hit};

impl<'a, V> Query<'a, V> {
    /// Sees only objects in one of these layers.
    pub fn layers(mut self, layers: u32) -> Self {
        self.context.layers = layers;
        self
    }

    /// Sees only this object and its descendants.
    pub fn within(mut self, root: ObjectId) -> Result<Self, Error> {
        self.context.root = Some(self.context.scene.slot(root)?);
        Ok(self)
    }

    /// Sees only objects that the function accepts. It is asked about those whose bounds are reached.
    pub fn filter(mut self, filter: &'a (dyn Fn(ObjectRef<'_>) -> bool + Sync)) -> Self {
        self.context.filter = Some(filter);
        self
    }

    /// Passes through every spot of a surface that the function rejects, as through a hole: for a cut-out or a
    /// dissolve that a shader computes. It may be asked about a spot more than once, and in any order.
    ///
    /// Visibility and snapping ask it once for each pixel of a face. Regions that see through everything never do.
    #[doc(alias("any-hit shader", "hit filter", "intersection filter"))]
    pub fn accept(mut self, accept: &'a (dyn Fn(&Hit) -> bool + Sync)) -> Self {
        self.context.accept = Some(accept);
        self
    }

    /// Passes through back faces, or not.
    pub fn cull(mut self, cull: Cull) -> Self {
        self.context.cull = cull;
        self
    }

    /// Tests rays against bounding volumes only, or not.
    ///
    /// A bounding volume is solid and is never culled. It gives one hit: where the ray enters it or, for a ray that
    /// starts inside, where it leaves. A plane has no bounds, and is tested as it is.
    pub fn accuracy(mut self, accuracy: Accuracy) -> Self {
        self.context.accuracy = accuracy;
        self
    }
}

impl<V> Query<'_, V> {
    /// Selects what a region or a volume touches, as by default, or only what it encloses.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.options.mode = mode;
        self
    }
}

impl<'a> Query<'a> {
    /// Selects only what has a visible part in the region, however small. Snapping and clicks do so by default.
    ///
    /// With the `rayon` feature, such a selection uses all cores.
    #[doc(alias("occlusion", "occluded"))]
    pub fn visible_only(mut self) -> Self {
        self.options.visible_only = Some(true);
        self.context.stops_at_locked = self.context.tlas.has_locked;
        self
    }

    /// Snaps to hidden things too, and picks through locked walls. Regions see through everything by default.
    pub fn x_ray(mut self) -> Self {
        self.options.visible_only = Some(false);
        self.context.stops_at_locked = false;
        self
    }

    /// Makes each point of a cloud a disc this many pixels across, which hides what is behind it by more than its own
    /// width. By default points hide nothing. Rays pass through them either way.
    pub fn point_size(mut self, pixels: f64) -> Result<Self, Error> {
        self.options.point_size = non_negative(pixels, "the point size")?;
        Ok(self)
    }

    /// Snaps only to boundaries and to creases above this angle, in radians, and takes each straight run of them as
    /// one edge. Equal positions are welded first.
    #[doc(alias("crease", "sharp edge"))]
    pub fn feature_edges(mut self, angle: f64) -> Result<Self, Error> {
        self.options.feature_angle = Some(non_negative(angle, "the crease angle")?);
        Ok(self)
    }

    /// Lets a [click](Self::click) that finds nothing else take a surface that it misses by no more than its radius.
    pub fn near_misses(mut self) -> Self {
        self.options.takes_near_misses = true;
        self
    }

    /// Tells `report` what fraction of a visible-only selection is done, from any thread but one at a time. If it
    /// breaks, the selection soon ends with [`Error::Cancelled`].
    pub fn progress(mut self, report: &'a (dyn Fn(f64) -> ControlFlow<()> + Sync)) -> Self {
        self.options.progress = Some(report);
        self
    }
}
