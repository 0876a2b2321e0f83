//! What is in a region of the screen or a volume of the world.

use std::ops::ControlFlow;

use super::Query;
use crate::base::{Error, Progress};
use crate::geometry::Geometry;
use crate::scene::ObjectId;
use crate::screen::Region;
use crate::selection::{Operation, Selection, Target};
use crate::traverse::{QueryContext, QueryOptions, RegionFrustum};
use crate::visibility::{select_billboards, select_visible};
use crate::volume::{Bone, Volume, Weights};

impl Query<'_> {
    /// The objects, groups, faces, edges or vertices that a region touches or, by [`mode`](Self::mode), encloses.
    ///
    /// It sees through everything unless [`visible_only`](Self::visible_only) is set, and sees nothing outside the
    /// viewport. Points and markers are vertices. As an object, a rectangular marker counts by its rectangle. The only
    /// error is [`Error::Cancelled`], through [`progress`](Self::progress).
    ///
    /// ```
    /// # use pick3d::*;
    /// # let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]];
    /// # let mut scene = Scene::new();
    /// # let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])?);
    /// # let tetrahedron = scene.add(Object::new(mesh))?;
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let lasso = Region::lasso(&[[100.0, 500.0], [700.0, 500.0], [400.0, 50.0]])?;
    /// let query = scene.query(&view);
    /// assert_eq!(query.select(&lasso, Target::Face)?.len(), 4);
    ///
    /// let visible = query.visible_only().select(&lasso, Target::Face)?;
    /// assert_eq!(visible.elements(tetrahedron).collect::<Vec<_>>(), [0]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn select(&self, region: &Region, target: Target) -> Result<Selection, Error> {
        if self.options.visible_only == Some(true) {
            return self.select_visible(region, target, |_| true);
        }
        let (frustum, progress) =
            (RegionFrustum::new(self.view, region), Progress::new(self.context.progress));
        let selection = frustum
            .map(|frustum| self.context.select_overlapping(&frustum, target, self.options.mode, &progress));
        progress.finish()?;
        self.with_billboards(selection.unwrap_or(Selection::new(target)), region, &self.options)
    }

    /// Geometry that is not wanted still hides what is behind it.
    pub(crate) fn select_visible(
        &self,
        region: &Region,
        target: Target,
        wanted: fn(&Geometry) -> bool,
    ) -> Result<Selection, Error> {
        let options = QueryOptions { visible_only: Some(true), ..self.options };
        let select =
            |context: &QueryContext<'_>| select_visible(context, self.view, &options, region, target, wanted);
        // The first pass can be cancelled, but leaves the fractions to the second.
        let poll = |_| self.context.progress.map_or(ControlFlow::Continue(()), |report| report(0.0));
        let on_top = self
            .context
            .on_top()
            .map(|it| select(&QueryContext { progress: Some(&poll), ..it }))
            .transpose()?;
        let mut selection = select(&self.context)?;
        on_top.map(|on_top| selection.combine(&on_top, Operation::Add)).transpose()?;
        self.with_billboards(selection, region, &options)
    }

    fn with_billboards(
        &self,
        mut selection: Selection,
        region: &Region,
        options: &QueryOptions,
    ) -> Result<Selection, Error> {
        if selection.target() == Target::Object && self.context.scene.click_index.has_rectangles {
            select_billboards(&self.context, self.view, options, region, &mut selection)?;
        }
        Ok(selection)
    }
}

impl<V> Query<'_, V> {
    /// The objects, groups, faces, edges or vertices that a volume touches or, by [`mode`](Self::mode), encloses.
    ///
    /// A mesh is a surface, and an analytic shape is a solid. The view, culling and visibility play no part.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Scene, Target, intersect::Sphere};
    ///
    /// let corners = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]];
    /// let mut scene = Scene::new();
    /// let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2]])?);
    /// scene.add(Object::new(mesh))?;
    ///
    /// let ball = Sphere::new([0.0, 0.0, 0.5], 1.0)?;
    /// assert_eq!(scene.query_world().select_volume(ball, Target::Face).len(), 1);
    /// assert!(scene.query_world().select_volume(ball, Target::Edge).is_empty());
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("overlap", "frustum selection"))]
    pub fn select_volume(&self, volume: impl Into<Volume>, target: Target) -> Selection {
        self.context.select_overlapping::<Volume>(
            &volume.into(),
            target,
            self.options.mode,
            &Progress::new(None),
        )
    }

    /// The same, reporting progress. The only error is [`Error::Cancelled`].
    pub fn try_select_volume(&self, volume: impl Into<Volume>, target: Target) -> Result<Selection, Error> {
        let progress = Progress::new(self.context.progress);
        let selection =
            self.context.select_overlapping::<Volume>(&volume.into(), target, self.options.mode, &progress);
        progress.finish().map(|()| selection)
    }

    /// How strongly each bone pulls on each of an object's vertices, where they are in the world.
    ///
    /// An object that the query does not see, or that has no vertices, gets no weights.
    ///
    /// ```
    /// use pick3d::{Bone, Object, PointCloud, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let skin = scene.add_geometry(PointCloud::new(&[[0.2, 0.5, 0.0], [0.2, 1.0, 0.0]])?);
    /// let arm = scene.add(Object::new(skin))?;
    ///
    /// let [shoulder, elbow, wrist] = [0.0, 1.0, 2.0].map(|y| [0.0, y, 0.0]);
    /// let bones = [Bone::new(shoulder, elbow, 0.4)?, Bone::new(elbow, wrist, 0.4)?];
    /// let weights = scene.query_world().vertex_weights(arm, &bones)?.strongest(4).normalized();
    /// let pulls: Vec<_> = weights.influences().iter().map(|on| (on.vertex, on.bone, on.weight)).collect();
    /// assert_eq!(pulls, [(0, 0, 1.0), (1, 0, 0.5), (1, 1, 0.5)]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn vertex_weights(&self, object: ObjectId, bones: &[Bone]) -> Result<Weights, Error> {
        Ok(self.context.vertex_weights(self.context.scene.slot(object)?, bones))
    }
}
