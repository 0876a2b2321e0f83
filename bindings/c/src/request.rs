//! Turns a `pick3d_query` into the core's query, for as long as a closure runs.

use pick3d::{Cull, ObjectId, Query, QuerySettings, Scene};

use crate::convert::{accuracy, mode, unknown};
use crate::failure::Outcome;
use crate::ffi;
use crate::handles::Handle;

/// The two kinds of query have no trait in common.
macro_rules! configured {
    ($request:ident, $query:expr => $body:ident($($more:ident)?)) => {{
        let (settings, filter, elements) = ($request.settings()?, $request.filter(), $request.filter_elements());
        let (accept, progress) = ($request.accept(), $request.progress());
        let query = $query.settings(&settings)?;
        let query = filter.as_ref().map_or(query, |filter| query.filter(filter));
        let query = elements.as_ref().map_or(query, |elements| query.filter_elements(elements));
        let query = accept.as_ref().map_or(query, |accept| query.accept(accept));
        $body(progress.as_ref().map_or(query, |progress| query.progress(progress)), $($more)?)
    }};
}

impl ffi::Query {
    pub(crate) fn in_world<T>(&self, body: impl FnOnce(Query<'_, ()>) -> Outcome<T>) -> Outcome<T> {
        self.scene.read(|scene| configured!(self, scene.query_world() => body()))
    }

    pub(crate) fn on_screen<T>(&self, body: impl FnOnce(Query<'_>, &Scene) -> Outcome<T>) -> Outcome<T> {
        self.scene.read(|scene| {
            let view = self.view.get()?;
            configured!(self, scene.query(&view) => body(scene))
        })
    }

    fn settings(&self) -> Outcome<QuerySettings> {
        let mut settings = QuerySettings::new()
            .layers64(self.layers)
            .cull(if self.cull_back == 0 { Cull::None } else { Cull::Back })
            .accuracy(accuracy(self.accuracy)?)
            .mode(mode(self.mode)?)
            .except(self.except()?.into_iter().map(ObjectId::from))
            .point_size(self.point_size)?;
        if let Some(objects) = self.only()? {
            settings = settings.only(objects.into_iter().map(ObjectId::from));
        }
        settings = match self.visibility {
            ffi::VISIBILITY_DEFAULT => settings,
            ffi::VISIBILITY_VISIBLE_ONLY => settings.visible_only(),
            ffi::VISIBILITY_X_RAY => settings.x_ray(),
            other => return Err(unknown(other, "visibility")),
        };
        if let Some(root) = self.within.optional() {
            settings = settings.within(root);
        }
        if self.near_misses != 0 {
            settings = settings.near_misses();
        }
        if self.prefer_small != 0.0 {
            settings = settings.prefer_small(self.prefer_small)?;
        }
        if !self.feature_angle.is_nan() {
            settings = settings.feature_edges(self.feature_angle)?;
        }
        if !self.perpendicular_from.iter().all(|coordinate| coordinate.is_nan()) {
            settings = settings.perpendicular_from(self.perpendicular_from)?;
        }
        Ok(settings)
    }
}
