//! Triangles that cover the inside of a closed contour once, however it crosses and overlaps itself.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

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

/// A trapezoidal decomposition, in slabs between the heights at which sides start or end.
fn sweep(contour: &[Segment], emit: &mut dyn FnMut([DVec2; 3])) {
    let mut sides: Vec<_> =
        contour.iter().map(|it| it.upward()).filter(|it| it.ends[0].y < it.ends[1].y).collect();
    sides.sort_unstable_by(Segment::order);
    let mut heights: Vec<f64> = sides.iter().flat_map(|side| side.ends.map(|end| end.y)).collect();
    heights.sort_unstable_by(f64::total_cmp);
    heights.dedup();
    let mut trapezoids = Trapezoids { sides: &sides, growing: vec![None; sides.len()], emit };
    let (mut active, mut starting) = (Vec::new(), (0..sides.len()).peekable());
    for slab in heights.windows(2) {
        let (bottom, top) = (slab[0], slab[1]);
        while let Some(side) = starting.next_if(|&side| sides[side].ends[0].y <= bottom) {
            active.push(ActiveSide { side, x: [sides[side].ends[0].x; 2], winding: 0 });
        }
        active.iter_mut().for_each(|it| it.x = [it.x[1], sides[it.side].x_at(top)]);
        active.sort_by(|a, b| a.x[0].total_cmp(&b.x[0]).then(a.x[1].total_cmp(&b.x[1])));
        trapezoids.pair_up(&mut active, bottom);
        trapezoids.pass_crossings(&mut active, bottom, top);
        for ended in active.extract_if(.., |it| sides[it.side].ends[1].y <= top) {
            trapezoids.close(ended.side, top);
        }
    }
}

struct ActiveSide {
    side: usize,
    /// At the bottom of the slab, and at its top.
    x: [f64; 2],
    /// Of what is to its right.
    winding: i32,
}

/// Each grows upward until one of its two sides gives way to another.
struct Trapezoids<'a> {
    sides: &'a [Segment],
    /// By left side: the right side, and the height at which it began.
    growing: Vec<Option<(usize, f64)>>,
    emit: &'a mut dyn FnMut([DVec2; 3]),
}

impl Trapezoids<'_> {
    /// From this height on, these sides are in this order, and to their left is the outside.
    fn pair_up(&mut self, active: &mut [ActiveSide], y: f64) {
        let (mut winding, mut left) = (0, 0);
        for it in active {
            if winding == 0 {
                left = it.side;
            } else {
                self.close(it.side, y);
            }
            winding += self.sides[it.side].winding;
            it.winding = winding;
            if winding == 0 && self.growing[left].is_none_or(|(right, _)| right != it.side) {
                self.close(left, y);
                self.growing[left] = Some((it.side, y));
            }
        }
    }

    /// Swaps neighbours, the lowest crossing first, until they are in their order at the top. Rounding cannot make that
    /// endless, since no pair swaps twice.
    fn pass_crossings(&mut self, active: &mut [ActiveSide], bottom: f64, top: f64) {
        // The share of the slab's height at which a side crosses the next, as bits that sort as it does.
        let crossing = |active: &[ActiveSide], at: usize| {
            let (a, b) = (active.get(at)?, active.get(at + 1)?);
            let [below, above] = [0, 1].map(|end| (b.x[end] - a.x[end]).abs());
            (b.x[1] < a.x[1]).then(|| Reverse(((below / (below + above)).to_bits(), at)))
        };
        let mut pending: BinaryHeap<_> = (0..active.len()).filter_map(|at| crossing(active, at)).collect();
        let mut y = bottom;
        while let Some(next @ Reverse((share, at))) = pending.pop() {
            if crossing(active, at) != Some(next) {
                continue;
            }
            y = (bottom + (top - bottom) * f64::from_bits(share)).clamp(y, top);
            let (left, right) =
                (at.checked_sub(1).map_or(0, |at| active[at].winding), active[at + 1].winding);
            let before = active[at].winding;
            active.swap(at, at + 1);
            (active[at].winding, active[at + 1].winding) = (left + right - before, right);
            // Most crossings in a heap of solids are buried, and change no trapezoid.
            if [left, right, before, active[at].winding].contains(&0) {
                let span = span_round(active, at);
                self.pair_up(&mut active[span], y);
            }
            pending
                .extend([at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| crossing(active, at?)));
        }
    }

    fn close(&mut self, left: usize, top: f64) {
        if let Some((right, bottom)) = self.growing[left].take() {
            let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
            let [a, b, c, d] = corners.map(|(side, y)| DVec2::new(self.sides[side].x_at(y), y));
            [[a, b, c], [a, c, d]]
                .into_iter()
                .filter(|&[a, b, c]| orient2d(a, b, c) > 0.0)
                .for_each(&mut self.emit);
        }
    }
}

/// The sides from the outside that is left of this one to the outside that is right of the next.
fn span_round(active: &[ActiveSide], at: usize) -> Range<usize> {
    let is_outside = |it: &ActiveSide| it.winding == 0;
    let start = active[..at].iter().rposition(is_outside).map_or(0, |before| before + 1);
    start..active[at + 1..].iter().position(is_outside).map_or(active.len(), |after| at + after + 2)
}

impl Segment {
    /// For one that runs upward.
    fn x_at(&self, y: f64) -> f64 {
        let [low, high] = self.ends;
        if y == high.y { high.x } else { low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y)) }
    }
}
