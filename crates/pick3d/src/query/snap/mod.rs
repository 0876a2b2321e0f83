//! The nearest vertex, edge or surface within some pixels of the cursor.

mod batch;
mod leads;
mod lid;
mod resolve;
mod search;

use std::ops::BitOr;

use super::Query;
use crate::intersect::argument::size;
use crate::math::{Scalar, finite_vec2};
use crate::{Error, Geometry, ObjectId};
pub(super) use search::Search;

/// What to snap to. Kinds combine with `|`, and then win in the order in which they are listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Snap(u8);

impl Snap {
    /// Vertices, the points of clouds, and markers.
    pub const VERTEX: Self = Self(1);
    /// The middles of edges.
    pub const MIDPOINT: Self = Self(2);
    /// The nearest point of an edge or a polyline.
    pub const EDGE: Self = Self(4);
    /// The surface under the cursor, or the nearest point of one that it just misses.
    pub const FACE: Self = Self(8);

    fn each(self) -> impl Iterator<Item = Self> {
        [Self::VERTEX, Self::MIDPOINT, Self::EDGE, Self::FACE]
            .into_iter()
            .filter(move |kind| kind.0 & self.0 != 0)
    }

    fn is_offered_by(self, geometry: &Geometry) -> bool {
        match geometry {
            // The outline of a flattened shape has no vertices or edges to name.
            Geometry::Mesh(mesh) => self == Self::FACE || mesh.face_count() > 0,
            Geometry::Shape(_) => self == Self::FACE,
            Geometry::Polylines(_) => self != Self::FACE,
            Geometry::PointCloud(_) | Geometry::Marker(_) => self == Self::VERTEX,
        }
    }
}

impl BitOr for Snap {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a snap or a click found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapped {
    /// The object.
    pub object: ObjectId,
    /// The caller's own id for the object.
    pub tag: u64,
    /// The part of it.
    pub feature: Feature,
    /// In world space.
    pub point: [f64; 3],
    /// Where that point appears.
    pub position: [f64; 2],
    /// How far that is from the cursor.
    pub pixels: f64,
    /// In world units from the near plane, along the point's view ray.
    pub distance: f64,
}

/// A part of an object. An edge is its two vertices, lower first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Feature {
    /// A vertex, or a point of a cloud.
    Vertex(u32),
    /// A marker.
    Marker,
    /// The middle of an edge.
    Midpoint([u32; 2]),
    /// A point on an edge.
    Edge([u32; 2]),
    /// A point on a face or a shape.
    #[non_exhaustive]
    Surface {
        /// The caller's number for the face. `None` for a shape.
        face: Option<u32>,
        /// The unit normal of the front, in world space.
        normal: [f64; 3],
    },
}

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
        let search = self.search(cursor, radius)?;
        Ok(kinds.each().find_map(|kind| search.best(kind, &|_| true)))
    }

    /// Every candidate of [`snap`](Self::snap), the best first.
    pub fn snap_all<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
        kinds: Snap,
    ) -> Result<Vec<Snapped>, Error> {
        let search = self.search(cursor, radius)?;
        Ok(kinds.each().flat_map(|kind| search.all(kind, &|_| true)).collect())
    }
}

impl<'a> Query<'a> {
    pub(super) fn search<S: Scalar>(
        &self,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Search<'a>, Error> {
        Ok(Search {
            query: *self,
            cursor: finite_vec2(cursor, "the cursor")?,
            radius: size(radius, "the radius")?,
        })
    }
}
