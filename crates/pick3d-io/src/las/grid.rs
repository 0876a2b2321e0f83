//! LAS stores a coordinate as an integer, which is multiplied by a scale and added to an offset.

/// No scale that is chosen here is finer than this many decimals.
const MAX_DECIMALS: i32 = 15;
/// Nor coarser than this, if the cloud's size allows, so that there is room for later edits.
const MIN_DECIMALS: i32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub(crate) scale: [f64; 3],
    pub(crate) offset: [f64; 3],
}

impl Grid {
    /// On each axis, the fewest decimals that hold every coordinate, or else the most that 32 bits have room for.
    /// The positions must be finite.
    pub(crate) fn fitting(positions: impl Iterator<Item = [f64; 3]> + Clone) -> Self {
        let axes = [0, 1, 2].map(|axis| {
            let coordinates = positions.clone().map(move |position| position[axis]);
            let least = coordinates.clone().fold(f64::INFINITY, f64::min);
            let most = coordinates.clone().fold(f64::NEG_INFINITY, f64::max);
            let offset = least.midpoint(most).round();
            let reach = (most - offset).max(offset - least);
            let has_room = |&decimals: &i32| reach * power_of_ten(decimals) < f64::from(i32::MAX - 1);
            let finest = (f64::MIN_10_EXP..=MAX_DECIMALS).rev().find(has_room).unwrap_or(f64::MIN_10_EXP);
            let is_exact = |&decimals: &i32| {
                let scale = power_of_ten(-decimals);
                let error = |x: f64| (((x - offset) / scale).round() * scale + offset - x).abs();
                coordinates.clone().all(|x| error(x) <= float_noise(x, offset))
            };
            (power_of_ten(-(MIN_DECIMALS..finest).find(is_exact).unwrap_or(finest)), offset)
        });
        Self { scale: axes.map(|(scale, _)| scale), offset: axes.map(|(_, offset)| offset) }
    }

    /// Every kind of record begins with its coordinates.
    #[inline]
    pub(crate) fn position(&self, record: &[u8]) -> [f64; 3] {
        let words = record.as_chunks().0;
        std::array::from_fn(|axis| {
            f64::from(i32::from_le_bytes(words[axis])) * self.scale[axis] + self.offset[axis]
        })
    }

    pub(crate) fn store(&self, position: [f64; 3], record: &mut [u8]) {
        for (axis, word) in record.as_chunks_mut().0.iter_mut().take(3).enumerate() {
            *word = (((position[axis] - self.offset[axis]) / self.scale[axis]).round() as i32).to_le_bytes();
        }
    }

    /// How far a record's coordinates are from a position's, or 0 if only by the rounding of `f64`.
    pub(crate) fn error(&self, position: [f64; 3], record: &[u8]) -> f64 {
        let stored = self.position(record);
        let error = |axis: usize| {
            let error = (stored[axis] - position[axis]).abs();
            if error <= float_noise(position[axis], self.offset[axis]) { 0.0 } else { error }
        };
        error(0).max(error(1)).max(error(2))
    }

    /// The power of ten that makes every coordinate on an axis whole, if there is a small one.
    pub(crate) fn denominator(&self, axis: usize) -> Option<f64> {
        let is_whole = |x: f64| (x - x.round()).abs() <= float_noise(x, 0.0) && x.abs() < 1e14;
        (0..=9)
            .map(power_of_ten)
            .find(|power| is_whole(self.scale[axis] * power) && is_whole(self.offset[axis] * power))
    }
}

/// A few roundings of the sum that gives a coordinate.
fn float_noise(coordinate: f64, offset: f64) -> f64 {
    2.0 * f64::EPSILON * (coordinate.abs() + offset.abs())
}

/// Through text, because `powi` rounds differently from one platform to the next.
fn power_of_ten(exponent: i32) -> f64 {
    format!("1e{exponent}").parse().unwrap_or(f64::NAN)
}
