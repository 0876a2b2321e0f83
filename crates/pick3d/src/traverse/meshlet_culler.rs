//! Which triangles of a leaf may reach a rectangle of the screen, and how near its middle, all in f32.
//!
//! The tests are homogeneous, so they hold for triangles that pass behind the eye.

use fearless_simd::{f32x8, prelude::*};
use glam::{DVec2, IVec3, Vec2, Vec3A, Vec3Swizzles};

use super::instance::Instance;
use crate::base::{count_visits, set_bits};
use crate::bvh::{BvhFrame, WIDTH};
use crate::geometry::{MAX_MESHLET_VERTICES, Meshlet};
use crate::screen::{LinearFormF32, Screen};

/// How much of its size a distance in pixels may lose to f32's arithmetic.
const RELATIVE_ERROR: f32 = 16.0 * f32::EPSILON;
/// With less error than this in pixels, no square overflows.
const MOST_ERROR: f32 = 1e6;

pub(crate) struct MeshletCuller {
    /// They give x and y from the middle times `w`, and `w`.
    rows: [LinearFormF32; 3],
    /// Those three, for each vertex of the last meshlet.
    vertices: [[[f32; WIDTH]; MAX_MESHLET_VERTICES / WIDTH]; 3],
}

/// The x, the y and the `w` of three points.
#[derive(Clone, Copy)]
pub(crate) struct HomogeneousCorners([Vec3A; 3]);

impl MeshletCuller {
    #[inline(always)]
    pub(crate) fn new(screen: &Screen<'_>, instance: &Instance<'_>, frame: &BvhFrame, middle: DVec2) -> Self {
        Self {
            rows: LinearFormF32::rows_from(middle, screen, frame, &instance.transform),
            vertices: [[[0.0; _]; _]; _],
        }
    }

    /// Shows `visit` each vertex that may be within `radius` pixels of the middle, with its
    /// [distance](Self::point_distances).
    #[inline(always)]
    pub(crate) fn vertices_near<S: Simd>(
        &mut self,
        simd: S,
        meshlet: &Meshlet<'_>,
        radius: f64,
        mut visit: impl FnMut(usize, f32),
    ) {
        let (mut inside, ..) = self.project(simd, meshlet, DVec2::splat(radius));
        let [x_error, y_error, w_error] = self.errors();
        for block in 0..(u128::BITS - inside.leading_zeros()).div_ceil(WIDTH as u32) as usize {
            let row = |row: usize| f32x8::load_array_ref(simd, &self.vertices[row][block]);
            let per_w = row(2).recip();
            let (x, y) = (row(0) * per_w, row(1) * per_w);
            let size = x.abs() + y.abs();
            let error = (size * w_error + (x_error + y_error)) * per_w * 2.0 + size * RELATIVE_ERROR;
            let is_known = row(2).simd_gt(2.0 * w_error) & error.simd_lt(MOST_ERROR);
            let distances = is_known.select((x * x + y * y).sqrt() - error, f32x8::splat(simd, 0.0));
            // An f32 that is within the radius is also within the nearest f32 to it.
            for lane in set_bits(distances.simd_le(radius as f32).to_bitmask() & inside as u64) {
                visit(block * WIDTH + lane as usize, distances[lane as usize % WIDTH]);
            }
            inside >>= WIDTH;
        }
    }

    #[inline(always)]
    fn errors(&self) -> [f32; 3] {
        [self.rows[0].error, self.rows[1].error, self.rows[2].error]
    }

    /// A bit for each triangle that may reach the rectangle. `reach` is from its middle to its sides.
    #[inline(always)]
    pub(crate) fn triangles_within<S: Simd>(&mut self, simd: S, meshlet: &Meshlet<'_>, reach: DVec2) -> u32 {
        let ((inside, outside, error), mut triangles) = (self.project(simd, meshlet, reach), meshlet.all());
        for side in outside {
            let [a, b, c] = meshlet.corners_among(simd, side);
            triangles &= !(a & b & c);
        }
        // A slanted sliver is seldom beyond one side, but mostly has the rectangle beyond one of its own.
        let [a, b, c] = meshlet.corners_among(simd, inside);
        let undecided = triangles & !(a | b | c);
        if undecided.count_ones() > 8 {
            // Slivers that share a leaf mostly lie side by side, so one's normal separates the rest too.
            let normal = self.corners(meshlet.local_indices_of(undecided.ilog2() as usize)).normal();
            let margin = (normal.abs().dot(reach.as_vec2()), error);
            triangles &= !self.triangles_beyond(simd, meshlet, normal, margin);
        }
        count_visits((triangles & !(a | b | c)).count_ones() as usize / 4);
        for index in set_bits((triangles & !(a | b | c)).into()) {
            let is_apart =
                self.corners(meshlet.local_indices_of(index as usize)).miss(reach.as_vec2(), error);
            triangles &= !(u32::from(is_apart) << index);
        }
        triangles
    }

    /// A bit for each triangle of the last meshlet that is surely farther than `reach` along a normal, or against it.
    #[inline(always)]
    fn triangles_beyond<S: Simd>(
        &self,
        simd: S,
        meshlet: &Meshlet<'_>,
        normal: Vec2,
        (reach, error): (f32, f32),
    ) -> u32 {
        let (mut above, mut below) = (0, 0);
        for block in (0..meshlet.vertex_count(simd).div_ceil(WIDTH)).rev() {
            let row = |row: usize| f32x8::load_array_ref(simd, &self.vertices[row][block]);
            let (height, limit) = (row(0) * normal.x + row(1) * normal.y, row(2) * reach + 2.0 * error);
            above = above << WIDTH | u128::from(height.simd_gt(limit).to_bitmask());
            below = below << WIDTH | u128::from(height.simd_lt(-limit).to_bitmask());
        }
        let ([a, b, c], [d, e, f]) = (meshlet.corners_among(simd, above), meshlet.corners_among(simd, below));
        a & b & c | d & e & f
    }

    /// The vertices that may be inside, those that are surely beyond each side, and the error that was allowed for.
    #[inline(always)]
    fn project<S: Simd>(&mut self, simd: S, meshlet: &Meshlet<'_>, reach: DVec2) -> (u128, [u128; 4], f32) {
        let ([x, y, w], count, reach) = (&self.rows, meshlet.vertex_count(simd), reach.as_vec2());
        let error = 2.0 * (x.error + y.error + reach.element_sum() * w.error);
        let mut outside = [0; 4];
        for (block, rows) in meshlet.rows(count).enumerate() {
            let row = |axis: usize| f32x8::load_array_ref(simd, &rows[axis]);
            let points = [row(0), row(1), row(2)];
            let (xs, ys, ws) = (x.at(points), y.at(points), w.at(points));
            let (width, height) = (ws * reach.x + error, ws * reach.y + error);
            let sides = [xs.simd_gt(width), xs.simd_lt(-width), ys.simd_gt(height), ys.simd_lt(-height)];
            for (outside, side) in outside.iter_mut().zip(sides) {
                *outside |= u128::from(side.to_bitmask()) << (block * WIDTH);
            }
            for (vertices, row) in self.vertices.iter_mut().zip([xs, ys, ws]) {
                vertices[block] = row.to_array();
            }
        }
        let all = u128::MAX >> (MAX_MESHLET_VERTICES - count);
        (all & !(outside[0] | outside[1] | outside[2] | outside[3]), outside, error)
    }

    #[inline(always)]
    pub(crate) fn corners(&self, [a, b, c]: [usize; 3]) -> HomogeneousCorners {
        let row = |row: usize| self.vertices[row].as_flattened();
        let gather = |row: &[f32]| Vec3A::new(row[a], row[b], row[c]);
        HomogeneousCorners([gather(row(0)), gather(row(1)), gather(row(2))])
    }

    /// At most the pixels from the middle to each point.
    #[inline(always)]
    pub(crate) fn point_distances(&self, corners: HomogeneousCorners) -> Vec3A {
        self.distances(corners, |x, y| [x, y])
    }

    /// The same for the side from each point to the next.
    #[inline(always)]
    pub(crate) fn side_distances(&self, corners: HomogeneousCorners) -> Vec3A {
        self.distances(corners, |x, y| {
            let (dx, dy) = (x.yzx() - x, y.yzx() - y);
            let along =
                (-(x * dx + y * dy) / (dx * dx + dy * dy + f32::MIN_POSITIVE)).clamp(Vec3A::ZERO, Vec3A::ONE);
            [x + dx * along, y + dy * along]
        })
    }

    /// The same for the whole triangle.
    #[inline(always)]
    pub(crate) fn triangle_distance(&self, corners: HomogeneousCorners) -> f32 {
        let is_outside = corners.miss(Vec2::ZERO, 2.0 * (self.rows[0].error + self.rows[1].error));
        if is_outside { self.side_distances(corners).min_element() } else { 0.0 }
    }

    #[inline(always)]
    fn distances(
        &self,
        HomogeneousCorners([x, y, w]): HomogeneousCorners,
        nearest: impl Fn(Vec3A, Vec3A) -> [Vec3A; 2],
    ) -> Vec3A {
        let ([x_error, y_error, w_error], per_w) = (self.errors(), w.recip());
        let (x, y) = (x * per_w, y * per_w);
        let size = x.abs() + y.abs();
        let error = 2.0 * (size * w_error + (x_error + y_error)) * per_w + RELATIVE_ERROR * size;
        if !(w.cmpgt(Vec3A::splat(2.0 * w_error)) & error.cmplt(Vec3A::splat(MOST_ERROR))).all() {
            return Vec3A::ZERO;
        }
        let [x, y] = nearest(x, y);
        (x * x + y * y).sqrt() - error.max_element()
    }
}

impl HomogeneousCorners {
    /// Of the side from each point to the next.
    #[inline(always)]
    pub(crate) fn midpoints(self) -> Self {
        let [x, y, w] = self.0;
        Self([x.midpoint(x.yzx()), y.midpoint(y.yzx()), w.midpoint(w.yzx())])
    }

    /// For each side that keeps clear of the middle, 1 or -1 as it crosses the positive x axis, or else 0.
    #[inline(always)]
    pub(crate) fn crossings(self) -> IVec3 {
        let [x, y, _] = self.0;
        let areas = x * y.yzx() - y * x.yzx();
        let rises = IVec3::from(y.yzx().cmpgt(Vec3A::ZERO)) - IVec3::from(y.cmpgt(Vec3A::ZERO));
        rises * IVec3::from(areas.cmpgt(Vec3A::ZERO) ^ y.cmpgt(Vec3A::ZERO))
    }

    /// Of the longest side, with parts whose sizes sum to 1. NaN if it has no length.
    #[inline(always)]
    fn normal(self) -> Vec2 {
        let [x, y, w] = self.0;
        let (x, y) = (y * w.yzx() - w * y.yzx(), w * x.yzx() - x * w.yzx());
        let sizes = x.abs() + y.abs();
        let side = sizes.max_position();
        Vec2::new(x[side], y[side]) / sizes[side]
    }

    /// Whether the rectangle is surely left of one side and right of another, and so outside the triangle.
    #[inline(always)]
    fn miss(self, reach: Vec2, error: f32) -> bool {
        let [x, y, w] = self.0;
        let cross = |a: Vec3A, b: Vec3A| a * b.yzx() - b * a.yzx();
        let size = x.abs() + y.abs() + w.abs() * reach.element_sum() + error;
        let spread = cross(y, w).abs() * reach.x + cross(w, x).abs() * reach.y + (size + size.yzx()) * error;
        cross(x, y).cmpgt(spread).any() & cross(x, y).cmplt(-spread).any()
    }
}
