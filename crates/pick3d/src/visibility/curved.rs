//! Spheres, cylinders and capsules, by their equations.
//!
//! These are convex, and so is the part of the screen that shows any convex piece of one. If that holds some points it
//! holds their hull, and a tangent plane bounds the surface from outside. So a shadow needs only a few exact rays.

use glam::{DVec2, DVec3, DVec4};

use super::area::{Fragments, SampleOrder};
use super::cutouts::pixel_outline;
use super::occluders::{OcclusionRay, SamplePoint};
use super::{Occludee, VisibilityTester};
use crate::base::{count_visits, sort_indirectly};
use crate::intersect::{Shape, Side};
use crate::math::{
    convex_hull_lines, extremes, farthest, kept_span, length, nearest_to_origin, plane_distance,
    rectangle_lines, rescaled, unit,
};
use crate::screen::{Screen, ScreenTriangle, widened};
use crate::traverse::{CHORD_ERROR, Cull, Instance};

/// Where a view ray crosses a shape's surface.
#[derive(Clone, Copy)]
struct SurfacePoint {
    /// Less the eye.
    point: DVec3,
    /// Outward, of unit length.
    normal: DVec3,
}

struct CurvedShape<'c> {
    instance: &'c Instance<'c>,
    shape: &'c Shape,
    screen: &'c Screen<'c>,
}

impl<'c> CurvedShape<'c> {
    fn of(instance: &'c Instance<'c>, screen: &'c Screen<'c>) -> Option<Self> {
        Some(Self { instance, shape: instance.bounded.geometry.as_shape()?, screen })
    }

    /// The depths between which the line of sight is inside, and the normals there in the shape's own space.
    fn chord(&self, position: DVec2) -> Option<[(f64, DVec3); 2]> {
        count_visits(1);
        let (start, dir) = self.screen.view.sight_line(position);
        let ends = self.shape.line_chord(&self.instance.local_ray(self.screen.view.eye, start, dir))?;
        let ends = ends.map(|(distance, normal)| (distance / dir.length(), normal));
        (ends[1].0 > 0.0 || !self.screen.view.perspective).then_some(ends)
    }

    /// Where the line of sight enters, and where it leaves. An entry behind the eye is `None`.
    fn crossings(&self, position: DVec2) -> Option<[Option<SurfacePoint>; 2]> {
        Some(self.chord(position)?.map(|(depth, normal)| {
            let normal = unit(self.instance.record.world_to_object.normal_to_world(normal))?;
            (depth > 0.0 || !self.screen.view.perspective)
                .then(|| SurfacePoint { point: self.screen.point(position, depth), normal })
        }))
    }

    /// Whether the line of sight meets the part of the solid that these planes keep.
    fn meets(&self, position: DVec2, planes: &[DVec4]) -> bool {
        self.chord(position).is_some_and(|[(entry, _), (exit, _)]| {
            let entry = if self.screen.view.perspective { entry.max(0.0) } else { entry };
            let ends = [entry, exit].map(|depth| self.screen.point(position, depth));
            planes
                .iter()
                .try_fold([0.0, 1.0], |span, &plane| {
                    kept_span(span, ends.map(|end| plane_distance(plane, end)))
                })
                .is_some()
        })
    }

    /// Appends the outline of a polygon round the sample, within the fragment, all of which [meets](Self::meets) them.
    fn outline_within(&self, planes: &[DVec4], sample: DVec2, fragment: &[DVec2], lines: &mut Vec<DVec3>) {
        let farthest = |corner: DVec2| {
            let (mut inside, mut outside) = (sample, corner);
            // Far from the sample, a rough end takes most of what a fine one would.
            while inside.distance(outside) > (inside.distance(sample) / 64.0).max(CHORD_ERROR / 4.0) {
                let middle = inside.midpoint(outside);
                *if self.meets(middle, planes) { &mut inside } else { &mut outside } = middle;
            }
            inside
        };
        let mut points: Vec<DVec2> = fragment
            .iter()
            .map(|&corner| if self.meets(corner, planes) { corner } else { farthest(corner) })
            .collect();
        if points != fragment {
            points.extend(
                [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                    .map(|step| sample + step * (CHORD_ERROR / 8.0)),
            );
            // Widening a sharp corner would take it a long way, so the hull's rectangle bounds it too.
            lines
                .extend(convex_hull_lines(&mut points).into_iter().chain(rectangle_lines(extremes(&points))));
        }
    }

    /// The same, where the planes keep the surface on the side of `at`, which they keep. The surface lies between its
    /// tangent plane and any point inside, so it is kept where both of those are.
    fn surface_outline(
        &self,
        at: SurfacePoint,
        planes: &[DVec4],
        sample: DVec2,
        fragment: &[DVec2],
        lines: &mut Vec<DVec3>,
    ) {
        let [tangent_start, tangent_rate] =
            self.screen.along_view_rays(at.normal.extend(-at.normal.dot(at.point)));
        let side = tangent_rate.dot(sample.extend(1.0)).signum();
        lines.push(tangent_rate * side);
        for &plane in planes {
            let [start, rate] = self.screen.along_view_rays(plane);
            // Either the starts or the rates are constants, so the products are lines.
            let line = if self.screen.view.perspective {
                tangent_rate * start.z - rate * tangent_start.z
            } else {
                start * tangent_rate.z - tangent_start * rate.z
            };
            lines.push(line * side);
        }
        self.outline_within(planes, sample, fragment, lines);
    }

    /// Appends lines round a sample whose line of sight misses the shape, within which every line of sight does.
    /// Returns how many pixels wide the shape is across them.
    fn outline_of_miss(&self, sample: DVec2, lines: &mut Vec<DVec3>) -> f64 {
        let (screen, support) = (self.screen, |dir: DVec3| self.instance.support(self.shape, dir));
        let [least, most] = [-1.0, 1.0].map(|side| screen.depth(support(screen.view.forward * side)));
        let depths = [if screen.view.perspective { least.max(0.0) } else { least }, most];
        // In the shape's own space, where a transform has not made a needle of it.
        let to_object = &self.instance.record.world_to_object;
        let ends =
            depths.map(|depth| to_object.offset_to_object(screen.view.eye, screen.point(sample, depth)));
        let difference = |dir: DVec3| farthest(&ends, dir) - self.shape.support(-dir).unwrap_or_default();
        let Some(normal) =
            unit(to_object.normal_to_world(nearest_to_origin(difference(DVec3::X), difference)))
        else {
            lines.extend(rectangle_lines([sample; 2]));
            return f64::INFINITY;
        };
        let [start, rate] = screen.along_view_rays(normal.extend(-normal.dot(support(normal))));
        lines.extend(depths.map(|depth| start + rate * depth));
        normal.dot(support(normal) - support(-normal)) / screen.pixel_size()(most)
    }

    /// A triangle in the plane through a point, which holds every point of the plane that is near the shape. For a
    /// shape far larger than the view, rounding would leave that no area, so it holds what is seen round the sample.
    fn plane_triangle(
        &self,
        SurfacePoint { point, normal }: SurfacePoint,
        sample: DVec2,
    ) -> Option<ScreenTriangle> {
        const MOST_PIXELS: f64 = 1e6;
        let whole =
            8.0 * length(self.instance.bounded.bounds?.transformed(&self.instance.transform).half_size());
        let (start, dir) = self.screen.view.sight_line(sample);
        let depth = normal.dot(point - start) / normal.dot(dir);
        let seen = MOST_PIXELS * self.screen.pixel_size()(depth).abs();
        let (point, reach) =
            if seen < whole { (self.screen.point(sample, depth), seen) } else { (point, whole) };
        let (u, v) = normal.any_orthonormal_pair();
        ScreenTriangle::new(
            self.screen,
            [u, v * 0.9 - u * 0.5, v * -0.9 - u * 0.5].map(|step| point + step * reach),
        )
    }
}

/// Widens the lines by the error that a curved outline may have, and as far as it takes to hold the sample.
fn widen(lines: &mut Vec<DVec3>, sample: DVec2, pixels: f64) {
    lines.retain(|line| line.is_finite() && line.truncate() != DVec2::ZERO);
    for line in lines {
        *line = rescaled(*line);
        line.z -= line.dot(sample.extend(1.0)).min(0.0);
        *line = widened(*line, pixels);
    }
}

impl VisibilityTester<'_> {
    /// The shapes that a line of sight crosses. One that it only grazes comes late, as its shadow soon ends.
    pub(super) fn thickest_first<'i, 's>(
        &self,
        shapes: impl Iterator<Item = &'i Instance<'s>>,
        position: DVec2,
    ) -> impl Iterator<Item = &'i Instance<'s>>
    where
        's: 'i,
    {
        let chord = |instance| CurvedShape::of(instance, &self.screen)?.chord(position);
        let mut crossed: Vec<_> =
            shapes.filter_map(|it| chord(it).map(|[(entry, _), (exit, _)]| (entry - exit, it))).collect();
        sort_indirectly(&mut crossed, |a, b| a.0.total_cmp(&b.0));
        crossed.into_iter().map(|(_, instance)| instance)
    }

    /// As [`trace`](Self::trace), for one curved shape.
    pub(super) fn behind_curved(
        &self,
        ray: &OcclusionRay<'_>,
        occluder: &Instance<'_>,
        shadow: &mut Vec<DVec3>,
    ) -> Option<DVec3> {
        let (screen, Occludee { instance, corners, .. }) = (&self.screen, *ray.occludee);
        let curved = CurvedShape::of(occluder, screen).filter(|_| occluder.slot() != instance.slot())?;
        let (crossings, point) = (curved.crossings(ray.position)?, ray.point());
        // Shapes that nearly coincide would take countless tangents to tell apart.
        let resolution = if instance.primitives().is_none() {
            CHORD_ERROR * screen.pixel_size()(screen.depth(point))
        } else {
            0.0
        };
        let (precision, rounding) =
            (instance.precision_at(corners), instance.error_bound + occluder.error_bound + resolution);
        let hides = |&(side, at): &(Side, SurfacePoint)| {
            let (gap, tolerance) =
                (screen.depth(point - at.point), at.normal.abs().dot(precision) + rounding);
            gap > 0.0
                && (at.normal.dot(point - at.point).abs() > tolerance
                    || gap > (tolerance * occluder.size()).sqrt() * 4.0)
                && !(side == Side::Back && occluder.cull == Cull::Back)
                && screen.is_uncut(at.point, &occluder.sections)
                && self.accepts(occluder, at, side)
        };
        let (_, at) = [Side::Front, Side::Back]
            .into_iter()
            .zip(crossings)
            .filter_map(|(side, at)| Some((side, at?)))
            .find(hides)?;
        shadow.clear();
        if !ray.fragment.is_empty() {
            let normal = screen.facing_normal(corners);
            if normal == DVec3::ZERO {
                return Some(ray.at_corners(|corner| screen.depth(corner - at.point)));
            }
            let planes: Vec<DVec4> =
                screen.cuts(&occluder.sections).chain([normal.extend(-normal.dot(point))]).collect();
            curved.surface_outline(at, &planes, ray.position, ray.fragment, shadow);
            shadow.extend(occluder.has_cutouts.then(|| pixel_outline(ray.position)).into_iter().flatten());
            widen(shadow, ray.position, CHORD_ERROR / 2.0);
        }
        Some(DVec3::ONE)
    }

    fn accepts(
        &self,
        instance: &Instance<'_>,
        SurfacePoint { point, normal }: SurfacePoint,
        side: Side,
    ) -> bool {
        self.context.accept.is_none_or(|accepts| accepts(&instance.hit(&self.screen, point, normal, side)))
    }

    /// A visible point of a curved shape within a convex polygon of the screen, and the normal there.
    pub(super) fn visible_on_curved(
        &mut self,
        instance: &Instance<'_>,
        polygon: &[DVec2],
        order: SampleOrder,
    ) -> Option<(DVec3, DVec3)> {
        let screen = self.screen;
        let curved = CurvedShape::of(instance, &screen)?;
        let front = self.visible_on_side(&curved, Side::Front, polygon, order);
        // The inside shows only through a cut.
        let cuts: Vec<DVec4> = screen.cuts(&instance.sections).collect();
        let is_open = instance.cull == Cull::None
            && (instance.has_cutouts || !instance.is_kept_by(&cuts, curved.shape));
        let order = match (order, front) {
            (SampleOrder::Nearest(cursor, _), Some(front)) => {
                SampleOrder::Nearest(cursor, screen.position(front.point).distance(cursor) - CHORD_ERROR)
            }
            _ => order,
        };
        let is_wanted = is_open && (front.is_none() || matches!(order, SampleOrder::Nearest(..)));
        let back = is_wanted.then(|| self.visible_on_side(&curved, Side::Back, polygon, order)).flatten();
        back.or(front).map(|at| (at.point, at.normal))
    }

    /// The visible point of a curved shape that appears nearest to the cursor within the radius, and the normal there.
    pub(crate) fn nearest_on_curved(
        &mut self,
        instance: &Instance<'_>,
        cursor: DVec2,
        radius: f64,
    ) -> Option<(DVec3, DVec3)> {
        let [min, max] = self.screen.window;
        self.visible_on_curved(
            instance,
            &[min, min.with_x(max.x), max, min.with_y(max.y)],
            SampleOrder::Nearest(cursor, radius),
        )
    }

    fn visible_on_side(
        &mut self,
        curved: &CurvedShape<'_>,
        side: Side,
        polygon: &[DVec2],
        order: SampleOrder,
    ) -> Option<SurfacePoint> {
        let (screen, instance, mut fragments) = (curved.screen, curved.instance, Fragments::default());
        let mut lines = Vec::new();
        fragments.reset(polygon, screen.epsilon);
        let nearest =
            screen.depth(instance.support(curved.shape, -screen.view.forward)) - instance.error_bound;
        while let Some(sample) = fragments.pop(order) {
            if self.is_occluded(extremes(&fragments.current), nearest) {
                continue;
            }
            let (fragment, mut margin) = (&fragments.current[..], CHORD_ERROR / 2.0);
            lines.clear();
            match curved.crossings(sample).map(|ends| ends[usize::from(side == Side::Back)]) {
                // The margin must not swallow a shape that is smaller than it.
                None => {
                    margin = margin
                        .min(curved.outline_of_miss(sample, &mut lines) / 16.0)
                        .max(2.0 * screen.epsilon)
                }
                // The eye is inside, and sees no front anywhere.
                Some(None) if side == Side::Front => return None,
                Some(None) => lines.extend(pixel_outline(sample)),
                Some(Some(at)) => {
                    match screen.cuts(&instance.sections).find(|&plane| plane_distance(plane, at.point) < 0.0)
                    {
                        Some(plane) => curved.surface_outline(at, &[-plane], sample, fragment, &mut lines),
                        None if !self.accepts(instance, at, side) => lines.extend(pixel_outline(sample)),
                        None if !self.hides_curved(curved, at, side, sample, fragment, &mut lines) => {
                            return Some(at);
                        }
                        None => {}
                    }
                }
            }
            widen(&mut lines, sample, margin);
            if self.progress.is_cancelled() || !fragments.subtract(&lines, sample, screen.epsilon) {
                return None;
            }
        }
        None
    }

    /// Whether a point of the surface is hidden. If so, appends the outline within which the surface is, which is where
    /// a plane in front of it is hidden.
    fn hides_curved(
        &mut self,
        curved: &CurvedShape<'_>,
        at: SurfacePoint,
        side: Side,
        position: DVec2,
        fragment: &[DVec2],
        lines: &mut Vec<DVec3>,
    ) -> bool {
        let instance = curved.instance;
        if self.is_point_visible(&Occludee { instance, prim_index: None, corners: &[at.point] }, position) {
            return false;
        }
        // The front is behind its tangent plane. The back curves towards the eye, so its plane is moved inward, as far
        // as it stays hidden, and then counts only where it is inside.
        const STEPS: i32 = 11;
        let steps = if side == Side::Front { 0..=0 } else { 1..=STEPS };
        // However large the shape is, the last step must be too small to see.
        let unseen = CHORD_ERROR * curved.screen.pixel_size()(curved.screen.depth(at.point));
        let deepest = instance.size().min(unseen * 4_f64.powi(STEPS));
        let insets = steps.map(|step| if step == 0 { 0.0 } else { deepest / 4_f64.powi(step) });
        let close = insets
            .map(|inset| (SurfacePoint { point: at.point - at.normal * inset, ..at }, side == Side::Back));
        // Near the outline a tangent plane is steep, and is hidden only in a strip. One that faces the eye takes more.
        let towards_eye = -curved.screen.view.sight_line(position).1.normalize();
        let facing = [0.0, 0.5].into_iter().filter(|_| side == Side::Front).map(|share| {
            let normal = towards_eye.lerp(at.normal, share).normalize();
            (SurfacePoint { point: instance.support(curved.shape, normal), normal }, false)
        });
        for (plane, is_inside) in facing.chain(close) {
            let Some(triangle) = curved.plane_triangle(plane, position) else { continue };
            if triangle.edges.iter().any(|edge| edge.dot(position.extend(1.0)) < 0.0) {
                continue;
            }
            let occludee = &Occludee { instance, prim_index: None, corners: &triangle.corners };
            if self.trace_triangle(
                &OcclusionRay { occludee, position, sample: SamplePoint::On(&triangle), fragment },
                &triangle,
            ) {
                lines.extend(self.shadow.iter().chain(&triangle.edges));
                if is_inside {
                    curved.outline_within(
                        &[plane.normal.extend(-plane.normal.dot(plane.point))],
                        position,
                        fragment,
                        lines,
                    );
                }
                return true;
            }
        }
        // On the very outline no plane will do, and only the sample itself goes.
        lines.extend(rectangle_lines([position; 2]));
        true
    }
}
