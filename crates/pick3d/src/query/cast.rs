//! The ray queries, by world ray and by cursor.

use std::ops::ControlFlow;

use super::Query;
use crate::base::{Error, Scalar, finite_vec2};
use crate::intersect::Ray;
use crate::traverse::{Explanation, Hit};

impl<'a, V> Query<'a, V> {
    /// The first hit along a ray. It allocates nothing, except once in a long run of rays, to
    /// [optimize](crate::Scene::optimize) the scene.
    #[inline]
    #[doc(alias("raycast", "intersect", "closest hit"))]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.context.count_rays(1);
        self.context.first_hit(ray)
    }

    /// One hit for each crossing of a surface, from near to far. Ties go by priority, by object, and then by face.
    ///
    /// A long run of these pauses once to [optimize](crate::Scene::optimize) the scene.
    #[doc(alias("raycast all"))]
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        self.context.count_rays(1);
        self.context.all_hits(ray)
    }

    /// Whether the ray hits anything, which is the quickest test of a line of sight. A locked wall counts.
    #[doc(alias("occluded", "any hit", "shadow ray", "line of sight"))]
    pub fn cast_any(&self, ray: &Ray) -> bool {
        self.context.any_hit(ray)
    }

    /// Shows `visit` the hits of [`cast_all`](Self::cast_all), unsorted, until it breaks. Returns what it broke with.
    pub fn cast_each<B>(&self, ray: &Ray, visit: impl FnMut(Hit) -> ControlFlow<B>) -> Option<B> {
        self.context.each_hit(ray, visit)
    }
}

impl<V> Query<'_, V> {
    /// What [`cast`](Self::cast) does with this ray, and why.
    pub fn explain_cast(&self, ray: &Ray) -> Explanation {
        self.context.explain(ray)
    }
}

/// These see what lies between the near and far planes, and nothing outside the viewport. What is
/// [on top](crate::Object::on_top) comes first. Their only error is a cursor that is not finite.
impl Query<'_> {
    /// What is under the cursor. It allocates nothing.
    #[doc(alias("hover", "mouse picking", "hit test"))]
    pub fn pick<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Option<Hit>, Error> {
        Ok(self.ray_under(cursor)?.and_then(|ray| self.context.first_on_screen(&ray)))
    }

    /// Everything under the cursor, as [`cast_all`](Self::cast_all) lists it.
    pub fn pick_all<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Vec<Hit>, Error> {
        Ok(self.ray_under(cursor)?.map_or_else(Vec::new, |ray| self.context.all_on_screen(&ray)))
    }

    /// Whether anything is under the cursor.
    pub fn pick_any<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<bool, Error> {
        Ok(self.ray_under(cursor)?.is_some_and(|ray| self.cast_any(&ray)))
    }

    /// Visits what is under the cursor, as [`cast_each`](Self::cast_each) does.
    pub fn pick_each<S: Scalar, B>(
        &self,
        cursor: impl Into<[S; 2]>,
        mut visit: impl FnMut(Hit) -> ControlFlow<B>,
    ) -> Result<Option<B>, Error> {
        let Some(ray) = &self.ray_under(cursor)? else { return Ok(None) };
        Ok(self.context.passes(ray).find_map(|pass| pass.each_hit(ray, &mut visit)))
    }

    /// What [`pick`](Self::pick) does at this cursor, and why.
    pub fn explain_pick<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Explanation, Error> {
        Ok(self
            .ray_under(cursor)?
            .map_or_else(Explanation::default, |ray| self.context.explain_on_screen(&ray)))
    }

    pub(super) fn ray_under<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Option<Ray>, Error> {
        Ok(self.view.ray_in_viewport(finite_vec2(cursor, "the cursor")?))
    }
}
