//! Triangle and polygon meshes.

use std::sync::{Arc, OnceLock};

use fearless_simd::Simd;
use glam::DVec3;

use super::blas::{Blas, VACANT, checked_elements};
use super::groups::Groups;
use super::numbering::Numbering;
use super::packed_mesh::PackedMesh;
use super::positions::Positions;
use super::surface::SurfaceCache;
use super::topology::{ALL_SIDES, PositionTables, Topology};
use crate::base::{
    Buffer, Csr, Error, Index, Scalar, Strided, Threads, check_count, count_visits, strided_elements,
    vertex_index, with_simd,
};
use crate::bvh::TraversalStats;
use crate::intersect::{LocalHit, Ray};
use crate::math::{Bounds, Triangulator};

/// A surface of triangles or polygons, with its index. Cloning one is cheap, and shares its data.
///
/// Vertices keep their precision, and faces and vertices keep their numbers. A face with no area or a non-finite
/// vertex is accepted, and never hit.
///
/// ```
/// let corners = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let triangles = pick3d::Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// let quad = pick3d::Mesh::from_polygons(&corners, [[0, 1, 2, 3]])?;
/// assert_eq!((triangles.face_count(), quad.face_count()), (2, 1));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mesh(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Full(Arc<MeshData>),
    /// It stays so until its vertices or faces change.
    Packed(Arc<PackedMesh>),
}

#[derive(Clone, Debug)]
pub(super) struct MeshData {
    /// The prim ids are faces, so a polygon's triangles share one.
    pub(super) triangles: Blas<3>,
    topology: Arc<Topology>,
    position_tables: OnceLock<Box<PositionTables>>,
    surfaces: SurfaceCache,
    numbering: Numbering,
}

/// For each triangle of some polygons, its face and the mask of its [sides](Mesh::sides).
pub(super) struct Polygons {
    pub(super) faces: Vec<u32>,
    pub(super) sides: Vec<u8>,
}

impl Polygons {
    pub(super) fn face_count(&self) -> usize {
        self.faces.last().map_or(0, |&last| last as usize + 1)
    }
}

/// One triangle of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triangle {
    /// The face that it is, or is part of.
    pub face: u32,
    /// Its corners, anticlockwise from the front.
    pub vertices: [u32; 3],
}

impl Mesh {
    /// From vertices and three vertex numbers for each face. A flat index list converts with `as_chunks`.
    ///
    /// This builds the index, in O(n log n), on all cores with the `rayon` feature.
    pub fn new<S: Scalar>(
        positions: &[impl Copy + Into<[S; 3]>],
        triangles: &[[impl Index; 3]],
    ) -> Result<Self, Error> {
        let corners = checked_elements(triangles, positions.len())?;
        Ok(Self::build(Positions::new(positions), &corners, None))
    }

    /// From vertex and index buffers as a renderer has them. With no indices, every three vertices are a face.
    pub fn from_strided(positions: Strided<'_>, indices: Option<Strided<'_>>) -> Result<Self, Error> {
        let (positions, corners) =
            (Positions::from_strided(positions)?, strided_elements(indices, positions.count)?);
        Ok(Self::build(positions, &corners, None))
    }

    /// From three vertices for each face.
    pub fn unindexed<S: Scalar>(positions: &[impl Copy + Into<[S; 3]>]) -> Result<Self, Error> {
        Error::unless(positions.len().is_multiple_of(3), "the number of vertices", "is not a multiple of 3")?;
        let triangles: Vec<_> = (0..positions.len()).step_by(3).map(|a| [a, a + 1, a + 2]).collect();
        Self::new(positions, &triangles)
    }

    /// From vertices and a loop of vertex numbers for each face. Faces may be concave.
    pub fn from_polygons<S: Scalar, I: Index>(
        positions: &[impl Copy + Into<[S; 3]>],
        polygons: impl IntoIterator<Item = impl AsRef<[I]>>,
    ) -> Result<Self, Error> {
        check_count(positions.len(), "the vertices")?;
        let stored = Positions::new(positions);
        let (mut splitter, mut vertices) = (PolygonSplitter::default(), Vec::new());
        let (mut corners, mut faces, mut sides) = (Vec::new(), Vec::new(), Vec::new());
        for (face, polygon) in polygons.into_iter().enumerate() {
            vertices.clear();
            for &vertex in polygon.as_ref() {
                vertices.push(vertex_index(vertex, face, positions.len())?);
            }
            let emit = |triangle, mask| {
                corners.push(triangle);
                sides.push(mask);
            };
            splitter.split(face, &vertices, |vertex| stored.get(vertex), emit)?;
            check_count(corners.len(), "the triangles")?;
            faces.resize(corners.len(), face as u32);
        }
        Ok(Self::build(stored, &corners, Some(&Polygons { faces, sides })))
    }

    fn build(positions: Positions, corners: &[[u32; 3]], polygons: Option<&Polygons>) -> Self {
        Self(match PackedMesh::new(&positions, corners, polygons) {
            Some(packed) => Storage::Packed(Arc::new(packed)),
            None => Storage::Full(Arc::new(MeshData::build(positions, corners, polygons, None))),
        })
    }

    /// A surface with no faces, edges or vertices to name: a flattened shape, or a cap.
    pub(super) fn faceless(points: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let blas = Blas::new(Positions::new(points), triangles, Threads::One);
        let topology = Topology::new(0, vec![0; triangles.len()].into(), blas.positions.clone());
        Self::with_topology(blas, topology)
    }

    pub(super) fn with_topology(triangles: Blas<3>, topology: Topology) -> Self {
        Self(Storage::Full(Arc::new(MeshData::new(triangles, topology))))
    }

    /// How many vertices it has.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.packed().map_or_else(|| self.blas().positions.len(), PackedMesh::vertex_count)
    }

    /// How many faces it has. A polygon is one.
    #[inline]
    pub fn face_count(&self) -> usize {
        self.packed().map_or_else(|| self.topology().face_count, PackedMesh::face_count)
    }

    /// How many triangles its faces make.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.packed().map_or_else(|| self.blas().element_count(), PackedMesh::triangle_count)
    }

    /// Where a vertex is, in the mesh's own space.
    pub fn position(&self, vertex: u32) -> Option<[f64; 3]> {
        ((vertex as usize) < self.vertex_count()).then(|| match self.packed() {
            Some(packed) => packed.position(vertex).into(),
            None => self.blas().positions.get(vertex).into(),
        })
    }

    /// Its triangles, in the order of their faces.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle> {
        let by_face = self.packed().is_none().then(|| self.prims_by_face());
        let mut prim_indices =
            by_face.into_iter().flat_map(Csr::iter).flat_map(|(_, prim_indices)| prim_indices);
        (0..self.triangle_count()).map(move |at| match self.packed() {
            Some(packed) => packed.triangle(at),
            None => {
                let prim_index = prim_indices.next().copied().unwrap_or_default();
                Triangle { face: self.face_at(prim_index), vertices: self.blas().indices_at(prim_index) }
            }
        })
    }

    /// Every prim index is less than this. Edits leave some of them vacant.
    #[inline]
    pub(crate) fn prim_count(&self) -> usize {
        self.blas().indices.len()
    }

    /// The prim indices that have a triangle, ascending.
    pub(crate) fn prim_indices(&self) -> impl Iterator<Item = u32> + Clone {
        count_visits(self.prim_count());
        let (faces, is_dense) = (&self.blas().prim_ids, self.prim_count() == self.triangle_count());
        (0..faces.len() as u32).filter(move |&prim_index| is_dense || faces[prim_index as usize] != VACANT)
    }

    /// Each triangle with its prim index. It unpacks nothing.
    pub(crate) fn prim_triangles(&self) -> impl Iterator<Item = (u32, Triangle)> {
        let packed = self.packed().into_iter().flat_map(|packed| (0..).zip(packed.triangles()));
        let full = self.packed().is_none().then(|| self.prim_indices()).into_iter().flatten();
        packed.chain(
            full.map(|at| (at, Triangle { face: self.face_at(at), vertices: self.blas().indices_at(at) })),
        )
    }

    /// Whether there is a triangle at a prim index.
    pub(crate) fn has_prim(&self, prim_index: u32) -> bool {
        let is_dense = self.prim_count() == self.triangle_count();
        self.blas().prim_ids.get(prim_index as usize).is_some_and(|&face| is_dense || face != VACANT)
    }

    /// Reports each triangle that the ray crosses, as [`Blas::intersect`] does.
    #[inline(always)]
    pub(crate) fn intersect<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        cutoff: f64,
        mut report: impl FnMut(u32, Triangle, &LocalHit) -> f64,
    ) -> TraversalStats {
        match &self.0 {
            Storage::Full(data) => data.triangles.intersect(simd, ray, cutoff, report),
            Storage::Packed(packed) => packed.intersect(ray, &mut report),
        }
    }

    /// The same, compiled once for all callers.
    pub(crate) fn intersect_dyn(
        &self,
        ray: &Ray,
        cutoff: f64,
        report: &mut dyn FnMut(u32, Triangle, &LocalHit) -> f64,
    ) -> TraversalStats {
        with_simd!(simd => self.intersect(simd, ray, cutoff, report))
    }

    /// The exact bounds of the triangles that can be hit.
    pub(super) fn bounds(&self) -> Bounds {
        self.packed().map_or_else(|| self.blas().bounds(), |packed| Bounds::of(packed.finite_corners()))
    }

    /// How far those reach from a point.
    pub(super) fn radius_from(&self, centre: DVec3) -> f64 {
        match self.packed() {
            Some(packed) => packed.finite_corners().map(|corner| corner.distance(centre)).fold(0.0, f64::max),
            None => self.blas().radius_from(centre),
        }
    }

    pub(super) fn set_precision(&mut self, precision: f64) {
        match &mut self.0 {
            Storage::Full(_) => self.blas_mut().precision = precision,
            Storage::Packed(packed) => Arc::make_mut(packed).set_precision(precision),
        }
    }

    #[inline]
    pub(super) fn packed(&self) -> Option<&PackedMesh> {
        match &self.0 {
            Storage::Full(_) => None,
            Storage::Packed(packed) => Some(packed),
        }
    }

    #[inline]
    pub(crate) fn is_packed(&self) -> bool {
        self.packed().is_some()
    }

    /// This unpacks a small mesh, which then takes twenty times the room. Rays and the scene's tree must not ask for it.
    #[inline]
    fn data(&self) -> &MeshData {
        match &self.0 {
            Storage::Full(data) => data,
            Storage::Packed(packed) => packed.unpacked(),
        }
    }

    fn data_mut(&mut self) -> &mut MeshData {
        if let Some(packed) = self.packed() {
            self.0 = Storage::Full(packed.unpacked().clone());
        }
        let Storage::Full(data) = &mut self.0 else { unreachable!("it has just been unpacked") };
        Arc::make_mut(data)
    }

    #[inline]
    pub(crate) fn blas(&self) -> &Blas<3> {
        &self.data().triangles
    }

    #[inline]
    pub(super) fn topology(&self) -> &Topology {
        &self.data().topology
    }

    pub(super) fn blas_mut(&mut self) -> &mut Blas<3> {
        let data = self.data_mut();
        data.position_tables.take();
        data.surfaces = SurfaceCache::default();
        &mut data.triangles
    }

    pub(super) fn position_tables(&self) -> &PositionTables {
        self.data().position_tables.get_or_init(Box::default)
    }

    #[inline]
    pub(crate) fn numbering(&self) -> Numbering {
        self.packed().map_or_else(|| self.data().numbering, |_| Numbering::default())
    }

    pub(super) fn set_numbering(&mut self, numbering: Numbering) {
        self.data_mut().numbering = numbering;
    }

    pub(super) fn position_tables_mut(&mut self) -> &mut OnceLock<Box<PositionTables>> {
        &mut self.data_mut().position_tables
    }

    pub(super) fn topology_mut(&mut self) -> &mut Topology {
        Arc::make_mut(&mut self.data_mut().topology)
    }

    pub(super) fn surface_cache(&self) -> &SurfaceCache {
        &self.data().surfaces
    }

    /// Builds its tree anew, which leaves no prim index vacant.
    pub(super) fn rebuild(&mut self) {
        let old_indices = self.blas_mut().rebuild();
        self.follow_reordering(&old_indices);
    }

    /// Starts the tables that are keyed by prim index again, given the old prim index of the triangle at each new one.
    pub(super) fn follow_reordering(&mut self, old_indices: &[u32]) {
        let sides = old_indices.iter().map(|&old_index| self.sides(old_index)).collect();
        let mut topology = self.topology().restarted(sides, self.topology().original.clone());
        topology.groups = self.group_table().map(|groups| groups.reordered(&self.blas().prim_ids));
        self.data_mut().topology = Arc::new(topology);
        self.position_tables_mut().take();
    }

    /// Starts every table again, since welding may depend on the groups.
    pub(super) fn set_groups(&mut self, groups: Option<Arc<Groups>>) {
        if let Storage::Packed(packed) = &mut self.0 {
            return Arc::make_mut(packed).set_groups(groups);
        }
        let old = self.topology();
        let mut topology = old.restarted(old.sides.clone(), old.original.clone());
        topology.groups = groups;
        *self = self.with_same_numbers(self.blas().clone(), topology);
    }

    /// The same mesh with every vertex moved. Its triangles have new prim indices.
    pub(crate) fn mapped(&self, moved: impl Fn(DVec3) -> DVec3) -> Self {
        let points: Vec<DVec3> = self.blas().positions.iter().map(moved).collect();
        let (triangles, old_indices) = self.blas().rebuilt(Positions::new(&points), Threads::One);
        let sides = old_indices.iter().map(|&old_index| self.sides(old_index)).collect();
        let mut topology = self.topology().restarted(sides, triangles.positions.clone());
        topology.groups = self.group_table().map(|groups| groups.reordered(&triangles.prim_ids));
        self.with_same_numbers(triangles, topology)
    }

    fn with_same_numbers(&self, triangles: Blas<3>, topology: Topology) -> Self {
        let mut mesh = Self::with_topology(triangles, topology);
        mesh.set_numbering(self.numbering());
        mesh
    }
}

impl MeshData {
    fn new(triangles: Blas<3>, topology: Topology) -> Self {
        Self {
            triangles,
            topology: Arc::new(topology),
            position_tables: OnceLock::new(),
            surfaces: SurfaceCache::default(),
            numbering: Numbering::default(),
        }
    }

    /// With no polygons, each triangle is a face. Groups go by prim index, so they suit only what fits one leaf.
    pub(super) fn build(
        positions: Positions,
        corners: &[[u32; 3]],
        polygons: Option<&Polygons>,
        groups: Option<Arc<Groups>>,
    ) -> Self {
        let (mut triangles, mut sides) = (Blas::new(positions, corners, Threads::All), Buffer::default());
        if let Some(Polygons { faces, sides: masks }) = polygons {
            sides = triangles.prim_ids.iter().map(|&number| masks[number as usize]).collect();
            triangles.prim_ids.make_mut().iter_mut().for_each(|number| *number = faces[*number as usize]);
        }
        let face_count = polygons.map_or(corners.len(), Polygons::face_count);
        let mut topology = Topology::new(face_count, sides, triangles.positions.clone());
        topology.groups = groups;
        Self::new(triangles, topology)
    }
}

/// Triangulates one face after another, reusing its buffers.
#[derive(Default)]
pub(super) struct PolygonSplitter {
    triangulator: Triangulator,
    points: Vec<DVec3>,
}

impl PolygonSplitter {
    /// Emits each triangle's vertices, and the mask of its [sides](Mesh::sides).
    #[inline]
    pub(super) fn split(
        &mut self,
        face: usize,
        vertices: &[u32],
        point: impl Fn(u32) -> DVec3,
        mut emit: impl FnMut([u32; 3], u8),
    ) -> Result<(), Error> {
        match *vertices {
            [] | [_] | [_, _] => return Err(Error::TooFewCorners { face, corners: vertices.len() }),
            [a, b, c] => emit([a, b, c], ALL_SIDES),
            _ => {
                self.points.clear();
                self.points.extend(vertices.iter().map(|&vertex| point(vertex)));
                self.triangulator.triangulate(&self.points, |triangle| {
                    emit(triangle.map(|at| vertices[at]), sides_on_outline(triangle, vertices.len()));
                });
            }
        }
        Ok(())
    }
}

/// The mask of the sides of a triangle that join consecutive corners of its polygon.
fn sides_on_outline([a, b, c]: [usize; 3], corner_count: usize) -> u8 {
    let follows = |from: usize, to| u8::from((from + 1) % corner_count == to);
    follows(a, b) | follows(b, c) << 1 | follows(c, a) << 2
}
