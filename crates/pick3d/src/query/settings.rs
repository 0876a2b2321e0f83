//! A query's settings as a value that borrows nothing.

use super::Query;
use crate::base::{Error, Scalar, sort_indirectly};
use crate::scene::ObjectId;
use crate::selection::Mode;
use crate::traverse::{Accuracy, Cull, ObjectSets, QueryContext, QueryOptions};

/// Settings to keep, and to give to any number of queries with [`Query::settings`]. Each method means what the one
/// of the same name on [`Query`] does.
///
/// ```
/// # use pick3d::*;
/// # let mut scene = Scene::new();
/// # let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
/// # let dragged = scene.add(Object::new(ball))?;
/// let settings = QuerySettings::new().cull(Cull::Back).except([dragged]);
/// let ray = Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(scene.query_world().settings(&settings)?.cast(&ray), None);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("QueryFilter", "options"))]
pub struct QuerySettings {
    layers: u64,
    root: Option<ObjectId>,
    sets: ObjectSets,
    cull: Cull,
    accuracy: Accuracy,
    options: QueryOptions,
}

impl Default for QuerySettings {
    fn default() -> Self {
        let (root, sets, cull, accuracy) = Default::default();
        Self { layers: u64::MAX, root, sets, cull, accuracy, options: QueryOptions::DEFAULT }
    }
}

impl QuerySettings {
    /// Those of a new query.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sees only these objects. Their descendants are not included, and handles that name nothing are ignored.
    pub fn only(mut self, objects: impl IntoIterator<Item = ObjectId>) -> Self {
        self.sets.only = Some(sorted(objects));
        self
    }

    /// Sees none of these objects. Their descendants are still seen.
    pub fn except(mut self, objects: impl IntoIterator<Item = ObjectId>) -> Self {
        self.sets.except = sorted(objects);
        self
    }

    /// As [`Query::layers64`].
    pub fn layers64(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// As [`Query::within`].
    pub fn within(self, root: ObjectId) -> Self {
        Self { root: Some(root), ..self }
    }

    /// As [`Query::cull`].
    pub fn cull(self, cull: Cull) -> Self {
        Self { cull, ..self }
    }

    /// As [`Query::accuracy`].
    pub fn accuracy(self, accuracy: Accuracy) -> Self {
        Self { accuracy, ..self }
    }

    /// As [`Query::mode`].
    pub fn mode(mut self, mode: Mode) -> Self {
        self.options.mode = mode;
        self
    }

    /// As [`Query::visible_only`].
    pub fn visible_only(mut self) -> Self {
        self.options.visible_only = Some(true);
        self
    }

    /// As [`Query::x_ray`].
    pub fn x_ray(mut self) -> Self {
        self.options.visible_only = Some(false);
        self
    }

    /// As [`Query::near_misses`].
    pub fn near_misses(mut self) -> Self {
        self.options.takes_near_misses = true;
        self
    }

    /// As [`Query::prefer_small`].
    pub fn prefer_small(mut self, pixels: f64) -> Result<Self, Error> {
        self.options.set_small_size(pixels).map(|()| self)
    }

    /// As [`Query::point_size`].
    pub fn point_size(mut self, pixels: f64) -> Result<Self, Error> {
        self.options.set_point_size(pixels).map(|()| self)
    }

    /// As [`Query::perpendicular_from`].
    pub fn perpendicular_from<S: Scalar>(mut self, point: impl Into<[S; 3]>) -> Result<Self, Error> {
        self.options.set_perpendicular_from(point).map(|()| self)
    }

    /// As [`Query::feature_edges`].
    pub fn feature_edges(mut self, angle: f64) -> Result<Self, Error> {
        self.options.set_feature_angle(angle).map(|()| self)
    }
}

fn sorted(objects: impl IntoIterator<Item = ObjectId>) -> Vec<ObjectId> {
    let mut objects: Vec<ObjectId> = objects.into_iter().collect();
    sort_indirectly(&mut objects, Ord::cmp);
    objects
}

impl<'a, V> Query<'a, V> {
    /// Replaces all of the query's settings but its functions. It fails only if their root is not in the scene.
    pub fn settings(mut self, settings: &'a QuerySettings) -> Result<Self, Error> {
        let QuerySettings { layers, root, ref sets, cull, accuracy, options } = *settings;
        let root = root.map(|root| self.context.scene.slot(root)).transpose()?;
        let sets = (sets.only.is_some() || !sets.except.is_empty()).then_some(sets);
        self.context = QueryContext { layers, root, sets, cull, accuracy, ..self.context };
        self.options = options;
        Ok(self.with_visibility(options.visible_only))
    }
}
