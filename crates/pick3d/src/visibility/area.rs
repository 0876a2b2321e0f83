//! The visible area of a triangle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::mem::{swap, take};

use glam::{DVec2, DVec3};

use super::grid_primitive::GridPrimitive;
use super::occluders::{OcclusionRay, SamplePoint};
use super::tile::Tile;
use super::{Occludee, VisibilityTester};
use crate::base::{count_visits, with_simd};
use crate::geometry::CONTACT_FACTOR;
use crate::math::{clip, extremes, nearest_point, plane_distance, split, unit};
use crate::screen::{Region, ScreenTriangle, widened};
use crate::traverse::break_if;

/// Convex polygons that are not yet known to be hidden, and room to cut them.
#[derive(Default)]
pub(super) struct Fragments {
    corners: Vec<DVec2>,
    /// Where those that are not in the queue start. They are the last of the corners.
    starts: Vec<usize>,
    /// The nearest first: the bits of each one's squared distance, and the range of its corners.
    queue: BinaryHeap<Reverse<(u64, usize, usize)>>,
    /// The one that was taken last.
    pub(super) current: Vec<DVec2>,
    spare: Vec<DVec2>,
}

/// Which sample of the fragments to test next.
#[derive(Clone, Copy)]
pub(super) enum SampleOrder {
    Any,
    /// The nearest to a position, within this many pixels.
    Nearest(DVec2, f64),
}

impl VisibilityTester<'_> {
    pub(super) fn has_visible_area_in(&mut self, region: Option<&Region>, occludee: &Occludee<'_>) -> bool {
        self.with_polygon(occludee, |tester, triangle, polygon| {
            let mut shows = |piece: &[DVec2]| {
                tester.visible_sample(triangle, occludee, piece, SampleOrder::Any).is_some()
            };
            match region {
                Some(region) => region.cover(polygon, &mut |piece| break_if(shows(piece))).break_value(),
                None => shows(polygon).then_some(()),
            }
        })
        .is_some()
    }

    /// The visible point of a triangle that appears nearest to the cursor, if that is within the radius.
    pub(crate) fn nearest_in_area(
        &mut self,
        occludee: &Occludee<'_>,
        cursor: DVec2,
        radius: f64,
    ) -> Option<DVec3> {
        (!occludee.instance.only_meets_a_section(occludee.corners)).then_some(())?;
        self.with_polygon(occludee, |tester, triangle, polygon| {
            let position =
                tester.visible_sample(triangle, occludee, polygon, SampleOrder::Nearest(cursor, radius))?;
            Some(triangle.point(triangle.weights_inside(position)))
        })
    }

    /// Calls `search` with the part of a triangle that is in the window and kept, unless it has no area or is culled.
    fn with_polygon<R>(
        &mut self,
        occludee: &Occludee<'_>,
        search: impl FnOnce(&mut Self, &ScreenTriangle, &[DVec2]) -> Option<R>,
    ) -> Option<R> {
        let (screen, instance) = (&self.screen, occludee.instance);
        let triangle = ScreenTriangle::new(screen, occludee.corners.try_into().ok()?)
            .filter(|it| !instance.culls_triangle(it))?;
        let ([min, max], [a, b, c]) = (screen.window, triangle.corners);
        let sections = &instance.sections;
        if let [Some(a), Some(b), Some(c)] =
            [screen.shown(a, sections), screen.shown(b, sections), screen.shown(c, sections)]
        {
            return search(self, &triangle, &[a, b, c]);
        }
        // Cut on the screen, and not in space, it keeps to the very lines that its neighbours' shadows have.
        let Fragments { current: mut polygon, mut spare, .. } = take(&mut self.clipping);
        polygon.clear();
        polygon.extend([min, min.with_x(max.x), max, min.with_y(max.y)]);
        let distances = screen
            .cuts(sections)
            .map(|plane| DVec3::from_array([a, b, c].map(|it| plane_distance(plane, it))));
        for line in triangle
            .edges
            .into_iter()
            .chain(distances.filter(|it| it.min_element() < 0.0).map(|it| triangle.line_of(it)))
        {
            clip(&polygon, line, &mut spare);
            swap(&mut polygon, &mut spare);
        }
        let found = (polygon.len() > 2).then(|| search(self, &triangle, &polygon));
        self.clipping = Fragments { current: polygon, spare, ..Fragments::default() };
        found?
    }

    /// A position in `polygon` at which the triangle is visible.
    fn visible_sample(
        &mut self,
        triangle: &ScreenTriangle,
        occludee: &Occludee<'_>,
        polygon: &[DVec2],
        order: SampleOrder,
    ) -> Option<DVec2> {
        let (epsilon, mut fragments) = (self.screen.epsilon, self.fragments.take().unwrap_or_default());
        fragments.reset(polygon, epsilon);
        let (mut found, mut on_grid) = (None, None);
        while let Some(position) = fragments.pop(order) {
            let (sample, fragment) = (SamplePoint::On(triangle), &fragments.current);
            let mut ray = OcclusionRay { occludee, position, sample, fragment };
            let Some(open) = self.open_position(&ray, &triangle.edges, &mut on_grid) else { continue };
            if open != position && matches!(order, SampleOrder::Any) {
                ray.position = towards(fragment, position, open);
            }
            let position = ray.position;
            let is_hidden = self.trace_triangle(&ray, triangle);
            if is_hidden {
                self.expand_shadow(&ray, triangle.edges);
            }
            if !(is_hidden && fragments.subtract(&self.shadow, position, epsilon)) {
                found = Some(position);
                break;
            }
        }
        self.fragments = Some(fragments);
        found
    }

    /// Whether the sample is hidden. If so, `shadow` holds only what is hidden of the triangle.
    pub(super) fn trace_triangle(&mut self, ray: &OcclusionRay<'_>, triangle: &ScreenTriangle) -> bool {
        let Some(behind) = self.trace(ray) else { return false };
        if behind.min_element() < 0.0 {
            self.shadow.push(widened(triangle.line_of(behind), 2.0 * self.screen.epsilon));
        }
        true
    }

    /// The ray's position, or if the grid hides that, the centre of a cell in which its fragment may show.
    /// The occludee is within these lines, and `on_grid` keeps it once it has been set up.
    pub(super) fn open_position(
        &self,
        ray: &OcclusionRay<'_>,
        lines: &[DVec3; 3],
        on_grid: &mut Option<GridPrimitive>,
    ) -> Option<DVec2> {
        let Some(tile @ Tile { space, grid, .. }) = self.tile.as_deref() else { return Some(ray.position) };
        if !grid.hides_point(space.cell(ray.position), space.depth(self.screen.depth(ray.point()))) {
            return Some(ray.position);
        }
        let primitive = on_grid.get_or_insert_with(|| {
            let (screen, corners) = (&self.screen, ray.occludee.corners);
            let (error, normal) =
                (CONTACT_FACTOR * tile.error_of(ray.occludee), screen.facing_normal(corners));
            let nearest = ray.at_corners(|corner| screen.depth(corner)).min_element();
            let plane =
                space.depth_plane(screen, normal, corners[0] + unit(normal).unwrap_or_default() * error);
            let depths = [space.depth(nearest - error), f64::INFINITY];
            let [a, b, c] = *lines;
            GridPrimitive::new([space.line(a), space.line(b), space.line(c)], plane, depths, 0.0)
        });
        let [min, max] = extremes(ray.fragment);
        let rectangle = [space.cell(min), space.cell(max)];
        with_simd!(simd => grid.open_cell(simd, primitive, rectangle)).map(|cell| space.position(cell))
    }
}

impl Fragments {
    pub(super) fn reset(&mut self, polygon: &[DVec2], epsilon: f64) {
        self.corners.clear();
        self.starts.clear();
        self.queue.clear();
        if has_area(polygon, epsilon) {
            self.starts.push(0);
            self.corners.extend_from_slice(polygon);
        }
    }

    /// Makes one fragment the current one, and returns the sample of it to test.
    pub(super) fn pop(&mut self, order: SampleOrder) -> Option<DVec2> {
        self.current.clear();
        let SampleOrder::Nearest(cursor, radius) = order else {
            let start = self.starts.pop()?;
            self.current.extend_from_slice(&self.corners[start..]);
            self.corners.truncate(start);
            return Some(centre(&self.current));
        };
        let mut end = self.corners.len();
        while let Some(start) = self.starts.pop() {
            count_visits(1);
            let sample = nearest_point(&self.corners[start..end], cursor);
            if sample.distance(cursor) <= radius {
                self.queue.push(Reverse((sample.distance_squared(cursor).to_bits(), start, end)));
            }
            end = start;
        }
        let Reverse((_, start, end)) = self.queue.pop()?;
        self.current.extend_from_slice(&self.corners[start..end]);
        Some(nearest_point(&self.current, cursor))
    }

    /// Keeps what a shadow leaves of the current fragment. Fails if it leaves the sample, which only overflow can cause.
    pub(super) fn subtract(&mut self, shadow: &[DVec3], sample: DVec2, epsilon: f64) -> bool {
        let Self { corners, starts, current, spare, .. } = self;
        for &line in shadow {
            if current.iter().any(|corner| line.dot(corner.extend(1.0)) < 0.0) {
                let start = corners.len();
                spare.clear();
                split(current, line, spare, corners);
                swap(current, spare);
                if has_area(&corners[start..], epsilon) {
                    starts.push(start)
                } else {
                    corners.truncate(start)
                }
            }
        }
        shadow.iter().all(|line| line.dot(sample.extend(1.0)) >= 0.0)
    }
}

/// A position in a polygon that is about as near to a target as any, on the way from its centre to a corner.
fn towards(polygon: &[DVec2], centre: DVec2, target: DVec2) -> DVec2 {
    let wanted = target - centre;
    let better = |a: DVec2, b: DVec2| select_unpredictable(a.dot(wanted) > b.dot(wanted), a, b);
    let step = polygon.iter().map(|corner| corner - centre).fold(DVec2::ZERO, better);
    centre + step * (step.dot(wanted) / step.length_squared()).min(0.98)
}

fn centre(polygon: &[DVec2]) -> DVec2 {
    polygon.iter().sum::<DVec2>() / polygon.len() as f64
}

/// Whether it is thicker than the screen's epsilon.
fn has_area(polygon: &[DVec2], epsilon: f64) -> bool {
    let Some((&first, rest)) = polygon.split_first() else { return false };
    let twice_area: f64 = rest.windows(2).map(|side| (side[0] - first).perp_dot(side[1] - first)).sum();
    let [min, max] = extremes(polygon);
    twice_area.abs() > epsilon * (max - min).max_element()
}
