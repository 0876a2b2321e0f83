//! A depth buffer whose cells hold bounds and not samples, so that what it says is true of every point in a cell.
//!
//! Add up the directed edges of some triangles that reach a cell. If they all cancel, the triangles cover every point
//! of the cell equally often. So if one covers its centre, they leave no gap, however small they are; and if only one
//! does, none hides another. Edges are added as 64-bit hashes of their ends, which needs no knowledge of neighbours.
//!
//! Positions are in cells. A depth is any measure that is linear across the screen and grows away from the eye.

use fearless_simd::{f32x4, f32x8, i32x4, i32x8, mask32x8, prelude::*};
use glam::{DVec2, IVec2, Vec2, Vec3};

use super::grid_layer::{Lanes, Layer, LayerLanes};
use super::grid_primitive::{
    BLOCK, CellRect, GridEdge, GridOccluder, GridPrimitive, GridVertex, HALF_CELL, Margin, ROUNDED,
    centre_of, centres, evaluate, outside_lanes,
};
use crate::base::least;

pub(super) struct OcclusionGrid {
    /// In blocks.
    size: IVec2,
    /// For each cell, a depth beyond which everything is hidden.
    far: Vec<Lanes<f32>>,
    fronts: Vec<Front>,
    /// For each block and winding, where its pair of layers is in `layers`, or zero.
    layer_indices: Vec<[u32; 2]>,
    layers: Vec<[Layer; 2]>,
    /// How many blocks have been drawn to.
    pub(super) work: usize,
}

/// What lies before the `far` of a block's cells.
#[derive(Clone, Copy)]
struct Front {
    /// The least depth of the layer that set `far`.
    cover: Lanes<f32>,
    /// The least depth of anything else, and of that layer if it overlaps itself.
    other: Lanes<f32>,
}

impl OcclusionGrid {
    /// With at least this many cells. Everything counts as hidden in a block for which `matters` is false.
    pub(super) fn new(cells: IVec2, matters: impl Fn([DVec2; 2]) -> bool) -> Self {
        let size = (cells + BLOCK - 1) / BLOCK;
        let far =
            (0..size.y).flat_map(|row| (0..size.x).map(move |column| IVec2::new(column, row))).map(|block| {
                [if matters([block, block + 1].map(|at| (at * BLOCK).as_dvec2())) {
                    f32::INFINITY
                } else {
                    f32::NEG_INFINITY
                }; 8]
            });
        let count = size.element_product() as usize;
        let mut layers = Vec::with_capacity(2 * count + 1);
        layers.push([Layer::EMPTY; 2]);
        Self {
            size,
            far: far.collect(),
            fronts: vec![Front { cover: [f32::INFINITY; 8], other: [f32::INFINITY; 8] }; count],
            layer_indices: vec![[0; 2]; count],
            layers,
            work: 0,
        }
    }

    /// The least multiple of a block that is no smaller.
    pub(super) fn whole_blocks(cells: DVec2) -> IVec2 {
        (cells / BLOCK.as_dvec2()).ceil().as_ivec2().max(IVec2::ONE) * BLOCK
    }

    pub(super) fn block_count(&self) -> usize {
        self.far.len()
    }

    #[inline(always)]
    pub(super) fn holds(&self, position: DVec2) -> bool {
        (position.cmpge(DVec2::ZERO) & position.cmple((self.size * BLOCK).as_dvec2())).all()
    }

    /// The block and the lane of the nearest cell.
    #[inline(always)]
    pub(super) fn locate(&self, position: DVec2) -> (usize, usize) {
        let cell = position.as_uvec2().min((self.size * BLOCK - 1).as_uvec2());
        ((cell.y / 2 * self.size.x as u32 + cell.x / 4) as usize, (cell.y % 2 * 4 + cell.x % 4) as usize)
    }

    /// The first block and the last. The first may be the greater.
    #[inline(always)]
    fn blocks_in<S: Simd>(&self, simd: S, CellRect([min, max]): CellRect) -> [IVec2; 2] {
        let lanes = |first: Vec2, last: Vec2| f32x4::load_array(simd, [first.x, first.y, last.x, last.y]);
        let (limit, per_cell) = (self.size.as_vec2(), BLOCK.as_vec2().recip());
        let blocks =
            (lanes(min + 0.499, max - 0.499) * lanes(per_cell, per_cell)).max(-1.0).min(lanes(limit, limit));
        let [left, top, right, bottom] = ((blocks + 1.0).to_int::<i32x4<S>>() - 1).to_array();
        [IVec2::new(left, top).max(IVec2::ZERO), IVec2::new(right, bottom).min(self.size - 1)]
    }

    /// Whether everything in a rectangle is hidden, from this depth on.
    #[inline(always)]
    pub(super) fn hides<S: Simd>(&self, simd: S, rectangle: [DVec2; 2], depth: f64) -> bool {
        let (rectangle, depth) = (CellRect::of(rectangle), depth as f32);
        let [first, last] = self.blocks_in(simd, rectangle);
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                let far = f32x8::load_array_ref(simd, &self.far[(row * self.size.x + column) as usize]);
                if (rectangle.holds(centres(simd, column, row)) & !far.simd_lt(depth)).any_true() {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn hides_point(&self, position: DVec2, depth: f64) -> bool {
        let (block, lane) = self.locate(position);
        self.far[block][lane] < depth as f32
    }

    /// Whether a primitive is hidden throughout the cell of a position.
    #[inline]
    pub(super) fn hides_at(&self, primitive: &GridPrimitive, position: DVec2) -> bool {
        let depth = Vec3::from(primitive.depth).dot((position.as_uvec2().as_vec2() + 0.5).extend(1.0));
        self.hides_point(position, (depth - primitive.depth_spread).max(primitive.depth_range[0]).into())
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
        let rectangle = CellRect::of(rectangle);
        let [first, last] = self.blocks_in(simd, rectangle);
        for row in first.y..last.y + 1 {
            for column in primitive.columns(row, first.x, last.x) {
                let centres = centres(simd, column, row);
                let far = f32x8::load_array_ref(simd, &self.far[(row * self.size.x + column) as usize]);
                let mut open = rectangle.holds(centres) & !far.simd_lt(primitive.depths(centres)[0]);
                for line in primitive.lines {
                    open &= !evaluate(line, centres).simd_lt(-HALF_CELL);
                }
                if open.any_true() {
                    return Some(centre_of(IVec2::new(column, row), open.to_bitmask().trailing_zeros()));
                }
            }
        }
        None
    }

    /// Hides the whole of one cell from a depth on.
    #[inline(always)]
    pub(super) fn cover_cell(&mut self, position: DVec2, depth: f64) {
        if self.holds(position) {
            let (block, lane) = self.locate(position);
            self.far[block][lane] = self.far[block][lane].min((depth as f32).next_up());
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
        let (u, v) = (b.cell - a.cell, c.cell - a.cell);
        let gradient =
            (u.perp() * (c.depth - a.depth) - v.perp() * (b.depth - a.depth)) * u.perp_dot(v).recip();
        let depth_range =
            [a.depth.min(b.depth).min(c.depth), a.depth.max(b.depth).max(c.depth) + margin.depth];
        let plane = gradient.extend(a.depth - gradient.dot(a.cell));
        let primitive = GridPrimitive::new(
            [edges[0].line, edges[1].line, edges[2].line],
            plane,
            depth_range,
            margin.cells,
        );
        let bounds = CellRect::of([a.cell.min(b.cell).min(c.cell), a.cell.max(b.cell).max(c.cell)]);
        let inner = CellRect([bounds.0[0] + (HALF_CELL - ROUNDED), bounds.0[1] - (HALF_CELL - ROUNDED)]);
        let [first, last] = self.blocks_in(simd, bounds);
        for row in first.y..last.y + 1 {
            for column in primitive.columns(row, first.x, last.x) {
                self.work += 1;
                let (block, centres) = ((row * self.size.x + column) as usize, centres(simd, column, row));
                let [near, far] = primitive.depths(centres);
                let is_open =
                    !f32x8::load_array_ref(simd, &self.far[block]).simd_lt(near - margin.depth as f32);
                if !is_open.any_true() {
                    continue;
                }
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
                    has_centre &= !mask32x8::from_bitmask(
                        simd,
                        outside_lanes(&edges, IVec2::new(column, row), in_doubt.to_bitmask()),
                    );
                }
                let is_reached = (has_centre | has_edge) & is_open;
                if !is_reached.any_true() {
                    continue;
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
                    self.accumulate(
                        block,
                        winding,
                        part,
                        [is_reached & has_edge, is_reached & !has_edge],
                        gap,
                    );
                } else {
                    let other = &mut self.fronts[block].other;
                    let held = f32x8::load_array_ref(simd, other);
                    *other = is_reached.select(least(held, near), held).to_array();
                }
            }
        }
        GridOccluder::of(&primitive, margin)
    }

    /// Adds a triangle to the first layer if it is within `gap` of that in depth, and else to the second. So one surface
    /// that ends in a cell does not keep another from covering it.
    #[inline(always)]
    fn accumulate<S: Simd>(
        &mut self,
        block: usize,
        winding: usize,
        part: LayerLanes<S>,
        [is_partial, is_whole]: [mask32x8<S>; 2],
        gap: f32,
    ) {
        let simd = part.near.simd;
        let (mut closed, mut is_closed) = (part.only(is_whole), is_whole);
        if is_partial.any_true() {
            let index = &mut self.layer_indices[block][winding];
            if *index == 0 {
                *index = self.layers.len() as u32;
                self.layers.push([Layer::EMPTY; 2]);
            }
            let pair = &mut self.layers[*index as usize];
            let (first, second) = (LayerLanes::load(simd, &pair[0]), LayerLanes::load(simd, &pair[1]));
            let is_first =
                first.is_near(&part, gap) | first.near.simd_gt(first.far) & !second.is_near(&part, gap);
            let (to_first, to_second) = (is_partial & is_first, is_partial & !is_first);
            let (mut first, mut second) =
                (first.plus(&part.only(to_first)), second.plus(&part.only(to_second)));
            let (first_closes, second_closes) =
                (to_first & first.is_closed(), to_second & second.is_closed());
            let both_close = is_partial & first.plus(&second).is_closed() & !(first_closes | second_closes);
            let (first_closes, second_closes) = (first_closes | both_close, second_closes | both_close);
            if (first_closes | second_closes).any_true() {
                closed = closed.plus(&first.only(first_closes)).plus(&second.only(second_closes));
                (first, second) = (first.only(!first_closes), second.only(!second_closes));
                is_closed |= first_closes | second_closes;
            }
            *pair = [first.store(), second.store()];
        }
        if is_closed.any_true() {
            let (far, Front { cover, other }) = (&mut self.far[block], &mut self.fronts[block]);
            let (held_far, held_cover) =
                (f32x8::load_array_ref(simd, far), f32x8::load_array_ref(simd, cover));
            let wins = closed.count.simd_gt(0) & closed.far.simd_lt(held_far);
            let loser = wins.select(held_cover, closed.near);
            let loser = closed.count.simd_gt(1).select(least(loser, closed.near), loser);
            *other = least(f32x8::load_array_ref(simd, other), loser).to_array();
            (*far, *cover) = (
                wins.select(closed.far, held_far).to_array(),
                wins.select(closed.near, held_cover).to_array(),
            );
        }
    }

    /// Call once all is added, and before [`shows_point`](Self::shows_point).
    pub(super) fn finish(&mut self) {
        for (front, indices) in self.fronts.iter_mut().zip(&self.layer_indices) {
            for layer in indices.iter().flat_map(|&index| &self.layers[index as usize]) {
                front.other = std::array::from_fn(|lane| {
                    if layer.near[lane] < front.other[lane] { layer.near[lane] } else { front.other[lane] }
                });
            }
        }
    }
}
