//! How far quantising may have moved a primitive's positions.

use glam::Vec3;

/// The way in which positions were rounded before they were stored.
#[derive(Clone, Copy)]
pub(super) enum Quantization {
    None,
    /// To integers, each of which stands for this much.
    Step(f64),
    /// To few binary digits, by meshopt's exponential filter.
    Exponential,
    /// Perhaps by Draco, whose decoder does not say to how many bits.
    Draco,
}

impl Quantization {
    /// Half a step of the grid that the positions lie on.
    pub(super) fn precision(self, positions: &[[f32; 3]]) -> f64 {
        // No encoder is so coarse. Fewer steps across a mesh are small whole numbers, which are exact.
        const LEAST_STEPS: f64 = 60.0;
        let step = match self {
            Self::None => return 0.0,
            Self::Step(step) => step,
            Self::Exponential => last_binary_place(positions),
            Self::Draco => draco_step(positions),
        };
        let [min, max] = bounds(positions);
        if f64::from((max - min).max_element()) >= LEAST_STEPS * step { step / 2.0 } else { 0.0 }
    }
}

fn bounds(positions: &[[f32; 3]]) -> [Vec3; 2] {
    let points = positions.iter().map(|&position| Vec3::from(position));
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], point| [min.min(point), max.max(point)])
}

/// Of the greatest of the coordinates that have the most significant bits.
fn last_binary_place(positions: &[[f32; 3]]) -> f64 {
    const LEADING_ONE: u32 = 1 << (f32::MANTISSA_DIGITS - 1);
    let places = positions.as_flattened().iter().filter(|it| it.is_normal()).map(|coordinate| {
        let significand = coordinate.to_bits() % LEADING_ONE + LEADING_ONE;
        let odd = significand >> significand.trailing_zeros();
        (odd.ilog2(), f64::from(coordinate.abs()) / f64::from(odd))
    });
    places.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map_or(0.0, |(_, place)| place)
}

/// Draco divides the longest side of the bounds into 2ⁿ - 1 steps. This is the coarsest such grid that fits.
fn draco_step(positions: &[[f32; 3]]) -> f64 {
    let [min, max] = bounds(positions).map(|corner| corner.as_dvec3());
    let slack = 4.0 * f64::from(f32::EPSILON) * min.abs().max(max.abs()).max_element();
    let fits = |&step: &f64| {
        positions.iter().all(|&position| {
            let offset = Vec3::from(position).as_dvec3() - min;
            offset.abs_diff_eq((offset / step).round() * step, slack)
        })
    };
    let steps = (1..f32::MANTISSA_DIGITS).map(|bits| (max - min).max_element() / f64::from((1 << bits) - 1));
    steps.take_while(|&step| step > 2.0 * slack).find(fits).unwrap_or(0.0)
}
