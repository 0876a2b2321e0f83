//! Where the vertices of a leaf appear, eight at a time in f32, for ruling most of its triangles in or out.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{DAffine3, DVec2, Vec2};

use super::node_projector::{LinearForm, NodeProjector};
use super::projection::{Screen, ScreenRect};
use crate::bvh::{BvhFrame, WIDTH};

/// A power of two, so that a mask keeps an index in bounds.
const MAX_PROJECTED: usize = 64;

pub(crate) struct ProjectedVertices {
    /// The x and the y of each.
    blocks: [[[f32; WIDTH]; 2]; MAX_PROJECTED / WIDTH],
    len: usize,
    /// No coordinate is off by more, nor is a short formula of them.
    pub(crate) error: f32,
    /// Holds them all.
    pub(crate) window: ScreenRect,
}

impl ProjectedVertices {
    pub(crate) const NONE: Self =
        Self { blocks: [[[0.0; _]; _]; _], len: 0, error: 0.0, window: [DVec2::ZERO; 2] };

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Vec2 {
        let [xs, ys] = &self.blocks[index % MAX_PROJECTED / WIDTH];
        Vec2::new(xs[index % WIDTH], ys[index % WIDTH])
    }

    /// A bit for each vertex.
    #[inline(always)]
    pub(crate) fn all(&self) -> u64 {
        u64::MAX >> (MAX_PROJECTED - self.len)
    }

    /// For each of some tests of x and y, a bit for each vertex that passes.
    #[inline(always)]
    pub(crate) fn passing<S: Simd, const TESTS: usize>(
        &self,
        simd: S,
        tests: impl Fn(f32x8<S>, f32x8<S>) -> [mask32x8<S>; TESTS],
    ) -> [u64; TESTS] {
        let mut bits = [0; TESTS];
        for [xs, ys] in self.blocks[..self.len.div_ceil(WIDTH)].iter().rev() {
            let masks = tests(f32x8::load_array_ref(simd, xs), f32x8::load_array_ref(simd, ys));
            for (bits, mask) in bits.iter_mut().zip(masks) {
                *bits = *bits << WIDTH | mask.to_bitmask();
            }
        }
        bits
    }

    /// Takes `len` points, one or more, from rows of x, y and z in the tree's frame. Returns false if there are too
    /// many, or any may be cut away.
    #[inline(always)]
    pub(crate) fn project<'b, S: Simd>(
        &mut self,
        simd: S,
        projector: &NodeProjector,
        len: usize,
        blocks: impl Iterator<Item = &'b [[f32; WIDTH]; 3]>,
    ) -> bool {
        let ProjectorF32 { rows: [x, y, w], near_and_far: [near, far], sections } =
            projector.in_f32.get_or_init(|| ProjectorF32::of(projector));
        let endless = f32x8::splat(simd, f32::INFINITY);
        let (mut min, mut max, mut least_w) = ([endless; 2], [-endless; 2], endless);

        for (block, positions) in blocks.zip(&mut self.blocks) {
            let points = [
                f32x8::load_array_ref(simd, &block[0]),
                f32x8::load_array_ref(simd, &block[1]),
                f32x8::load_array_ref(simd, &block[2]),
            ];
            let ws = w.at(points);
            let mut is_kept = near.at(points).simd_ge(near.error)
                & far.at(points).simd_ge(far.error)
                & ws.simd_gt(2.0 * w.error);
            for section in sections {
                is_kept &= section.at(points).simd_ge(section.error);
            }
            if !is_kept.all_true() {
                return false;
            }
            for (axis, row) in [x, y].into_iter().enumerate() {
                let along = row.at(points) / ws;
                positions[axis] = along.to_array();
                (min[axis], max[axis]) = (min[axis].min(along), max[axis].max(along));
            }
            least_w = least_w.min(ws);
        }
        let (min, max) = (
            Vec2::new(min[0].reduce_min(), min[1].reduce_min()),
            Vec2::new(max[0].reduce_max(), max[1].reduce_max()),
        );
        let farthest = min.abs().max(max.abs()).max_element();
        self.len = len.min(MAX_PROJECTED);
        self.error = 2.0 * (x.error + y.error + farthest * w.error) / least_w.reduce_min()
            + 8.0 * f32::EPSILON * farthest;
        self.window = [(min - self.error).as_dvec2(), (max + self.error).as_dvec2()];

        len <= MAX_PROJECTED && self.error.is_finite()
    }
}

/// A node projector's rows in f32.
pub(super) struct ProjectorF32 {
    rows: [LinearFormF32; 3],
    near_and_far: [LinearFormF32; 2],
    sections: Vec<LinearFormF32>,
}

impl ProjectorF32 {
    fn of(projector: &NodeProjector) -> Self {
        Self {
            rows: projector.rows.each_ref().map(LinearFormF32::of),
            near_and_far: projector.near_and_far.each_ref().map(LinearFormF32::of),
            sections: projector.sections.iter().map(LinearFormF32::of).collect(),
        }
    }
}

pub(crate) struct LinearFormF32 {
    equation: [f32; 4],
    pub(crate) error: f32,
}

impl LinearFormF32 {
    /// The screen's rows with x and y measured from a position, all scaled so that their products stay within f32.
    pub(crate) fn rows_from(
        position: DVec2,
        screen: &Screen<'_>,
        frame: &BvhFrame,
        to_eye: &DAffine3,
    ) -> [Self; 3] {
        let over = LinearForm::over(frame, to_eye);
        let [x, y, w] = [over(screen.rows[0]), over(screen.rows[1]), over(screen.rows[2])];
        let moved = |row: LinearForm, by: f64| LinearForm {
            equation: row.equation - w.equation * by,
            error: row.error + w.error * by.abs(),
        };
        let rows = [moved(x, position.x), moved(y, position.y), w];
        let scale = rows.iter().map(LinearForm::size).sum::<f64>().recip();
        rows.map(|row| Self::of(&LinearForm { equation: row.equation * scale, error: row.error * scale }))
    }

    #[inline(always)]
    fn of(form @ LinearForm { equation, error }: &LinearForm) -> Self {
        let size = form.size();
        // The vertex, the equation, each product and each sum round by half an epsilon, unless they underflow.
        let error = (error + 4.0 * f64::from(f32::EPSILON) * size) as f32 + f32::MIN_POSITIVE;
        Self { equation: equation.as_vec4().into(), error: if size < 1e37 { error } else { f32::INFINITY } }
    }

    #[inline(always)]
    pub(crate) fn at<S: Simd>(&self, [x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
        let [a, b, c, d] = self.equation;
        x * a + y * b + (z * c + d)
    }
}
