//! Triangles that cover the inside of a closed contour once, however it crosses and overlaps itself.

use glam::{DVec2, DVec3};

use super::{Segment, clip};
use crate::math::exact::orient2d;

/// Emits anticlockwise triangles. They meet in T-junctions only on lines along the axes, where nothing is rounded.
pub(crate) fn fill(contour: &[Segment], emit: &mut dyn FnMut([DVec2; 3])) {
    let mut segments: Vec<_> = contour.iter().map(|it| it.upward()).collect();
    segments.sort_unstable_by(Segment::order);
    let same = segments.chunk_by(|a, b| a.ends == b.ends);
    let merged = same.map(|same| Segment { winding: same.iter().map(|it| it.winding).sum(), ..same[0] });
    divide(merged.filter(|it| it.winding != 0).collect(), emit);
}

/// A sweep is quadratic at worst and makes long slivers, so a contour is first halved for as long as that helps.
fn divide(contour: Vec<Segment>, emit: &mut dyn FnMut([DVec2; 3])) {
    const FEW: usize = 48;
    let halves = |axis: usize| {
        let mut middles: Vec<f64> =
            contour.iter().map(|it| it.ends[0][axis].midpoint(it.ends[1][axis])).collect();
        let median = *middles.select_nth_unstable_by(contour.len() / 2, f64::total_cmp).1;
        let line = DVec3::AXES[axis].with_z(-median);
        [line, -line].map(|line| clip(&contour, line, true))
    };
    let larger = |[first, second]: &[Vec<Segment>; 2]| first.len().max(second.len());
    let best = (contour.len() > FEW).then(|| std::cmp::min_by_key(halves(0), halves(1), larger));
    match best.filter(|halves| 5 * larger(halves) <= 4 * contour.len()) {
        Some(halves) => halves.into_iter().for_each(|half| divide(half, emit)),
        None => sweep(&contour, emit),
    }
}

/// A trapezoidal decomposition. Each trapezoid grows upward until one of its two sides gives way to another.
fn sweep(contour: &[Segment], emit: &mut dyn FnMut([DVec2; 3])) {
    let mut sides: Vec<_> =
        contour.iter().map(|it| it.upward()).filter(|it| it.ends[0].y < it.ends[1].y).collect();
    sides.sort_unstable_by(Segment::order);
    let Some(mut bottom) = sides.first().map(|side| side.ends[0].y) else { return };
    let (mut active, mut started) = (Vec::new(), 0);
    // The left and right side of each trapezoid, and its lower end.
    let mut growing: Vec<([usize; 2], f64)> = Vec::new();
    loop {
        active.retain(|&side: &usize| sides[side].ends[1].y > bottom);
        while sides.get(started).is_some_and(|side| side.ends[0].y <= bottom) {
            active.push(started);
            started += 1;
        }
        let ends = active.iter().map(|&side| sides[side].ends[1].y);
        let next = ends.chain(sides.get(started).map(|side| side.ends[0].y)).reduce(f64::min);
        let top = next.map(|top| sort_below_crossings(&sides, &mut active, bottom, top));

        let mut spans = spans_inside(&sides, &active, bottom);
        spans.sort_unstable_by_key(|span| span.0);
        for (pair, start) in growing {
            match spans.binary_search_by_key(&pair, |span| span.0) {
                Ok(at) => spans[at].1 = start,
                Err(_) => emit_trapezoid(pair.map(|side| sides[side]), [start, bottom], emit),
            }
        }
        let Some(top) = top else { return };
        (growing, bottom) = (spans, top);
    }
}

/// Lowers the top of a slab until no sides cross in it, and sorts them from left to right there.
fn sort_below_crossings(sides: &[Segment], active: &mut [usize], bottom: f64, mut top: f64) -> f64 {
    loop {
        let middle = |side: usize| sides[side].x_at(bottom) + sides[side].x_at(top);
        active.sort_by(|&a, &b| middle(a).total_cmp(&middle(b)));
        let crossings = active.windows(2).filter_map(|pair| sides[pair[0]].crossing_height(&sides[pair[1]]));
        match crossings.filter(|&y| bottom < y && y < top).reduce(f64::min) {
            Some(lower) => top = lower,
            None => return top,
        }
    }
}

fn spans_inside(sides: &[Segment], active: &[usize], bottom: f64) -> Vec<([usize; 2], f64)> {
    let (mut spans, mut winding, mut left) = (Vec::new(), 0, 0);
    for &side in active {
        if winding == 0 {
            left = side;
        }
        winding += sides[side].winding;
        spans.extend((winding == 0).then_some(([left, side], bottom)));
    }
    spans
}

fn emit_trapezoid([left, right]: [Segment; 2], [bottom, top]: [f64; 2], emit: &mut dyn FnMut([DVec2; 3])) {
    let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
    let [a, b, c, d] = corners.map(|(side, y)| DVec2::new(side.x_at(y), y));
    [[a, b, c], [a, c, d]].into_iter().filter(|&[a, b, c]| orient2d(a, b, c) > 0.0).for_each(emit);
}

/// These are for segments that run upward.
impl Segment {
    fn x_at(&self, y: f64) -> f64 {
        let [low, high] = self.ends;
        if y == high.y { high.x } else { low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y)) }
    }

    /// The same in every slab, so that each pair divides the sweep at most once.
    fn crossing_height(&self, other: &Self) -> Option<f64> {
        let (low, high) = (self.ends[0].y.max(other.ends[0].y), self.ends[1].y.min(other.ends[1].y));
        let [below, above] = [low, high].map(|y| self.x_at(y) - other.x_at(y));
        (below < 0.0 && above > 0.0 || below > 0.0 && above < 0.0)
            .then(|| low + (high - low) * (below / (below - above)))
    }
}
