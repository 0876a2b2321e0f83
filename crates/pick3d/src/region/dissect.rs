//! Cuts a convex polygon into convex pieces that are each all inside or all outside a region.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::Region;
use super::stroke::Stroke;
use crate::math::Overlap;
use crate::math::convex::{clip, extremes};

/// How far, in pixels, the tangents that stand for a curve may stray outside it.
const CURVE_TOLERANCE: f64 = 0.004;
/// Following a long outline one cut at a time would be quadratic, so pieces with more than these are halved first.
const MOST_CORNERS: usize = 12;
const MOST_SHORT_STROKES: usize = 8;
const MOST_LISTED: usize = 256;

struct Piece {
    corners: Vec<DVec2>,
    /// The strokes that may still divide it. Until they are few, they are left in the grid.
    strokes: Option<Vec<u32>>,
}

enum Step {
    Settled { inside: bool },
    Split([Piece; 2]),
}

impl Region {
    /// Visits each piece with whether it is inside.
    pub(super) fn dissect(
        &self,
        convex: &[DVec2],
        visit: &mut dyn FnMut(&[DVec2], bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if convex.is_empty() || !convex.iter().all(|corner| corner.is_finite()) {
            return ControlFlow::Continue(());
        }
        let [min, max] = extremes(convex);
        let slack = self.slack(min, max);
        let mut waiting = match self.step(convex, None, slack) {
            Step::Settled { inside } => return visit(convex, inside),
            Step::Split(pieces) => Vec::from(pieces),
        };
        while let Some(Piece { corners, strokes }) = waiting.pop() {
            if !corners.is_empty() {
                match self.step(&corners, strokes, slack) {
                    Step::Settled { inside } => visit(&corners, inside)?,
                    Step::Split(pieces) => waiting.extend(pieces),
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn step(&self, corners: &[DVec2], strokes: Option<Vec<u32>>, slack: f64) -> Step {
        let [min, max] = extremes(corners);
        let verdict = self.overlap(min, max);
        if verdict != Overlap::Partly {
            return Step::Settled { inside: verdict == Overlap::Inside };
        }
        let size = max * 0.5 - min * 0.5;
        let can_halve = size.max_element() > 4.0 * slack;
        let across = if size.x > size.y { DVec2::X } else { DVec2::Y };
        let middle = across.extend(-across.dot(min * 0.5 + max * 0.5));

        let block @ [first, last] = self.grid.block(min, max);
        let is_crowded = || self.grid.lists(block).map(<[u32]>::len).sum::<usize>() > MOST_LISTED;
        let mut strokes = match strokes {
            Some(strokes) => strokes,
            None if can_halve && (0..2).any(|axis| last[axis] - first[axis] > 2) && is_crowded() => {
                return split(corners, middle, [None, None]);
            }
            None => self.strokes_in(block),
        };
        strokes.retain(|&number| self.may_divide(self.stroke(number), corners, slack));

        let centre = corners.iter().map(|corner| corner / corners.len() as f64).sum();
        if strokes.is_empty() {
            return Step::Settled { inside: self.holds(centre, 2.0 * slack) };
        }
        let reach = self.radius + (self.radius * 0.01).min(CURVE_TOLERANCE) + slack;
        let swallows = |&number: &u32| corners.iter().all(|&at| self.stroke(number).is_within(reach, at));
        if strokes.iter().any(swallows) {
            return Step::Settled { inside: true };
        }
        if corners.len() > MOST_CORNERS {
            let half = corners.len() / 2;
            let halves = [corners[..=half].to_vec(), [&corners[half..], &corners[..1]].concat()];
            return Step::Split(halves.map(|corners| Piece { corners, strokes: Some(strokes.clone()) }));
        }

        let distance = |&place: &usize| self.stroke(strokes[place]).distance(centre);
        let nearest = (0..strokes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let stroke = self.stroke(strokes[nearest]);
        let is_short = stroke.length() + self.radius < size.max_element();
        if can_halve && is_short && strokes.len() > MOST_SHORT_STROKES {
            return split(corners, middle, [Some(strokes.clone()), Some(strokes)]);
        }
        let mut others = strokes.clone();
        others.swap_remove(nearest);
        if self.radius == 0.0 {
            return split(corners, stroke.line(), [Some(others.clone()), Some(others)]);
        }
        let by_distance = |a: &DVec2, b: &DVec2| stroke.distance(*a).total_cmp(&stroke.distance(*b));
        let farthest = corners.iter().copied().max_by(by_distance).unwrap_or(centre);
        split(corners, stroke.tangent(self.radius, farthest), [Some(others), Some(strokes)])
    }

    /// A line that only runs along a piece's side divides nothing.
    fn may_divide(&self, stroke: &Stroke, corners: &[DVec2], slack: f64) -> bool {
        let has_corner_on = |side: f64| corners.iter().any(|&corner| stroke.height(corner) * side > slack);
        (self.radius > 0.0 || (has_corner_on(1.0) && has_corner_on(-1.0)))
            && stroke.meets(self.radius, slack, corners)
    }
}

/// The pieces on the negative and the positive side of a line.
fn split(corners: &[DVec2], line: DVec3, strokes: [Option<Vec<u32>>; 2]) -> Step {
    let [negative, positive] = strokes;
    Step::Split([(-line, negative), (line, positive)].map(|(line, strokes)| {
        let mut kept = Vec::with_capacity(corners.len() + 1);
        clip(corners, line, &mut kept);
        Piece { corners: kept, strokes }
    }))
}
