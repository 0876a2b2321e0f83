//! What objects are made of, each in its own space.

mod adjacency;
mod baked;
mod blas;
mod cloud;
mod cutout;
mod deform;
mod edit;
mod flatten;
mod groups;
mod marker;
mod mesh;
mod meshlets;
mod numbering;
mod packed_mesh;
mod polylines;
mod positions;
mod precision;
mod prefilter;
mod primitives;
mod refit;
mod section;
mod solid;
mod surface;
mod tessellation;
mod topology;
mod trace;

use glam::DVec3;

use crate::intersect::{Aabb, Capsule, Cylinder, OrientedBox, Plane, Rectangle, Shape, Sphere};
use crate::math::Bounds;

pub use adjacency::Adjacency;
pub(crate) use adjacency::{HalfEdge, TrianglePairs, ascending};
pub(crate) use blas::Blas;
pub use cloud::PointCloud;
pub use cutout::{AlphaMask, Cutout, Wrap};
pub(crate) use cutout::{TexelBlock, TriangleMask};
pub(crate) use deform::FittedRig;
pub use deform::{Pose, Rig};
pub(crate) use edit::EditPlan;
pub use edit::{MeshEdit, Renumbering};
pub(crate) use groups::Groups;
pub use marker::Marker;
pub use mesh::{Mesh, Triangle};
pub(crate) use meshlets::{MAX_MESHLET_VERTICES, Meshlet};
pub(crate) use numbering::Numbering;
pub use polylines::Polylines;
pub(crate) use positions::{Positions, with_coordinates};
pub(crate) use precision::CONTACT_FACTOR;
pub(crate) use primitives::{PrimCorners, PrimFeature, Primitives};
pub(crate) use refit::is_partial;
pub(crate) use section::{Slice, Slicer};
pub use surface::{Surface, SurfaceKind};
pub(crate) use tessellation::TessPatch;
pub(crate) use topology::features::curves::{Curves, ItemTree, PrimSide, Span};
pub(crate) use topology::precision::CreaseTest;
pub(crate) use topology::winged_edges::WingedEdge;
pub(crate) use topology::{FeatureIndex, NO_EDGE, RunCache, sorted};

/// Something to pick, which any number of objects can share. Each of its kinds converts into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Geometry {
    /// Triangles or polygons.
    Mesh(Mesh),
    /// An exact shape.
    Shape(Shape),
    /// Points.
    PointCloud(PointCloud),
    /// Lines.
    Polylines(Polylines),
    /// A point with a size in pixels.
    Marker(Marker),
}

impl Geometry {
    /// How many vertices or points it has. A marker has one, and a shape none.
    pub fn vertex_count(&self) -> usize {
        self.as_mesh().map_or_else(|| self.positions().map_or(0, Positions::len), Mesh::vertex_count)
    }

    /// Where a vertex is, in the geometry's own space.
    pub fn position(&self, vertex: u32) -> Option<[f64; 3]> {
        if let Some(mesh) = self.as_mesh() {
            return mesh.position(vertex);
        }
        let positions = self.positions()?;
        ((vertex as usize) < positions.len()).then(|| positions.get(vertex).into())
    }

    /// How many [edges](Self::edge) it has.
    pub fn edge_count(&self) -> usize {
        match self {
            Self::Polylines(lines) => lines.blas().indices.len(),
            Self::Mesh(_) | Self::Shape(_) | Self::PointCloud(_) | Self::Marker(_) => self.edges().len(),
        }
    }

    /// The two vertices of an edge, lower first.
    ///
    /// Edges are the sides of faces, but not the diagonals of polygons, or the segments of polylines. Each pair of
    /// different vertex numbers counts once, and the pairs are numbered in sorted order, until a mesh's faces are
    /// edited in place. A mesh numbers its edges when they are first asked for, in about linear time.
    ///
    /// ```
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let quad = pick3d::Geometry::from(pick3d::Mesh::from_polygons(&corners, [[0, 1, 2, 3]])?);
    /// let edges: Vec<_> = (0..).map_while(|edge| quad.edge(edge)).collect();
    /// assert_eq!(edges, [[0, 1], [0, 3], [1, 2], [2, 3]]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn edge(&self, edge: u32) -> Option<[u32; 2]> {
        self.edges().get(edge as usize).copied()
    }

    /// The number of the [edge](Self::edge) between two vertices, such as a snap gives, if they have one.
    ///
    /// ```
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let quad = pick3d::Geometry::from(pick3d::Mesh::from_polygons(&corners, [[0, 1, 2, 3]])?);
    /// assert_eq!([[1, 2], [2, 1], [0, 2]].map(|ends| quad.edge_between(ends)), [Some(2), Some(2), None]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn edge_between(&self, [a, b]: [u32; 2]) -> Option<u32> {
        match self.as_mesh() {
            Some(mesh) => mesh.edge_between([a, b]),
            None => self.edges().binary_search(&[a.min(b), a.max(b)]).ok().map(|edge| edge as u32),
        }
    }

    /// How many faces it has. Only a mesh has any.
    pub fn face_count(&self) -> usize {
        self.as_mesh().map_or(0, Mesh::face_count)
    }

    /// Builds now the tables of edges and neighbours that the first query to need them would build.
    ///
    /// Clones share these tables, so a clone can be prepared on another thread while the scene is queried and edited.
    ///
    /// ```
    /// # let mut scene = pick3d::Scene::new();
    /// # let id = scene.add_geometry(pick3d::Mesh::unindexed(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])?);
    /// let geometry = scene.geometry(id)?.clone();
    /// std::thread::spawn(move || geometry.prepare());
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("warm up", "precompute"))]
    pub fn prepare(&self) {
        match self {
            Self::Mesh(mesh) => mesh.prepare(),
            Self::Polylines(lines) => _ = (lines.edges(), lines.graph()),
            Self::Shape(_) | Self::PointCloud(_) | Self::Marker(_) => {}
        }
    }

    #[inline]
    pub(crate) fn as_mesh(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Shape(_) | Self::PointCloud(_) | Self::Polylines(_) | Self::Marker(_) => None,
        }
    }

    #[inline]
    pub(crate) fn as_shape(&self) -> Option<&Shape> {
        match self {
            Self::Shape(shape) => Some(shape),
            Self::Mesh(_) | Self::PointCloud(_) | Self::Polylines(_) | Self::Marker(_) => None,
        }
    }

    #[inline]
    pub(crate) fn as_marker(&self) -> Option<&Marker> {
        match self {
            Self::Marker(marker) => Some(marker),
            Self::Mesh(_) | Self::Shape(_) | Self::PointCloud(_) | Self::Polylines(_) => None,
        }
    }

    /// Whether its points hide things, once they are given a size.
    pub(crate) fn has_discs(&self) -> bool {
        match self {
            Self::PointCloud(_) => true,
            Self::Mesh(_) | Self::Shape(_) | Self::Polylines(_) | Self::Marker(_) => false,
        }
    }

    /// 0 for points, 1 for lines and 2 for surfaces.
    #[inline]
    pub(crate) fn dimension(&self) -> u8 {
        match self {
            Self::PointCloud(_) | Self::Marker(_) => 0,
            Self::Polylines(_) => 1,
            Self::Mesh(_) | Self::Shape(_) => 2,
        }
    }

    /// The vertices of each edge.
    pub(crate) fn edges(&self) -> &[[u32; 2]] {
        match self {
            Self::Mesh(mesh) => mesh.edges(),
            Self::Polylines(lines) => lines.edges(),
            Self::Shape(_) | Self::PointCloud(_) | Self::Marker(_) => &[],
        }
    }

    #[inline]
    pub(crate) fn group_table(&self) -> Option<&Groups> {
        self.as_mesh()?.group_table()
    }

    /// For each vertex, the lowest-numbered one at its position, in any part. `None` if nothing joins its vertices.
    pub(crate) fn welded(&self) -> Option<&[u32]> {
        match self {
            Self::Mesh(mesh) => Some(mesh.welded()),
            Self::Polylines(lines) => Some(lines.welded()),
            Self::Shape(_) | Self::PointCloud(_) | Self::Marker(_) => None,
        }
    }

    /// The vertices at the position of this one, in any part, ascending. Just itself if nothing joins its vertices.
    pub(crate) fn coincident(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let weld = match self {
            Self::Mesh(mesh) => Some(mesh.weld()),
            Self::Polylines(lines) => Some(lines.weld()),
            Self::Shape(_) | Self::PointCloud(_) | Self::Marker(_) => None,
        };
        weld.into_iter().flat_map(move |weld| weld.coincident(vertex)).chain(weld.is_none().then_some(vertex))
    }

    /// `None` for a shape.
    #[inline]
    pub(crate) fn primitives(&self) -> Option<Primitives<'_>> {
        match self {
            Self::Mesh(mesh) => Some(Primitives::Triangles(mesh)),
            Self::Shape(_) => None,
            Self::PointCloud(cloud) => Some(Primitives::Points(cloud.blas())),
            Self::Polylines(lines) => Some(Primitives::Lines(lines.blas())),
            Self::Marker(_) => Some(Primitives::Points(Marker::blas())),
        }
    }

    /// Whether a ray can hit it.
    #[inline]
    pub(crate) fn is_surface(&self) -> bool {
        self.dimension() == 2
    }

    pub(crate) fn positions(&self) -> Option<&Positions> {
        self.primitives().map(Primitives::positions)
    }

    /// `None` if it has no end.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Mesh(mesh) => Some(mesh.bounds()),
            Self::PointCloud(cloud) => Some(cloud.blas().bounds()),
            Self::Polylines(lines) => Some(lines.blas().bounds()),
            Self::Marker(_) => Some(Bounds::of([DVec3::ZERO])),
            Self::Shape(shape) => shape.bounds().map(|Aabb { min, max }| Bounds { min, max }),
        }
    }

    /// The radius of a sphere that holds it, round the centre of its bounds.
    pub(crate) fn radius(&self, bounds: &Bounds) -> f64 {
        let distance = |[a, b]: [[f64; 3]; 2]| DVec3::from(a).distance(b.into());
        match self {
            Self::Mesh(mesh) => mesh.radius_from(bounds.centre()),
            Self::Shape(Shape::Sphere(sphere)) => sphere.radius(),
            Self::Shape(Shape::Capsule(capsule)) => distance(capsule.ends()) / 2.0 + capsule.radius(),
            Self::Shape(Shape::Cylinder(cylinder)) => {
                (distance(cylinder.ends()) / 2.0).hypot(cylinder.radius())
            }
            Self::Shape(Shape::Plane(_) | Shape::Rectangle(_) | Shape::Aabb(_) | Shape::OrientedBox(_))
            | Self::PointCloud(_)
            | Self::Polylines(_)
            | Self::Marker(_) => bounds.half_size().length(),
        }
    }
}

macro_rules! geometry_from_kinds {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Geometry {
            fn from(kind: $kind) -> Self {
                Self::$kind(kind)
            }
        }
    )*};
}

geometry_from_kinds!(Mesh, PointCloud, Polylines, Marker);

macro_rules! geometry_from_shapes {
    ($($shape:ty),*) => {$(
        impl From<$shape> for Geometry {
            fn from(shape: $shape) -> Self {
                Self::Shape(shape.into())
            }
        }
    )*};
}

geometry_from_shapes!(Shape, Plane, Rectangle, Sphere, Aabb, OrientedBox, Cylinder, Capsule);
