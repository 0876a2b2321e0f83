//! Contours: directed segments in the plane, in any order. If they close, their inside is by non-zero winding.

mod fill;
mod link;

use glam::{DVec2, DVec3};

use super::convex::crossing;
use crate::base::sort_indirectly;

pub(crate) use fill::fill;
pub(crate) use link::polylines;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub(crate) ends: [DVec2; 2],
    /// How many times the contour runs along it, less the times that it runs back.
    pub(crate) winding: i32,
}

impl Segment {
    pub(crate) fn new(ends: [DVec2; 2]) -> Self {
        Self { ends, winding: 1 }
    }

    /// The same, running up, or to the right if it is level.
    fn upward(self) -> Self {
        let Self { ends: [a, b], winding } = self;
        if (a.y, a.x) <= (b.y, b.x) { self } else { Self { ends: [b, a], winding: -winding } }
    }

    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let [[a, b], [c, d]] = [self.ends, other.ends];
        by_position(a, c).then(by_position(b, d))
    }
}

fn by_position(a: DVec2, b: DVec2) -> std::cmp::Ordering {
    // Adding zero turns -0 into 0.
    let (a, b) = (a + 0.0, b + 0.0);
    a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
}

/// The part of a contour where `line · (x, y, 1) >= 0`. One that `is_closed` is closed again along the line.
pub(crate) fn clip(contour: &[Segment], line: DVec3, is_closed: bool) -> Vec<Segment> {
    let (mut kept, mut crossings) = (Vec::with_capacity(contour.len()), Vec::new());
    for &Segment { mut ends, winding } in contour {
        let distances = ends.map(|end| line.dot(end.extend(1.0)));
        let cut = match distances.map(|distance| distance >= 0.0) {
            [false, false] => continue,
            [true, true] => None,
            [keeps_first, _] => Some(usize::from(keeps_first)),
        };
        if let Some(cut) = cut {
            ends[cut] = crossing((ends[0], distances[0]), (ends[1], distances[1]))
                .map_or(ends[1 - cut], |point| onto_line_along_axis(point, line));
            crossings.push((ends[cut], if cut == 1 { winding } else { -winding }));
        }
        kept.extend((ends[0] != ends[1]).then_some(Segment { ends, winding }));
    }
    if is_closed {
        let along = |point: DVec2| line.truncate().perp_dot(point);
        sort_indirectly(&mut crossings, |a, b| along(a.0).total_cmp(&along(b.0)).then(by_position(a.0, b.0)));
        let mut winding = 0;
        for pair in crossings.windows(2) {
            let ends = [pair[0].0, pair[1].0];
            winding += pair[0].1;
            kept.extend((winding != 0 && ends[0] != ends[1]).then_some(Segment { ends, winding }));
        }
    }
    kept
}

/// Points can lie exactly on a line that runs along an axis, and then leave no crack between its two sides.
fn onto_line_along_axis(point: DVec2, line: DVec3) -> DVec2 {
    match (line.x == 0.0, line.y == 0.0) {
        (true, _) => point.with_y(-line.z / line.y),
        (_, true) => point.with_x(-line.z / line.x),
        _ => point,
    }
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::Random;

    use super::*;
    use crate::math::orient2d;

    fn winding_at(contour: &[Segment], point: DVec2) -> i32 {
        let crosses = |&Segment { ends: [a, b], .. }: &Segment| {
            a.y <= point.y && point.y < b.y && orient2d(a, b, point) > 0.0
        };
        contour.iter().map(|it| it.upward()).filter(crosses).map(|it| it.winding).sum()
    }

    fn loop_through(corners: &[DVec2]) -> impl Iterator<Item = Segment> {
        (0..corners.len()).map(|at| Segment::new([corners[at], corners[(at + 1) % corners.len()]]))
    }

    #[test]
    fn a_clipped_tangle_is_filled_once_wherever_it_winds() {
        let mut random = Random::new(1);
        for round in 0..200 {
            let mut contour = Vec::new();
            for _ in 0..1 + random.below(40) {
                let (centre, size) = (random.point(4.0), random.between(0.5, 4.0));
                // On a grid, sides overlap and corners coincide.
                let place = |point: DVec3| if round % 2 == 0 { point.round() } else { point }.truncate();
                let corners: Vec<_> =
                    (0..3 + round % 5).map(|_| place(centre + random.point(size))).collect();
                contour.extend(loop_through(&corners));
            }
            let line = random.direction() * DVec3::new(1.0, 1.0, 3.0);
            let mut triangles = Vec::new();
            fill(&clip(&contour, line, true), &mut |triangle| triangles.push(triangle));
            for point in (0..200).map(|_| random.point(6.0).truncate()) {
                let covers =
                    |it: &&[DVec2; 3]| (0..3).all(|at| orient2d(it[at], it[(at + 1) % 3], point) > 0.0);
                let is_inside = winding_at(&contour, point) != 0 && line.dot(point.extend(1.0)) > 0.0;
                assert_eq!(triangles.iter().filter(covers).count(), usize::from(is_inside), "round {round}");
            }
        }
    }

    #[test]
    fn linking_drops_only_the_corners_that_split_a_side() {
        let corners =
            [[1.0, 1e-9], [2.0, 0.0], [2.0, 1.0], [2.0, 2.0], [0.0, 2.0], [0.0, 0.0]].map(DVec2::from);
        let mut contour: Vec<_> = loop_through(&corners).collect();
        contour.swap(1, 4);
        contour.extend([Segment::new([DVec2::splat(5.0), DVec2::splat(6.0)]); 2]);
        let expected = [&[3, 4, 5, 1, 3].map(|at| corners[at])[..], &[DVec2::splat(5.0), DVec2::splat(6.0)]];
        assert_eq!(polylines(&contour, 1e-8), expected);
        assert_eq!(polylines(&contour, 1e-10)[0].len(), 6);
    }
}
