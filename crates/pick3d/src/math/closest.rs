//! The closest points of simplices: points, segments and triangles, each given by its corners.

use glam::DVec3;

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

/// The same for a triangle and the origin, several times as fast, by its Voronoi regions (Ericson 2005).
#[inline(always)]
pub(crate) fn closest_to_origin([a, b, c]: [DVec3; 3]) -> DVec3 {
    // Below this squared ratio of width to length, the normal has lost too many digits.
    const SLIVER: f64 = 1e-8;
    let (ab, bc, ca) = (b - a, c - b, a - c);
    // Whether the origin's foot on each side is after its start, and before its end.
    let after = [a.dot(ab) < 0.0, b.dot(bc) < 0.0, c.dot(ca) < 0.0];
    let before = [b.dot(ab) > 0.0, c.dot(bc) > 0.0, a.dot(ca) > 0.0];
    let corners = [a, b, c, a];
    let bits = |[a, b, c]: [bool; 3]| u32::from(a) | u32::from(b) << 1 | u32::from(c) << 2;
    let at_corners = bits([!after[0] & !before[2], !after[1] & !before[0], !after[2] & !before[1]]);
    if at_corners != 0 {
        return corners[at_corners.trailing_zeros() as usize % 4];
    }
    let normal = ab.cross(bc);
    let (squared, size) = (normal.length_squared(), ab.length_squared() + bc.length_squared());
    if !(squared > SLIVER * size * size && (1e-200..1e200).contains(&squared)) {
        return closest_point(&[a, b, c], DVec3::ZERO);
    }
    let outside =
        [a.cross(ab).dot(normal) < 0.0, b.cross(bc).dot(normal) < 0.0, c.cross(ca).dot(normal) < 0.0];
    let at_sides = bits(after) & bits(before) & bits(outside);
    if at_sides != 0 {
        let side = at_sides.trailing_zeros() as usize % 3;
        return foot_on_line([corners[side], corners[side + 1]], DVec3::ZERO);
    }
    let normal = normal / squared.sqrt();
    normal * normal.dot(a)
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
pub(crate) fn weight_gradients([a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    let scale = rescale_factor((b - a).abs().max((c - a).abs()));
    let (u, v) = ((b - a) * scale, (c - a) * scale);
    let normal = u.cross(v);
    let dual = normal * (scale / normal.length_squared());
    [(u - v).cross(dual), v.cross(dual), dual.cross(u)]
}

/// The barycentric weights of a point of a triangle.
pub(crate) fn weights_of(corners: [DVec3; 3], point: DVec3) -> DVec3 {
    let [_, v, w] = weight_gradients(corners).map(|gradient| gradient.dot(point - corners[0]));
    let weights =
        DVec3::from_array([1.0 - v - w, v, w].map(|weight| if weight > 0.0 { weight } else { 0.0 }));
    Some(weights / weights.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(DVec3::X)
}
