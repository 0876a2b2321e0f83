//! Triangles, segments and rectangles, set up to be tested against blocks of an occlusion grid's cells.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{DVec2, DVec3, Mat3A, UVec2, Vec2, Vec3, Vec3A, Vec4};

use crate::base::{greatest, least, mix, set_bits};
use crate::screen::widened;

/// Cells are tested in blocks of this width and height, a cell in each SIMD lane.
pub(super) const BLOCK: UVec2 = UVec2::new(4, 2);

/// Blocks are tested in square bins this many cells wide, a block in each SIMD lane.
pub(super) const BIN: u32 = 8;

/// From the middle of a block to the centres of its outermost cells.
const BLOCK_REACH: Vec2 = Vec2::new(1.5, 0.5);

/// From a cell's centre to its side, and more than f32's rounding beyond.
pub(super) const HALF_CELL: f32 = 0.5 + 1.0 / 256.0;

pub(super) const ROUNDED: f32 = 1.0 / 1024.0;

/// How far an occluder may be from where its vertices say.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    pub(super) cells: f64,
    pub(super) depth: f64,
    /// The depth that is as long as a cell is wide.
    pub(super) depth_per_cell: f64,
}

/// A triangle or a segment, set up for rasterising.
#[derive(Clone, Copy)]
pub(super) struct GridPrimitive {
    /// Positive inside, and scaled so that each changes by at most 1 across a cell.
    pub(super) lines: [[f32; 3]; 3],
    pub(super) depth: [f32; 3],
    /// How far the depth in a cell may be from that at its centre.
    pub(super) depth_spread: f32,
    pub(super) depth_range: [f32; 2],
}

/// A triangle, set up to be tested against one sample at a time.
#[derive(Clone, Copy, Default)]
pub(super) struct GridOccluder {
    /// The factors of x and y and the constant, of each side and then of the negative of its least depth.
    rows: [Vec4; 3],
    /// The most that its depth changes across a cell.
    slope: f32,
    /// None of it is nearer.
    nearest: f32,
}

impl GridOccluder {
    #[inline(always)]
    pub(super) fn of(
        &GridPrimitive { lines: [a, b, c], depth: [x, y, z], depth_spread, depth_range }: &GridPrimitive,
        slope: f64,
        margin: Margin,
    ) -> Self {
        let depth = [-x, -y, -z + (depth_spread - 0.5 * (x.abs() + y.abs())) + margin.depth as f32];
        let row = |at: usize| Vec4::new(a[at], b[at], c[at], depth[at]);
        Self {
            rows: [row(0), row(1), row(2)],
            slope: slope as f32,
            nearest: depth_range[0] - margin.depth as f32,
        }
    }

    /// Its least depth in each cell.
    #[inline(always)]
    pub(super) fn near<S: Simd>(&self, centres: [f32x8<S>; 2]) -> f32x8<S> {
        let [x, y, constant] = self.rows;
        let near = evaluate([-x.w, -y.w, -constant.w - 0.5 * (x.w.abs() + y.w.abs())], centres);
        greatest(near, f32x8::splat(near.simd, self.nearest))
    }

    /// Whether it may be before a sample at this position and depth, which may be off by so many cells.
    #[inline(always)]
    pub(super) fn may_hide(&self, sample: Vec3, cells: f32) -> bool {
        let ([x, y, constant], limit) =
            (self.rows, Vec3::splat(ROUNDED).extend(sample.z + self.slope * cells));
        !(x * sample.x + (y * sample.y + constant)).cmplt(-limit).any()
    }
}

/// A corner of an occluder.
#[derive(Clone, Copy)]
pub(super) struct GridVertex {
    pub(super) cell: DVec2,
    pub(super) depth: f64,
    /// Equal only for vertices at one point.
    pub(super) hash: u64,
}

impl GridPrimitive {
    /// `depth` is a plane over the cells. No part is farther from it than `margin`, or outside `depth_range`.
    #[inline(always)]
    pub(super) fn new(lines: [DVec3; 3], depth: DVec3, [near, far]: [f64; 2], margin: f64) -> Self {
        let scaled = |line: DVec3| (line * (line.x.abs() + line.y.abs()).recip()).as_vec3().to_array();
        let rounding = 8.0 * f64::from(f32::EPSILON);
        let spread =
            (depth.x.abs() + depth.y.abs()) * f64::from(HALF_CELL) + margin + rounding * depth.z.abs();
        let is_sound = spread < 1e30;
        Self {
            lines: [scaled(lines[0]), scaled(lines[1]), scaled(lines[2])],
            depth: if is_sound { depth.as_vec3().to_array() } else { [0.0; 3] },
            depth_spread: if is_sound { spread as f32 } else { f32::INFINITY },
            depth_range: [(near - near.abs() * rounding) as f32, (far + far.abs() * rounding) as f32],
        }
    }

    /// Of a triangle whose corners turn anticlockwise, and whose sides are these lines. Also the most that its depth
    /// changes across a cell.
    #[inline(always)]
    pub(super) fn of_triangle([a, b, c]: [&GridVertex; 3], lines: [DVec3; 3], margin: Margin) -> (Self, f64) {
        let [u, v] = [(b.cell - a.cell, b.depth - a.depth), (c.cell - a.cell, c.depth - a.depth)];
        let gradient = (u.0.perp() * v.1 - v.0.perp() * u.1) * u.0.perp_dot(v.0).recip();
        // A sliver fills little of a cell, so the depth along its longest side bounds it better than its steep plane.
        // The choices below are by reference or by index, since on x86 a choice between floats compiles to a branch.
        let (w, square) = ((v.0 - u.0, v.1 - u.1), |side: &(DVec2, f64)| side.0.length_squared());
        let longer = select_unpredictable(square(&u) > square(&v), &u, &v);
        let &(side, rise) = select_unpredictable(square(longer) > square(&w), longer, &w);
        let along = side * (rise / side.length_squared());
        // Two corners are on that side, so they share a height above it.
        let (first, second) = (u.1 - along.dot(u.0), v.1 - along.dot(v.0));
        let height = [second, first][usize::from(first.abs() > second.abs())];
        let slope = gradient.abs().element_sum();
        let (gradient, height) =
            [(gradient, 0.0), (along, height)][usize::from(along.abs().element_sum() + height.abs() < slope)];
        let plane = gradient.extend(a.depth + height / 2.0 - gradient.dot(a.cell));
        let range = [a.depth.min(b.depth).min(c.depth), a.depth.max(b.depth).max(c.depth) + margin.depth];
        let thickness = height.abs() / 2.0 + slope * (margin.cells + f64::from(HALF_CELL) - 0.5);
        (Self::new(lines, plane, range, thickness), slope)
    }

    #[inline(always)]
    pub(super) fn depths<S: Simd>(&self, centres: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let depth = evaluate(self.depth, centres);
        let [near, far] = self.depth_range;
        [
            greatest(depth - self.depth_spread, f32x8::splat(depth.simd, near)),
            least(depth + self.depth_spread, f32x8::splat(depth.simd, far)),
        ]
    }

    /// The cells that it may reach at a depth no greater than `far`.
    #[inline(always)]
    pub(super) fn reaches<S: Simd>(&self, centres: [f32x8<S>; 2], far: f32x8<S>) -> mask32x8<S> {
        let [a, b, c] = self.lines;
        !(evaluate(a, centres).simd_lt(-HALF_CELL)
            | evaluate(b, centres).simd_lt(-HALF_CELL)
            | evaluate(c, centres).simd_lt(-HALF_CELL)
            | far.simd_lt(self.depths(centres)[0]))
    }

    /// The least and the greatest x that it may reach within `reach` of a y.
    #[inline(always)]
    pub(super) fn span(&self, y: f32, reach: f32) -> [f32; 2] {
        let [x_factors, y_factors, constants] =
            Mat3A::from_cols_array_2d(&self.lines).transpose().to_cols_array_2d().map(Vec3A::from);
        let crossings = (y_factors * y + y_factors.abs() * reach + (constants + HALF_CELL)) / -x_factors;
        [
            Vec3A::select(x_factors.cmpgt(Vec3A::ZERO), crossings, Vec3A::NEG_INFINITY).max_element(),
            Vec3A::select(x_factors.cmplt(Vec3A::ZERO), crossings, Vec3A::INFINITY).min_element(),
        ]
    }

    /// Grown and brought nearer, so that it is at the middle of a block what this is at best in any of its cells.
    #[inline(always)]
    pub(super) fn for_blocks(&self, margin: f32) -> Self {
        let reach =
            |[x, y, _]: [f32; 3]| (x.abs() * BLOCK_REACH.x + y.abs() * BLOCK_REACH.y) * (1.0 + 8.0 * ROUNDED);
        let grown = |line @ [x, y, constant]: [f32; 3]| [x, y, constant + reach(line)];
        Self {
            lines: [grown(self.lines[0]), grown(self.lines[1]), grown(self.lines[2])],
            depth: self.depth,
            depth_spread: self.depth_spread + reach(self.depth) + margin,
            depth_range: [self.depth_range[0] - margin, self.depth_range[1]],
        }
    }
}

#[inline(always)]
pub(super) fn evaluate<S: Simd>([a, b, c]: [f32; 3], [x, y]: [f32x8<S>; 2]) -> f32x8<S> {
    x.mul_add(a, y.mul_add(b, c))
}

/// The centres of the cells of the block with this corner.
#[inline(always)]
pub(super) fn centres<S: Simd>(simd: S, corner: Vec2) -> [f32x8<S>; 2] {
    [
        f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5]) + corner.x,
        f32x8::load_array(simd, [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5]) + corner.y,
    ]
}

/// The middles of the blocks of the bin with this corner.
#[inline(always)]
pub(super) fn middles<S: Simd>(simd: S, corner: Vec2) -> [f32x8<S>; 2] {
    [
        f32x8::load_array(simd, [2.0, 6.0, 2.0, 6.0, 2.0, 6.0, 2.0, 6.0]) + corner.x,
        f32x8::load_array(simd, [1.0, 1.0, 3.0, 3.0, 5.0, 5.0, 7.0, 7.0]) + corner.y,
    ]
}

#[inline(always)]
pub(super) fn centre_of(corner: Vec2, lane: u32) -> DVec2 {
    corner.as_dvec2() + UVec2::new(lane % BLOCK.x, lane / BLOCK.x).as_dvec2() + 0.5
}

/// Those of some lanes whose centres f64 puts outside. Slivers that f32 cannot tell apart would seem to overlap.
#[cold]
pub(super) fn outside_lanes(edges: &[GridEdge; 3], corner: Vec2, lanes: u64) -> u64 {
    let is_outside = |&lane: &u32| {
        let centre = centre_of(corner, lane).extend(1.0);
        edges.iter().any(|edge| widened(edge.line, 1e-8).dot(centre) < 0.0)
    };
    set_bits(lanes).filter(is_outside).fold(0, |outside, lane| outside | 1 << lane)
}

/// A rectangle, grown so that it holds the centre of each cell that it reaches.
#[derive(Clone, Copy)]
pub(super) struct CellRect(pub(super) [Vec2; 2]);

impl CellRect {
    #[inline(always)]
    pub(super) fn of([min, max]: [DVec2; 2]) -> Self {
        Self([min.as_vec2() - HALF_CELL, max.as_vec2() + HALF_CELL])
    }

    /// Grown to hold the middle of each block in which it holds a centre.
    #[inline(always)]
    pub(super) fn for_blocks(&self) -> Self {
        Self([self.0[0] - BLOCK_REACH, self.0[1] + BLOCK_REACH])
    }

    #[inline(always)]
    pub(super) fn holds<S: Simd>(&self, [x, y]: [f32x8<S>; 2]) -> mask32x8<S> {
        let [min, max] = self.0;
        x.simd_ge(min.x) & x.simd_le(max.x) & y.simd_ge(min.y) & y.simd_le(max.y)
    }
}

pub(super) struct GridEdge {
    /// The very same but for its sign, whichever way the edge runs. So is the hash.
    pub(super) line: DVec3,
    pub(super) hash: [i32; 2],
    pub(super) bounds: CellRect,
}

impl GridEdge {
    #[inline(always)]
    pub(super) fn new(from: &GridVertex, to: &GridVertex) -> Self {
        let (normal, middle) = ((to.cell - from.cell).perp(), (from.cell + to.cell) * 0.5);
        let (hash, sign) = (mix(from.hash ^ to.hash) | 1, if from.hash < to.hash { 1 } else { -1 });
        Self {
            line: normal.extend(-normal.dot(middle)),
            hash: [(hash as i32).wrapping_mul(sign), ((hash >> 32) as i32).wrapping_mul(sign)],
            bounds: CellRect::of([from.cell.min(to.cell), from.cell.max(to.cell)]),
        }
    }
}
