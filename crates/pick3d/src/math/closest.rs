//! The closest points of simplices: points, segments and triangles, each given by its corners.

use fearless_simd::{f64x4, prelude::*};
use glam::{DAffine3, DVec3};

use super::magnitude::{rescale_factor, rescaled, unit};

/// The plane of a triangle that has area.
pub(super) struct TrianglePlane {
    /// The longest side runs from the first to the second.
    corners: [DVec3; 3],
    /// A unit vector.
    pub(super) normal: DVec3,
}

impl TrianglePlane {
    #[inline]
    pub(super) fn of(simplex: &[DVec3]) -> Option<Self> {
        let &[a, b, c] = simplex else { return None };
        let [ab, bc, ca] = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
        let corners @ [a, b, c] = if ab >= bc && ab >= ca {
            [a, b, c]
        } else if bc >= ca {
            [b, c, a]
        } else {
            [c, a, b]
        };
        // Rounding turns a sliver's normal any way. Only a turn about the longest side is harmless, so undo the rest.
        let side = rescaled(b - a);
        Some(Self { corners, normal: unit(side.cross(side.cross(c - a).cross(side)))? })
    }

    #[inline]
    pub(super) fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Whether a point lies over the triangle.
    #[inline]
    pub(super) fn covers(&self, point: DVec3) -> bool {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        let is_inside = |from: DVec3, to: DVec3| from.cross(to - from).dot(self.normal) >= 0.0;
        // In line with a sliver, the first three are all noise.
        is_inside(a, b) && is_inside(b, c) && is_inside(c, a) && a.dot(b - a) <= 0.0 && b.dot(b - a) >= 0.0
    }
}

/// A point is one side of no length.
#[inline]
pub(super) fn sides(simplex: &[DVec3]) -> impl Iterator<Item = [DVec3; 2]> {
    let count = if simplex.len() == 2 { 1 } else { simplex.len() };
    (0..count).map(|side| [simplex[side], *simplex.get(side + 1).unwrap_or(&simplex[0])])
}

#[inline]
fn closest_on_segment([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    if (point - from).dot(to - from) <= 0.0 {
        from
    } else if (point - to).dot(to - from) < 0.0 {
        foot_on_line([from, to], point)
    } else {
        to
    }
}

/// It is the same to the bit with the ends swapped, so that neighbours tie on the side that they share.
#[inline(always)]
fn foot_on_line([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    let (middle, along) = ((from + to) * 0.5, to - from);
    middle + along * ((point - middle).dot(along) / along.length_squared())
}

/// NaN if a corner is.
#[inline(never)]
pub(crate) fn closest_point(simplex: &[DVec3], point: DVec3) -> DVec3 {
    if let Some(plane) = TrianglePlane::of(simplex).filter(|plane| plane.covers(point)) {
        return point - plane.normal * plane.height_of(point);
    }
    let nearer =
        |a: DVec3, b: DVec3| if b.distance_squared(point) < a.distance_squared(point) { b } else { a };
    sides(simplex).map(|side| closest_on_segment(side, point)).reduce(nearer).unwrap_or(DVec3::NAN)
}

/// The x, y and z of a triangle's corners. The fourth lane of each repeats the first.
type CornerLanes<S> = [f64x4<S>; 3];

#[inline(always)]
pub(crate) fn corner_lanes<S: Simd>(simd: S, [a, b, c]: [DVec3; 3]) -> CornerLanes<S> {
    [
        f64x4::load_array(simd, [a.x, b.x, c.x, a.x]),
        f64x4::load_array(simd, [a.y, b.y, c.y, a.y]),
        f64x4::load_array(simd, [a.z, b.z, c.z, a.z]),
    ]
}

/// The same for a triangle and the origin, several times as fast, by its Voronoi regions (Ericson 2005).
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn closest_to_origin<S: Simd>(starts @ [x, y, z]: CornerLanes<S>) -> DVec3 {
    // Below this squared ratio of width to length, the normal has lost too many digits.
    const SLIVER: f64 = 1e-8;
    let ends = [x.rotate_elements_left::<1>(), y.rotate_elements_left::<1>(), z.rotate_elements_left::<1>()];
    let sides @ [u, v, w] = [ends[0] - x, ends[1] - y, ends[2] - z];
    let corner = |at: usize| DVec3::new(x[at % 4], y[at % 4], z[at % 4]);
    // Whether the origin's foot on each side is after its start, and before its end.
    let after = dot(starts, sides).simd_lt(0.0).to_bitmask() & 7;
    let before = dot(ends, sides).simd_gt(0.0).to_bitmask() & 7;
    let at_corners = !(after | before << 1 | before >> 2) & 7;
    if at_corners != 0 {
        return corner(at_corners.trailing_zeros() as usize);
    }
    let (normal, lengths) =
        (DVec3::new(u[0], v[0], w[0]).cross(DVec3::new(u[1], v[1], w[1])), dot(sides, sides));
    let (squared, size) = (normal.length_squared(), lengths[0] + lengths[1]);
    if !(squared > SLIVER * size * size && (1e-200..1e200).contains(&squared)) {
        return closest_point(&[corner(0), corner(1), corner(2)], DVec3::ZERO);
    }
    let areas = (y * w - v * z) * normal.x + (z * u - w * x) * normal.y + (x * v - u * y) * normal.z;
    let at_sides = after & before & areas.simd_lt(0.0).to_bitmask();
    if at_sides != 0 {
        let side = at_sides.trailing_zeros() as usize;
        return foot_on_line([corner(side), corner(side + 1)], DVec3::ZERO);
    }
    let normal = normal / squared.sqrt();
    normal * normal.dot(corner(0))
}

/// [`closest_to_origin`] of a triangle under a transform.
#[inline(always)]
pub(crate) fn closest_when_placed<S: Simd>(simd: S, transform: &DAffine3, corners: [DVec3; 3]) -> DVec3 {
    let mut rows @ [x, y, z] = corner_lanes(simd, corners);
    for (axis, row) in rows.iter_mut().enumerate() {
        let factors = transform.matrix3.row(axis);
        *row = x * factors.x + y * factors.y + z * factors.z + transform.translation[axis];
    }
    closest_to_origin(rows)
}

#[inline(always)]
fn dot<S: Simd>(a: CornerLanes<S>, b: CornerLanes<S>) -> f64x4<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A point of each. They are one point where the two cross.
pub(crate) fn closest_points(first: &[DVec3], second: &[DVec3]) -> [DVec3; 2] {
    match (first, second) {
        (&[point], other) => return [point, closest_point(other, point)],
        (other, &[point]) => return [closest_point(other, point), point],
        _ => {}
    }
    let (mut best, mut least) = ([DVec3::NAN; 2], f64::INFINITY);
    let mut offer = |a: DVec3, b: DVec3| {
        if a.distance_squared(b) < least {
            (best, least) = ([a, b], a.distance_squared(b));
        }
    };
    for (simplex, other, is_swapped) in [(first, second, false), (second, first, true)] {
        let Some(plane) = TrianglePlane::of(other) else { continue };
        for [from, to] in sides(simplex) {
            let (start, end) = (plane.height_of(from), plane.height_of(to));
            if (start < 0.0) != (end < 0.0) {
                let crossing = from + (to - from) * (start / (start - end));
                if plane.covers(crossing) {
                    return [crossing; 2];
                }
            }
        }
        for &corner in simplex.iter().filter(|&&corner| plane.covers(corner)) {
            let foot = corner - plane.normal * plane.height_of(corner);
            if is_swapped { offer(foot, corner) } else { offer(corner, foot) }
        }
    }
    for side in sides(first) {
        for other in sides(second) {
            let on_other = closest_on_segment(other, closest_to_line(side, other));
            offer(closest_on_segment(side, on_other), on_other);
        }
    }
    best
}

/// The point of a segment that is closest to the line through another, or any if they are parallel.
fn closest_to_line([from, to]: [DVec3; 2], [start, end]: [DVec3; 2]) -> DVec3 {
    let (along, line) = (to - from, rescaled(end - start));
    let across = along.cross(line);
    let share = (start - from).cross(line).dot(across) / across.length_squared();
    if share > 0.0 { from + along * share.min(1.0) } else { from }
}

/// For each corner of a triangle, the gradient of its barycentric weight. They are not finite if it has no area.
#[inline]
pub(crate) fn weight_gradients([a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    let scale = rescale_factor((b - a).abs().max((c - a).abs()));
    let (u, v) = ((b - a) * scale, (c - a) * scale);
    let normal = u.cross(v);
    let dual = normal * (scale / normal.length_squared());
    [(u - v).cross(dual), v.cross(dual), dual.cross(u)]
}

/// The barycentric weights of a point of a triangle.
#[inline]
pub(crate) fn weights_of(corners: [DVec3; 3], point: DVec3) -> DVec3 {
    let ([_, second, third], offset) = (weight_gradients(corners), point - corners[0]);
    let (v, w) = (second.dot(offset), third.dot(offset));
    let positive = |weight: f64| if weight > 0.0 { weight } else { 0.0 };
    let weights = DVec3::new(positive(1.0 - v - w), positive(v), positive(w));
    Some(weights / weights.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(DVec3::X)
}
