//! An object as the queries other than rays meet it.

use std::ops::ControlFlow;

use glam::{DAffine3, DMat3, DVec3, DVec4};

use super::context::QueryContext;
use super::options::Cull;
use crate::geometry::{PrimCorners, Primitives, TessPatch};
use crate::intersect::{Ray, Shape};
use crate::math::{ROUNDING, clipped, greatest_stretch, plane_distance, unit};
use crate::scene::{BoundedGeometry, InstanceRecord};
use crate::screen::{RoundedHull, Screen, ScreenBounds, ScreenTriangle};

/// Curved outlines are followed to 0.005 pixels, of which this much goes to chords.
pub(crate) const CHORD_ERROR: f64 = 0.0015;

/// Its points are measured from an origin of the query's choosing, such as the eye, so that nothing large is rounded.
pub(crate) struct Instance<'a> {
    pub(crate) record: &'a InstanceRecord,
    pub(crate) bounded: &'a BoundedGeometry,
    /// From the geometry's space to the world, less the origin.
    pub(crate) transform: DAffine3,
    /// The planes that cut it, over the world less the origin.
    pub(crate) sections: Vec<DVec4>,
    /// How far rounding can have moved any of its points.
    pub(crate) error_bound: f64,
    pub(crate) is_mirrored: bool,
    /// Whether a cut-out or the caller's test may make holes in it.
    pub(crate) has_cutouts: bool,
    pub(crate) cull: Cull,
    /// How far from the origin the scene reaches.
    horizon: f64,
}

/// A quadrilateral of a shape, as the screen shows it.
pub(crate) struct ScreenPatch {
    corners: [DVec3; 4],
    pub(crate) screen_bounds: ScreenBounds,
    /// It is as good as the surface itself.
    pub(crate) is_fine: bool,
    pub(crate) is_flat: bool,
    /// How far the surface may be from it.
    pub(crate) deviation: f64,
}

impl ScreenPatch {
    pub(crate) fn triangles(&self) -> [[DVec3; 3]; 2] {
        let [a, b, c, d] = self.corners;
        [[a, b, c], [a, c, d]]
    }

    /// Its corners, moved out far enough to close the cracks between patches of different fineness.
    pub(crate) fn overlapping(&self) -> [DVec3; 4] {
        let centre = self.corners.iter().sum::<DVec3>() / 4.0;
        self.corners.map(|corner| corner + unit(corner - centre).unwrap_or_default() * self.deviation)
    }
}

impl<'a> QueryContext<'a> {
    /// `None` if the query does not see the object, or it has no geometry.
    pub(crate) fn instance(&self, slot: u32, origin: DVec3) -> Option<Instance<'a>> {
        let record = &self.tlas.records[slot as usize];
        let bounded = self.sees(record).then(|| self.tlas.bounded(self.scene, slot))??;
        let mut transform = self.tlas.geometry_to_world(slot);
        let reach = bounded.bounds.map_or(DVec3::ZERO, |bounds| bounds.min.abs().max(bounds.max.abs()));
        let magnitude = transform.matrix3.abs() * reach + transform.translation.abs() + origin.abs();
        let error_bound = ROUNDING * magnitude.max_element();
        transform.translation -= origin;
        Some(Instance {
            record,
            bounded,
            transform,
            sections: self.sections(record, origin, error_bound).collect(),
            has_cutouts: self.accept.is_some()
                || record.has_hit_filter() && self.scene.cutout(slot).is_some(),
            error_bound,
            is_mirrored: transform.matrix3.determinant() < 0.0,
            cull: self.cull_of(record),
            horizon: self.tlas.tree.frame.reach_from(origin),
        })
    }
}

impl<'a> Instance<'a> {
    pub(crate) fn slot(&self) -> u32 {
        self.record.id.0.slot
    }

    pub(crate) fn primitives(&self) -> Option<Primitives<'a>> {
        self.bounded.geometry.primitives()
    }

    /// A ray that starts at `origin + start`, in the geometry's space, without rounding that sum.
    #[inline]
    pub(crate) fn local_ray(&self, origin: DVec3, start: DVec3, dir: DVec3) -> Ray {
        let world_to_object = &self.record.world_to_object;
        Ray {
            origin: world_to_object.offset_to_object(origin, start),
            ..Ray::along(start, dir).in_space_of(world_to_object)
        }
    }

    /// An element, unless it is not finite.
    #[inline(always)]
    pub(crate) fn prim_corners(&self, primitives: Primitives<'_>, prim_index: u32) -> Option<PrimCorners> {
        Some(primitives.prim_corners(prim_index).transformed(&self.transform)).filter(PrimCorners::is_finite)
    }

    /// Whether an element is a triangle that is culled. One that is seen edge-on is not.
    #[inline]
    pub(crate) fn culls(&self, screen: &Screen<'_>, corners: &[DVec3]) -> bool {
        self.cull != Cull::None
            && corners
                .try_into()
                .ok()
                .and_then(|corners| ScreenTriangle::new(screen, corners))
                .is_some_and(|screen_triangle| self.culls_triangle(&screen_triangle))
    }

    #[inline]
    pub(crate) fn culls_triangle(&self, screen_triangle: &ScreenTriangle) -> bool {
        self.cull == Cull::Back && screen_triangle.faces_eye == self.is_mirrored
    }

    /// A unit vector.
    pub(crate) fn front_normal(&self, screen_triangle: &ScreenTriangle) -> DVec3 {
        // Adding zero turns -0 into 0.
        unit(screen_triangle.normal()).unwrap_or_default() * if self.is_mirrored { -1.0 } else { 1.0 } + 0.0
    }

    /// Shows `visit` the patches of a shape that may be on the screen, coarse ones first. It says whether to go on to
    /// the finer ones within each.
    ///
    /// Patches lie inside the shape or, if `outer`, outside it, so that equal shapes do not hide each other.
    pub(crate) fn tessellate(
        &self,
        screen: &Screen<'_>,
        shape: &Shape,
        outer: bool,
        visit: impl FnMut(&ScreenPatch) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        self.tessellate_within(
            &screen.limits(&self.sections).collect::<Vec<_>>(),
            screen,
            shape,
            outer,
            visit,
        )
    }

    /// The same for the patches that these planes keep some of, wherever they appear.
    pub(crate) fn tessellate_within(
        &self,
        planes: &[DVec4],
        screen: &Screen<'_>,
        shape: &Shape,
        outer: bool,
        visit: impl FnMut(&ScreenPatch) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        self.tessellate_ranked(planes, screen, shape, outer, |_| 0.0, visit)
    }

    /// The same, going on first within the patches of the lowest rank.
    pub(crate) fn tessellate_ranked(
        &self,
        planes: &[DVec4],
        screen: &Screen<'_>,
        shape: &Shape,
        outer: bool,
        rank: impl Fn(&ScreenBounds) -> f64,
        mut visit: impl FnMut(&ScreenPatch) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        let stretch = greatest_stretch(self.transform.matrix3);
        let showing = self.share_that_shows(stretch);
        let pixel_size = screen.pixel_size();
        let reach = |corner| screen.point(corner, 0.0).length();
        let [min, max] = Screen::of(screen.view).window;
        let tess_patches = self.tess_patches(shape, screen.view.eye, reach(min).max(reach(max)));
        let mut pending: Vec<_> = tess_patches.into_iter().map(|patch| (0.0, patch)).collect();
        while let Some((_, patch)) = pending.pop() {
            let corners = patch.corners(outer).map(|corner| self.transform.transform_point3(corner));
            let whole_deviation = patch.deviation() * stretch;
            let (hull, deviation) = (
                RoundedHull { points: corners, radius: whole_deviation + self.error_bound },
                whole_deviation * showing,
            );
            if !planes.iter().all(|&plane| hull.plane_distances(plane).1 >= 0.0) {
                continue;
            }
            let screen_bounds = screen.screen_bounds(&hull, &self.sections);
            let is_close = || {
                // A long patch may pass behind the eye however thin it is, so only what is kept of it counts.
                let kept = || {
                    clipped(&corners, planes.iter().copied()).into_iter().map(|corner| screen.depth(corner))
                };
                let depth =
                    if screen_bounds.is_whole { Some(screen_bounds.depth) } else { kept().reduce(f64::min) };
                depth.is_some_and(|depth| deviation <= CHORD_ERROR * pixel_size(depth))
            };
            let halves = patch.halves().filter(|_| deviation > self.error_bound && !is_close());
            let is_flat = matches!(patch, TessPatch::Flat(_));
            if visit(&ScreenPatch { corners, screen_bounds, is_fine: halves.is_none(), is_flat, deviation })?
            {
                let rank = rank(&screen_bounds);
                let prim_index = pending.partition_point(|&(other, _)| other >= rank);
                pending.splice(prim_index..prim_index, halves.into_iter().flatten().map(|half| (rank, half)));
            }
        }
        ControlFlow::Continue(())
    }

    /// Of a patch's bulge: all of it, unless the transform makes a needle. Most then lies along the surface, and
    /// following it would take countless patches.
    fn share_that_shows(&self, greatest: f64) -> f64 {
        const SLENDEREST: f64 = 1e3;
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.transform.matrix3 / greatest;
        let second_share = greatest_stretch(DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)));
        (SLENDEREST * second_share).min(1.0)
    }

    /// Whether it is certain that the planes keep all of a shape.
    pub(crate) fn is_kept_by(&self, planes: &[DVec4], shape: &Shape) -> bool {
        let keeps = |plane: DVec4| {
            let lowest = shape.support(-self.transform.matrix3.transpose_mul_vec3(plane.truncate()));
            lowest.is_some_and(|point| plane_distance(plane, self.transform.transform_point3(point)) >= 0.0)
        };
        planes.iter().copied().all(keeps)
    }

    /// The whole of a shape, for a query at the world point `origin` that itself reaches this far.
    pub(crate) fn tess_patches(&self, shape: &Shape, origin: DVec3, reach: f64) -> Vec<TessPatch> {
        // A plane that ends this much farther away than anything else ends within a chord's error of its horizon.
        const FARTHER: f64 = 1e6;
        let Shape::Plane(plane) = shape else { return TessPatch::all_of(shape, DVec3::ZERO, 0.0) };
        let world_to_object = &self.record.world_to_object;
        let focus = world_to_object.point_to_object(origin);
        let altitude = (focus - DVec3::from(plane.origin())).dot(plane.normal().into()).abs();
        TessPatch::all_of(
            shape,
            focus,
            FARTHER * (altitude + (reach + self.horizon) * world_to_object.greatest_stretch()),
        )
    }
}
