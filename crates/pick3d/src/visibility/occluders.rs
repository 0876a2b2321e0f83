//! Finding what hides one sample of an occludee.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::{Occludee, VisibilityContext, VisibilityTester};
use crate::bvh::STOP;
use crate::geometry::Geometry;
use crate::intersect::{Ray, Shape};
use crate::math::{ROUNDING, plane_distance};
use crate::screen::{ScreenTriangle, widened};
use crate::traverse::{CHORD_ERROR, Instance, break_if};

/// One view ray, and the occludee that it tests.
pub(super) struct OcclusionRay<'l> {
    pub(super) shared: &'l VisibilityContext<'l>,
    pub(super) corners: &'l [DVec3],
    pub(super) error_bound: f64,
    /// The object and element that the corners belong to.
    pub(super) owner: Option<(&'l Instance<'l>, Option<u32>)>,
    pub(super) position: DVec2,
    pub(super) sample: SamplePoint<'l>,
}

/// How far a blocking triangle may be from the surface that it stands for.
#[derive(Clone, Copy)]
struct OccluderTolerance {
    /// In pixels, across the screen.
    margin: f64,
    /// Outward, in the world.
    deviation: f64,
}

/// Where on the occludee an occlusion ray ends.
pub(super) enum SamplePoint<'l> {
    /// With these weights of its corners.
    Weighted(DVec3),
    /// Wherever this triangle is at the ray's position.
    On(&'l ScreenTriangle),
}

impl VisibilityTester<'_> {
    /// If the sample of an occludee with these weights is hidden, leaves the occluder's outline in `shadow`, and returns
    /// how far each corner is behind the occluder's plane, in any unit.
    pub(super) fn find_occluder(
        &mut self,
        occludee: &Occludee<'_>,
        position: DVec2,
        weights: DVec3,
    ) -> Option<DVec3> {
        let Occludee { instance, prim_index, corners } = *occludee;
        let (owner, sample) = (Some((instance, prim_index)), SamplePoint::Weighted(weights));
        self.trace(&OcclusionRay {
            shared: self.shared,
            corners,
            error_bound: instance.error_bound,
            owner,
            position,
            sample,
        })
    }

    pub(super) fn trace(&mut self, occlusion: &OcclusionRay<'_>) -> Option<DVec3> {
        const RAYS_BETWEEN_REPORTS: usize = 4096;
        self.rays_cast += 1;
        if self.rays_cast.is_multiple_of(RAYS_BETWEEN_REPORTS) {
            self.shared.progress.advance(0);
        }
        let behind = match occlusion.find_own_cutout(&mut self.shadow) {
            None if !self.sees_through => self.find_surface(occlusion).or_else(|| self.find_disc(occlusion)),
            rejection => rejection,
        };
        // A cancelled query finds nothing more hidden, which ends every search at once.
        behind.filter(|_| self.shared.note_shadow())
    }

    fn find_surface(&mut self, occlusion: &OcclusionRay<'_>) -> Option<DVec3> {
        let VisibilityContext { context, screen, .. } = self.shared;
        let (view, tolerance) = (screen.view, OccluderTolerance { margin: screen.epsilon, deviation: 0.0 });
        if let (Some(occluder), Some((prim_index, corners))) = (&self.occluder, self.last_triangle)
            && !occlusion.is_of(occluder.slot(), Some(prim_index))
            && let Some(behind) =
                occlusion.behind_triangle(occluder, Some(prim_index), corners, tolerance, &mut self.shadow)
        {
            return Some(behind);
        }
        self.last_triangle = None;
        let (start, dir) = screen.view_ray(occlusion.position);
        let ray = Ray::along(view.eye + start, dir);
        let cutoff = (occlusion.depths()[1] - screen.depth(start)).max(0.0) * dir.length();
        let mut behind = None;
        context.objects_along(&ray, cutoff, false, |slot| {
            if self.occluder.as_ref().is_none_or(|last| last.slot() != slot) {
                self.occluder = context.instance(slot, view.eye);
            }
            let Some(occluder) = &self.occluder else { return cutoff };
            match &occluder.bounded.geometry {
                Geometry::Mesh(mesh) => {
                    let local = occluder.local_ray(view.eye, start, dir);
                    mesh.blas().trace(&local, cutoff, &mut |prim_index, [a, b, c]| {
                        if behind.is_none() && !occlusion.is_of(slot, Some(prim_index)) {
                            let from_eye = |point| occluder.transform.transform_point3(point);
                            let corners = [from_eye(a), from_eye(b), from_eye(c)];
                            behind = occlusion.behind_triangle(
                                occluder,
                                Some(prim_index),
                                corners,
                                tolerance,
                                &mut self.shadow,
                            );
                            self.last_triangle = behind.map(|_| (prim_index, corners));
                        }
                        if behind.is_some() { STOP } else { cutoff }
                    });
                }
                Geometry::Shape(shape) if !occlusion.is_of(slot, None) => {
                    behind = occlusion.behind_shape(occluder, shape, &mut self.shadow);
                }
                Geometry::Shape(_)
                | Geometry::PointCloud(_)
                | Geometry::Polylines(_)
                | Geometry::Marker(_) => {}
            }
            if behind.is_some() { STOP } else { cutoff }
        });
        behind
    }
}

impl OcclusionRay<'_> {
    fn is_of(&self, slot: u32, prim_index: Option<u32>) -> bool {
        self.owner.is_some_and(|owner| (owner.0.slot(), owner.1) == (slot, prim_index))
    }

    /// A cut-out in the occludee's own face is subtracted as a shadow is.
    #[inline]
    fn find_own_cutout(&self, shadow: &mut Vec<DVec3>) -> Option<DVec3> {
        let (instance, prim_index) = self.owner.filter(|(instance, _)| instance.has_cutouts)?;
        let element = prim_index
            .zip(instance.primitives())
            .and_then(|(prim_index, primitives)| instance.prim_corners(primitives, prim_index));
        let screen_triangle = ScreenTriangle::new(
            &self.shared.screen,
            element.as_deref().unwrap_or(self.corners).try_into().ok()?,
        )?;
        shadow.clear();
        (!self.shared.is_opaque(instance, prim_index, &screen_triangle, self.position, shadow))
            .then_some(DVec3::ONE)
    }

    /// The least and the greatest of the corners'.
    #[inline]
    pub(super) fn depths(&self) -> [f64; 2] {
        let depths = self.at_corners(|corner| self.shared.screen.depth(corner));
        [depths.min_element(), depths.max_element()]
    }

    /// A missing corner repeats the first.
    #[inline(always)]
    pub(super) fn at_corners(&self, value: impl Fn(DVec3) -> f64) -> DVec3 {
        let first = value(self.corners[0]);
        let other = |index: usize| self.corners.get(index).map_or(first, |&corner| value(corner));
        DVec3::new(first, other(1), other(2))
    }

    /// The values, if they put the sample behind. With none negative that needs no weights, which may be inexact.
    #[inline]
    pub(super) fn if_behind(&self, behind: DVec3) -> Option<DVec3> {
        let at_sample = || match self.sample {
            SamplePoint::Weighted(weights) => behind.dot(weights),
            // The very line that will be subtracted. Any other rounding could leave the sample to be tried for ever.
            SamplePoint::On(screen_triangle) => {
                screen_triangle.line_of(behind).dot(self.position.extend(1.0))
            }
        };
        let is_behind = behind.max_element() > 0.0 && (behind.min_element() >= 0.0 || at_sample() > 0.0);
        is_behind.then_some(behind)
    }

    /// A sample within `margin` of the outline is covered. The shadow is wider yet, so that subtracting it takes the
    /// sample away for certain, and leaves no sliver between neighbours.
    fn behind_triangle(
        &self,
        occluder: &Instance<'_>,
        prim_index: Option<u32>,
        corners: [DVec3; 3],
        OccluderTolerance { margin, deviation }: OccluderTolerance,
        shadow: &mut Vec<DVec3>,
    ) -> Option<DVec3> {
        // The faces round a vertex are all on its view ray, and none can hide it.
        if matches!(self.corners, [point] if corners.contains(point)) {
            return None;
        }
        let screen = &self.shared.screen;
        let screen_triangle = ScreenTriangle::new(screen, corners)
            .filter(|screen_triangle| !occluder.culls_triangle(screen_triangle))?;
        let covers = |line: DVec3, margin| widened(line, margin).dot(self.position.extend(1.0)) >= 0.0;
        if !screen_triangle.edges.iter().all(|&edge| covers(edge, margin)) {
            return None;
        }
        // A view ray meets the surface within this distance: before the triangle at the front, and after it at the back.
        let slide = if deviation > 0.0 { deviation / screen.least_cosine(&screen_triangle) } else { 0.0 };
        let beyond =
            if screen_triangle.faces_eye == occluder.is_mirrored { [deviation, slide] } else { [0.0; 2] };
        let behind = self.if_behind(self.behind_plane(
            &screen_triangle,
            occluder.error_bound + self.error_bound,
            beyond,
        ))?;
        shadow.clear();
        shadow.extend(screen_triangle.edges.map(|edge| widened(edge, margin + screen.epsilon)));
        for plane in screen.cuts(&occluder.sections) {
            let plane_distances = DVec3::from_array(corners.map(|corner| plane_distance(plane, corner)))
                - slide * plane.truncate().abs().element_sum();
            if plane_distances.min_element() < 0.0 {
                let line = screen_triangle.line_of(plane_distances);
                if !covers(line, screen.epsilon) {
                    return None;
                }
                shadow.push(widened(line, 2.0 * screen.epsilon));
            }
        }
        (!occluder.has_cutouts
            || self.shared.is_opaque(occluder, prim_index, &screen_triangle, self.position, shadow))
        .then_some(behind)
    }

    /// A corner that rounding could put on either side counts as on the plane, so coincident faces hide nothing.
    #[inline]
    fn behind_plane(
        &self,
        screen_triangle: &ScreenTriangle,
        error_bound: f64,
        [deviation, slide]: [f64; 2],
    ) -> DVec3 {
        let [a, b, c] = screen_triangle.corners;
        // A plane's patch reaches far beyond its instance's error bound.
        let error_bound = error_bound + ROUNDING * a.abs().max(self.corners[0].abs()).max_element();
        let deepest =
            DVec3::from_array(screen_triangle.corners.map(|corner| self.shared.screen.depth(corner)))
                .max_element();
        if self.depths()[0] > deepest + 2.0 * error_bound + slide {
            return DVec3::ONE;
        }
        let size = |vector: DVec3| vector.abs().element_sum();
        let normal =
            if screen_triangle.faces_eye { -screen_triangle.normal() } else { screen_triangle.normal() };
        let girth = size(b - a) + size(c - a);
        self.at_corners(|corner| {
            let value = normal.dot(corner - a) - deviation * size(normal);
            // Moving the plane's corners shifts it, and tilts it by an angle that the distance multiplies.
            if value.abs() > error_bound * (size(normal) + girth * size(corner - a)) { value } else { 0.0 }
        })
    }

    fn behind_shape(&self, occluder: &Instance<'_>, shape: &Shape, shadow: &mut Vec<DVec3>) -> Option<DVec3> {
        let screen = &self.shared.screen;
        let reach = DVec2::splat(2.0 * CHORD_ERROR);
        let sample = screen.narrowed([self.position - reach, self.position + reach])?;
        // What is behind a point inside a solid is behind its surface, unless some of that is cut away.
        let is_solid = occluder.is_kept_by(&[screen.view.projection.near], shape)
            && occluder.is_kept_by(&occluder.sections, shape);
        let mut behind = None;
        let _ = occluder.tessellate(&sample, shape, false, |patch| {
            let is_before = patch.screen_bounds.depth < self.depths()[1];
            if is_before && (patch.is_fine || !occluder.has_cutouts) {
                // Neighbours of different fineness leave cracks, which a wider margin closes.
                let margin = if patch.is_fine && !patch.is_flat { CHORD_ERROR } else { screen.epsilon };
                let tolerance = OccluderTolerance {
                    margin,
                    deviation: if patch.is_fine || is_solid { 0.0 } else { patch.deviation },
                };
                behind = patch
                    .triangles()
                    .into_iter()
                    .find_map(|corners| self.behind_triangle(occluder, None, corners, tolerance, shadow));
            }
            break_if(behind.is_some())?;
            ControlFlow::Continue(is_before)
        });
        behind
    }
}
