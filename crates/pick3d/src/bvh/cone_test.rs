//! A ray that widens, against eight boxes at once in f32, never missing one that it touches.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::DVec3;

use super::frame::BvhFrame;
use super::node::Node;
use crate::math::{ROUNDING, rescale_factor};

/// At each `t` from zero, the box that reaches `width + t * spread` from `origin + t * dir`.
pub(crate) struct Cone {
    pub(crate) origin: DVec3,
    pub(crate) dir: DVec3,
    pub(crate) width: DVec3,
    pub(crate) spread: DVec3,
}

/// The slab test, with a different rate for the leading and the trailing side of the cone.
#[derive(Clone, Copy)]
pub(crate) struct ConeNodeTest<S: Simd> {
    simd: S,
    axes: [ConeAxis; 3],
    /// Of the distances that `enter` gives, for each unit of `t`.
    pub(super) scale: f64,
}

#[derive(Clone, Copy)]
struct ConeAxis {
    /// Of the plane that the cone meets first, and of the other.
    rows: [usize; 2],
    origins: [f32; 2],
    inverses: [f32; 2],
    /// Infinity if the cone widens faster than it moves, so that both planes are entered and none is left.
    /// Otherwise its negative.
    exit: f32,
}

impl<S: Simd> ConeNodeTest<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, frame: &BvhFrame, cone: &Cone) -> Self {
        const STRETCH: f64 = 8.0 * f32::EPSILON as f64;
        // Stands in for a rate of zero. A coordinate divided by it is still an f32.
        const SLOWEST: f64 = 1e-20;
        const FARTHEST: f64 = 1e15;
        let unit = rescale_factor(cone.dir.abs() + cone.spread);
        let (origin, dir) = (
            frame.local(cone.origin).clamp(DVec3::splat(-FARTHEST), DVec3::splat(FARTHEST)),
            cone.dir * unit,
        );
        let width = cone.width * frame.scale * (1.0 + STRETCH)
            + origin.abs() * STRETCH
            + ROUNDING * frame.scale * frame.anchor.abs();
        let (width, spread) = (
            width.min(DVec3::splat(2.0 * FARTHEST)),
            (cone.spread * unit + dir.abs() * STRETCH) * (1.0 + STRETCH) + SLOWEST,
        );
        let axis = |axis: usize| {
            let (sign, trailing) = (1_f64.copysign(dir[axis]), dir[axis].abs() - spread[axis]);
            let trailing = if trailing > SLOWEST { trailing } else { trailing.min(-SLOWEST) };
            ConeAxis {
                rows: if sign > 0.0 { [axis, axis + 3] } else { [axis + 3, axis] },
                origins: [
                    (origin[axis] + sign * width[axis]) as f32,
                    (origin[axis] - sign * width[axis]) as f32,
                ],
                inverses: [(sign / (dir[axis].abs() + spread[axis])) as f32, (sign / trailing) as f32],
                exit: if trailing > 0.0 { f32::NEG_INFINITY } else { f32::INFINITY },
            }
        };
        Self { simd, axes: [axis(0), axis(1), axis(2)], scale: frame.scale / unit * (1.0 + STRETCH) }
    }

    /// A `t` as a cut-off for [`Bvh::nearest`](super::Bvh::nearest).
    #[inline(always)]
    pub(crate) fn cutoff(&self, t: f64) -> f32 {
        (t * self.scale) as f32
    }

    /// Where the cone enters each of a node's boxes, and whether it does.
    #[inline(always)]
    pub(crate) fn enter(&self, node: &Node) -> (f32x8<S>, mask32x8<S>) {
        let row = |row: usize| f32x8::load_array_ref(self.simd, &node.planes[row % 6]);
        let (mut near, mut far) = (f32x8::splat(self.simd, 0.0), f32x8::splat(self.simd, f32::MAX));
        for ConeAxis { rows, origins, inverses, exit } in &self.axes {
            let second = (row(rows[1]) - origins[1]) * inverses[1];
            near = near.max((row(rows[0]) - origins[0]) * inverses[0]).max(second.min(*exit));
            far = far.min(second.max(*exit));
        }
        // The bits of -0 would not sort first.
        (near.abs(), near.simd_le(far) & row(0).simd_le(row(3)))
    }
}
