//! The visible area of a triangle.

use std::mem::{swap, take};

use glam::{DVec2, DVec3};

use super::blockers::{Look, Spot};
use super::{Sight, Subject};
use crate::Region;
use crate::math::convex::{clip, extremes, nearest_point};
use crate::query::gather::stop_if;
use crate::view::{Facet, Footprint, widened};

/// Convex polygons that are not yet known to be hidden, and room to cut them.
#[derive(Default)]
pub(super) struct Pieces {
    corners: Vec<DVec2>,
    starts: Vec<usize>,
    current: Vec<DVec2>,
    spare: Vec<DVec2>,
}

/// Which spot of the pieces to look at next.
#[derive(Clone, Copy)]
enum Aim {
    /// Any, giving up after this many blockers.
    Any(usize),
    /// The nearest to a position, within this many pixels.
    Nearest(DVec2, f64),
}

impl Sight<'_> {
    pub(super) fn shows_area_in(
        &mut self,
        region: &Region,
        subject: &Subject<'_>,
        outline: &[DVec2],
        is_cut: bool,
    ) -> bool {
        let Some(facet) = self.facet(subject) else { return false };
        let trimmed = is_cut.then(|| trimmed(outline, &facet));
        let search = region.cover(trimmed.as_deref().unwrap_or(outline), &mut |piece| {
            stop_if(self.visible_spot(&facet, Some(subject), piece, Aim::Any(usize::MAX)).is_some())
        });
        search.is_break()
    }

    /// The visible position of a triangle that is nearest to the cursor, if that is within the radius.
    pub(in crate::query) fn nearest_in_area(
        &mut self,
        subject: &Subject<'_>,
        outline: &[DVec2],
        cursor: DVec2,
        radius: f64,
    ) -> Option<DVec2> {
        let facet = self.facet(subject)?;
        self.visible_spot(&facet, Some(subject), &trimmed(outline, &facet), Aim::Nearest(cursor, radius))
    }

    /// Whether a few blockers hide all of a footprint. If it takes more, its parts are better asked one by one.
    pub(in crate::query) fn hides(&mut self, footprint: &Footprint) -> bool {
        const FEW: usize = 4;
        let screen = &self.stage.screen;
        let (min, max) =
            (footprint.window[0].max(screen.window[0]), footprint.window[1].min(screen.window[1]));
        let size = (max - min).max_element();
        let corners = [min, min + DVec2::X * 2.0 * size, min + DVec2::Y * 2.0 * size];
        let is_ahead = footprint.depth > 0.0 || !screen.view.perspective;
        // So thin a rectangle would count as hidden for having no area, but a line or a point in it might show.
        let has_width = (max - min).min_element() > 4.0 * screen.grain;
        let card = Facet::new(screen, corners.map(|at| screen.point(at, footprint.depth)));
        let rectangle = [min, min.with_x(max.x), max, min.with_y(max.y)];
        self.is_covered(footprint)
            || is_ahead
                && has_width
                && card
                    .is_some_and(|card| self.visible_spot(&card, None, &rectangle, Aim::Any(FEW)).is_none())
    }

    fn facet(&self, subject: &Subject<'_>) -> Option<Facet> {
        Facet::new(&self.stage.screen, subject.corners.try_into().ok()?)
    }

    /// A position in `polygon` at which the facet is visible, or at which the search gave up.
    fn visible_spot(
        &mut self,
        facet: &Facet,
        subject: Option<&Subject<'_>>,
        polygon: &[DVec2],
        mut aim: Aim,
    ) -> Option<DVec2> {
        let grain = self.stage.screen.grain;
        let owner = subject.map(|subject| (subject.instance, subject.place));
        let blur = subject.map_or(0.0, |subject| subject.instance.blur);
        let mut pieces = take(&mut self.pieces);
        pieces.clear();
        pieces.push(polygon, grain);
        let mut spot = None;
        while let Some(position) = pieces.pop(aim) {
            let look = Look {
                stage: self.stage,
                corners: &facet.corners,
                blur,
                owner,
                position,
                spot: Spot::On(facet),
            };
            let behind = if matches!(aim, Aim::Any(0)) { None } else { self.look(&look) };
            let Some(behind) = behind else {
                spot = Some(position);
                break;
            };
            if behind.min_element() < 0.0 {
                self.shadow.push(widened(facet.line_of(behind), 2.0 * grain));
            }
            if !pieces.subtract(&self.shadow, position, grain) {
                spot = Some(position);
                break;
            }
            if let Aim::Any(left) = &mut aim {
                *left -= 1;
            }
        }
        self.pieces = pieces;
        spot
    }
}

/// Clipping in space rounds an outline off its edges' lines, where no neighbour's shadow would reach.
fn trimmed(outline: &[DVec2], facet: &Facet) -> Vec<DVec2> {
    let (mut polygon, mut spare) = (outline.to_vec(), Vec::new());
    for edge in facet.edges {
        clip(&polygon, edge, &mut spare);
        swap(&mut polygon, &mut spare);
    }
    polygon
}

impl Pieces {
    fn clear(&mut self) {
        self.corners.clear();
        self.starts.clear();
    }

    /// Keeps a polygon unless it is thinner than the grain.
    fn push(&mut self, polygon: &[DVec2], grain: f64) {
        let Some((&first, rest)) = polygon.split_first() else { return };
        let twice_area: f64 = rest.windows(2).map(|side| (side[0] - first).perp_dot(side[1] - first)).sum();
        let [min, max] = extremes(polygon);
        if twice_area.abs() > grain * (max - min).max_element() {
            self.starts.push(self.corners.len());
            self.corners.extend_from_slice(polygon);
        }
    }

    fn range(&self, index: usize) -> std::ops::Range<usize> {
        self.starts[index]..self.starts.get(index + 1).copied().unwrap_or(self.corners.len())
    }

    /// Makes one piece the current one, and returns the spot of it to look at.
    fn pop(&mut self, aim: Aim) -> Option<DVec2> {
        let (index, spot) = match aim {
            Aim::Any(_) => {
                let last = self.starts.len().checked_sub(1)?;
                let piece = &self.corners[self.range(last)];
                (last, piece.iter().sum::<DVec2>() / piece.len() as f64)
            }
            Aim::Nearest(cursor, radius) => {
                let spots = (0..self.starts.len())
                    .map(|index| (index, nearest_point(&self.corners[self.range(index)], cursor)));
                let nearest = spots
                    .min_by(|a, b| a.1.distance_squared(cursor).total_cmp(&b.1.distance_squared(cursor)));
                nearest.filter(|(_, spot)| spot.distance(cursor) <= radius)?
            }
        };
        let range = self.range(index);
        self.starts.remove(index);
        self.starts[index..].iter_mut().for_each(|start| *start -= range.len());
        self.current.clear();
        self.current.extend(self.corners.drain(range));
        Some(spot)
    }

    /// Keeps what a shadow leaves of the current piece. Fails if it leaves the spot, which only overflow can cause.
    fn subtract(&mut self, shadow: &[DVec3], spot: DVec2, grain: f64) -> bool {
        let (mut rest, mut spare) = (take(&mut self.current), take(&mut self.spare));
        for &line in shadow {
            if rest.iter().any(|corner| line.dot(corner.extend(1.0)) < 0.0) {
                clip(&rest, -line, &mut spare);
                self.push(&spare, grain);
                clip(&rest, line, &mut spare);
                swap(&mut rest, &mut spare);
            }
        }
        (self.current, self.spare) = (rest, spare);
        shadow.iter().all(|line| line.dot(spot.extend(1.0)) >= 0.0)
    }
}
