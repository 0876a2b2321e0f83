//! The visible area of a triangle.

use std::mem::{swap, take};

use glam::{DVec2, DVec3};

use super::occluders::{OcclusionRay, SamplePoint};
use super::{Occludee, VisibilityTester};
use crate::math::{clip, extremes, nearest_point};
use crate::screen::{Region, ScreenBounds, ScreenTriangle, widened};
use crate::traverse::break_if;

/// Convex polygons that are not yet known to be hidden, and room to cut them.
#[derive(Default)]
pub(super) struct Fragments {
    corners: Vec<DVec2>,
    starts: Vec<usize>,
    current: Vec<DVec2>,
    spare: Vec<DVec2>,
}

/// Which sample of the fragments to look at next.
#[derive(Clone, Copy)]
enum SampleOrder {
    /// Any, giving up after this many occluders.
    Any(usize),
    /// The nearest to a position, within this many pixels.
    Nearest(DVec2, f64),
}

impl VisibilityTester<'_> {
    pub(super) fn has_visible_area_in(
        &mut self,
        region: &Region,
        occludee: &Occludee<'_>,
        outline: &[DVec2],
        is_cut: bool,
    ) -> bool {
        let Some(screen_triangle) = self.screen_triangle(occludee) else { return false };
        let trimmed = is_cut.then(|| trimmed(outline, &screen_triangle));
        let search = region.cover(trimmed.as_deref().unwrap_or(outline), &mut |piece| {
            break_if(
                self.visible_sample(&screen_triangle, Some(occludee), piece, SampleOrder::Any(usize::MAX))
                    .is_some(),
            )
        });
        search.is_break()
    }

    /// The visible position of a triangle that is nearest to the cursor, if that is within the radius.
    pub(crate) fn nearest_in_area(
        &mut self,
        occludee: &Occludee<'_>,
        outline: &[DVec2],
        cursor: DVec2,
        radius: f64,
    ) -> Option<DVec2> {
        let screen_triangle = self.screen_triangle(occludee)?;
        self.visible_sample(
            &screen_triangle,
            Some(occludee),
            &trimmed(outline, &screen_triangle),
            SampleOrder::Nearest(cursor, radius),
        )
    }

    /// Whether a few occluders hide all of some screen bounds. If it takes more, its parts are better asked one by one.
    pub(crate) fn hides(&mut self, screen_bounds: &ScreenBounds) -> bool {
        const FEW: usize = 4;
        let screen = &self.shared.screen;
        let (min, max) =
            (screen_bounds.window[0].max(screen.window[0]), screen_bounds.window[1].min(screen.window[1]));
        let size = (max - min).max_element();
        let corners = [min, min + DVec2::X * 2.0 * size, min + DVec2::Y * 2.0 * size];
        let is_ahead = screen_bounds.depth > 0.0 || !screen.view.perspective;
        // So thin a rectangle would count as hidden for having no area, but a line or a point in it might show.
        let has_width = (max - min).min_element() > 4.0 * screen.epsilon;
        let card = ScreenTriangle::new(screen, corners.map(|at| screen.point(at, screen_bounds.depth)));
        let rectangle = [min, min.with_x(max.x), max, min.with_y(max.y)];
        self.is_occluded(screen_bounds)
            || is_ahead
                && has_width
                && card.is_some_and(|card| {
                    self.visible_sample(&card, None, &rectangle, SampleOrder::Any(FEW)).is_none()
                })
    }

    fn screen_triangle(&self, occludee: &Occludee<'_>) -> Option<ScreenTriangle> {
        ScreenTriangle::new(&self.shared.screen, occludee.corners.try_into().ok()?)
    }

    /// A position in `polygon` at which the triangle is visible, or at which the search gave up.
    fn visible_sample(
        &mut self,
        screen_triangle: &ScreenTriangle,
        occludee: Option<&Occludee<'_>>,
        polygon: &[DVec2],
        mut order: SampleOrder,
    ) -> Option<DVec2> {
        let epsilon = self.shared.screen.epsilon;
        let owner = occludee.map(|occludee| (occludee.instance, occludee.prim_index));
        let error_bound = occludee.map_or(0.0, |occludee| occludee.instance.error_bound);
        let mut fragments = take(&mut self.fragments);
        fragments.clear();
        fragments.push(polygon, epsilon);
        let mut sample = None;
        while let Some(position) = fragments.pop(order) {
            let occlusion = OcclusionRay {
                shared: self.shared,
                corners: &screen_triangle.corners,
                error_bound,
                owner,
                position,
                sample: SamplePoint::On(screen_triangle),
            };
            let behind = if matches!(order, SampleOrder::Any(0)) { None } else { self.trace(&occlusion) };
            let Some(behind) = behind else {
                sample = Some(position);
                break;
            };
            if behind.min_element() < 0.0 {
                self.shadow.push(widened(screen_triangle.line_of(behind), 2.0 * epsilon));
            }
            if !fragments.subtract(&self.shadow, position, epsilon) {
                sample = Some(position);
                break;
            }
            if let SampleOrder::Any(left) = &mut order {
                *left -= 1;
            }
        }
        self.fragments = fragments;
        sample
    }
}

/// Clipping in space rounds an outline off its edges' lines, where no neighbour's shadow would reach.
fn trimmed(outline: &[DVec2], screen_triangle: &ScreenTriangle) -> Vec<DVec2> {
    let (mut polygon, mut spare) = (outline.to_vec(), Vec::new());
    for edge in screen_triangle.edges {
        clip(&polygon, edge, &mut spare);
        swap(&mut polygon, &mut spare);
    }
    polygon
}

impl Fragments {
    fn clear(&mut self) {
        self.corners.clear();
        self.starts.clear();
    }

    /// Keeps a polygon unless it is thinner than the screen's epsilon.
    fn push(&mut self, polygon: &[DVec2], epsilon: f64) {
        let Some((&first, rest)) = polygon.split_first() else { return };
        let twice_area: f64 = rest.windows(2).map(|side| (side[0] - first).perp_dot(side[1] - first)).sum();
        let [min, max] = extremes(polygon);
        if twice_area.abs() > epsilon * (max - min).max_element() {
            self.starts.push(self.corners.len());
            self.corners.extend_from_slice(polygon);
        }
    }

    fn range(&self, index: usize) -> std::ops::Range<usize> {
        self.starts[index]..self.starts.get(index + 1).copied().unwrap_or(self.corners.len())
    }

    /// Makes one fragment the current one, and returns the sample of it to look at.
    fn pop(&mut self, order: SampleOrder) -> Option<DVec2> {
        let (index, sample) = match order {
            SampleOrder::Any(_) => {
                let last = self.starts.len().checked_sub(1)?;
                let piece = &self.corners[self.range(last)];
                (last, piece.iter().sum::<DVec2>() / piece.len() as f64)
            }
            SampleOrder::Nearest(cursor, radius) => {
                let spots = (0..self.starts.len())
                    .map(|index| (index, nearest_point(&self.corners[self.range(index)], cursor)));
                let nearest = spots
                    .min_by(|a, b| a.1.distance_squared(cursor).total_cmp(&b.1.distance_squared(cursor)));
                nearest.filter(|(_, sample)| sample.distance(cursor) <= radius)?
            }
        };
        let range = self.range(index);
        self.starts.remove(index);
        self.starts[index..].iter_mut().for_each(|start| *start -= range.len());
        self.current.clear();
        self.current.extend(self.corners.drain(range));
        Some(sample)
    }

    /// Keeps what a shadow leaves of the current fragment. Fails if it leaves the sample, which only overflow can cause.
    fn subtract(&mut self, shadow: &[DVec3], sample: DVec2, epsilon: f64) -> bool {
        let (mut rest, mut spare) = (take(&mut self.current), take(&mut self.spare));
        for &line in shadow {
            if rest.iter().any(|corner| line.dot(corner.extend(1.0)) < 0.0) {
                clip(&rest, -line, &mut spare);
                self.push(&spare, epsilon);
                clip(&rest, line, &mut spare);
                swap(&mut rest, &mut spare);
            }
        }
        (self.current, self.spare) = (rest, spare);
        shadow.iter().all(|line| line.dot(sample.extend(1.0)) >= 0.0)
    }
}
