//! A mesh of a few triangles in one short array, so that a scene can hold very many.
//!
//! It needs no tree. Rays read it as it is, and so do selections that take all of it. Any other query first builds
//! what larger meshes have.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f64x8, prelude::*, u8x32, u8x64, u32x8};
use glam::DVec3;

use super::groups::Groups;
use super::mesh::{MeshData, Polygons, Triangle};
use super::meshlets::{LANES, MESHLET_SIZE};
use super::positions::{Coordinate, Positions, with_coordinates};
use super::topology::ALL_SIDES;
use crate::base::{count_visits, set_bits, with_simd};
use crate::bvh::TraversalStats;
use crate::intersect::{LocalHit, Ray, ShearedRay};

/// Enough for 21 triangles that share no vertices.
const MAX_VERTICES: usize = 64;

/// Its triangles would fit one leaf, so their prim indices are their places in the caller's order.
#[derive(Clone, Debug)]
pub(super) struct PackedMesh {
    /// The [`Block`]s, and then the [`PackedTriangle`]s, with spare ones up to a multiple of [`LANES`].
    words: Box<[u64]>,
    vertex_count: u8,
    triangle_count: u8,
    face_count: u8,
    is_double: bool,
    precision: f64,
    groups: Option<Arc<Groups>>,
    unpacked: OnceLock<Arc<MeshData>>,
}

/// The x, y and z of some vertices.
type Block<C> = [[C; LANES]; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedTriangle {
    vertices: [u8; 3],
    /// The face, above the three bits of [`Mesh::sides`](super::Mesh::sides).
    face_and_sides: u8,
}

impl PackedTriangle {
    #[inline(always)]
    fn unpacked(self) -> Triangle {
        Triangle { face: (self.face_and_sides >> 3).into(), vertices: self.vertices.map(u32::from) }
    }
}

/// Evaluates an expression with the blocks and the triangles, in the vertices' own type.
macro_rules! with_arrays {
    ($mesh:expr, $arrays:pat => $body:expr) => {
        if $mesh.is_double {
            let $arrays = $mesh.arrays::<f64>();
            $body
        } else {
            let $arrays = $mesh.arrays::<f32>();
            $body
        }
    };
}

impl PackedMesh {
    /// `None` if it is too large. The corners must be vertices that exist.
    pub(super) fn new(
        positions: &Positions,
        corners: &[[u32; 3]],
        polygons: Option<&Polygons>,
    ) -> Option<Self> {
        if positions.len() > MAX_VERTICES || corners.len() > MESHLET_SIZE {
            return None;
        }
        let (block_count, is_double) =
            (positions.len().div_ceil(LANES), matches!(positions, Positions::F64(_)));
        let block_words = block_count * if is_double { 3 * LANES } else { 3 * LANES / 2 };
        let mut words = vec![0_u64; block_words + corners.len().next_multiple_of(LANES) / 2];
        let (blocks, triangles) = words.split_at_mut(block_words);
        with_coordinates!(positions, coordinates => pack(coordinates, bytemuck::cast_slice_mut(blocks)));
        for (at, (packed, corners)) in bytemuck::cast_slice_mut(triangles).iter_mut().zip(corners).enumerate()
        {
            let (face, sides) = polygons.map_or((at as u32, ALL_SIDES), |it| (it.faces[at], it.sides[at]));
            let vertices = corners.map(|vertex| vertex as u8);
            *packed = PackedTriangle { vertices, face_and_sides: (face as u8) << 3 | sides };
        }
        Some(Self {
            words: words.into(),
            vertex_count: positions.len() as u8,
            triangle_count: corners.len() as u8,
            face_count: polygons.map_or(corners.len(), Polygons::face_count) as u8,
            is_double,
            precision: 0.0,
            groups: None,
            unpacked: OnceLock::new(),
        })
    }

    #[inline]
    pub(super) fn unpacked(&self) -> &Arc<MeshData> {
        // One leaf is too little work to leave this thread, so no waiting worker can ask for this lock again.
        self.unpacked.get_or_init(|| {
            let vertices = 0..self.vertex_count.into();
            let (positions, triangles) = with_arrays!(self, (blocks, triangles) => {
                (Positions::new(&Vec::from_iter(vertices.map(|vertex| coordinates(blocks, vertex)))), triangles)
            });
            let (faces, corners): (_, Vec<_>) = self.triangles().map(|it| (it.face, it.vertices)).unzip();
            let sides = triangles.iter().take(corners.len()).map(|it| it.face_and_sides & ALL_SIDES).collect();
            let mut data = MeshData::build(positions, &corners, Some(&Polygons { faces, sides }), self.groups.clone());
            data.triangles.precision = self.precision;
            Arc::new(data)
        })
    }

    #[inline]
    pub(super) fn vertex_count(&self) -> usize {
        self.vertex_count.into()
    }

    #[inline]
    pub(super) fn face_count(&self) -> usize {
        self.face_count.into()
    }

    #[inline]
    pub(super) fn triangle_count(&self) -> usize {
        self.triangle_count.into()
    }

    #[inline]
    pub(super) fn precision(&self) -> f64 {
        self.precision
    }

    #[inline]
    pub(super) fn rounding(&self) -> f64 {
        if self.is_double { f64::EPSILON } else { f32::EPSILON.into() }
    }

    pub(super) fn is_finite(&self) -> bool {
        (0..self.vertex_count.into()).all(|vertex| self.position(vertex).is_finite())
    }

    pub(super) fn set_precision(&mut self, precision: f64) {
        (self.precision, self.unpacked) = (precision, OnceLock::new());
    }

    #[inline]
    pub(super) fn groups(&self) -> Option<&Arc<Groups>> {
        self.groups.as_ref()
    }

    pub(super) fn set_groups(&mut self, groups: Option<Arc<Groups>>) {
        (self.groups, self.unpacked) = (groups, OnceLock::new());
    }

    /// Of a vertex that exists.
    pub(super) fn position(&self, vertex: u32) -> DVec3 {
        with_arrays!(self, (blocks, _) => point(blocks, vertex))
    }

    pub(super) fn triangle(&self, prim_index: usize) -> Triangle {
        with_arrays!(self, (_, triangles) => triangles[prim_index].unpacked())
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.triangle_count()).map(|prim_index| self.triangle(prim_index))
    }

    /// The corners of each triangle that can be hit.
    pub(super) fn finite_corners(&self) -> impl Iterator<Item = DVec3> {
        let corners = self.triangles().map(|it| it.vertices.map(|vertex| self.position(vertex)));
        corners.filter(|corners| corners.iter().all(|corner| corner.is_finite())).flatten()
    }

    /// As [`Blas::intersect`](super::blas::Blas::intersect), with no cut-off but a negative one.
    pub(super) fn intersect(
        &self,
        ray: &Ray,
        report: &mut dyn FnMut(u32, Triangle, &LocalHit) -> f64,
    ) -> TraversalStats {
        count_visits(2);
        with_simd!(simd => with_arrays!(self, (blocks, triangles) => intersect(simd, blocks, triangles, self.triangle_count(), ray, report)));
        TraversalStats { nodes: 1, elements: self.triangle_count() }
    }

    /// With the spare triangles.
    #[inline(always)]
    fn arrays<C: Coordinate>(&self) -> (&[Block<C>], &[PackedTriangle]) {
        let block_words = self.vertex_count().div_ceil(LANES) * size_of::<Block<C>>() / size_of::<u64>();
        let (blocks, triangles) = self.words.split_at(block_words);
        (bytemuck::cast_slice(blocks), bytemuck::cast_slice(triangles))
    }
}

fn pack<C: Coordinate>(coordinates: &[C], blocks: &mut [Block<C>]) {
    for (vertex, point) in coordinates.as_chunks::<3>().0.iter().enumerate() {
        (0..3).for_each(|axis| blocks[vertex / LANES][axis][vertex % LANES] = point[axis]);
    }
}

#[inline(always)]
fn coordinates<C: Coordinate>(blocks: &[Block<C>], vertex: u32) -> [C; 3] {
    let ([x, y, z], lane) = (&blocks[vertex as usize / LANES], vertex as usize % LANES);
    [x[lane], y[lane], z[lane]]
}

#[inline(always)]
fn point<C: Coordinate>(blocks: &[Block<C>], vertex: u32) -> DVec3 {
    let [x, y, z] = coordinates(blocks, vertex);
    DVec3::new(x.into(), y.into(), z.into())
}

#[inline(always)]
fn intersect<S: Simd, C: Coordinate>(
    simd: S,
    blocks: &[Block<C>],
    triangles: &[PackedTriangle],
    count: usize,
    ray: &Ray,
    report: &mut dyn FnMut(u32, Triangle, &LocalHit) -> f64,
) {
    let (shear, mut sides) = (ShearedRay::of(ray), [[0; LANES]; MAX_VERTICES / LANES]);
    for (sides, [x, y, z]) in sides.iter_mut().zip(blocks) {
        *sides = shear.sides([widened(simd, x), widened(simd, y), widened(simd, z)]);
    }
    let (first_sides, second_sides) = u8x64::load_array(simd, bytemuck::cast(sides)).split();
    let mut left = 0;
    for (triangles, first) in triangles.as_chunks::<LANES>().0.iter().zip((0..).step_by(LANES)) {
        let vertices = u8x32::load_array(simd, bytemuck::cast(*triangles));
        let sides = vertices
            .simd_lt(32)
            .select(first_sides.swizzle_dyn(vertices), second_sides.swizzle_dyn(vertices - 32));
        // Each number has the sides of a triangle's corners in its lowest three bytes.
        let sides = sides.bitcast::<u32x8<S>>() >> if cfg!(target_endian = "big") { 8 } else { 0 };
        left |= (sides & sides >> 8 & sides >> 16 & 0xff).simd_eq(0).to_bitmask() << first;
    }
    for prim_index in set_bits(left & ((1 << count) - 1)) {
        let triangle = triangles[prim_index as usize].unpacked();
        let [a, b, c] = triangle.vertices;
        let local_hit = shear.try_intersect(ray.length, |corner, axis| {
            let vertex = triangle.vertices[corner] as usize;
            blocks[vertex / LANES][axis][vertex % LANES].into()
        });
        if let Some(local_hit) = local_hit
            .unwrap_or_else(|_| shear.intersect(&[point(blocks, a), point(blocks, b), point(blocks, c)]))
            && report(prim_index, triangle, &local_hit) < 0.0
        {
            return;
        }
    }
}

#[inline(always)]
fn widened<S: Simd, C: Coordinate>(simd: S, row: &[C; LANES]) -> f64x8<S> {
    let mut wide = [0.0; LANES];
    for lane in 0..LANES {
        wide[lane] = row[lane].into();
    }
    f64x8::load_array(simd, wide)
}
