//! The public [`Query`]. Its methods check their arguments, and leave the work to the folders above.

mod batch;
mod cast;
mod options;
mod proximity;
mod section;
mod select;
mod settings;
#[cfg(test)]
mod simd_levels;
mod snap;
mod surface;

use crate::camera::View;
use crate::scene::Scene;
use crate::traverse::{QueryContext, QueryOptions};

pub use batch::HitColumns;
pub use section::CrossSection;
pub use settings::QuerySettings;

/// A way of asking a scene, from [`Scene::query`] or [`Scene::query_world`]. It is cheap to make and to copy.
///
/// Filters run inside the search, so an object that is left out never hides the next one. Methods that take a
/// screen position exist only when `V` is a [`View`].
///
/// ```
/// # use pick3d::*;
/// # let mut scene = Scene::new();
/// # let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
/// # let dragged = scene.add(Object::new(ball))?;
/// # let lens = Lens::perspective(1.0, 0.1, 100.0);
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
/// let others = |object: ObjectRef| object.id() != dragged;
/// let below = scene.query(&view).cull(Cull::Back).filter(&others).pick([400.0, 300.0])?;
/// assert_eq!(below, None);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a, V = &'a View> {
    pub(crate) context: QueryContext<'a>,
    pub(crate) view: V,
    pub(crate) options: QueryOptions,
}

impl Scene {
    /// Asks about what a view shows.
    #[inline]
    pub fn query<'a>(&'a self, view: &'a View) -> Query<'a> {
        Query { context: QueryContext::new(self), view, options: QueryOptions::DEFAULT }
    }

    /// Asks in world space, with no camera.
    #[inline]
    pub fn query_world(&self) -> Query<'_, ()> {
        Query { context: QueryContext::new(self), view: (), options: QueryOptions::DEFAULT }
    }

    /// Builds now the scene's SBVH: one tree over all its triangles, which speeds up rays and nearest points until
    /// the next edit. The answers stay the same. Other threads may query the scene meanwhile.
    ///
    /// Without this call, a long run of [rays](Query::cast) or [points](Query::nearest) pauses once to build it: after
    /// two rays for each triangle, and at least 65,536. That takes a microsecond or two for each triangle, and cannot
    /// be cancelled. Only a scene of up to 262,144 triangles, all in plain meshes, gets one.
    #[doc(alias("commit", "build quality", "sbvh"))]
    pub fn optimize(&self) {
        QueryContext::new(self).build_sbvh();
    }
}
