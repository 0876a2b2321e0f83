//! The circle that some points lie on.

use glam::{DMat2, DVec2, DVec3};

use crate::math::unit;

/// A circle by least squares, and how well it fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct CircleFit {
    pub(super) centre: DVec3,
    /// The points run anticlockwise round it.
    pub(super) normal: DVec3,
    pub(super) radius: f64,
    /// How far the worst point is from it.
    pub(super) residual: f64,
}

impl CircleFit {
    /// The plane is Newell's, and the circle in it is the algebraic fit of Kåsa (1976). The points are in order.
    pub(super) fn new(points: &[DVec3]) -> Option<Self> {
        let first = *points.first()?;
        let mean = first + points.iter().map(|&point| point - first).sum::<DVec3>() / points.len() as f64;
        let normal = unit(points.windows(2).map(|step| (step[0] - first).cross(step[1] - first)).sum())?;
        // With one axis along the chord, the sums of a shallow arc do not cancel.
        let x = unit((first - mean).reject_from_normalized(normal))?;
        let y = normal.cross(x);
        let (mut spread, mut skew, mut squares) = (DMat2::ZERO, DVec2::ZERO, 0.0);
        for &point in points {
            let at = DVec2::new((point - mean).dot(x), (point - mean).dot(y));
            spread += DMat2::from_cols(at * at.x, at * at.y);
            skew += at * at.length_squared();
            squares += at.length_squared();
        }
        let offset = spread.inverse() * skew / 2.0;
        let radius = (offset.length_squared() + squares / points.len() as f64).sqrt();
        let fit = Self { centre: mean + x * offset.x + y * offset.y, normal, radius, residual: 0.0 };
        radius.is_finite().then(|| Self { residual: fit.farthest(points), ..fit })
    }

    /// How far the worst of these points is from the circle.
    pub(super) fn farthest(&self, points: &[DVec3]) -> f64 {
        let squared = points.iter().map(|&point| {
            let (offset, height) = (point - self.centre, (point - self.centre).dot(self.normal));
            DVec2::new((offset - self.normal * height).length() - self.radius, height).length_squared()
        });
        squared.fold(0.0, f64::max).sqrt()
    }
}
