//! Which faces, edges and vertices meet. It reads the tables of `topology`, and keeps none.

mod corners;
mod half_edges;
mod triangle_pairs;

use super::Geometry;
use super::topology::{NO_EDGE, sorted};

pub(crate) use half_edges::HalfEdge;
pub(crate) use triangle_pairs::TrianglePairs;

/// Which faces, edges and vertices of a mesh or of polylines meet, from [`Geometry::adjacency`].
///
/// The first call builds tables in about linear time, unless [`Geometry::prepare`] has. After that, a call costs about as
/// much as there are triangles round its element. A number that names nothing gives an empty list.
///
/// ```
/// use pick3d::{Geometry, Mesh};
///
/// // Two triangles with their own copies of the corners that they share, as in an STL file.
/// let [a, b, c, d] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let square = Geometry::from(Mesh::unindexed(&[a, b, c, a, c, d])?);
/// let adjacency = square.adjacency();
///
/// assert_eq!(adjacency.face_vertices(1), [3, 4, 5]);
/// let diagonal = adjacency.face_edges(1)[0];
/// assert_eq!(adjacency.edge_faces(diagonal), [1]);
/// assert_eq!(adjacency.welded().edge_faces(diagonal), [0, 1]);
/// assert_eq!(adjacency.welded().face_vertices(1), [0, 2, 5]);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Adjacency<'a> {
    geometry: &'a Geometry,
    is_welded: bool,
}

impl Geometry {
    /// Which of its faces, edges and vertices meet, going by vertex numbers. This call itself costs nothing.
    #[doc(alias("neighbours", "neighbors", "connectivity", "topology", "half-edge"))]
    pub fn adjacency(&self) -> Adjacency<'_> {
        Adjacency { geometry: self, is_welded: false }
    }
}

impl Adjacency<'_> {
    /// The same, with the vertices at one position in one [part](crate::Mesh::with_separate_parts) counted as one, and so
    /// also the edges between two positions. Any of them may be asked about, and the lowest-numbered answers for all.
    #[must_use]
    pub fn welded(self) -> Self {
        Self { is_welded: true, ..self }
    }

    /// The corners of a face, in the order given.
    ///
    /// A polygon that is concave, or has corners in line, may start at another corner. One that returns to a vertex may
    /// take the loops from there in another order.
    pub fn face_vertices(&self, face: u32) -> Vec<u32> {
        let Some(mesh) = self.geometry.as_mesh() else { return Vec::new() };
        let vertex = |(prim_index, corner): (u32, usize)| match self.is_welded {
            true => mesh.vertex_of_welded(mesh.welded_corners(prim_index)[corner]),
            false => mesh.blas().indices_at(prim_index)[corner],
        };
        mesh.corners_of_face(face).into_iter().map(vertex).collect()
    }

    /// The edge from each of a face's [corners](Self::face_vertices) to the next, unless those are one vertex.
    pub fn face_edges(&self, face: u32) -> Vec<u32> {
        let Some(mesh) = self.geometry.as_mesh() else { return Vec::new() };
        let edge = |(prim_index, side): (u32, usize)| match self.is_welded {
            true => self.geometry.edges_along(mesh.welded_sides(prim_index)[side]).min(),
            false => Some(mesh.edge_numbers()[prim_index as usize][side]).filter(|&edge| edge != NO_EDGE),
        };
        mesh.corners_of_face(face).into_iter().filter_map(edge).collect()
    }

    /// The faces that have an edge as a side, ascending.
    pub fn edge_faces(&self, edge: u32) -> Vec<u32> {
        let own = self
            .geometry
            .sides_of_edge(edge)
            .filter_map(|side| Some(self.geometry.as_mesh()?.face_at(side.0)));
        let welded = self.welded_ends(edge).into_iter().flat_map(|ends| self.geometry.half_edges_along(ends));
        ascending(own.chain(welded.filter_map(|half_edge| half_edge.face)))
    }

    /// The edges that end at a vertex, ascending.
    pub fn vertex_edges(&self, vertex: u32) -> Vec<u32> {
        let geometry = self.geometry;
        if self.is_welded {
            let half_edges =
                self.welded_vertices(vertex).into_iter().flat_map(|at| geometry.half_edges_at(at));
            let edges = ascending(half_edges.map(|it| (sorted(it.ends), geometry.edge_of(it))));
            return ascending(edges.chunk_by(|a, b| a.0 == b.0).map(|copies| copies[0].1));
        }
        match geometry {
            Geometry::Mesh(mesh) => {
                let edges =
                    mesh.prims_at_vertex(vertex).iter().flat_map(|&it| mesh.edge_numbers()[it as usize]);
                ascending(
                    edges.filter(|&edge| geometry.edge(edge).is_some_and(|ends| ends.contains(&vertex))),
                )
            }
            Geometry::Polylines(lines) => lines.edges_at(vertex).to_vec(),
            Geometry::Shape(_) | Geometry::PointCloud(_) | Geometry::Marker(_) => Vec::new(),
        }
    }

    /// The faces that have a vertex as a corner, ascending.
    pub fn vertex_faces(&self, vertex: u32) -> Vec<u32> {
        let Some(mesh) = self.geometry.as_mesh() else { return Vec::new() };
        let welded = self.welded_vertices(vertex).into_iter().flat_map(|at| mesh.prims_at_welded(at));
        ascending(mesh.prims_at_vertex(vertex).iter().copied().chain(welded).map(|it| mesh.face_at(it)))
    }

    /// The vertices that count as this one, ascending: itself and, if [welded](Self::welded), its copies.
    pub fn coincident_vertices(&self, vertex: u32) -> Vec<u32> {
        let mut vertices = Vec::from_iter(self.geometry.position(vertex).map(|_| vertex));
        for welded in self.welded_vertices(vertex) {
            self.geometry.for_each_vertex_of(welded, |copy| vertices.push(copy));
        }
        ascending(vertices)
    }

    /// The edges that count as this one, ascending: itself and, if [welded](Self::welded), its copies.
    pub fn coincident_edges(&self, edge: u32) -> Vec<u32> {
        let copies = self.welded_ends(edge).into_iter().flat_map(|ends| self.geometry.edges_along(ends));
        ascending(copies.chain(self.geometry.edge(edge).map(|_| edge)))
    }

    /// None without welding, and several only where parts share the vertex.
    fn welded_vertices(&self, vertex: u32) -> Vec<u32> {
        let mut welded = Vec::new();
        if self.is_welded {
            self.geometry.for_each_welded_of(vertex, |it| welded.push(it));
        }
        ascending(welded)
    }

    /// The same for an edge.
    fn welded_ends(&self, edge: u32) -> Vec<[u32; 2]> {
        if self.is_welded { self.geometry.welded_edges([edge]) } else { Vec::new() }
    }
}

/// Each once.
pub(crate) fn ascending<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}
