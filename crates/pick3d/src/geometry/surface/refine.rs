//! Brings a primitive nearest to some points, by Gauss-Newton steps on their true distances.

use glam::{DVec2, DVec3};

use super::least_squares::LeastSquares;
use super::primitive::{Cylindrical, Primitive, Profile};
use crate::base::{count_visits, with_simd};

const MOST_STEPS: usize = 24;
/// A step along a curved valley may go uphill, and the next one far down. So many may fail to beat the best.
const MOST_SETBACKS: usize = 3;

/// A primitive, and how far some points are from it.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) primitive: Primitive,
    pub(super) greatest: f64,
    /// The root of the mean square.
    pub(super) rms: f64,
}

impl Primitive {
    /// The least-squares fit that is reached from this one. Steps end early at an RMS distance of `enough`, or once
    /// `needed` is plainly out of reach.
    pub(super) fn refined(mut self, points: &[DVec3], enough: f64, needed: f64) -> Fit {
        let mut best = Fit { primitive: self, greatest: f64::INFINITY, rms: f64::INFINITY };
        let mut setbacks = 0;
        for _ in 0..MOST_STEPS {
            let (fit, next, expected) = with_simd!(_simd => self.step(points));
            setbacks = if fit.rms < 0.7 * best.rms { 0 } else { setbacks + 1 };
            if fit.rms < best.rms {
                best = fit;
            }
            let is_promising = expected < if expected > 2.0 * needed { 0.5 } else { 0.95 } * fit.rms;
            if !is_promising || fit.rms <= enough || setbacks == MOST_SETBACKS {
                break;
            }
            self = next;
        }
        best
    }

    /// How well this one fits, the next to try, and the RMS distance that the linear model expects of that.
    #[inline(always)]
    fn step(self, points: &[DVec3]) -> (Fit, Self, f64) {
        count_visits(points.len());
        let (u, v) = self.axis.any_orthonormal_pair();
        let mut system = LeastSquares::new();
        let (mut greatest, mut squares) = (0.0_f64, 0.0);
        for &point in points {
            let Cylindrical { outward, place } = self.cylindrical(point);
            let (distance, normal) = self.profile.distance(place);
            let outward = DVec2::new(outward.dot(u), outward.dot(v));
            // How much nearer the point comes as each unknown grows: the two of the profile, shifts, and tilts.
            let (first, second, lift) = match self.profile {
                Profile::Cylinder { .. } => (1.0, 0.0, 0.0),
                Profile::Cone { slope, .. } => {
                    (normal.x, normal.x * place.y + distance * slope * normal.x * normal.x, 0.0)
                }
                Profile::Sphere { .. } => (1.0, 0.0, normal.y),
                Profile::Torus { .. } => (1.0, normal.x, normal.y),
            };
            let shift = outward * normal.x;
            let tilt = if let Profile::Sphere { .. } = self.profile {
                DVec2::ZERO
            } else {
                outward * normal.perp_dot(place)
            };
            system.add([first, shift.x, shift.y, lift, second, tilt.x, tilt.y, 0.0], distance);
            (greatest, squares) = (greatest.max(distance.abs()), squares + distance * distance);
        }
        let (change, explained) = system.solve_and_explain();
        let [first, shift_u, shift_v, lift, second, tilt_u, tilt_v, _] = change;
        let next = Self {
            origin: self.origin + u * shift_u + v * shift_v + self.axis * lift,
            axis: (self.axis + u * tilt_u + v * tilt_v).normalize(),
            profile: match self.profile {
                Profile::Cylinder { radius } => Profile::Cylinder { radius: radius + first },
                Profile::Cone { radius, slope } => {
                    Profile::Cone { radius: radius + first, slope: slope + second }
                }
                Profile::Sphere { radius } => Profile::Sphere { radius: radius + first },
                Profile::Torus { major, minor } => {
                    Profile::Torus { major: major + second, minor: minor + first }
                }
            },
        };
        let [rms, expected] =
            [squares, (squares - explained).abs()].map(|sum| (sum / points.len() as f64).sqrt());
        (Fit { primitive: self, greatest, rms }, next, expected)
    }
}
