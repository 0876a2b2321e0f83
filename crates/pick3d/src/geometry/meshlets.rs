//! Each leaf of a mesh's tree with its own copy of its vertices, so that a ray waits for memory only once there.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, mask8x32, prelude::*, u8x16, u8x32, u64x4};
use glam::DVec3;

use super::blas::Blas;
use super::positions::{Coordinate, Positions, with_coordinates};
use crate::base::{Buffer, Threads, prefetch_bytes, transpose, vec_in_huge_pages, with_simd};
use crate::bvh::{Bvh, BvhFrame, Leaf, PAYLOAD_BITS, PrimRef};
use crate::format::{ArrayItem, stored_fields};

/// The most triangles in a meshlet.
pub(super) const MESHLET_SIZE: usize = 32;
/// How many vertices lie side by side in a block.
pub(super) const LANES: usize = 8;
/// No meshlet has more blocks. It is a power of two, so that a mask keeps a local index in bounds.
const MAX_BLOCKS: usize = (3 * MESHLET_SIZE / LANES).next_power_of_two();
pub(crate) const MAX_MESHLET_VERTICES: usize = MAX_BLOCKS * LANES;
/// How many blocks are read at once. Few meshlets have more, unless their triangles share no vertices.
pub(super) const GROUP: usize = 4;

/// The x, y and z of some vertices, in the tree's frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct VertexBlock(pub(super) [[f32; LANES]; 3]);

/// A meshlet's vertices fill whole blocks, and a *local index* is an index among them. Spare entries end each array, so
/// that the last meshlet can be read at full width.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meshlets {
    /// For each meshlet in turn, the local index of every first corner, then of every second, then of every third.
    local_indices: Buffer<u8>,
    /// The vertex in each lane of each block.
    vertices: Buffer<[u32; LANES]>,
    /// The first block for each `1 << PAYLOAD_BITS` prim indices. A leaf's payload counts from there.
    bases: Buffer<u32>,
    /// Only this and `unscale` depend on where the vertices are.
    blocks: Buffer<VertexBlock>,
    /// The factor that gives the positions back from the blocks, if the frame rounded none of them.
    unscale: Option<f64>,
}

/// The first of each run of blocks that no meshlet uses, by its length less one.
pub(super) type FreeBlocks = [Vec<usize>; MAX_BLOCKS];

impl ArrayItem for VertexBlock {
    const NUMBER_SIZE: usize = size_of::<f32>();
}

stored_fields!(Meshlets { local_indices, vertices, bases, blocks, unscale }
    if |it| it.vertices.len() == it.blocks.len(), else "a mesh's meshlets do not fit each other");

/// One leaf's triangles. The arrays run on past its end.
pub(crate) struct Meshlet<'a> {
    count: usize,
    local_indices: &'a [u8; 3 * MESHLET_SIZE],
    pub(super) blocks: &'a [VertexBlock; MAX_BLOCKS],
    vertices: &'a [[u32; LANES]; MAX_BLOCKS],
    unscale: Option<f64>,
}

impl Meshlets {
    /// Makes each leaf's payload say where its meshlet is.
    pub(super) fn new(tree: &mut Bvh, corners: &[[u32; 3]], positions: &Positions, threads: Threads) -> Self {
        let (mut local_indices, mut vertices) =
            (vec_in_huge_pages(3 * (corners.len() + MESHLET_SIZE)), vec_in_huge_pages(corners.len() / 6));
        let (mut bases, mut distinct) = (Vec::new(), VertexDeduplicator::new());
        tree.set_leaf_payloads(&mut |prim_indices| {
            let first_block = vertices.len() as u32;
            bases.resize(1 + (prim_indices.start >> PAYLOAD_BITS) as usize, first_block);
            let triangles = &corners[prim_indices.start as usize..prim_indices.end as usize];
            vertices.extend_from_slice(distinct.among(triangles, &mut local_indices));
            first_block - bases[bases.len() - 1]
        });
        local_indices.extend([0; 3 * MESHLET_SIZE]);
        vertices.extend([[0; LANES]; MAX_BLOCKS]);
        vertices.shrink_to_fit();
        let blocks = std::iter::repeat_n(VertexBlock([[0.0; LANES]; 3]), vertices.len()).collect();
        let mut meshlets = Self {
            local_indices: local_indices.into(),
            vertices: vertices.into(),
            bases: bases.into(),
            blocks,
            unscale: None,
        };
        meshlets.refresh(positions, &tree.frame, threads);
        meshlets
    }

    /// Copies the vertices again, for when they or the frame have moved.
    pub(super) fn refresh(&mut self, positions: &Positions, frame: &BvhFrame, threads: Threads) {
        threads.for_chunks(self.blocks.make_mut(), |first, run| {
            with_coordinates!(positions, coordinates => {
                with_simd!(simd => copy_each(simd, coordinates, &self.vertices[first..], frame, run))
            });
        });
        self.unscale = Some(1.0 / frame.scale);
        self.check_exact(positions, 0..positions.len(), frame);
    }

    /// Stops giving positions back from the blocks, if the frame rounds one of these vertices.
    pub(super) fn check_exact(&mut self, positions: &Positions, vertices: Range<usize>, frame: &BvhFrame) {
        self.unscale = self.unscale.filter(|_| positions.are_exact_in(vertices, frame));
    }

    /// What leads back from the frame, if that rounds no vertex.
    pub(super) fn unscale(&self) -> Option<f64> {
        self.unscale
    }

    /// Copies one leaf's vertices again.
    pub(super) fn refresh_one(&mut self, leaf: &Leaf, positions: &Positions, frame: &BvhFrame) {
        let Some(range) = self.blocks_of(leaf) else { return };
        let (vertices, blocks) = (&self.vertices[range.clone()], &mut self.blocks.make_mut()[range]);
        with_coordinates!(positions, coordinates => {
            with_simd!(simd => copy_each(simd, coordinates, vertices, frame, blocks))
        });
    }

    /// The block from which the payload of every [page](Self::write_page) counts.
    fn last_base(&self) -> usize {
        self.bases.last().map_or(0, |&base| base as usize)
    }

    pub(super) fn has_room_for(&self, meshlets: usize) -> bool {
        meshlets < (self.last_base() + (1 << PAYLOAD_BITS)).saturating_sub(self.blocks.len()) / MAX_BLOCKS
    }

    /// Notes that a leaf's blocks can be used again.
    pub(super) fn free(&self, leaf: &Leaf, free: &mut FreeBlocks) {
        if let Some(blocks) = self.blocks_of(leaf).filter(|blocks| blocks.start >= self.last_base()) {
            free[blocks.len() - 1].push(blocks.start);
        }
    }

    /// Makes a leaf of some triangles, at prim indices after those that the tree was built with. Its vertices are
    /// [yet to be copied](Self::refresh_one).
    pub(super) fn write_page(&mut self, start: u32, triangles: &[[u32; 3]], free: &mut FreeBlocks) -> Leaf {
        let (mut local_indices, mut distinct) =
            (Vec::with_capacity(3 * MESHLET_SIZE), VertexDeduplicator::new());
        let (vertices, first) = (distinct.among(triangles, &mut local_indices), 3 * start as usize);
        self.local_indices.grow(first + 3 * MESHLET_SIZE, 0)[first..][..local_indices.len()]
            .copy_from_slice(&local_indices);
        let first_block = free[vertices.len() - 1].pop().unwrap_or(self.blocks.len() - MAX_BLOCKS);
        let end = first_block + vertices.len();
        self.vertices.grow(end + MAX_BLOCKS, [0; LANES])[first_block..end].copy_from_slice(vertices);
        self.blocks.grow(end + MAX_BLOCKS, VertexBlock::zeroed());
        let base = self.last_base();
        self.bases.grow(1 + (start >> PAYLOAD_BITS) as usize, base as u32);
        Leaf { prim_indices: start..start + triangles.len() as u32, payload: (first_block - base) as u32 }
    }

    pub(super) fn renumber(&mut self, leaf: &Leaf, old: u32, new: u32) {
        let Some(range) = self.blocks_of(leaf) else { return };
        let vertices = self.vertices.make_mut()[range].as_flattened_mut();
        vertices.iter_mut().filter(|vertex| **vertex == old).for_each(|vertex| *vertex = new);
    }

    /// Copies one vertex again, given where it is in the frame.
    pub(super) fn move_vertex(&mut self, leaf: &Leaf, vertex: u32, local: DVec3) {
        let Some(range) = self.blocks_of(leaf) else { return };
        let local = local.as_vec3().to_array();
        for (vertices, block) in self.vertices[range.clone()].iter().zip(&mut self.blocks.make_mut()[range]) {
            for (row, value) in block.0.iter_mut().zip(local) {
                *row = std::array::from_fn(|lane| if vertices[lane] == vertex { value } else { row[lane] });
            }
        }
    }

    /// The box of a leaf. `None` if it has no meshlet, or a vertex that is not finite.
    pub(super) fn bounds(&self, leaf: &Leaf, positions: &Positions) -> Option<PrimRef> {
        let blocks = &self.blocks[self.blocks_of(leaf)?];
        let precision = if matches!(positions, Positions::F32(_)) { f32::ROUNDING } else { f64::ROUNDING };
        let PrimRef(lanes) = with_simd!(simd => enclose(simd, blocks))?;
        Some(PrimRef(lanes.map(|side| side - side.abs() * precision)))
    }

    fn blocks_of(&self, leaf: &Leaf) -> Option<Range<usize>> {
        let first = self.first_block(leaf)?;
        let meshlet = self.get(leaf)?;
        Some(first..first + with_simd!(simd => meshlet.vertex_count(simd)).div_ceil(LANES))
    }

    #[inline(always)]
    fn first_block(&self, Leaf { prim_indices, payload }: &Leaf) -> Option<usize> {
        // The first base is zero, and a branch is quicker than reading it.
        Some(match prim_indices.start >> PAYLOAD_BITS {
            0 => *payload,
            nth => self.bases.get(nth as usize)?.wrapping_add(*payload),
        } as usize)
    }

    /// Starts to fetch a leaf's meshlet.
    #[inline(always)]
    pub(super) fn fetch(&self, leaf: &Leaf) {
        let first_block = self.first_block(leaf).unwrap_or(0);
        prefetch_bytes(self.blocks.as_ptr().wrapping_add(first_block), size_of::<[VertexBlock; GROUP]>());
        prefetch_bytes(self.local_indices.as_ptr().wrapping_add(first_corner(leaf)), 3 * MESHLET_SIZE);
        prefetch_bytes(self.vertices.as_ptr().wrapping_add(first_block), size_of::<[[u32; LANES]; GROUP]>());
    }

    /// `None` only if the arrays are damaged.
    #[inline(always)]
    pub(super) fn get(&self, leaf: &Leaf) -> Option<Meshlet<'_>> {
        let first_block = self.first_block(leaf)?;
        Some(Meshlet {
            count: (leaf.prim_indices.end.wrapping_sub(leaf.prim_indices.start) as usize).min(MESHLET_SIZE),
            local_indices: chunk_at(&self.local_indices, first_corner(leaf))?,
            blocks: chunk_at(&self.blocks, first_block)?,
            vertices: chunk_at(&self.vertices, first_block)?,
            unscale: self.unscale,
        })
    }
}

#[inline(always)]
fn chunk_at<T, const N: usize>(items: &[T], first: usize) -> Option<&[T; N]> {
    items.get(first..first.wrapping_add(N))?.first_chunk()
}

#[inline(always)]
fn first_corner(leaf: &Leaf) -> usize {
    (leaf.prim_indices.start as usize).wrapping_mul(3)
}

impl Blas<3> {
    #[inline(always)]
    pub(crate) fn meshlet(&self, leaf: &Leaf) -> Option<Meshlet<'_>> {
        self.meshlets.get(leaf)
    }
}

impl Meshlet<'_> {
    /// A bit for each triangle.
    #[inline(always)]
    pub(crate) fn all(&self) -> u32 {
        ((1_u64 << self.count) - 1) as u32
    }

    /// The local index of each first corner, of each second and of each third. Lanes past the last triangle hold anything.
    #[inline(always)]
    pub(crate) fn corners<S: Simd>(&self, simd: S) -> [u8x32<S>; 3] {
        let row = |corner: usize| &self.local_indices[corner * self.count..][..MESHLET_SIZE];
        [u8x32::from_slice(simd, row(0)), u8x32::from_slice(simd, row(1)), u8x32::from_slice(simd, row(2))]
    }

    /// A bit for each triangle whose first corner is one of these vertices, and the same for the second and the third.
    #[inline(always)]
    pub(crate) fn corners_among<S: Simd>(&self, simd: S, vertices: u128) -> [u32; 3] {
        let bytes = u8x32::block_splat(u8x16::load_array(simd, vertices.to_le_bytes()));
        let bits: u8x32<S> = u64x4::splat(simd, u64::from_ne_bytes([1, 2, 4, 8, 16, 32, 64, 128])).bitcast();
        let mut among = [0; 3];
        for (among, local_indices) in among.iter_mut().zip(self.corners(simd)) {
            let bit = bytes.swizzle_dyn_within_blocks(local_indices >> 3 & 15)
                & bits.swizzle_dyn_within_blocks(local_indices & 7);
            *among = !(bit.simd_eq(0).to_bitmask() as u32) & self.all();
        }
        among
    }

    /// How many local indices the triangles use.
    #[inline(always)]
    pub(crate) fn vertex_count<S: Simd>(&self, simd: S) -> usize {
        let ([a, b, c], present) = (self.corners(simd), mask8x32::from_bitmask(simd, self.all().into()));
        let highest = present.select(a.max(b).max(c), u8x32::splat(simd, 0)).reduce_max();
        usize::from(highest) % (MAX_BLOCKS * LANES) + 1
    }

    /// The rows of x, y and z that hold this many local indices, in the tree's frame.
    #[inline(always)]
    pub(crate) fn rows(&self, vertex_count: usize) -> impl Iterator<Item = &[[f32; LANES]; 3]> {
        self.blocks[..vertex_count.div_ceil(LANES)].iter().map(|block| &block.0)
    }

    /// The same for every local index. Those past the last vertex hold anything.
    #[inline(always)]
    pub(crate) fn all_rows(&self) -> &[[[f32; LANES]; 3]; MAX_BLOCKS] {
        bytemuck::cast_ref(self.blocks)
    }

    #[inline(always)]
    pub(crate) fn local_indices_of(&self, triangle: usize) -> [usize; 3] {
        let local_index = |corner: usize| {
            usize::from(self.local_indices[corner * self.count + triangle]) % (MAX_BLOCKS * LANES)
        };
        [local_index(0), local_index(1), local_index(2)]
    }

    #[inline(always)]
    pub(crate) fn vertex(&self, local_index: usize) -> u32 {
        self.vertices.as_flattened()[local_index]
    }

    /// Exactly where the vertex in a local index is.
    #[inline(always)]
    pub(crate) fn point(&self, local_index: usize, positions: &Positions) -> DVec3 {
        let copy = |axis: usize| f64::from(self.blocks[local_index / LANES].0[axis][local_index % LANES]);
        match self.unscale {
            Some(unscale) => DVec3::new(copy(0), copy(1), copy(2)) * unscale,
            None => positions.get(self.vertex(local_index)),
        }
    }

    /// One coordinate of the vertex in a local index, in the tree's frame.
    #[inline(always)]
    pub(super) fn coordinate(&self, local_index: usize, axis: usize) -> f64 {
        let row = &self.all_rows().as_flattened().as_flattened()[axis * LANES..];
        // Each earlier block has two more rows.
        row[local_index + 2 * (local_index & !(LANES - 1))].into()
    }
}

/// Finds the vertices that triangles share. Two with one hash may be listed twice, which only costs room.
struct VertexDeduplicator {
    local_index_by_hash: [u8; 1 << Self::HASH_BITS],
    vertices: [u32; 1 << u8::BITS],
}

impl VertexDeduplicator {
    const HASH_BITS: u32 = 12;

    fn new() -> Self {
        Self { local_index_by_hash: [0; _], vertices: [0; _] }
    }

    /// The vertices of a meshlet, in whole blocks. Appends its local indices.
    fn among(&mut self, triangles: &[[u32; 3]], local_indices: &mut Vec<u8>) -> &[[u32; LANES]] {
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        let mut count = 0;
        for corner in 0..3 {
            local_indices.extend(triangles.iter().map(|triangle| {
                let vertex = triangle[corner];
                let hash = vertex.wrapping_mul(GOLDEN_RATIO) >> (u32::BITS - Self::HASH_BITS);
                let local_index = &mut self.local_index_by_hash[hash as usize];
                let is_known = (*local_index < count) & (self.vertices[usize::from(*local_index)] == vertex);
                *local_index = std::hint::select_unpredictable(is_known, *local_index, count);
                self.vertices[usize::from(count)] = vertex;
                count += u8::from(!is_known);
                *local_index
            }));
        }
        let (count, first) = (usize::from(count), self.vertices[0]);
        self.vertices[count..count + LANES].fill(first);
        &self.vertices.as_chunks().0[..count.div_ceil(LANES)]
    }
}

#[inline(always)]
fn enclose<S: Simd>(simd: S, blocks: &[VertexBlock]) -> Option<PrimRef> {
    let (mut min, mut max) = ([f32x8::splat(simd, f32::MAX); 3], [f32x8::splat(simd, f32::MIN); 3]);
    let mut sum = f32x8::splat(simd, 0.0);
    for VertexBlock(rows) in blocks {
        for axis in 0..3 {
            let row = f32x8::load_array_ref(simd, &rows[axis]);
            (min[axis], max[axis], sum) = (min[axis].min(row), max[axis].max(row), sum + row);
        }
    }
    let min = [min[0].reduce_min(), min[1].reduce_min(), min[2].reduce_min()];
    let max = [max[0].reduce_max(), max[1].reduce_max(), max[2].reduce_max()];
    sum.is_finite().all_true().then_some(PrimRef::new(min, max))
}

#[inline(always)]
fn copy_each<S: Simd, C: Coordinate>(
    simd: S,
    coordinates: &[C],
    vertices: &[[u32; LANES]],
    frame: &BvhFrame,
    blocks: &mut [VertexBlock],
) {
    for (block, vertices) in blocks.iter_mut().zip(vertices) {
        let lanes = |lane: usize| C::lanes(coordinates, vertices[lane]);
        let [x, y, z] = transpose([
            C::pair(simd, [lanes(0), lanes(4)], frame),
            C::pair(simd, [lanes(1), lanes(5)], frame),
            C::pair(simd, [lanes(2), lanes(6)], frame),
            C::pair(simd, [lanes(3), lanes(7)], frame),
        ]);
        *block = VertexBlock([x.to_array(), y.to_array(), z.to_array()]);
    }
}
