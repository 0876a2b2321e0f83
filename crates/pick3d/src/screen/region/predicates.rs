//! Whether points, boxes, segments and convex polygons are in a region.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::Region;
use super::grid::CellRange;
use super::segment::{Segment, norm};
use crate::math::{Overlap, ROUNDING, extremes};

impl Region {
    /// How far rounding may move a point of this box across the border. The border is that much thicker.
    #[inline]
    pub(super) fn slack(&self, min: DVec2, max: DVec2) -> f64 {
        let magnitude = (-min).max(max) * (4.0 * ROUNDING);
        magnitude.x + magnitude.y + ROUNDING * self.radius
    }

    #[inline]
    pub(super) fn segment(&self, number: u32) -> &Segment {
        &self.segments[number as usize]
    }

    /// The segments that may pass through a range of cells, each once, in order.
    pub(super) fn segments_in(&self, cell_range: CellRange) -> Vec<u32> {
        let mut numbers: Vec<u32> = self.grid.lists(cell_range).flatten().copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    #[inline]
    pub(super) fn contains_within(&self, point: DVec2, slack: f64) -> bool {
        let is_near = |&number: &u32| self.segment(number).is_within(self.radius + slack, point);
        self.surrounds(point) || self.grid.near(point).iter().any(is_near)
    }

    #[inline]
    pub(crate) fn surrounds(&self, point: DVec2) -> bool {
        self.grid.surrounds(&self.segments, point)
    }

    /// Where a box lies, in constant time. It may be endless.
    #[inline]
    pub(crate) fn overlap(&self, min: DVec2, max: DVec2) -> Overlap {
        let cell_range = self.grid.cell_range(min, max);
        match self.grid.overlap(cell_range) {
            Overlap::Partly => self.overlap_near_border(cell_range, min, max),
            verdict => verdict,
        }
    }

    /// A small box is worth a few segments' tests: it is often clear of the border that runs through its cells.
    fn overlap_near_border(&self, cell_range: CellRange, min: DVec2, max: DVec2) -> Overlap {
        const MAX_ROWS: usize = 3;
        const MAX_SEGMENTS: usize = 12;
        let (centre, half_size) = ((min + max) * 0.5, (max - min) * 0.5);
        if cell_range[1][1] - cell_range[0][1] >= MAX_ROWS || !(centre + half_size).is_finite() {
            return Overlap::Partly;
        }
        let reach = self.radius + self.slack(min, max);
        let mut is_clear = true;
        for list in self.grid.lists(cell_range) {
            is_clear &= list.len() <= MAX_SEGMENTS;
            for segment in list.iter().take(MAX_SEGMENTS).map(|&number| self.segment(number)) {
                if segment.may_meet_box(reach, centre, half_size) {
                    if self.radius == 0.0 {
                        return Overlap::Partly;
                    } else if segment.is_within(self.radius - norm(half_size), centre) {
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
        for &number in self.grid.lists(self.grid.cell_range(min, max)).flatten() {
            if !numbers[..count].contains(&number)
                && self.segment(number).may_meet_box(slack, centre, half_size)
            {
                *numbers.get_mut(count)? = number;
                count += 1;
            }
        }
        Some(numbers.into_iter().take(count).map(|number| self.segment(number).line()))
    }

    /// Whether any of a point, a segment or a convex polygon is in the region.
    pub(crate) fn touches(&self, convex: &[DVec2]) -> bool {
        let Some(&first) = convex.first() else { return false };
        let [min, max] = extremes(convex);
        let cell_range = self.grid.cell_range(min, max);
        match self.grid.overlap(cell_range) {
            Overlap::Partly => {}
            verdict => return verdict == Overlap::Inside,
        }
        let slack = self.slack(min, max);
        let (centre, half_size) = (min * 0.5 + max * 0.5, max * 0.5 - min * 0.5);
        let meets = |&number: &u32| {
            let segment = self.segment(number);
            segment.may_meet_box(self.radius + slack, centre, half_size)
                && segment.meets(self.radius, slack, convex)
        };
        self.surrounds(first) || self.grid.lists(cell_range).any(|list| list.iter().any(meets))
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
            && convex.iter().all(|&corner| self.contains_within(corner, slack))
            && (convex.len() == 1 || self.partition(convex, &mut stop_outside).is_continue())
    }

    /// Visits convex pieces, one at a time, that make up the part of a convex polygon that is in the region.
    pub(crate) fn cover(
        &self,
        polygon: &[DVec2],
        visit: &mut dyn FnMut(&[DVec2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.partition(polygon, &mut |piece, inside| {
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
            Overlap::Partly if length == 0.0 && self.contains_within(a, slack) => return visit(0.0, 1.0),
            _ => return,
        }
        let segments = self.segments_in(self.grid.cell_range(min, max));
        let mut chords: Vec<[f64; 2]> = (segments.into_iter())
            .filter_map(|number| self.segment(number).chord(self.radius + slack, a, (b - a) / length))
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
