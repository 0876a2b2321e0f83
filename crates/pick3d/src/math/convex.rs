//! Convex polygons in the plane, of either winding. One or two corners are a point or a segment.

use std::hint::select_unpredictable;
use std::ops::{Add, Mul, Sub};

use glam::{DVec2, DVec3};

use super::exact::orient2d;
use super::magnitude::ROUNDING;

/// Replaces `kept` with the part of `polygon` where `line · (x, y, 1) >= 0` (Sutherland and Hodgman 1974).
pub(crate) fn clip(polygon: &[DVec2], line: DVec3, kept: &mut Vec<DVec2>) {
    clip_by(polygon, |corner| line.x * corner.x + line.y * corner.y + line.z, kept);
}

/// Appends the part of a polygon with area that is on a line's positive side to `kept`, and the other part to `rest`.
#[inline]
pub(crate) fn split(polygon: &[DVec2], line: DVec3, kept: &mut Vec<DVec2>, rest: &mut Vec<DVec2>) {
    let with_distance = |&corner: &DVec2| (corner, line.x * corner.x + line.y * corner.y + line.z);
    let Some(mut previous) = polygon.last().map(with_distance) else { return };
    for current in polygon.iter().map(with_distance) {
        if let Some(crossing) = crossing(previous, current) {
            kept.push(crossing);
            rest.push(crossing);
        }
        if current.1 >= 0.0 {
            kept.push(current.0);
        }
        if current.1 <= 0.0 {
            rest.push(current.0);
        }
        previous = current;
    }
}

/// Where a linear function is zero, if that is strictly between two points with these values.
#[inline(always)]
pub(super) fn crossing<P>(a: (P, f64), b: (P, f64)) -> Option<P>
where
    P: Copy + Add<Output = P> + Sub<Output = P> + Mul<f64, Output = P>,
{
    ((a.1 < 0.0) & (b.1 > 0.0) | (a.1 > 0.0) & (b.1 < 0.0)).then(|| {
        // From the nearer end, which is more accurate, and the same whichever way the side runs.
        let is_nearer = (a.1.abs() < b.1.abs()) | (a.1 == -b.1) & (a.1 > 0.0);
        let (near, far) = select_unpredictable(is_nearer, (&a, &b), (&b, &a));
        near.0 + (far.0 - near.0) * (near.1 / (near.1 - far.1))
    })
}

/// As [`clip`] in any number of dimensions, keeping where a linear function is not negative.
#[inline]
pub(crate) fn clip_by<P>(polygon: &[P], signed_distance: impl Fn(P) -> f64, kept: &mut Vec<P>)
where
    P: Copy + Add<Output = P> + Sub<Output = P> + Mul<f64, Output = P>,
{
    kept.clear();
    let Some(&last) = polygon.last() else { return };
    let with_distance = |corner: P| (corner, signed_distance(corner));
    // A segment has one side, not one there and one back.
    let mut previous = with_distance(if polygon.len() == 2 { polygon[0] } else { last });
    for current in polygon.iter().copied().map(with_distance) {
        kept.extend(crossing(previous, current));
        if current.1 >= 0.0 {
            kept.push(current.0);
        }
        previous = current;
    }
}

/// The sides of the convex hull of some points, anticlockwise (Andrew 1979).
pub(crate) fn convex_hull(points: &mut [DVec2]) -> Vec<[DVec2; 2]> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut sides = Vec::new();
    for _ in ["lower", "upper"] {
        let mut chain: Vec<DVec2> = Vec::with_capacity(points.len());
        for &point in points.iter() {
            while matches!(chain[..], [.., a, b] if orient2d(a, b, point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        sides.extend(chain.windows(2).map(|side| [side[0], side[1]]));
        points.reverse();
    }
    sides
}

/// The same, as lines that are positive inside.
pub(crate) fn convex_hull_lines(points: &mut [DVec2]) -> Vec<DVec3> {
    convex_hull(points).into_iter().map(|[a, b]| (b - a).perp().extend(-(b - a).perp_dot(a))).collect()
}

/// The sides of a rectangle, as lines that are positive inside.
pub(crate) fn rectangle_lines([min, max]: [DVec2; 2]) -> [DVec3; 4] {
    [DVec2::X.extend(-min.x), DVec2::Y.extend(-min.y), DVec2::NEG_X.extend(max.x), DVec2::NEG_Y.extend(max.y)]
}

/// The least and greatest coordinates of the corners.
#[inline]
pub(crate) fn extremes(corners: &[DVec2]) -> [DVec2; 2] {
    let widen = |[min, max]: [DVec2; 2], &corner: &DVec2| [min.min(corner), max.max(corner)];
    corners.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], widen)
}

/// The point of a polygon that is nearest to `target`, which is NaN if it has no corners.
#[inline]
pub(crate) fn nearest_point(polygon: &[DVec2], target: DVec2) -> DVec2 {
    let Some(&last) = polygon.last() else { return DVec2::NAN };
    let mut from = if polygon.len() == 2 { polygon[0] } else { last };
    let (mut nearest, mut has_left, mut has_right) = (from, false, false);
    for &to in &polygon[usize::from(polygon.len() <= 2)..] {
        let (side, offset) = (to - from, target - from);
        let share = offset.dot(side) / side.length_squared();
        let on_side = if share >= 1.0 {
            to
        } else if share > 0.0 {
            from + side * share
        } else {
            from
        };
        if on_side.distance_squared(target) < nearest.distance_squared(target) {
            nearest = on_side;
        }
        // A side too short to have a direction says nothing.
        if side.abs().max_element() > ROUNDING * to.abs().max_element() {
            has_left |= side.perp_dot(offset) > 0.0;
            has_right |= side.perp_dot(offset) < 0.0;
        }
        from = to;
    }
    let [min, max] = extremes(polygon);
    let is_inside = polygon.len() > 2 && has_left != has_right && target.max(min).min(max) == target;
    if is_inside { target } else { nearest }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn right_of_one(corners: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let polygon: Vec<_> = corners.iter().copied().map(DVec2::from).collect();
        let mut kept = vec![DVec2::NAN];
        clip(&polygon, DVec3::new(1.0, 0.0, -1.0), &mut kept);
        kept.into_iter().map(Into::into).collect()
    }

    #[test]
    fn clipping_keeps_the_border_and_repeats_no_corner() {
        assert_eq!(right_of_one(&[[0.0, 0.0], [2.0, 0.0], [2.0, 2.0]]).len(), 4);
        assert_eq!(right_of_one(&[[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]]), [[1.0, 0.0]]);
        assert_eq!(right_of_one(&[[0.0, 0.0], [4.0, 4.0]]), [[1.0, 1.0], [4.0, 4.0]]);
        assert_eq!(right_of_one(&[[4.0, 4.0], [0.0, 0.0]]), [[4.0, 4.0], [1.0, 1.0]]);
        assert!(right_of_one(&[[0.0, 0.0]]).is_empty() && right_of_one(&[]).is_empty());
    }
}
