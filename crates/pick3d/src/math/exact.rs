//! Arithmetic with no rounding error, for the few signs that decide whether a ray leaks.
//!
//! Sums are kept as floating-point expansions (Shewchuk 1997, "Adaptive precision floating-point arithmetic and
//! fast robust geometric predicates").

use glam::{DVec2, DVec3};

/// Twice the area of a triangle, positive if it is anticlockwise. The sign is exact.
#[inline]
pub(crate) fn orient2d(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let (left, right) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
    // Each product carries three roundings of half an epsilon, and their difference one more.
    if (left - right).abs() >= 2.0 * f64::EPSILON * (left.abs() + right.abs()) {
        return left - right;
    }
    triple_product(DVec3::Z, b.extend(0.0), c.extend(0.0), a.extend(0.0))
}

/// `direction · ((a - origin) × (b - origin))`, rounded only at the end, so its sign is the true one.
#[cold]
pub(crate) fn triple_product(direction: DVec3, a: DVec3, b: DVec3, origin: DVec3) -> f64 {
    let mut sum = Expansion { parts: [0.0; MAX_PARTS], len: 0 };
    // Multiplied out, the differences disappear, and with them their rounding.
    for (p, q) in [(a, b), (b, origin), (origin, a)] {
        for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            sum.add_product(direction[i], p[j], q[k]);
            sum.add_product(-direction[i], p[k], q[j]);
        }
    }
    sum.parts[..sum.len].iter().sum()
}

/// Eighteen products of three numbers, of four parts each.
const MAX_PARTS: usize = 72;

/// A sum held as parts whose digits do not overlap, the smallest first.
struct Expansion {
    parts: [f64; MAX_PARTS],
    len: usize,
}

impl Expansion {
    fn add_product(&mut self, a: f64, b: f64, c: f64) {
        if a == 0.0 {
            return;
        }
        for part in product_and_error(a, b).into_iter().flat_map(|part| product_and_error(part, c)) {
            self.add(part);
        }
    }

    fn add(&mut self, mut carry: f64) {
        let mut kept = 0;
        for index in 0..self.len {
            let part = self.parts[index];
            let sum = carry + part;
            let from_part = sum - carry;
            let error = (carry - (sum - from_part)) + (part - from_part);
            self.parts[kept] = error;
            kept += usize::from(error != 0.0);
            carry = sum;
        }
        self.parts[kept] = carry;
        self.len = kept + usize::from(carry != 0.0);
    }
}

fn product_and_error(a: f64, b: f64) -> [f64; 2] {
    let product = a * b;
    [product, a.mul_add(b, -product)]
}

#[cfg(test)]
mod tests {
    use glam::I64Vec3;
    use pick3d_testkit::Random;

    use super::*;

    #[test]
    fn triple_product_has_the_sign_that_integers_give() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let [origin, a, b] = [(); 3].map(|()| random.point(1e11).as_i64vec3());
            let nudge = I64Vec3::X * (random.below(3) as i64 - 1);
            let direction = (a - origin) + (b - origin) + nudge;
            let [d, p, q] = [direction, a - origin, b - origin].map(|v| v.to_array().map(i128::from));
            let minor = |j: usize, k: usize| p[j] * q[k] - p[k] * q[j];
            let expected = (d[0] * minor(1, 2) + d[1] * minor(2, 0) + d[2] * minor(0, 1)) as f64;
            let got = triple_product(direction.as_dvec3(), a.as_dvec3(), b.as_dvec3(), origin.as_dvec3());
            assert!((got - expected).abs() <= expected.abs() * 1e-15, "{got} for {expected}");
        }
    }
}
