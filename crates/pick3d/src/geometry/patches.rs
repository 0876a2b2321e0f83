//! Each leaf of a mesh's tree with its own copy of its vertices, so that a ray waits for memory only once there.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, f64x4, mask8x32, prelude::*, u8x32};
use glam::DVec3;

use super::positions::{Coordinate, Positions, with_coordinates};
use crate::baked::{ArrayItem, stored_fields};
use crate::bvh::{Bvh, Frame, Item, LABEL_BITS, Leaf};
use crate::intersect::triangle::Rows;
use crate::math::buffer::plain_data;
use crate::math::memory::{prefetch_bytes, roomy};
use crate::math::simd::{transpose, with_simd};
use crate::math::{Buffer, Threads};

/// The most triangles in a patch.
pub(super) const PATCH_SIZE: usize = 32;
/// How many vertices lie side by side in a block.
pub(super) const LANES: usize = 8;
/// No patch has more blocks. It is a power of two, so that a mask keeps a slot in bounds.
const MOST_BLOCKS: usize = (3 * PATCH_SIZE / LANES).next_power_of_two();
/// How many blocks are read at once. Few patches have more, unless their triangles share no vertices.
pub(super) const GROUP: usize = 4;

/// The x, y and z of some vertices, in the tree's frame.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Block(pub(super) [[f32; LANES]; 3]);

plain_data!(Block { 0: [[f32; LANES]; 3] });

/// A patch's vertices fill whole blocks, and a *slot* is an index among them. Spare entries end each array, so
/// that the last patch can be read at full width.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patches {
    /// For each patch in turn, the slot of every first corner, then of every second, then of every third.
    slots: Buffer<u8>,
    /// The vertex in each lane of each block.
    vertices: Buffer<[u32; LANES]>,
    /// The first block for each `1 << LABEL_BITS` places. A leaf's label counts from there.
    bases: Buffer<u32>,
    /// Only this and `unscale` depend on where the vertices are.
    blocks: Buffer<Block>,
    /// The factor that gives the positions back from the blocks, if the frame rounded none of them.
    unscale: Option<f64>,
}

impl ArrayItem for Block {
    const NUMBER_SIZE: usize = size_of::<f32>();
}

stored_fields!(Patches { slots, vertices, bases, blocks, unscale }
    if |it| it.vertices.len() == it.blocks.len(), else "a mesh's patches do not fit each other");

/// One leaf's triangles. The arrays run on past its end.
pub(crate) struct Patch<'a> {
    count: usize,
    slots: &'a [u8; 3 * PATCH_SIZE],
    pub(super) blocks: &'a [Block; MOST_BLOCKS],
    vertices: &'a [[u32; LANES]; MOST_BLOCKS],
    unscale: Option<f64>,
}

impl Patches {
    /// Labels each leaf of the tree with where its patch is.
    pub(super) fn new(tree: &mut Bvh, corners: &[[u32; 3]], positions: &Positions, threads: Threads) -> Self {
        let (mut slots, mut vertices) = (roomy(3 * (corners.len() + PATCH_SIZE)), roomy(corners.len() / 6));
        let (mut bases, mut distinct) = (Vec::new(), Distinct::new());
        tree.label_leaves(&mut |places| {
            let first_block = vertices.len() as u32;
            bases.resize(1 + (places.start >> LABEL_BITS) as usize, first_block);
            let triangles = &corners[places.start as usize..places.end as usize];
            vertices.extend_from_slice(distinct.among(triangles, &mut slots));
            first_block - bases[bases.len() - 1]
        });
        slots.extend([0; 3 * PATCH_SIZE]);
        vertices.extend([[0; LANES]; MOST_BLOCKS]);
        vertices.shrink_to_fit();
        let blocks = std::iter::repeat_n(Block([[0.0; LANES]; 3]), vertices.len()).collect();
        let mut patches = Self {
            slots: slots.into(),
            vertices: vertices.into(),
            bases: bases.into(),
            blocks,
            unscale: None,
        };
        patches.refresh(positions, &tree.frame, threads);
        patches
    }

    /// Copies the vertices again, for when they or the frame have moved.
    pub(super) fn refresh(&mut self, positions: &Positions, frame: &Frame, threads: Threads) {
        threads.for_runs(self.blocks.make_mut(), |first, run| {
            with_coordinates!(positions, coordinates => {
                with_simd!(simd => copy_each(simd, coordinates, &self.vertices[first..], frame, run))
            });
        });
        self.unscale = Some(1.0 / frame.scale);
        self.check_exact(positions, 0..positions.len(), frame);
    }

    /// Stops giving positions back from the blocks, if the frame rounds one of these vertices.
    pub(super) fn check_exact(&mut self, positions: &Positions, vertices: Range<usize>, frame: &Frame) {
        self.unscale = self.unscale.filter(|_| positions.are_exact_in(vertices, frame));
    }

    /// Copies one leaf's vertices again.
    pub(super) fn refresh_one(&mut self, leaf: &Leaf, positions: &Positions, frame: &Frame) {
        let Some(range) = self.blocks_of(leaf) else { return };
        let (vertices, blocks) = (&self.vertices[range.clone()], &mut self.blocks.make_mut()[range]);
        with_coordinates!(positions, coordinates => {
            with_simd!(simd => copy_each(simd, coordinates, vertices, frame, blocks))
        });
    }

    /// The box of a leaf. `None` if it has no patch, or a vertex that is not finite.
    pub(super) fn bounds(&self, leaf: &Leaf, positions: &Positions) -> Option<Item> {
        let blocks = &self.blocks[self.blocks_of(leaf)?];
        let rounding = if matches!(positions, Positions::Single(_)) { f32::ROUNDING } else { f64::ROUNDING };
        let Item(lanes) = with_simd!(simd => enclose(simd, blocks))?;
        Some(Item(lanes.map(|side| side - side.abs() * rounding)))
    }

    fn blocks_of(&self, leaf: &Leaf) -> Option<Range<usize>> {
        let first = self.first_block(leaf)?;
        let patch = self.get(leaf)?;
        Some(first..first + with_simd!(simd => patch.slot_count(simd)).div_ceil(LANES))
    }

    #[inline(always)]
    fn first_block(&self, Leaf { places, label }: &Leaf) -> Option<usize> {
        Some(self.bases.get((places.start >> LABEL_BITS) as usize)?.wrapping_add(*label) as usize)
    }

    /// Starts to fetch a leaf's patch.
    #[inline(always)]
    pub(super) fn fetch(&self, leaf: &Leaf) {
        let first_block = self.first_block(leaf).unwrap_or(0);
        prefetch_bytes(self.blocks.as_ptr().wrapping_add(first_block), size_of::<[Block; GROUP]>());
        prefetch_bytes(self.slots.as_ptr().wrapping_add(first_slot(leaf)), 3 * PATCH_SIZE);
        prefetch_bytes(self.vertices.as_ptr().wrapping_add(first_block), size_of::<[[u32; LANES]; GROUP]>());
    }

    /// `None` only if the arrays are damaged.
    #[inline(always)]
    pub(super) fn get(&self, leaf: &Leaf) -> Option<Patch<'_>> {
        let first_block = self.first_block(leaf)?;
        Some(Patch {
            count: (leaf.places.end.wrapping_sub(leaf.places.start) as usize).min(PATCH_SIZE),
            slots: self.slots.get(first_slot(leaf)..)?.first_chunk()?,
            blocks: self.blocks.get(first_block..)?.first_chunk()?,
            vertices: self.vertices.get(first_block..)?.first_chunk()?,
            unscale: self.unscale,
        })
    }
}

#[inline(always)]
fn first_slot(leaf: &Leaf) -> usize {
    (leaf.places.start as usize).wrapping_mul(3)
}

impl super::Elements<3> {
    #[inline(always)]
    pub(crate) fn patch(&self, leaf: &Leaf) -> Option<Patch<'_>> {
        self.patches.get(leaf)
    }
}

impl Patch<'_> {
    /// A bit for each triangle.
    #[inline(always)]
    pub(crate) fn all(&self) -> u32 {
        ((1_u64 << self.count) - 1) as u32
    }

    /// The slot of each first corner, of each second and of each third. Lanes past the last triangle hold anything.
    #[inline(always)]
    pub(crate) fn corners<S: Simd>(&self, simd: S) -> [u8x32<S>; 3] {
        let row = |corner: usize| &self.slots[corner * self.count..][..PATCH_SIZE];
        [u8x32::from_slice(simd, row(0)), u8x32::from_slice(simd, row(1)), u8x32::from_slice(simd, row(2))]
    }

    /// How many slots the triangles use.
    #[inline(always)]
    pub(crate) fn slot_count<S: Simd>(&self, simd: S) -> usize {
        let ([a, b, c], present) = (self.corners(simd), mask8x32::from_bitmask(simd, self.all().into()));
        let highest = present.select(a.max(b).max(c), u8x32::splat(simd, 0)).reduce_max();
        usize::from(highest) % (MOST_BLOCKS * LANES) + 1
    }

    /// The rows of x, y and z that hold this many slots, in the tree's frame.
    #[inline(always)]
    pub(crate) fn rows(&self, slot_count: usize) -> impl Iterator<Item = &[[f32; LANES]; 3]> {
        self.blocks[..slot_count.div_ceil(LANES)].iter().map(|block| &block.0)
    }

    #[inline(always)]
    pub(crate) fn slots_of(&self, triangle: usize) -> [usize; 3] {
        let slot =
            |corner: usize| usize::from(self.slots[corner * self.count + triangle]) % (MOST_BLOCKS * LANES);
        [slot(0), slot(1), slot(2)]
    }

    #[inline(always)]
    pub(crate) fn vertex(&self, slot: usize) -> u32 {
        self.vertices.as_flattened()[slot]
    }

    /// Exactly where the vertex in a slot is.
    #[inline(always)]
    pub(crate) fn point(&self, slot: usize, positions: &Positions) -> DVec3 {
        let copy = |axis: usize| f64::from(self.blocks[slot / LANES].0[axis][slot % LANES]);
        match self.unscale {
            Some(unscale) => DVec3::new(copy(0), copy(1), copy(2)) * unscale,
            None => positions.get(self.vertex(slot)),
        }
    }

    /// One triangle's vertices, and exactly where they are.
    #[inline(always)]
    pub(super) fn triangle<S: Simd>(
        &self,
        simd: S,
        index: usize,
        positions: &Positions,
    ) -> ([u32; 3], Rows<S>) {
        let [a, b, c] = self.slots_of(index);
        let vertices = [self.vertex(a), self.vertex(b), self.vertex(c)];
        let rows = match self.unscale {
            Some(unscale) => Rows([
                self.row(simd, [a, b, c], 0) * unscale,
                self.row(simd, [a, b, c], 1) * unscale,
                self.row(simd, [a, b, c], 2) * unscale,
            ]),
            None => Rows::of(simd, &positions.three(vertices)),
        };
        (vertices, rows)
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, [a, b, c]: [usize; 3], axis: usize) -> f64x4<S> {
        let copy = |slot: usize| self.blocks[slot / LANES].0[axis][slot % LANES];
        let (low, high) = simd.widen_f32x4(f32x4::load_array(simd, [copy(a), copy(b), copy(c), copy(a)]));
        low.combine(high)
    }
}

/// Finds the vertices that triangles share. Two with one hash may be listed twice, which only costs room.
struct Distinct {
    slot_by_hash: [u8; 1 << Self::HASH_BITS],
    vertices: [u32; 1 << u8::BITS],
}

impl Distinct {
    const HASH_BITS: u32 = 12;

    fn new() -> Self {
        Self { slot_by_hash: [0; _], vertices: [0; _] }
    }

    /// The vertices of a patch, in whole blocks. Appends its slots.
    fn among(&mut self, triangles: &[[u32; 3]], slots: &mut Vec<u8>) -> &[[u32; LANES]] {
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        let mut count = 0;
        for corner in 0..3 {
            slots.extend(triangles.iter().map(|triangle| {
                let vertex = triangle[corner];
                let hash = vertex.wrapping_mul(GOLDEN_RATIO) >> (u32::BITS - Self::HASH_BITS);
                let slot = &mut self.slot_by_hash[hash as usize];
                let is_known = (*slot < count) & (self.vertices[usize::from(*slot)] == vertex);
                *slot = std::hint::select_unpredictable(is_known, *slot, count);
                self.vertices[usize::from(count)] = vertex;
                count += u8::from(!is_known);
                *slot
            }));
        }
        let (count, first) = (usize::from(count), self.vertices[0]);
        self.vertices[count..count + LANES].fill(first);
        &self.vertices.as_chunks().0[..count.div_ceil(LANES)]
    }
}

#[inline(always)]
fn enclose<S: Simd>(simd: S, blocks: &[Block]) -> Option<Item> {
    let (mut min, mut max) = ([f32x8::splat(simd, f32::MAX); 3], [f32x8::splat(simd, f32::MIN); 3]);
    let mut poison = f32x8::splat(simd, 0.0);
    for Block(rows) in blocks {
        for axis in 0..3 {
            let row = f32x8::load_array_ref(simd, &rows[axis]);
            (min[axis], max[axis], poison) = (min[axis].min(row), max[axis].max(row), poison + row);
        }
    }
    let min = [min[0].reduce_min(), min[1].reduce_min(), min[2].reduce_min()];
    let max = [max[0].reduce_max(), max[1].reduce_max(), max[2].reduce_max()];
    poison.is_finite().all_true().then_some(Item::new(min, max))
}

#[inline(always)]
fn copy_each<S: Simd, C: Coordinate>(
    simd: S,
    coordinates: &[C],
    vertices: &[[u32; LANES]],
    frame: &Frame,
    blocks: &mut [Block],
) {
    for (block, vertices) in blocks.iter_mut().zip(vertices) {
        let lanes = |lane: usize| C::lanes(coordinates, vertices[lane]);
        let [x, y, z] = transpose([
            C::pair(simd, [lanes(0), lanes(4)], frame),
            C::pair(simd, [lanes(1), lanes(5)], frame),
            C::pair(simd, [lanes(2), lanes(6)], frame),
            C::pair(simd, [lanes(3), lanes(7)], frame),
        ]);
        *block = Block([x.to_array(), y.to_array(), z.to_array()]);
    }
}
