//! The space in which a tree's f32 boxes are measured.

use glam::{DVec3, Vec3};

use super::node::PrimRef;
use crate::math::{Bounds, inverse_power_of_two};

/// An f64 anchor and a power-of-two scale, which bring anything at any place and of any size within f32's reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BvhFrame {
    pub(crate) anchor: DVec3,
    pub(crate) scale: f64,
}

impl BvhFrame {
    /// No coordinate of a box is larger than this.
    pub(crate) const REACH: f64 = 2.0;

    /// A frame that holds the bounds, and is finest round the anchor.
    pub(crate) fn new(bounds: &Bounds, anchor: DVec3) -> Self {
        let reach = (bounds.min - anchor).abs().max((bounds.max - anchor).abs()).max_element();
        let has_size = bounds.is_proper() && reach > 0.0;
        let size = if has_size { reach } else { anchor.abs().max_element().max(1.0) };
        Self { anchor, scale: inverse_power_of_two(size) }
    }

    /// An anchor among most of these points, whatever a few strays do: the median of a sample.
    pub(crate) fn anchor_among(count: usize, point: impl Fn(usize) -> DVec3) -> DVec3 {
        const SAMPLES: usize = 32;
        let sample = (0..count).step_by(count.div_ceil(SAMPLES).max(1)).map(point);
        let sample: Vec<DVec3> = sample.filter(|point| point.is_finite()).collect();
        DVec3::from_array([0, 1, 2].map(|axis| {
            let mut values: Vec<f64> = sample.iter().map(|point| point[axis]).collect();
            values.sort_unstable_by(f64::total_cmp);
            values.get(values.len() / 2).copied().unwrap_or(0.0)
        }))
    }

    #[inline(always)]
    pub(crate) fn local(&self, point: DVec3) -> DVec3 {
        (point - self.anchor) * self.scale
    }

    pub(crate) fn holds(&self, bounds: &Bounds) -> bool {
        self.local(bounds.min).abs().max(self.local(bounds.max).abs()).max_element() < Self::REACH
    }

    /// No box is farther than this from a point.
    pub(crate) fn reach_from(&self, point: DVec3) -> f64 {
        ((self.anchor - point).abs() + Self::REACH / self.scale).element_sum()
    }

    /// A box, back in the space that the frame was made in.
    #[inline]
    pub(crate) fn bounds_of(&self, PrimRef([x, y, z, _, right, top, front, _]): PrimRef) -> Bounds {
        let corner = |local: Vec3| self.anchor + local.as_dvec3() / self.scale;
        Bounds { min: corner(Vec3::new(x, y, z)), max: corner(-Vec3::new(right, top, front)) }
    }

    /// A box that holds the bounds.
    #[inline]
    pub(crate) fn enclose(&self, bounds: &Bounds) -> PrimRef {
        if !bounds.is_proper() {
            return PrimRef::EMPTY;
        }
        let (min, max) = (self.local(bounds.min).as_vec3(), self.local(bounds.max).as_vec3());
        let rounding = |corner: Vec3| corner.abs() * f32::EPSILON;
        PrimRef::new((min - rounding(min)).into(), (max + rounding(max)).into())
    }
}
