//! Triangles, segments and rectangles, set up to be tested against blocks of an occlusion grid's cells.

use std::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec4};

use crate::base::{greatest, least, mix, set_bits};
use crate::screen::widened;

/// Cells are tested in blocks of this width and height, a cell in each SIMD lane.
pub(super) const BLOCK: IVec2 = IVec2::new(4, 2);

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
}

impl GridOccluder {
    #[inline(always)]
    pub(super) fn of(
        &GridPrimitive { lines: [a, b, c], depth: [x, y, z], depth_spread, .. }: &GridPrimitive,
        margin: Margin,
    ) -> Self {
        let slope = x.abs() + y.abs();
        let depth = [-x, -y, -z + (depth_spread - 0.5 * slope) + margin.depth as f32];
        Self { rows: [0, 1, 2].map(|at| Vec4::new(a[at], b[at], c[at], depth[at])), slope }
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
    /// `depth` is a plane over the cells, and no part is outside `depth_range`.
    #[inline(always)]
    pub(super) fn new(lines: [DVec3; 3], depth: DVec3, [near, far]: [f64; 2], margin: f64) -> Self {
        let scaled = |line: DVec3| (line * (line.x.abs() + line.y.abs()).recip()).as_vec3().to_array();
        let rounding = 8.0 * f64::from(f32::EPSILON);
        let spread =
            (depth.x.abs() + depth.y.abs()) * (f64::from(HALF_CELL) + margin) + rounding * depth.z.abs();
        let is_sound = spread < 1e30;
        Self {
            lines: [scaled(lines[0]), scaled(lines[1]), scaled(lines[2])],
            depth: if is_sound { depth.as_vec3().to_array() } else { [0.0; 3] },
            depth_spread: if is_sound { spread as f32 } else { f32::INFINITY },
            depth_range: [(near - near.abs() * rounding) as f32, (far + far.abs() * rounding) as f32],
        }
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

    /// The blocks of a row that it may reach, among these. Only a wide range is worth narrowing.
    #[inline(always)]
    pub(super) fn columns(&self, row: i32, first: i32, last: i32) -> Range<i32> {
        if last - first < 3 {
            return first..last + 1;
        }
        let (mut from, mut to, y) = (first as f32, last as f32, (row * BLOCK.y + 1) as f32);
        for [a, b, c] in self.lines {
            let column = (-(b * y + c + b.abs() + 2.0 * ROUNDED + HALF_CELL - 0.5) / a) / BLOCK.x as f32;
            if a > 0.0 && column > from {
                from = column;
            } else if a < 0.0 && column < to {
                to = column;
            }
        }
        from as i32..if to < 0.0 { 0 } else { to as i32 + 1 }
    }
}

#[inline(always)]
pub(super) fn evaluate<S: Simd>([a, b, c]: [f32; 3], [x, y]: [f32x8<S>; 2]) -> f32x8<S> {
    x * a + (y * b + c)
}

#[inline(always)]
pub(super) fn centres<S: Simd>(simd: S, column: i32, row: i32) -> [f32x8<S>; 2] {
    [
        f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5]) + (column * BLOCK.x) as f32,
        f32x8::load_array(simd, [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5]) + (row * BLOCK.y) as f32,
    ]
}

#[inline(always)]
pub(super) fn centre_of(block: IVec2, lane: u32) -> DVec2 {
    (block * BLOCK + IVec2::new(lane as i32 % BLOCK.x, lane as i32 / BLOCK.x)).as_dvec2() + 0.5
}

/// Those of some lanes whose centres f64 puts outside. Slivers that f32 cannot tell apart would seem to overlap.
#[cold]
pub(super) fn outside_lanes(edges: &[GridEdge; 3], block: IVec2, lanes: u64) -> u64 {
    let is_outside = |&lane: &u32| {
        let centre = centre_of(block, lane).extend(1.0);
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
