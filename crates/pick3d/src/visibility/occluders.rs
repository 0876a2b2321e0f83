//! Finding what hides one sample of an occludee.

use std::cell::LazyCell;
use std::mem::take;
use std::ops::ControlFlow;
use std::rc::Rc;

use glam::{DVec2, DVec3};

use super::occluder_plane::{FEW_COPLANAR, OccluderPlane};
use super::tile::Tile;
use super::{Occludee, VisibilityTester};
use crate::base::count_visits;
use crate::bvh::STOP;
use crate::geometry::CONTACT_FACTOR;
use crate::geometry::Geometry;
use crate::intersect::Ray;
use crate::math::{ROUNDING, plane_distance};
use crate::screen::{Screen, ScreenRect, ScreenTriangle, widened};
use crate::traverse::Instance;

/// One view ray, and the occludee that it tests.
pub(super) struct OcclusionRay<'r> {
    pub(super) occludee: &'r Occludee<'r>,
    pub(super) position: DVec2,
    pub(super) sample: SamplePoint<'r>,
    /// The convex outline round the position that the shadow will be taken from. Empty for a point.
    pub(super) fragment: &'r [DVec2],
}

/// Where on the occludee an occlusion ray ends.
pub(super) enum SamplePoint<'r> {
    /// With these weights of its corners.
    Weighted(DVec3),
    /// Wherever this triangle is at the ray's position.
    On(&'r ScreenTriangle),
}

/// Something that has hidden a sample.
pub(super) struct Occluder<'a> {
    instance: Rc<Instance<'a>>,
    prim_index: Option<u32>,
    /// `None` for a curved shape.
    triangle: Option<ScreenTriangle>,
    /// All that is within the triangle's outline is hidden beyond this depth. Infinite if it may have holes or cuts.
    back: f64,
    /// Its length and its width on the screen. Infinite if that is not known.
    pub(super) size: DVec2,
}

impl<'a> Occluder<'a> {
    fn new(
        screen: &Screen<'_>,
        instance: &Rc<Instance<'a>>,
        prim_index: Option<u32>,
        triangle: Option<ScreenTriangle>,
    ) -> Self {
        let is_whole = |it: &&ScreenTriangle| {
            !instance.has_cutouts
                && it.corners.iter().all(|&corner| screen.is_uncut(corner, &instance.sections))
        };
        let (mut back, mut size) = (f64::INFINITY, DVec2::INFINITY);
        if let Some(ScreenTriangle { corners, .. }) = triangle.as_ref().filter(is_whole) {
            let contact =
                CONTACT_FACTOR * (instance.precision_at(corners).element_sum() + 2.0 * instance.error_bound);
            back = DVec3::from_array(corners.map(|corner| screen.depth(corner))).max_element() + contact;
            let [a, b, c] = corners.map(|corner| screen.position(corner));
            let length = (b - a).abs().max((c - a).abs()).max_element();
            size = DVec2::new(length, (b - a).perp_dot(c - a).abs() / (2.0 * length));
        }
        Self { instance: instance.clone(), prim_index, triangle, back, size }
    }

    /// Whether it hides everything in a rectangle, from this depth on.
    #[inline]
    pub(super) fn hides(&self, [min, max]: ScreenRect, depth: f64) -> bool {
        let holds =
            |line: &DVec3| (line.truncate() * min).min(line.truncate() * max).element_sum() + line.z > 0.0;
        depth > self.back && self.triangle.as_ref().is_some_and(|it| it.edges.iter().all(holds))
    }
}

impl<'a> VisibilityTester<'a> {
    /// If the sample is hidden, leaves the occluder's outline in `shadow`, and returns how far each corner of the
    /// occludee is behind the occluder's plane, in any unit.
    pub(super) fn trace(&mut self, ray: &OcclusionRay<'_>) -> Option<DVec3> {
        count_visits(1);
        if let Some(focus) = self.focus.filter(|focus| self.wants_tile(focus, ray.occludee.corners.len() > 2))
        {
            self.try_tile(focus);
        }
        let work = self.work;
        self.samples += 1;
        // A cancelled query finds nothing more hidden, which ends every search at once.
        if self.progress.poll(self.samples) || self.is_over_budget() {
            return None;
        }
        let mut shadow = take(&mut self.shadow);
        self.last_triangle = None;
        let behind = match self.find_own_cutout(ray, &mut shadow) {
            None if !self.sees_through => {
                self.find_surface(ray, &mut shadow).or_else(|| self.find_disc(ray, &mut shadow))
            }
            cutout => cutout,
        };
        if !self.sees_through {
            self.last_work = self.work - work;
        }
        (self.shadow, self.work) = (shadow, if behind.is_some() { self.work + 8 } else { work });
        behind
    }

    fn find_surface(&mut self, ray: &OcclusionRay<'_>, shadow: &mut Vec<DVec3>) -> Option<DVec3> {
        const MOST_RECENT: usize = 16;
        if let Some(tile) = &self.tile {
            let behind;
            (self.last_triangle, behind) = self.find_in_tile(tile, ray, shadow)?;
            return Some(behind);
        }
        for (index, occluder) in self.recent.iter().enumerate() {
            let behind = match &occluder.triangle {
                Some(triangle) => self
                    .behind_triangle(ray, &occluder.instance, occluder.prim_index, triangle, shadow)
                    .break_value()
                    .flatten(),
                None => self.behind_curved(ray, &occluder.instance, shadow),
            };
            if let Some(behind) = behind {
                self.recent[..=index].rotate_right(1);
                return Some(behind);
            }
        }
        let (occluder, behind) = self.find_in_scene(ray, shadow)?;
        self.recent.truncate(MOST_RECENT - 1);
        self.recent.insert(0, occluder);
        Some(behind)
    }

    fn find_in_tile(
        &self,
        tile: &Tile<'a>,
        ray: &OcclusionRay<'_>,
        shadow: &mut Vec<DVec3>,
    ) -> Option<(Option<u32>, DVec3)> {
        let error = tile.error_of(ray.occludee);
        let behind = tile.find_triangle(
            (ray.position, self.screen.depth(ray.point())),
            error,
            |instance, prim_index, corners| {
                if ray.is_part_of(&corners) {
                    return ControlFlow::Break(None);
                }
                let Some(triangle) = ScreenTriangle::new(&self.screen, corners) else {
                    return ControlFlow::Continue(());
                };
                self.behind_triangle(ray, instance, prim_index, &triangle, shadow)
            },
        );
        behind.map(|(id, behind)| (Some(id), behind)).or_else(|| {
            let is_near = |[min, max]: ScreenRect| (ray.position.cmpge(min) & ray.position.cmple(max)).all();
            let near = tile.curved.iter().filter(|(rectangle, _)| is_near(*rectangle)).map(|(_, it)| &**it);
            self.thickest_first(near, ray.position)
                .find_map(|it| Some((None, self.behind_curved(ray, it, shadow)?)))
        })
    }

    fn find_in_scene(
        &mut self,
        ray: &OcclusionRay<'_>,
        shadow: &mut Vec<DVec3>,
    ) -> Option<(Occluder<'a>, DVec3)> {
        let (screen, mut last) = (&self.screen, self.last_instance.take());
        let (eye, (start, dir)) = (screen.view.eye, screen.view_ray(ray.position));
        let cutoff = (screen.depth(ray.point()) - screen.depth(start)).max(0.0) * dir.length();
        let (mut found, mut previous, mut work) = (None, None, 0);
        let mut hides = |instance: &Rc<Instance<'a>>| {
            let (mut coplanar, mut plane) = (0, None::<OccluderPlane>);
            let mut test_triangle = |prim_index, corners| {
                if plane.as_ref().is_some_and(|it| it.holds(&corners)) || ray.is_part_of(&corners) {
                    return false;
                }
                count_visits(1);
                let Some(triangle) = ScreenTriangle::new(screen, corners) else { return false };
                match self.behind_triangle(ray, instance, prim_index, &triangle, shadow) {
                    ControlFlow::Break(Some(behind)) => {
                        found = Some((Occluder::new(screen, instance, prim_index, Some(triangle)), behind));
                    }
                    ControlFlow::Break(None) => {
                        coplanar += 1;
                        if coplanar == FEW_COPLANAR {
                            plane = Some(OccluderPlane::of(instance, corners));
                        }
                    }
                    ControlFlow::Continue(()) => {}
                }
                found.is_some()
            };
            match &instance.bounded.geometry {
                // Searching a flat mesh for what hides its own vertex would test every triangle that meets there.
                Geometry::Mesh(_) if ray.ends_on_flat(instance) => {}
                Geometry::Mesh(mesh) => {
                    let stats = mesh.blas().trace(
                        &instance.local_ray(eye, start, dir),
                        cutoff,
                        &mut |prim_index, [a, b, c]| {
                            let from_eye = |point| instance.transform.transform_point3(point);
                            let hides = instance.keeps(prim_index)
                                && test_triangle(Some(prim_index), [from_eye(a), from_eye(b), from_eye(c)]);
                            if hides { STOP } else { cutoff }
                        },
                    );
                    work += 16 + stats.nodes + stats.elements / 8;
                }
                Geometry::Shape(shape) if shape.is_curved() => {
                    let behind = self.behind_curved(ray, instance, shadow);
                    found = behind.map(|behind| (Occluder::new(screen, instance, None, None), behind));
                }
                Geometry::Shape(shape) => {
                    _ = instance.coarse_triangles(screen, shape).into_iter().any(|it| test_triangle(None, it))
                }
                Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_) => {}
            }
            found.is_some()
        };
        // The object that hid the last sample mostly hides this one too.
        let likely = self.recent.first().map(|occluder| &occluder.instance);
        if !likely.is_some_and(&mut hides) {
            self.context.objects_along(&Ray::along(eye + start, dir), cutoff, false, |slot| {
                let is_copy =
                    previous.replace(slot).is_some_and(|previous| self.context.is_copy(slot, previous));
                if is_copy || likely.is_some_and(|it| it.slot() == slot) {
                    return cutoff;
                } else if last.as_ref().is_none_or(|last| last.slot() != slot) {
                    last = self.context.instance(slot, eye).map(Rc::new);
                }
                if last.as_ref().is_some_and(&mut hides) { STOP } else { cutoff }
            });
        }
        (self.last_instance, self.work) = (last, self.work + work);
        found
    }

    /// A cut-out in the occludee's own face is subtracted as a shadow is.
    #[inline]
    fn find_own_cutout(&self, ray: &OcclusionRay<'_>, shadow: &mut Vec<DVec3>) -> Option<DVec3> {
        let Occludee { instance, prim_index, corners } = *ray.occludee;
        instance.has_cutouts.then_some(())?;
        let prim =
            prim_index.zip(instance.primitives()).and_then(|(index, all)| instance.prim_corners(all, index));
        let triangle =
            ScreenTriangle::new(&self.screen, prim.as_deref().unwrap_or(corners).try_into().ok()?)?;
        shadow.clear();
        (!self.is_opaque(instance, prim_index, &triangle, ray.position, shadow)).then_some(DVec3::ONE)
    }

    /// Breaks as [`trace`](Self::trace) returns, but with `None` only if nothing in the triangle's plane can hide any of
    /// the occludee.
    ///
    /// A sample within the screen's epsilon of the outline is covered. The shadow is wider yet, so that subtracting it
    /// takes the sample away for certain, and leaves no sliver between neighbours.
    #[inline]
    fn behind_triangle(
        &self,
        ray: &OcclusionRay<'_>,
        occluder: &Instance<'_>,
        prim_index: Option<u32>,
        triangle: &ScreenTriangle,
        shadow: &mut Vec<DVec3>,
    ) -> ControlFlow<Option<DVec3>> {
        let (screen, epsilon) = (&self.screen, self.screen.epsilon);
        let covers = |line: DVec3| widened(line, epsilon).dot(ray.position.extend(1.0)) >= 0.0;
        let is_own = (ray.occludee.instance.slot(), ray.occludee.prim_index) == (occluder.slot(), prim_index);
        if is_own || !triangle.edges.into_iter().all(covers) || occluder.culls_triangle(triangle) {
            return ControlFlow::Continue(());
        }
        let behind = ray.behind_plane(screen, occluder, triangle.corners.each_ref(), triangle.faces_eye);
        if behind.max_element() <= 0.0 {
            return ControlFlow::Break(None);
        } else if !ray.is_behind(behind) {
            return ControlFlow::Continue(());
        }
        shadow.clear();
        for edge in triangle.edges {
            shadow.push(widened(edge, 2.0 * epsilon));
        }
        for plane in screen.cuts(&occluder.sections) {
            let distances = DVec3::from_array(triangle.corners.map(|corner| plane_distance(plane, corner)));
            if distances.min_element() < 0.0 {
                let line = triangle.line_of(distances);
                if !covers(line) {
                    return ControlFlow::Continue(());
                }
                shadow.push(widened(line, 2.0 * epsilon));
            }
        }
        if occluder.has_cutouts && !self.is_opaque(occluder, prim_index, triangle, ray.position, shadow) {
            return ControlFlow::Continue(());
        }
        ControlFlow::Break(Some(behind))
    }
}

impl OcclusionRay<'_> {
    /// The sample, less the eye.
    #[inline]
    pub(super) fn point(&self) -> DVec3 {
        match (&self.sample, self.occludee.corners) {
            (SamplePoint::On(triangle), _) => triangle.point(triangle.weights_inside(self.position)),
            (SamplePoint::Weighted(weights), &[a, b]) => a.lerp(b, weights.y),
            (SamplePoint::Weighted(_), corners) => corners[0],
        }
    }

    /// Whether the occludee is part of this mesh, and that is flat along an axis of its own. It then hides none of itself.
    fn ends_on_flat(&self, mesh: &Instance<'_>) -> bool {
        self.occludee.prim_index.is_some()
            && self.occludee.instance.slot() == mesh.slot()
            && mesh.bounded.bounds.is_some_and(|it| it.min.cmpeq(it.max).any())
    }

    /// Whether a triangle has all the occludee's corners among its own.
    #[inline]
    fn is_part_of(&self, corners: &[DVec3; 3]) -> bool {
        self.occludee.corners.iter().all(|corner| corners.contains(corner))
    }

    /// A missing corner repeats the first.
    #[inline(always)]
    pub(super) fn at_corners(&self, value: impl Fn(DVec3) -> f64) -> DVec3 {
        let (corners, first) = (self.occludee.corners, value(self.occludee.corners[0]));
        let other = |index: usize| corners.get(index).map_or(first, |&corner| value(corner));
        DVec3::new(first, other(1), other(2))
    }

    /// Whether these distances of the corners put the sample behind. With none negative that needs no weights, which
    /// may be inexact.
    #[inline]
    pub(super) fn is_behind(&self, behind: DVec3) -> bool {
        let at_sample = || match self.sample {
            SamplePoint::Weighted(weights) => behind.dot(weights),
            // The very line that will be subtracted. Any other rounding could leave the sample to be tried for ever.
            SamplePoint::On(triangle) => triangle.line_of(behind).dot(self.position.extend(1.0)),
        };
        behind.max_element() > 0.0 && (behind.min_element() >= 0.0 || at_sample() > 0.0)
    }

    /// A corner within the two geometries' precision of the plane counts as on it, so coincident faces hide nothing.
    #[inline(always)]
    pub(super) fn behind_plane(
        &self,
        screen: &Screen<'_>,
        occluder: &Instance<'_>,
        [&a, &b, &c]: [&DVec3; 3],
        faces_eye: bool,
    ) -> DVec3 {
        let Occludee { instance, corners, .. } = *self.occludee;
        // A plane's patch reaches far beyond its instance's error bound.
        let rounding = occluder.error_bound
            + instance.error_bound
            + ROUNDING * a.abs().max(corners[0].abs()).max_element();
        let size = |vector: DVec3| vector.abs().element_sum();
        let normal = (b - a).cross(c - a) * if faces_eye { -1.0 } else { 1.0 };
        let girth = size(b - a) + size(c - a);
        let distances = self.at_corners(|corner| normal.dot(corner - a));
        // Moving the plane's corners shifts it, and tilts it by an angle that the distance multiplies.
        let errors = (self.at_corners(|corner| size(corner - a)) * girth + size(normal)) * rounding;
        let mut coarsest = occluder.precision + instance.precision;
        // Mostly no corner is in front and one is well behind, so which are on the plane does not matter.
        if ((distances + errors).min_element() >= 0.0)
            & ((distances - errors).max_element() > normal.abs().dot(coarsest))
        {
            return DVec3::ONE;
        }
        let gap = self.at_corners(|corner| screen.depth(corner)).min_element()
            - screen.depth(a).max(screen.depth(b)).max(screen.depth(c))
            - 2.0 * rounding;
        // One vast face makes all of its mesh seem coarse.
        if gap > 0.0 && gap <= CONTACT_FACTOR * coarsest.element_sum() {
            coarsest = occluder.precision_at(&[a, b, c]) + instance.precision_at(corners);
        }
        if gap > CONTACT_FACTOR * coarsest.element_sum() {
            return DVec3::ONE;
        }

        let own = LazyCell::new(|| occluder.precision_at(&[a, b, c]));
        let (mut behind, excess) = (distances, distances.abs() - errors);
        for at in 0..3 {
            let is_within = |precision: DVec3| {
                excess[at] <= normal.abs().dot(precision) && gap <= CONTACT_FACTOR * precision.element_sum()
            };
            let corner = *corners.get(at).unwrap_or(&corners[0]);
            if is_within(coarsest)
                && (is_within(DVec3::ZERO) || is_within(*own + instance.precision_at(&[corner])))
            {
                behind[at] = 0.0;
            }
        }
        behind
    }
}
