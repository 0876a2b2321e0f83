//! A depth buffer whose cells hold bounds and not samples, so that what it says is true of every point in a cell.
//!
//! Add up the directed edges of some triangles that reach a cell. If they all cancel, the triangles cover every point
//! of the cell equally often. So if one covers its centre, they leave no gap, however small they are; and if only one
//! does, none hides another. Edges are added as 64-bit hashes of their ends, which needs no knowledge of neighbours.
//!
//! Positions are in cells. A depth is any measure that is linear across the screen and grows away from the eye.

use std::borrow::Borrow;

use fearless_simd::{f32x4, f32x8, i32x4, i32x8, mask32x8, prelude::*};
use glam::{DVec2, UVec2, Vec2};

use super::grid_layer::{Lanes, Layer, LayerLanes};
use super::grid_primitive::{
    BIN, BLOCK, CellRect, GridEdge, GridOccluder, GridPrimitive, GridVertex, HALF_CELL, Margin, ROUNDED,
    centre_of, centres, evaluate, middles, outside_lanes,
};
use crate::base::{least, set_bits};

pub(super) struct OcclusionGrid {
    /// In bins.
    size: UVec2,
    /// For each cell, a depth beyond which everything is hidden.
    far: Vec<Lanes<f32>>,
    /// For each block, its greatest `far`. The blocks of a bin are together.
    farthest: Vec<f32>,
    /// Of each block.
    corners: Vec<Vec2>,
    fronts: Vec<Front>,
    /// For each block and winding, where its two layers are in `layers`. Zero is a layer that stays empty.
    layer_indices: Vec<[[u32; 2]; 2]>,
    pub(super) layers: Vec<Layer>,
    /// How many blocks have been drawn to, and rows of bins searched for them.
    pub(super) work: usize,
}

/// What lies before the `far` of a block's cells.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Front {
    /// The least depth of the layer that set `far`.
    cover: Lanes<f32>,
    /// The least depth of anything else, and of that layer if it overlaps itself.
    other: Lanes<f32>,
}

impl OcclusionGrid {
    /// With [whole bins](Self::whole_bins) of cells. Everything counts as hidden in a block for which `matters` is false.
    pub(super) fn new(cells: UVec2, matters: impl Fn([DVec2; 2]) -> bool, mut layers: Vec<Layer>) -> Self {
        let size = cells / BIN;
        let count = 8 * size.element_product() as usize;
        let corners: Vec<Vec2> = (0..count as u32).map(|block| corner_of(size, block)).collect();
        let far = |corner: &Vec2| {
            let corner = corner.as_dvec2();
            if matters([corner, corner + BLOCK.as_dvec2()]) { f32::INFINITY } else { f32::NEG_INFINITY }
        };
        let farthest: Vec<f32> = corners.iter().map(far).collect();
        layers.clear();
        layers.reserve(4 * count + 1);
        layers.push(Layer::EMPTY);
        Self {
            size,
            far: farthest.iter().map(|&far| [far; 8]).collect(),
            farthest,
            corners,
            fronts: vec![Front { cover: [f32::INFINITY; 8], other: [f32::INFINITY; 8] }; count],
            layer_indices: vec![[[0; 2]; 2]; count],
            layers,
            work: 0,
        }
    }

    /// The least multiple of a bin that is no smaller.
    pub(super) fn whole_bins(cells: DVec2) -> UVec2 {
        (cells / f64::from(BIN)).ceil().as_uvec2().max(UVec2::ONE) * BIN
    }

    pub(super) fn block_count(&self) -> usize {
        self.far.len()
    }

    #[inline(always)]
    pub(super) fn holds(&self, position: DVec2) -> bool {
        (position.cmpge(DVec2::ZERO) & position.cmple((self.size * BIN).as_dvec2())).all()
    }

    /// The block and the lane of the nearest cell.
    #[inline(always)]
    pub(super) fn locate(&self, position: DVec2) -> (usize, usize) {
        let cell = position.as_uvec2().min(self.size * BIN - 1);
        let (bin, block, lane) = (cell / BIN, cell % BIN / BLOCK, cell % BLOCK);
        let block = (bin.y * self.size.x + bin.x) * 8 + block.y * (BIN / BLOCK.x) + block.x;
        (block as usize, (lane.y * BLOCK.x + lane.x) as usize)
    }

    /// Shows `visit` each block that a rectangle at this depth may show in, with its corner, until it finds something.
    /// An `outline`, made [for blocks](GridPrimitive::for_blocks), must show there too.
    #[inline(always)]
    fn find_in_blocks<S: Simd, G: Borrow<Self>, R>(
        mut grid: G,
        simd: S,
        rectangle @ CellRect([min, max]): CellRect,
        outline: Option<&GridPrimitive>,
        depth: f32,
        mut visit: impl FnMut(&mut G, usize, Vec2) -> Option<R>,
    ) -> Option<R> {
        let (size, side) = (grid.borrow().size, BIN as f32);
        let lanes = |first: Vec2, last: Vec2| f32x4::load_array(simd, [first.x, first.y, last.x, last.y]);
        let last = (size - 1).as_vec2();
        let bins = (lanes(min + 0.499, max - 0.499) * side.recip()).max(0.0).min(lanes(last, last));
        let ([left, top, right, bottom], rectangle) =
            (bins.to_int::<i32x4<S>>().to_array(), rectangle.for_blocks());
        for row in top..bottom + 1 {
            let (mut first, mut right) = (left, right);
            if let Some(primitive) = outline.filter(|_| right - left > 3) {
                let [from, to] = primitive.span((row as f32 + 0.5) * side, side / 2.0);
                (first, right) = (left.max((from / side) as i32), right.min((to / side) as i32));
            }
            while first <= right {
                let (start, end) = (8 * (row * size.x as i32 + first) as usize, (first + 8).min(right + 1));
                let (bins, _) = grid.borrow().farthest[start..][..8 * (end - first) as usize].as_chunks();
                let corner = Vec2::new(first as f32, row as f32) * side;
                // A branch for each bin would mostly be mispredicted.
                let (mut middles, mut open) = (middles(simd, corner), 0);
                for (bin, farthest) in bins.iter().enumerate() {
                    let farthest = f32x8::load_array_ref(simd, farthest);
                    let lanes = rectangle.holds(middles) & !farthest.simd_lt(depth);
                    let lanes = match outline {
                        Some(outline) => lanes & outline.reaches(middles, farthest),
                        None => lanes,
                    };
                    open |= lanes.to_bitmask() << (8 * bin);
                    middles[0] += side;
                }
                for block in set_bits(open) {
                    let corner = grid.borrow().corners[start + block as usize];
                    if let Some(found) = visit(&mut grid, start + block as usize, corner) {
                        return Some(found);
                    }
                }
                first = end;
            }
        }
        None
    }

    /// Whether everything in a rectangle is hidden, from this depth on.
    #[inline(always)]
    pub(super) fn hides<S: Simd>(&self, simd: S, rectangle: [DVec2; 2], depth: f64) -> bool {
        let middle = rectangle[0].midpoint(rectangle[1]);
        if self.holds(middle) & !self.hides_point(middle, depth) {
            return false;
        }
        let (rectangle, depth) = (CellRect::of(rectangle), depth as f32);
        Self::find_in_blocks(
            self,
            simd,
            rectangle,
            None,
            depth,
            #[inline(always)]
            |_, block, corner| {
                let far = f32x8::load_array_ref(simd, &self.far[block]);
                (rectangle.holds(centres(simd, corner)) & !far.simd_lt(depth)).any_true().then_some(())
            },
        )
        .is_none()
    }

    /// A bit for each cell of a block in which a triangle that was added may still be in front.
    #[inline(always)]
    pub(super) fn open_lanes<S: Simd>(&self, simd: S, block: u32, triangle: &GridOccluder) -> u32 {
        let near = triangle.near(centres(simd, self.corners[block as usize]));
        (!f32x8::load_array_ref(simd, &self.far[block as usize]).simd_lt(near)).to_bitmask() as u32
    }

    #[inline(always)]
    pub(super) fn hides_point(&self, position: DVec2, depth: f64) -> bool {
        let (block, lane) = self.locate(position);
        self.far[block][lane] < depth as f32
    }

    /// Whether no triangle hides a point. One that is `on_occluder` lies on a triangle that was added as solid.
    #[inline(always)]
    pub(super) fn shows_point(&self, position: DVec2, depth: f64, on_occluder: bool) -> bool {
        let ((block, lane), depth) = (self.locate(position), depth as f32);
        let Front { cover, other } = &self.fronts[block];
        depth < other[lane] && depth <= self.far[block][lane] && (on_occluder || depth < cover[lane])
    }

    /// The centre of a cell in which the part of a primitive within a rectangle is not known to be hidden.
    #[inline(always)]
    pub(super) fn open_cell<S: Simd>(
        &self,
        simd: S,
        primitive: &GridPrimitive,
        rectangle: [DVec2; 2],
    ) -> Option<DVec2> {
        let (rectangle, coarse) = (CellRect::of(rectangle), primitive.for_blocks(0.0));
        Self::find_in_blocks(
            self,
            simd,
            rectangle,
            Some(&coarse),
            f32::NEG_INFINITY,
            #[inline(always)]
            |_, block, corner| {
                let (centres, far) = (centres(simd, corner), f32x8::load_array_ref(simd, &self.far[block]));
                let open = (rectangle.holds(centres) & primitive.reaches(centres, far)).to_bitmask();
                (open != 0).then(|| centre_of(corner, open.trailing_zeros()))
            },
        )
    }

    /// Hides the whole of one cell from a depth on.
    #[inline(always)]
    pub(super) fn cover_cell<S: Simd>(&mut self, simd: S, position: DVec2, depth: f64) {
        if self.holds(position) {
            let (block, lane) = self.locate(position);
            let mut far = f32x8::load_array_ref(simd, &self.far[block]);
            far = mask32x8::from_bitmask(simd, 1 << lane)
                .select(least(far, f32x8::splat(simd, (depth as f32).next_up())), far);
            (self.far[block], self.farthest[block]) = (far.to_array(), far.reduce_max());
        }
    }

    /// Draws a triangle whose corners turn anticlockwise. Those of each `winding` are added up apart. Unless it
    /// `is_solid` it may have holes, and hides nothing here. `reached` hears of the lanes where it may be in front.
    #[inline(always)]
    pub(super) fn add<S: Simd>(
        &mut self,
        simd: S,
        [a, b, c]: [&GridVertex; 3],
        winding: usize,
        margin: Margin,
        is_solid: bool,
        mut reached: impl FnMut(usize, u32),
    ) -> GridOccluder {
        let edges = [GridEdge::new(a, b), GridEdge::new(b, c), GridEdge::new(c, a)];
        let (primitive, slope) =
            GridPrimitive::of_triangle([a, b, c], [edges[0].line, edges[1].line, edges[2].line], margin);
        let bounds = CellRect::of([a.cell.min(b.cell).min(c.cell), a.cell.max(b.cell).max(c.cell)]);
        let inner = CellRect([bounds.0[0] + (HALF_CELL - ROUNDED), bounds.0[1] - (HALF_CELL - ROUNDED)]);
        // The small triangles of one surface come in no order, and leave gaps in depth until all are there.
        let evicts = (bounds.0[1] - bounds.0[0]).max_element() > 3.0;
        let coarse = primitive.for_blocks(margin.depth as f32);
        let height = (bounds.0[1].y - bounds.0[0].y).min((self.size.y * BIN) as f32);
        self.work += 1 + height as usize / BIN as usize;
        Self::find_in_blocks(
            self,
            simd,
            bounds,
            Some(&coarse),
            f32::NEG_INFINITY,
            #[inline(always)]
            |grid, block, corner| -> Option<()> {
                grid.work += 1;
                let centres = centres(simd, corner);
                let [near, far] = primitive.depths(centres);
                let is_open =
                    !f32x8::load_array_ref(simd, &grid.far[block]).simd_lt(near - margin.depth as f32);
                let zero = i32x8::splat(simd, 0);
                let (mut inward, mut has_edge, mut hash) =
                    (f32x8::splat(simd, 1.0), zero.simd_gt(0), [zero; 2]);
                for (edge, line) in edges.iter().zip(primitive.lines) {
                    let distance = evaluate(line, centres);
                    let touches = distance.abs().simd_le(HALF_CELL) & edge.bounds.holds(centres);
                    hash[0] += touches.select(zero + edge.hash[0], zero);
                    hash[1] += touches.select(zero + edge.hash[1], zero);
                    (inward, has_edge) = (least(inward, distance), has_edge | touches);
                }
                let mut has_centre = inner.holds(centres) & inward.simd_ge(-ROUNDED);
                let in_doubt = has_centre & inward.simd_lt(ROUNDED);
                if in_doubt.any_true() {
                    has_centre &=
                        !mask32x8::from_bitmask(simd, outside_lanes(&edges, corner, in_doubt.to_bitmask()));
                }
                let is_reached = (has_centre | has_edge) & is_open;
                if !is_reached.any_true() {
                    return None;
                }
                reached(block, is_reached.to_bitmask() as u32);
                let part = LayerLanes {
                    hash,
                    near,
                    far: far + margin.depth as f32,
                    count: has_centre.select(zero + 1, zero),
                };
                if is_solid {
                    let gap = margin.depth_per_cell as f32;
                    grid.accumulate(
                        block,
                        winding,
                        part,
                        [is_reached & has_edge, is_reached & !has_edge],
                        gap,
                        evicts,
                    );
                } else {
                    let other = &mut grid.fronts[block].other;
                    let held = f32x8::load_array_ref(simd, other);
                    *other = is_reached.select(least(held, near), held).to_array();
                }
                None
            },
        );
        GridOccluder::of(&primitive, slope, margin)
    }

    /// Adds a triangle to the first layer if it is within `gap` of that in depth, and else to the second. If it `evicts`,
    /// it replaces a second layer at another depth. So surfaces that end in a cell do not keep another from covering it.
    #[inline(always)]
    fn accumulate<S: Simd>(
        &mut self,
        block: usize,
        winding: usize,
        part: LayerLanes<S>,
        [is_partial, is_whole]: [mask32x8<S>; 2],
        gap: f32,
        evicts: bool,
    ) {
        let simd = part.near.simd;
        let (mut closed, mut is_closed) = (part.only(is_whole), is_whole);
        if is_partial.any_true() {
            let [first_at, second_at] = &mut self.layer_indices[block][winding];
            let mut first = LayerLanes::load(simd, &self.layers[*first_at as usize]);
            let (near_first, is_empty) = (first.is_near(&part, gap), first.near.simd_gt(first.far));
            let first_closes;
            // Most blocks never need a second layer.
            if (*second_at == 0) & !(is_partial & !(near_first | is_empty)).any_true() {
                first = first.plus(&part.only(is_partial));
                first_closes = is_partial & first.is_closed();
            } else {
                let mut second = LayerLanes::load(simd, &self.layers[*second_at as usize]);
                let near_second = second.is_near(&part, gap);
                let is_first = near_first | is_empty & !near_second;
                let (to_first, to_second) = (is_partial & is_first, is_partial & !is_first);
                if evicts {
                    let (is_evicted, other) = (to_second & !near_second, &mut self.fronts[block].other);
                    *other =
                        least(f32x8::load_array_ref(simd, other), second.only(is_evicted).near).to_array();
                    second = second.only(!is_evicted);
                }
                (first, second) = (first.plus(&part.only(to_first)), second.plus(&part.only(to_second)));
                let alone = [to_first & first.is_closed(), to_second & second.is_closed()];
                let together = is_partial & first.plus(&second).is_closed() & !(alone[0] | alone[1]);
                let second_closes = alone[1] | together;
                first_closes = alone[0] | together;
                (closed, is_closed) = (closed.plus(&second.only(second_closes)), is_closed | second_closes);
                second.only(!second_closes).store(&mut self.layers, second_at);
            }
            (closed, is_closed) = (closed.plus(&first.only(first_closes)), is_closed | first_closes);
            first.only(!first_closes).store(&mut self.layers, first_at);
        }
        if is_closed.any_true() {
            let (far, Front { cover, other }) = (&mut self.far[block], &mut self.fronts[block]);
            let (held_far, held_cover) =
                (f32x8::load_array_ref(simd, far), f32x8::load_array_ref(simd, cover));
            let wins = closed.count.simd_gt(0) & closed.far.simd_lt(held_far);
            let loser = wins.select(held_cover, closed.near);
            let loser = closed.count.simd_gt(1).select(least(loser, closed.near), loser);
            *other = least(f32x8::load_array_ref(simd, other), loser).to_array();
            let nearer = wins.select(closed.far, held_far);
            (*far, *cover) = (nearer.to_array(), wins.select(closed.near, held_cover).to_array());
            self.farthest[block] = nearer.reduce_max();
        }
    }

    /// Call once all is added, and before [`shows_point`](Self::shows_point).
    #[inline(always)]
    pub(super) fn finish<S: Simd>(&mut self, simd: S) {
        for (front, indices) in self.fronts.iter_mut().zip(&self.layer_indices) {
            let mut other = f32x8::load_array_ref(simd, &front.other);
            for &index in indices.as_flattened() {
                other = least(other, f32x8::load_array_ref(simd, &self.layers[index as usize].near));
            }
            front.other = other.to_array();
        }
    }
}

/// Of a block, in a grid of so many bins.
fn corner_of(size: UVec2, block: u32) -> Vec2 {
    let (bin, across) = (block / 8, BIN / BLOCK.x);
    (UVec2::new(bin % size.x, bin / size.x) * BIN + UVec2::new(block % across, block % 8 / across) * BLOCK)
        .as_vec2()
}
