//! How many digits a table shows.

use glam::DVec3;
use pick3d::Scene;

use crate::geometry;

/// Lengths show the model's size to this many digits: finer than a pixel of any view that frames it.
const SIGNIFICANT_DIGITS: f64 = 4.0;
const MIN_DECIMALS: usize = 2;
/// Beyond these, a number is easier to read with an exponent.
const MAX_DECIMALS: usize = 10;
const LARGEST_PLAIN: f64 = 1e12;

/// Gives all of a scene's lengths the same decimals, so that they line up, and so that a small
/// model far from the origin keeps the digits that matter.
#[derive(Clone, Copy)]
pub(crate) struct Rounding {
    decimals: usize,
}

impl Rounding {
    pub(super) fn for_scene(scene: &Scene) -> Self {
        let extent = geometry::model_bounds(scene).map(|[min, max]| max - min);
        Self::for_size(extent.map(DVec3::max_element).filter(|&size| size > 0.0).unwrap_or(1.0))
    }

    fn for_size(size: f64) -> Self {
        let decimals = SIGNIFICANT_DIGITS - size.log10().ceil();
        Self { decimals: (decimals as usize).max(MIN_DECIMALS) }
    }

    pub(crate) fn length(self, length: f64) -> String {
        if self.decimals > MAX_DECIMALS || length.abs() >= LARGEST_PLAIN {
            format!("{length:.4e}")
        } else {
            fixed(length, self.decimals)
        }
    }

    /// A point in the form that flags take.
    pub(crate) fn point(self, point: [f64; 3]) -> String {
        point.map(|x| self.length(x)).join(",")
    }

    /// A unit vector, always of the same width.
    pub(crate) fn direction(direction: [f64; 3]) -> String {
        direction.map(|x| format!("{:>5}", fixed(x, 2))).join(" ")
    }
}

/// Never a negative zero.
fn fixed(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}

#[cfg(test)]
mod tests {
    use super::Rounding;

    #[test]
    fn no_scale_of_model_loses_its_digits() {
        assert_eq!(Rounding::for_size(5.0).length(1.234_567), "1.235");
        assert_eq!(Rounding::for_size(0.05).length(5_000_000.015), "5000000.01500");
        assert_eq!(Rounding::for_size(2e7).length(0.5), "0.50");
        assert_eq!(Rounding::for_size(1e-20).length(2.5e-21), "2.5000e-21");
        assert_eq!(Rounding::for_size(1e30).length(2.5e29), "2.5000e29");
    }

    #[test]
    fn rounding_noise_does_not_show_as_negative_zero() {
        assert_eq!(Rounding::for_size(5.0).length(-1e-17), "0.000");
        assert_eq!(Rounding::direction([-0.0, -1.0, 0.0]), " 0.00 -1.00  0.00");
    }
}
