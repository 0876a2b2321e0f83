//! Snaps and clicks.

use super::Query;
use crate::base::{Error, Scalar, finite_vec2, non_negative};
use crate::snap::{Snap, SnapSearch, Snapped};

impl Query<'_> {
    /// The best candidate within `radius` pixels: of the first kind that has any, the nearest on the screen, and then
    /// the nearest in depth. Hidden ones count only with [`x_ray`](Self::x_ray).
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
        Ok(kinds.each().find_map(|kind| search.best(kind, &|_| true)))
    }

    /// Every candidate of [`snap`](Self::snap), the best first.
    pub fn snap_all<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
        kinds: Snap,
    ) -> Result<Vec<Snapped>, Error> {
        let search = self.search(cursor, radius)?.for_kinds(kinds)?;
        Ok(kinds.each().flat_map(|kind| search.all(kind, &|_| true)).collect())
    }

    /// The surface or marker drawn under the cursor; failing that, the nearest visible point of a cloud, a marker or a
    /// polyline within `radius` pixels. A [`Cycler`](crate::Cycler) reaches what is behind.
    pub fn click<S: Scalar>(&self, cursor: impl Into<[S; 2]>, radius: f64) -> Result<Option<Snapped>, Error> {
        Ok(self.search(cursor, radius)?.click())
    }

    /// What repeated clicks reach, each object once: all that is under the cursor from near to far, and then the points
    /// within the radius.
    pub fn click_all<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Vec<Snapped>, Error> {
        Ok(self.search(cursor, radius)?.click_all())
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
        })
    }
}
