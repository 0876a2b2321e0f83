//! Areas of the screen as loops, and how much of a segment or a polygon is in one.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::Bound;
use super::spans::{Span, sides, subtract};

type Segment = [DVec2; 2];

/// All that some loops wind round.
#[derive(Clone, Debug)]
pub struct Area(Vec<Segment>);

impl Area {
    /// The inside of a loop, by the non-zero rule.
    pub fn lasso(points: &[DVec2]) -> Self {
        Self(sides(points).collect())
    }

    /// A little less or a little more than what a circle sweeps along a path of one or more points.
    pub fn brush(path: &[DVec2], radius: f64, bound: Bound) -> Self {
        let strokes = (0..path.len()).map(|end| [path[end.saturating_sub(1)], path[end]]);
        let loops =
            strokes.skip(usize::from(path.len() > 1)).map(|stroke| capsule(stroke, radius, 64, bound));
        Self(loops.flat_map(|corners| Self::lasso(&corners).0).collect())
    }

    /// Whether a position is inside.
    pub fn contains(&self, position: DVec2) -> bool {
        columns(&self.0, position.x).iter().any(|&[top, bottom]| (top..=bottom).contains(&position.y))
    }

    /// The shares of a segment that are inside and outside.
    pub(super) fn shares(&self, [a, b]: Segment) -> [f64; 2] {
        let mut cuts: Vec<_> =
            self.0.iter().filter_map(|&side| crossing([a, b], side)).chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        let mut shares = [0.0; 2];
        for cut in cuts.windows(2) {
            shares[usize::from(!self.contains(a.lerp(b, cut[0].midpoint(cut[1]))))] += cut[1] - cut[0];
        }
        shares
    }

    /// The areas inside and outside of what the holes leave of a polygon.
    pub(super) fn areas(&self, polygon: &[DVec2], holes: &[Vec<DVec2>]) -> [f64; 2] {
        let [low, high] = extent(polygon);
        let in_columns = |[a, b]: &Segment| a.x.max(b.x) >= low.x && a.x.min(b.x) <= high.x;
        let border: Vec<_> = self.0.iter().copied().filter(in_columns).collect();
        let holes: Vec<Vec<_>> = holes.iter().map(|hole| sides(hole).filter(in_columns).collect()).collect();
        let outline: Vec<_> = sides(polygon).collect();

        // No side ends or crosses another within a slab, so its middle column has its mean height.
        let all = outline.iter().chain(&border).chain(holes.iter().flatten());
        let all: Vec<_> =
            all.copied().filter(|[a, b]| a.y.max(b.y) >= low.y && a.y.min(b.y) <= high.y).collect();
        let mut cuts: Vec<_> = all.iter().flatten().map(|corner| corner.x).collect();
        for (index, &[a, b]) in all.iter().enumerate() {
            let crossings = all[..index].iter().filter_map(|&other| crossing([a, b], other));
            cuts.extend(crossings.map(|share| a.lerp(b, share).x));
        }
        cuts.retain(|x| (low.x..=high.x).contains(x));
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();

        let height = |[top, bottom]: Span| bottom - top;
        let mut areas = [0.0; 2];
        for slab in cuts.windows(2) {
            let (x, width) = (slab[0].midpoint(slab[1]), slab[1] - slab[0]);
            let Some(&column) = columns(&outline, x).first() else { continue };
            for seen in subtract(column, holes.iter().flat_map(|hole| columns(hole, x)).collect()) {
                let outside: f64 = subtract(seen, columns(&border, x)).into_iter().map(height).sum();
                areas[0] += width * (height(seen) - outside);
                areas[1] += width * outside;
            }
        }
        areas
    }
}

/// A polygon of about this many corners just within, or just round, everything within a radius of a stroke.
pub(super) fn capsule([a, b]: Segment, radius: f64, corners: u32, bound: Bound) -> Vec<DVec2> {
    /// Twice what the library promises for curves.
    const MARGIN: f64 = 0.01;
    let step = TAU / f64::from(corners);
    let radius = bound.choose(radius - MARGIN, (radius + MARGIN) / (step / 2.0).cos());
    let start = (b - a).to_angle() + PI / 2.0;
    let arc = |centre: DVec2, start: f64| {
        (0..=corners / 2)
            .map(move |corner| centre + DVec2::from_angle(start + step * f64::from(corner)) * radius)
    };
    let mut polygon: Vec<_> = arc(a, start).chain(arc(b, start + PI)).collect();
    if a == b {
        polygon.pop();
        polygon.remove(corners as usize / 2);
    }
    polygon
}

/// The least and greatest corners of the rectangle round some points.
pub(super) fn extent(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &point| [low.min(point), high.max(point)])
}

/// The spans of a vertical line round which the sides wind.
fn columns(sides: &[Segment], x: f64) -> Vec<Span> {
    let crossing = sides.iter().filter(|[a, b]| (a.x > x) != (b.x > x));
    let mut steps: Vec<_> = crossing
        .map(|&[a, b]| (a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x), if a.x > x { 1 } else { -1 }))
        .collect();
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut winding = 0;
    let wound = steps.windows(2).filter(|pair| {
        winding += pair[0].1;
        winding != 0
    });
    wound.map(|pair| [pair[0].0, pair[1].0]).collect()
}

/// How far along the first segment the second crosses it.
fn crossing([a, b]: Segment, [c, d]: Segment) -> Option<f64> {
    let determinant = (b - a).perp_dot(d - c);
    let shares = [(c - a).perp_dot(d - c) / determinant, (c - a).perp_dot(b - a) / determinant];
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then_some(shares[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(x: f64, y: f64, side: f64) -> Vec<DVec2> {
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| DVec2::new(x, y) + at * side).into()
    }

    #[test]
    fn overlapping_holes_are_taken_out_once() {
        let holes = [square(1.0, 1.0, 2.0), square(2.0, 2.0, 4.0)];
        assert_eq!(Area::lasso(&square(-6.0, -4.0, 8.0)).areas(&square(0.0, 0.0, 4.0), &holes), [6.0, 3.0]);
    }

    #[test]
    fn a_brush_is_bounded_on_both_sides() {
        let [less, more] = [Bound::Must, Bound::May].map(|bound| {
            let brush = Area::brush(&[DVec2::ZERO, DVec2::X * 30.0, DVec2::X * 20.0], 10.0, bound);
            brush.areas(&square(-50.0, -50.0, 100.0), &[])[0] - (600.0 + PI * 100.0)
        });
        assert!(-3.0 < less && less < 0.0 && 0.0 < more && more < 3.0, "{less} {more}");
    }
}
