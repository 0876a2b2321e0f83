//! Where the vertices of a leaf appear, eight at a time in f32, for ruling most of its triangles in or out.

use fearless_simd::{f32x8, prelude::*};
use glam::{DVec2, Vec2};

use super::box_probe::{BoxProbe, Row};
use super::screen::Window;
use crate::bvh::{Frame, WIDTH};
use crate::math::simd::with_simd;

/// A power of two, so that a mask keeps an index in bounds.
pub(crate) const MOST_DOTS: usize = 64;

pub(crate) struct Dots {
    /// The x and the y of each.
    pub(crate) positions: [[f32; MOST_DOTS]; 2],
    pub(crate) len: usize,
    /// No coordinate is off by more, nor is a short formula of them.
    pub(crate) error: f32,
    /// Holds them all.
    pub(crate) window: Window,
    /// None has a greater depth.
    pub(crate) deepest: f64,
}

impl Dots {
    pub(crate) fn get(&self, index: usize) -> Vec2 {
        Vec2::new(self.positions[0][index % MOST_DOTS], self.positions[1][index % MOST_DOTS])
    }
}

impl BoxProbe {
    /// From rows of x, y and z in the tree's frame. `None` if there are too many, or any may be cut away.
    pub(crate) fn dots<'b>(
        &self,
        blocks: impl ExactSizeIterator<Item = &'b [[f32; WIDTH]; 3]>,
    ) -> Option<Dots> {
        (blocks.len() <= MOST_DOTS / WIDTH).then(|| with_simd!(simd => self.dots_with(simd, blocks)))?
    }

    #[inline(always)]
    fn dots_with<'b, S: Simd>(
        &self,
        simd: S,
        blocks: impl Iterator<Item = &'b [[f32; WIDTH]; 3]>,
    ) -> Option<Dots> {
        let mut dots = Dots {
            positions: [[0.0; MOST_DOTS]; 2],
            len: 0,
            error: 0.0,
            window: [DVec2::ZERO; 2],
            deepest: 0.0,
        };
        let [x, y, w] = [Single::of(&self.rows[0]), Single::of(&self.rows[1]), Single::of(&self.rows[2])];
        let [near, far] = [Single::of(&self.near_and_far[0]), Single::of(&self.near_and_far[1])];
        let endless = f32x8::splat(simd, f32::INFINITY);
        let (mut min, mut max, mut least_w) = ([endless; 2], [-endless; 2], endless);
        let (depth, mut deepest) = (Single::of(&self.depth), -endless);
        for block in blocks {
            let points = [
                f32x8::load_array_ref(simd, &block[0]),
                f32x8::load_array_ref(simd, &block[1]),
                f32x8::load_array_ref(simd, &block[2]),
            ];
            let ws = w.at(points);
            let mut is_kept = near.at(points).simd_ge(near.error)
                & far.at(points).simd_ge(far.error)
                & ws.simd_gt(2.0 * w.error);
            for section in self.sections.iter().map(Single::of) {
                is_kept &= section.at(points).simd_ge(section.error);
            }
            if !is_kept.all_true() {
                return None;
            }
            for (axis, row) in [&x, &y].into_iter().enumerate() {
                let positions = row.at(points) / ws;
                dots.positions[axis][dots.len..][..WIDTH].copy_from_slice(&positions.to_array());
                (min[axis], max[axis]) = (min[axis].min(positions), max[axis].max(positions));
            }
            deepest = deepest.max(depth.at(points));
            (least_w, dots.len) = (least_w.min(ws), dots.len + WIDTH);
        }
        let (min, max) = (
            Vec2::new(min[0].reduce_min(), min[1].reduce_min()),
            Vec2::new(max[0].reduce_max(), max[1].reduce_max()),
        );
        let farthest = min.abs().max(max.abs()).max_element();
        dots.error = 2.0 * (x.error + y.error + farthest * w.error) / least_w.reduce_min()
            + 8.0 * f32::EPSILON * farthest;
        dots.window = [(min - dots.error).as_dvec2(), (max + dots.error).as_dvec2()];
        dots.deepest = f64::from(deepest.reduce_max()) + 2.0 * f64::from(depth.error);
        dots.error.is_finite().then_some(dots)
    }
}

/// A row in f32.
struct Single {
    equation: [f32; 4],
    error: f32,
}

impl Single {
    #[inline(always)]
    fn of(Row { equation, error }: &Row) -> Self {
        let size = equation.truncate().abs().element_sum() * Frame::REACH + equation.w.abs();
        // The vertex, the equation, each product and each sum round by half an epsilon, unless they underflow.
        let error = (error + 4.0 * f64::from(f32::EPSILON) * size) as f32 + f32::MIN_POSITIVE;
        Self { equation: equation.as_vec4().into(), error: if size < 1e37 { error } else { f32::INFINITY } }
    }

    #[inline(always)]
    fn at<S: Simd>(&self, [x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
        let [a, b, c, d] = self.equation;
        x * a + y * b + (z * c + d)
    }
}
