//! Cuts a convex polygon into convex pieces that are each all inside or all outside a region.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::Region;
use super::segment::Segment;
use crate::math::{Overlap, clip, extremes};

/// How far, in pixels, the tangents that stand for a curve may stray outside it.
const CURVE_TOLERANCE: f64 = 0.004;
/// Following a long outline one cut at a time would be quadratic, so pieces with more than these are halved first.
const MAX_CORNERS: usize = 12;
const MAX_SHORT_SEGMENTS: usize = 8;
const MAX_LISTED: usize = 256;

struct Piece {
    corners: Vec<DVec2>,
    /// The segments that may still divide it. Until they are few, they are left in the grid.
    segments: Option<Vec<u32>>,
}

enum Step {
    Settled { inside: bool },
    Split([Piece; 2]),
}

impl Region {
    /// Visits each piece with whether it is inside.
    pub(super) fn partition(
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
        while let Some(Piece { corners, segments }) = waiting.pop() {
            if !corners.is_empty() {
                match self.step(&corners, segments, slack) {
                    Step::Settled { inside } => visit(&corners, inside)?,
                    Step::Split(pieces) => waiting.extend(pieces),
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn step(&self, corners: &[DVec2], segments: Option<Vec<u32>>, slack: f64) -> Step {
        let [min, max] = extremes(corners);
        let verdict = self.overlap(min, max);
        if verdict != Overlap::Partly {
            return Step::Settled { inside: verdict == Overlap::Inside };
        }
        let size = max * 0.5 - min * 0.5;
        let can_halve = size.max_element() > 4.0 * slack;
        let across = if size.x > size.y { DVec2::X } else { DVec2::Y };
        let middle = across.extend(-across.dot(min * 0.5 + max * 0.5));

        let cell_range @ [first, last] = self.grid.cell_range(min, max);
        let is_crowded = || self.grid.lists(cell_range).map(<[u32]>::len).sum::<usize>() > MAX_LISTED;
        let mut segments = match segments {
            Some(segments) => segments,
            None if can_halve && (0..2).any(|axis| last[axis] - first[axis] > 2) && is_crowded() => {
                return split(corners, middle, [None, None]);
            }
            None => self.segments_in(cell_range),
        };
        segments.retain(|&number| self.may_divide(self.segment(number), corners, slack));

        let centre = corners.iter().map(|corner| corner / corners.len() as f64).sum();
        if segments.is_empty() {
            return Step::Settled { inside: self.contains_within(centre, 2.0 * slack) };
        }
        let reach = self.radius + (self.radius * 0.01).min(CURVE_TOLERANCE) + slack;
        let swallows = |&number: &u32| corners.iter().all(|&at| self.segment(number).is_within(reach, at));
        if segments.iter().any(swallows) {
            return Step::Settled { inside: true };
        }
        if corners.len() > MAX_CORNERS {
            let half = corners.len() / 2;
            let halves = [corners[..=half].to_vec(), [&corners[half..], &corners[..1]].concat()];
            return Step::Split(halves.map(|corners| Piece { corners, segments: Some(segments.clone()) }));
        }

        let distance = |&index: &usize| self.segment(segments[index]).distance(centre);
        let nearest = (0..segments.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let segment = self.segment(segments[nearest]);
        let is_short = segment.length() + self.radius < size.max_element();
        if can_halve && is_short && segments.len() > MAX_SHORT_SEGMENTS {
            return split(corners, middle, [Some(segments.clone()), Some(segments)]);
        }
        let mut others = segments.clone();
        others.swap_remove(nearest);
        if self.radius == 0.0 {
            return split(corners, segment.line(), [Some(others.clone()), Some(others)]);
        }
        let by_distance = |a: &DVec2, b: &DVec2| segment.distance(*a).total_cmp(&segment.distance(*b));
        let farthest = corners.iter().copied().max_by(by_distance).unwrap_or(centre);
        split(corners, segment.tangent(self.radius, farthest), [Some(others), Some(segments)])
    }

    /// A line that only runs along a piece's side divides nothing.
    fn may_divide(&self, segment: &Segment, corners: &[DVec2], slack: f64) -> bool {
        let has_corner_on =
            |side: f64| corners.iter().any(|&corner| segment.signed_distance(corner) * side > slack);
        (self.radius > 0.0 || (has_corner_on(1.0) && has_corner_on(-1.0)))
            && segment.meets(self.radius, slack, corners)
    }
}

/// The pieces on the negative and the positive side of a line.
fn split(corners: &[DVec2], line: DVec3, segments: [Option<Vec<u32>>; 2]) -> Step {
    let [negative, positive] = segments;
    Step::Split([(-line, negative), (line, positive)].map(|(line, segments)| {
        let mut kept = Vec::with_capacity(corners.len() + 1);
        clip(corners, line, &mut kept);
        Piece { corners: kept, segments }
    }))
}
