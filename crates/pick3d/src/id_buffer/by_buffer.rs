//! A query's picks, clicks and selections, through a renderer.

use std::cell::RefCell;

use glam::DVec2;

use super::buffer::IdBuffer;
use super::plan::{Area, Granularity, IdRenderer};
use super::resolve::snapped_of;
use crate::base::{Error, Scalar, finite_vec2};
use crate::geometry::Geometry;
use crate::query::Query;
use crate::scene::ObjectRef;
use crate::screen::Region;
use crate::selection::{Mode, Selection, Target};
use crate::snap::Snapped;
use crate::traverse::{Accuracy, Hit};

/// A [`Query`] that finds surfaces by drawing them, from [`Query::by_buffer`]. Each call waits for its pixels.
#[derive(Debug)]
#[must_use]
pub struct ByBuffer<'a, R> {
    pub(crate) query: Query<'a>,
    /// In a cell, so that a caller's `&query` stays as it was with rays.
    renderer: RefCell<&'a mut R>,
}

impl<'a> Query<'a> {
    /// The same query, answered from id buffers. Set its options first.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let mesh = scene.add_geometry(Mesh::new(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?);
    /// # scene.add(Object::new(mesh))?;
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let mut renderer = id_buffer::CpuRenderer;
    /// let by_ray = scene.query(&view);
    /// let by_buffer = scene.query(&view).by_buffer(&mut renderer);
    /// assert_eq!(by_buffer.pick([400.0, 300.0])?, by_ray.pick([400.0, 300.0])?);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn by_buffer<R: IdRenderer>(self, renderer: &'a mut R) -> ByBuffer<'a, R> {
        ByBuffer { query: self, renderer: RefCell::new(renderer) }
    }
}

impl<R: IdRenderer> ByBuffer<'_, R> {
    /// As [`Query::pick`]: the buffer names the face, and the point on it is [exact](IdBuffer::hit).
    pub fn pick<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Option<Hit>, R::Error> {
        let cursor = finite_vec2(cursor, "the cursor")?;
        let buffer = self.render_pixel(cursor)?;
        Ok(buffer.map_or(Ok(None), |buffer| buffer.hit(cursor))?)
    }

    /// As [`Query::click`]: the buffer names the surface under the cursor. Markers, lines, points and all that is
    /// beside the cursor need no buffer.
    pub fn click<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Option<Snapped>, R::Error> {
        let search = self.query.search(cursor, radius)?;
        let Some(buffer) = self.render_pixel(search.cursor)? else { return Ok(search.click_on(None)) };
        let hit = buffer.hit(search.cursor)?;
        Ok(search.click_on(hit).map(|found| {
            hit.filter(|hit| found == Snapped::of_hit(hit, search.cursor))
                .map_or(found, |hit| snapped_of(&hit, self.query.view, search.cursor))
        }))
    }

    /// As [`Query::click_all`]: what [`click`](Self::click) gives, and then the rest, which only rays can reach.
    pub fn click_all<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Vec<Snapped>, R::Error> {
        let cursor = cursor.into();
        let first = self.click(cursor, radius)?;
        let mut rest = self.query.click_all(cursor, radius)?;
        rest.retain(|other| first.is_none_or(|first| first.object != other.object));
        Ok(first.into_iter().chain(rest).collect())
    }

    /// As [`Query::select`]. Faces, groups and surfaces are those that own a pixel in the region. Vertices, edges, and objects
    /// with no surface are tested exactly, since they would lose pixels to their neighbours.
    ///
    /// A buffer shows only the front, so the query must be [`visible_only`](Query::visible_only) and touching.
    pub fn select(&self, region: &Region, target: Target) -> Result<Selection, R::Error> {
        let options = &self.query.options;
        let is_readable = options.visible_only == Some(true) && options.mode == Mode::Touch;
        Error::unless(is_readable, "a selection from an id buffer", "must be visible-only and touching")?;
        let (Target::Object | Target::Group | Target::Face, Some(bounds)) = (target, region.bounds()) else {
            return Ok(self.query.select(region, target)?);
        };
        let occludes = |geometry: &Geometry| match geometry {
            Geometry::Mesh(_) | Geometry::Shape(_) => true,
            Geometry::PointCloud(_) => options.point_size > 0.0,
            Geometry::Polylines(_) | Geometry::Marker(_) => false,
        };
        let granularity = if target == Target::Object { Granularity::Object } else { Granularity::Element };
        let mut selection =
            self.render(Area::Rectangle(bounds), granularity, occludes)?.select(region, target)?;
        if target == Target::Object {
            for object in
                self.query.select_visible(region, target, |geometry| !geometry.is_surface())?.objects()
            {
                selection.insert_object(object)?;
            }
        }
        Ok(selection)
    }

    /// One pixel of the surfaces, unless the cursor is outside the viewport.
    fn render_pixel(&self, cursor: DVec2) -> Result<Option<IdBuffer>, R::Error> {
        let area = Area::Around { cursor: cursor.into(), radius: 0.0 };
        let render = || self.render(area, Granularity::Element, Geometry::is_surface);
        self.query.view.viewport.contains(cursor).then(render).transpose()
    }

    fn render(
        &self,
        area: Area,
        granularity: Granularity,
        is_drawn: impl Fn(&Geometry) -> bool + Sync,
    ) -> Result<IdBuffer, R::Error> {
        let context = self.query.context.with_locked();
        Error::unless(context.accuracy == Accuracy::Exact, "an id buffer", "cannot show bounding volumes")?;
        let filter = |object: ObjectRef<'_>| {
            let geometry = object.picked_geometry_id().and_then(|id| context.scene.geometry(id).ok());
            geometry.is_some_and(&is_drawn) && context.sees(context.record(object.slot))
        };
        let plan = self.query.filter(&filter).plan_with(area, granularity, false)?;
        self.renderer.borrow_mut().render(plan)
    }
}
