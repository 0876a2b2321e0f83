//! Snaps and clicks.

use super::Query;
use crate::base::{Error, Scalar, finite_vec2, non_negative};
use crate::snap::{Snap, SnapSearch, Snapped};
use crate::traverse::Explanation;

impl Query<'_> {
    /// The best candidate within `radius` pixels: of the first kind that has any, the highest
    /// [priority](crate::Object::priority), the nearest on the screen, and then the nearest in depth. Hidden ones count
    /// only with [`x_ray`](Self::x_ray).
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let mesh = scene.add_geometry(Mesh::new(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?);
    /// # scene.add(Object::new(mesh))?;
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let corner = scene.query(&view).snap([397.0, 304.0], 8.0, Snap::VERTEX | Snap::EDGE)?.unwrap();
    /// assert_eq!((corner.feature, corner.point, corner.pixels), (Feature::Vertex(0), [0.0; 3], 5.0));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn snap<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
        kinds: Snap,
    ) -> Result<Option<Snapped>, Error> {
        let search = self.search(cursor, radius)?.for_kinds(kinds)?;
        Ok(kinds.each().find_map(|kind| search.best_by_precedence(kind)))
    }

    /// Every candidate of [`snap`](Self::snap), the best first.
    pub fn snap_all<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
        kinds: Snap,
    ) -> Result<Vec<Snapped>, Error> {
        let search = self.search(cursor, radius)?.for_kinds(kinds)?;
        Ok(kinds.each().flat_map(|kind| search.all_by_precedence(kind)).collect())
    }

    /// What is drawn under the cursor: a surface, a marker, or lines or points that have a
    /// [size](crate::Object::line_width). Failing that, the nearest visible point of a cloud, a marker or a polyline
    /// within `radius` pixels. A [`Cycler`](crate::Cycler) reaches what is behind.
    ///
    /// A higher [priority](crate::Object::priority) wins before all that, and then what is
    /// [small](Self::prefer_small), if the query prefers it.
    pub fn click<S: Scalar>(&self, cursor: impl Into<[S; 2]>, radius: f64) -> Result<Option<Snapped>, Error> {
        Ok(self.search(cursor, radius)?.click())
    }

    /// What repeated clicks reach, each object once: all that is under the cursor from near to far, and then the points
    /// within the radius. Priorities reorder them as they do for [`click`](Self::click).
    pub fn click_all<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Vec<Snapped>, Error> {
        Ok(self.search(cursor, radius)?.click_all())
    }

    /// What [`click`](Self::click) does, and why. It costs about two [`click_all`](Self::click_all)s.
    ///
    /// The candidates are those of `click_all`, then what is in range but hidden, locked or filtered out, and then
    /// the rest of [`explain_pick`](Self::explain_pick)'s, which also gives the hit and the counts.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let icon = scene.add_geometry(Marker::new(8.0)?);
    /// scene.add(Object::new(icon).layers(2))?;
    /// let explanation = scene.query(&view).layers(1).explain_click([403.0, 300.0], 0.0)?;
    /// assert_eq!(explanation.candidates[0].outcome, Outcome::Filtered);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn explain_click<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Explanation, Error> {
        Ok(self.search(cursor, radius)?.explain_click())
    }

    pub(crate) fn search<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<SnapSearch<'_>, Error> {
        let Self { context, view, options } = *self;
        Ok(SnapSearch {
            context,
            view,
            options,
            cursor: finite_vec2(cursor, "the cursor")?,
            radius: non_negative(radius, "the radius")?,
            measures: false,
            least_precedence: None,
            is_per_object: false,
            budget: None,
        })
    }
}
