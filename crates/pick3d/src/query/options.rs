//! The methods that set a query's options.

use std::ops::ControlFlow;

use super::Query;
use crate::base::{Error, Scalar};
use crate::scene::{ObjectId, ObjectRef};
use crate::selection::Mode;
use crate::traverse::{Accuracy, Cull, Hit};

impl<'a, V> Query<'a, V> {
    /// Sees only objects in one of these layers.
    pub fn layers(self, layers: u32) -> Self {
        self.layers64(layers.into())
    }

    /// The same, with 64 layers. By default a query sees them all.
    pub fn layers64(mut self, layers: u64) -> Self {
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

    /// Sees only the faces of meshes, the segments of lines and the points of clouds that the function accepts, by
    /// their numbers. Every query honours it. A mesh's edge or vertex is seen if one of its faces is.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let square = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?);
    /// let square = scene.add(Object::new(square))?;
    /// let query = scene.query_world().filter_elements(&|_, face| face != 0);
    /// let vertices = query.select_volume(intersect::Sphere::new([0.0; 3], 9.0)?, Target::Vertex);
    /// assert!(vertices.elements(square).eq([0, 2, 3]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn filter_elements(mut self, filter: &'a (dyn Fn(ObjectRef<'_>, u32) -> bool + Sync)) -> Self {
        self.context.element_filter = Some(filter);
        self
    }

    /// Passes through every spot of a surface that the function rejects, as through a hole: for a cut-out or a
    /// dissolve that a shader computes. It may be asked about a spot more than once, and in any order.
    ///
    /// Visibility and snapping ask it once for each pixel of a face. Volumes, and regions that see through
    /// everything, never do: to hide whole faces from every query, use [`filter_elements`](Self::filter_elements).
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

    pub(super) fn with_visibility(mut self, visible_only: Option<bool>) -> Self {
        self.options.visible_only = visible_only;
        self.context.stops_at_locked = self.context.tlas.has_locked && visible_only != Some(false);
        self
    }
}

impl<'a> Query<'a> {
    /// Selects only what has a visible part in the region, however small. Snapping and clicks do so by default.
    ///
    /// With the `rayon` feature, such a selection uses all cores.
    #[doc(alias("occlusion", "occluded"))]
    pub fn visible_only(self) -> Self {
        self.with_visibility(Some(true))
    }

    /// Snaps to hidden things too, and picks through locked walls. Regions see through everything by default.
    pub fn x_ray(self) -> Self {
        self.with_visibility(Some(false))
    }

    /// Makes each point of a cloud a disc this many pixels across, which hides what is behind it by more than its own
    /// width. By default points hide nothing. Rays pass through them either way.
    pub fn point_size(mut self, pixels: f64) -> Result<Self, Error> {
        self.options.set_point_size(pixels).map(|()| self)
    }

    /// Snaps only to boundaries and to creases above this angle, in radians, and takes each straight run of them as
    /// one edge. Equal positions are welded first.
    #[doc(alias("crease", "sharp edge"))]
    pub fn feature_edges(mut self, angle: f64) -> Result<Self, Error> {
        self.options.set_feature_angle(angle).map(|()| self)
    }

    /// Gives [`Snap::PERPENDICULAR`](crate::Snap::PERPENDICULAR) its point in the world, such as the first end of a
    /// measurement. To ask for that kind without one is an error.
    pub fn perpendicular_from<S: Scalar>(mut self, point: impl Into<[S; 3]>) -> Result<Self, Error> {
        self.options.set_perpendicular_from(point).map(|()| self)
    }

    /// Lets a [click](Self::click) that finds nothing else take a surface that it misses by no more than its radius.
    pub fn near_misses(mut self) -> Self {
        self.options.takes_near_misses = true;
        self
    }

    /// Makes a [click](Self::click) for a finger: the nearest small thing within the radius wins over a large one under
    /// the cursor. Other queries are not changed.
    ///
    /// Points, lines and markers are small. So is an object whose bounding box is at most this many logical pixels
    /// across on the screen, the narrowest way. A click then costs about as much as a snap.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::orthographic(6.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let wall = scene.add_geometry(intersect::Plane::new([0.0; 3], [0.0, 0.0, 1.0])?);
    /// let knob = scene.add_geometry(intersect::Sphere::new([0.0; 3], 0.06)?);
    /// let (wall, knob) = (scene.add(Object::new(wall))?, scene.add(Object::new(knob))?);
    ///
    /// let (query, beside) = (scene.query(&view), [410.0, 300.0]);
    /// assert_eq!(query.click(beside, 12.0)?.unwrap().object, wall);
    /// assert_eq!(query.prefer_small(44.0)?.click(beside, 12.0)?.unwrap().object, knob);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("touch", "tap", "fat finger"))]
    pub fn prefer_small(mut self, pixels: f64) -> Result<Self, Error> {
        self.options.set_small_size(pixels).map(|()| self)
    }

    /// Tells `report` what fraction of a selection, a [batch](Self::pick_into) or the search for a [surface](Self::surface)
    /// is done, from any thread but one at a time. If it breaks, the query soon ends with [`Error::Cancelled`].
    pub fn progress(mut self, report: &'a (dyn Fn(f64) -> ControlFlow<()> + Sync)) -> Self {
        self.context.progress = Some(report);
        self
    }
}

impl<'a> Query<'a, ()> {
    /// The same as for a query with a view: `report` hears how much of a long query is done, and can cancel it.
    pub fn progress(mut self, report: &'a (dyn Fn(f64) -> ControlFlow<()> + Sync)) -> Self {
        self.context.progress = Some(report);
        self
    }
}
