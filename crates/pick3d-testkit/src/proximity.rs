//! Distances the slow, obvious way. A simplex is a point, a segment or a triangle, given by its corners.

use glam::{DMat2, DVec2, DVec3, DVec4};

use crate::reference::ray_triangle;

fn sides(simplex: &[DVec3]) -> impl Iterator<Item = [DVec3; 2]> {
    (0..simplex.len()).map(|side| [simplex[side], simplex[(side + 1) % simplex.len()]])
}

/// The weights of two vectors whose sum is nearest to a target.
fn least_squares(u: DVec3, v: DVec3, target: DVec3) -> DVec2 {
    let products = DMat2::from_cols_array(&[u.dot(u), u.dot(v), u.dot(v), v.dot(v)]);
    products.inverse() * DVec2::new(u.dot(target), v.dot(target))
}

/// From a point to a simplex.
pub fn point_distance(point: DVec3, simplex: &[DVec3]) -> f64 {
    let to_side = |[from, to]: [DVec3; 2]| {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(if share > 0.0 { from.lerp(to, share.min(1.0)) } else { from })
    };
    let mut least = sides(simplex).map(to_side).fold(f64::INFINITY, f64::min);
    if let &[a, b, c] = simplex {
        let weights = least_squares(b - a, c - a, point - a);
        if weights.min_element() >= 0.0 && weights.element_sum() <= 1.0 {
            least = least.min(point.distance(a + (b - a) * weights.x + (c - a) * weights.y));
        }
    }
    least
}

/// Between two simplices.
pub fn simplex_distance(first: &[DVec3], second: &[DVec3]) -> f64 {
    let mut least = f64::INFINITY;
    for (one, other) in [(first, second), (second, first)] {
        for [from, to] in sides(one) {
            least = least.min(point_distance(from, other));
            let crossing = other.try_into().ok().and_then(|corners| ray_triangle(from, to - from, corners));
            if crossing.is_some_and(|(share, _)| (0.0..=1.0).contains(&share)) {
                return 0.0;
            }
            for [start, end] in sides(other) {
                let shares = least_squares(to - from, start - end, start - from);
                if shares.cmpge(DVec2::ZERO).all() && shares.cmple(DVec2::ONE).all() {
                    least = least.min(from.lerp(to, shares.x).distance(start.lerp(end, shares.y)));
                }
            }
        }
    }
    least
}

/// The first `t` from 0 to `end` at which a convex function is not positive, by ternary search and bisection.
pub fn first_root(end: f64, gap: impl Fn(f64) -> f64) -> Option<f64> {
    let (mut low, mut high) = (0.0, end);
    while gap(high) > 0.0 {
        let third = (high - low) / 3.0;
        if third < 1e-9 * end {
            return (gap(0.0) <= 0.0).then_some(0.0);
        }
        if gap(low + third) < gap(high - third) { high -= third } else { low += third }
    }
    low = 0.0;
    for _ in 0..60 {
        let middle = low.midpoint(high);
        if gap(middle) > 0.0 { low = middle } else { high = middle }
    }
    Some(low)
}

/// Simplices that make up what some planes keep of one. Each plane is positive on its kept side.
pub fn kept_parts(simplex: &[DVec3], planes: &[DVec4]) -> Vec<Vec<DVec3>> {
    let mut polygon = simplex.to_vec();
    for plane in planes {
        let cut = sides(&polygon).flat_map(|[from, to]| {
            let [start, end] = [from, to].map(|corner| plane.dot(corner.extend(1.0)));
            [
                (start >= 0.0).then_some(from),
                (start * end < 0.0).then(|| from.lerp(to, start / (start - end))),
            ]
        });
        polygon = cut.flatten().collect();
    }
    if simplex.len() < 3 {
        return sides(&polygon).map(Vec::from).collect();
    }
    (2..polygon.len()).map(|last| vec![polygon[0], polygon[last - 1], polygon[last]]).collect()
}
