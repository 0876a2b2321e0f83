//! Whether points, boxes, segments and convex polygons are in a region.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::Region;
use super::grid::Block;
use super::stroke::{Stroke, norm};
use crate::math::Overlap;
use crate::math::convex::extremes;
use crate::math::magnitude::ROUNDING;

impl Region {
    /// How far rounding may move a point of this box across the border. The border is that much thicker.
    #[inline]
    pub(super) fn slack(&self, min: DVec2, max: DVec2) -> f64 {
        let magnitude = (-min).max(max) * (4.0 * ROUNDING);
        magnitude.x + magnitude.y + ROUNDING * self.radius
    }

    #[inline]
    pub(super) fn stroke(&self, number: u32) -> &Stroke {
        &self.strokes[number as usize]
    }

    /// The strokes that may pass through a block, each once, in order.
    pub(super) fn strokes_in(&self, block: Block) -> Vec<u32> {
        let mut numbers: Vec<u32> = self.grid.lists(block).flatten().copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    #[inline]
    pub(super) fn holds(&self, point: DVec2, slack: f64) -> bool {
        let is_near = |&number: &u32| self.stroke(number).is_within(self.radius + slack, point);
        self.surrounds(point) || self.grid.near(point).iter().any(is_near)
    }

    #[inline]
    pub(crate) fn surrounds(&self, point: DVec2) -> bool {
        self.grid.surrounds(&self.strokes, point)
    }

    /// Where a box lies, in constant time. It may be endless.
    #[inline]
    pub(crate) fn overlap(&self, min: DVec2, max: DVec2) -> Overlap {
        let block = self.grid.block(min, max);
        match self.grid.overlap(block) {
            Overlap::Partly => self.overlap_near_border(block, min, max),
            verdict => verdict,
        }
    }

    /// A small box is worth a few strokes' tests: it is often clear of the border that runs through its cells.
    fn overlap_near_border(&self, block: Block, min: DVec2, max: DVec2) -> Overlap {
        const MOST_ROWS: usize = 3;
        const MOST_STROKES: usize = 12;
        let (centre, half_size) = ((min + max) * 0.5, (max - min) * 0.5);
        if block[1][1] - block[0][1] >= MOST_ROWS || !(centre + half_size).is_finite() {
            return Overlap::Partly;
        }
        let reach = self.radius + self.slack(min, max);
        let mut is_clear = true;
        for list in self.grid.lists(block) {
            is_clear &= list.len() <= MOST_STROKES;
            for stroke in list.iter().take(MOST_STROKES).map(|&number| self.stroke(number)) {
                if stroke.may_meet_box(reach, centre, half_size) {
                    if self.radius == 0.0 {
                        return Overlap::Partly;
                    } else if stroke.is_within(self.radius - norm(half_size), centre) {
                        return Overlap::Inside;
                    }
                    is_clear = false;
                }
            }
        }
        match is_clear {
            false => Overlap::Partly,
            true if self.surrounds(centre) => Overlap::Inside,
            true => Overlap::Outside,
        }
    }

    /// The lines of all the border in a box, with unit normals, unless it is curved or there are more than `MOST`.
    /// Between them, the region is what it [surrounds](Self::surrounds).
    pub(crate) fn lines_through<const MOST: usize>(
        &self,
        min: DVec2,
        max: DVec2,
    ) -> Option<impl Iterator<Item = DVec3>> {
        (self.radius == 0.0).then_some(())?;
        let (centre, half_size, slack) = ((min + max) * 0.5, (max - min) * 0.5, self.slack(min, max));
        let (mut numbers, mut count) = ([0; MOST], 0);
        for &number in self.grid.lists(self.grid.block(min, max)).flatten() {
            if !numbers[..count].contains(&number)
                && self.stroke(number).may_meet_box(slack, centre, half_size)
            {
                *numbers.get_mut(count)? = number;
                count += 1;
            }
        }
        Some(numbers.into_iter().take(count).map(|number| self.stroke(number).line()))
    }

    /// Whether any of a point, a segment or a convex polygon is in the region.
    pub(crate) fn touches(&self, convex: &[DVec2]) -> bool {
        let Some(&first) = convex.first() else { return false };
        let [min, max] = extremes(convex);
        let block = self.grid.block(min, max);
        match self.grid.overlap(block) {
            Overlap::Partly => {}
            verdict => return verdict == Overlap::Inside,
        }
        let slack = self.slack(min, max);
        let (centre, half_size) = (min * 0.5 + max * 0.5, max * 0.5 - min * 0.5);
        let meets = |&number: &u32| {
            let stroke = self.stroke(number);
            stroke.may_meet_box(self.radius + slack, centre, half_size)
                && stroke.meets(self.radius, slack, convex)
        };
        self.surrounds(first) || self.grid.lists(block).any(|list| list.iter().any(meets))
    }

    /// Whether all of a point, a segment or a convex polygon is in the region.
    pub(crate) fn encloses(&self, convex: &[DVec2]) -> bool {
        let [min, max] = extremes(convex);
        if convex.is_empty() {
            return false;
        }
        match self.overlap(min, max) {
            Overlap::Partly => {}
            verdict => return verdict == Overlap::Inside,
        }
        let slack = self.slack(min, max);
        let mut stop_outside =
            |_: &[DVec2], inside| if inside { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        slack.is_finite()
            && convex.iter().all(|&corner| self.holds(corner, slack))
            && (convex.len() == 1 || self.dissect(convex, &mut stop_outside).is_continue())
    }

    /// Visits convex pieces, one at a time, that make up the part of a convex polygon that is in the region.
    pub(crate) fn cover(
        &self,
        polygon: &[DVec2],
        visit: &mut dyn FnMut(&[DVec2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.dissect(polygon, &mut |piece, inside| {
            if inside && piece.len() >= 3 { visit(piece) } else { ControlFlow::Continue(()) }
        })
    }

    /// Visits, in order, the ranges of fractions of the way from `a` to `b` that are in the region.
    ///
    /// Where the segment only crosses a line or grazes the border, the range is as short as rounding.
    pub(crate) fn spans(&self, a: DVec2, b: DVec2, visit: &mut dyn FnMut(f64, f64)) {
        let (min, max, length) = (a.min(b), a.max(b), norm(b - a));
        let slack = self.slack(min, max);
        match self.overlap(min, max) {
            Overlap::Inside => return visit(0.0, 1.0),
            Overlap::Partly if length > 0.0 && length.is_finite() => {}
            Overlap::Partly if length == 0.0 && self.holds(a, slack) => return visit(0.0, 1.0),
            _ => return,
        }
        let strokes = self.strokes_in(self.grid.block(min, max));
        let mut chords: Vec<[f64; 2]> = (strokes.into_iter())
            .filter_map(|number| self.stroke(number).chord(self.radius + slack, a, (b - a) / length))
            .map(|[from, to]| [(from / length).max(0.0), (to / length).min(1.0)])
            .filter(|[from, to]| from <= to)
            .collect();
        chords.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));

        // Between two chords the segment is all inside or all outside.
        let is_bridged = |from: f64, to: f64| self.surrounds(a.lerp(b, from.midpoint(to)));
        let (mut start, mut reached) = (None, 0.0);
        for [from, to] in chords {
            if from <= reached || is_bridged(reached, from) {
                start.get_or_insert(reached);
            } else if let Some(start) = start.replace(from) {
                visit(start, reached);
            }
            reached = reached.max(to);
        }
        if reached < 1.0 && is_bridged(reached, 1.0) {
            visit(start.unwrap_or(reached), 1.0);
        } else if let Some(start) = start {
            visit(start, reached);
        }
    }
}
