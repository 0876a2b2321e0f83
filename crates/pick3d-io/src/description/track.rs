//! A track's value at any time, as glTF defines it.

use glam::DVec4;

use super::motion::{Interpolation, Track};

/// Two keys, and how far from the first to the second a time is.
struct KeyframeSpan {
    keys: [usize; 2],
    fraction: f64,
    seconds: f64,
}

impl Track {
    /// Before the first key and after the last, the value is that key's.
    pub(crate) fn sample(&self, time: f64, value: &mut [f64]) {
        let KeyframeSpan { keys: [from, to], fraction: t, seconds } = self.span(time);
        let width = value.len();
        for (component, number) in value.iter_mut().enumerate() {
            let at = |row: usize| self.number(row * width + component);
            *number = match self.interpolation {
                Interpolation::Step => at(from),
                Interpolation::Linear => at(from) + t * (at(to) - at(from)),
                Interpolation::CubicSpline => {
                    let tangents = t * (t - 1.0) * ((t - 1.0) * at(3 * from + 2) + t * at(3 * to));
                    let (start, end) = (at(3 * from + 1), at(3 * to + 1));
                    start + t * t * (3.0 - 2.0 * t) * (end - start) + seconds * tangents
                }
            };
        }
    }

    /// A unit quaternion, unless the track's is zero.
    pub(crate) fn sample_rotation(&self, time: f64) -> Option<[f64; 4]> {
        let mut value = [0.0; 4];
        if self.interpolation == Interpolation::Linear {
            let KeyframeSpan { keys, fraction, .. } = self.span(time);
            let [from, to] =
                keys.map(|key| DVec4::from_array([0, 1, 2, 3].map(|i| self.number(4 * key + i))));
            value = slerp(from.try_normalize()?, to.try_normalize()?, fraction).into();
        } else {
            self.sample(time, &mut value);
        }
        DVec4::from(value).try_normalize().map(Into::into)
    }

    fn span(&self, time: f64) -> KeyframeSpan {
        let next = self.times.partition_point(|&key| key <= time);
        let last = next.saturating_sub(1);
        match (self.times.get(last), self.times.get(next)) {
            (Some(start), Some(end)) if start < end => KeyframeSpan {
                keys: [last, next],
                fraction: (time - start) / (end - start),
                seconds: end - start,
            },
            _ => KeyframeSpan { keys: [last; 2], fraction: 0.0, seconds: 0.0 },
        }
    }

    fn number(&self, index: usize) -> f64 {
        self.values.get(index).copied().unwrap_or_default()
    }
}

/// The short way round. The result is not of unit length.
fn slerp(from: DVec4, to: DVec4, fraction: f64) -> DVec4 {
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let angle = 2.0 * from.distance(to).atan2((from + to).length());
    if angle == 0.0 { from } else { from * ((1.0 - fraction) * angle).sin() + to * (fraction * angle).sin() }
}
