//! Analytic shapes as quadrilaterals on the screen.

use std::ops::ControlFlow;

use glam::{DMat3, DVec3, DVec4};

use super::instance::Instance;
use crate::base::count_visits;
use crate::geometry::TessPatch;
use crate::intersect::Shape;
use crate::math::{clipped, greatest_stretch, unit};
use crate::screen::{Screen, ScreenBounds};

/// Curved outlines are followed to 0.005 pixels, of which this much goes to chords.
pub(crate) const CHORD_ERROR: f64 = 0.0015;

/// A quadrilateral of a shape, as the screen shows it.
pub(crate) struct ScreenPatch {
    corners: [DVec3; 4],
    pub(crate) screen_bounds: ScreenBounds,
    /// It is as good as the surface itself.
    pub(crate) is_fine: bool,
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

impl Instance<'_> {
    /// A flat shape exactly, or a few hundred triangles inside a curved one.
    pub(crate) fn coarse_triangles(&self, screen: &Screen<'_>, shape: &Shape) -> Vec<[DVec3; 3]> {
        const HALVINGS: usize = 4;
        let mut patches = self.patches_on(screen, shape);
        for _ in 0..if shape.is_curved() { HALVINGS } else { 0 } {
            patches = patches.iter().filter_map(TessPatch::halves).flatten().collect();
        }
        let quads =
            patches.iter().map(|patch| patch.corners().map(|corner| self.transform.transform_point3(corner)));
        quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
    }

    fn patches_on(&self, screen: &Screen<'_>, shape: &Shape) -> Vec<TessPatch> {
        let [min, max] = Screen::of(screen.view).window.map(|corner| screen.point(corner, 0.0).length());
        self.tess_patches(shape, screen.view.eye, min.max(max))
    }

    /// Shows `visit` the patches of a shape that may be on the screen, coarse ones first. It says whether to go on to
    /// the finer ones within each.
    pub(crate) fn tessellate(
        &self,
        screen: &Screen<'_>,
        shape: &Shape,
        visit: impl FnMut(&ScreenPatch) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        self.tessellate_within(&screen.limits(&self.sections).collect::<Vec<_>>(), screen, shape, visit)
    }

    /// The same for the patches that these planes keep some of, wherever they appear.
    pub(crate) fn tessellate_within(
        &self,
        planes: &[DVec4],
        screen: &Screen<'_>,
        shape: &Shape,
        mut visit: impl FnMut(&ScreenPatch) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        let stretch = greatest_stretch(self.transform.matrix3);
        let (showing, pixel_size) = (self.share_that_shows(stretch), screen.pixel_size());
        let near = screen.depth(screen.near_point());
        let mut pending = self.patches_on(screen, shape);
        while let Some(patch) = pending.pop() {
            count_visits(1);
            let corners = patch.corners().map(|corner| self.transform.transform_point3(corner));
            let (radius, deviation) =
                (patch.deviation() * stretch + self.error_bound, patch.deviation() * stretch * showing);
            // A long patch may pass behind the eye however thin it is, so only what may be kept of it counts.
            let kept = clipped(
                &corners,
                planes.iter().map(|plane| plane.with_w(plane.w + radius * plane.truncate().length())),
            );
            if kept.is_empty() {
                continue;
            }
            let screen_bounds = screen.screen_bounds(&kept, radius, &self.sections);
            let nearest = kept
                .iter()
                .map(|&corner| screen.depth(corner) - deviation)
                .fold(f64::INFINITY, f64::min)
                .max(near);
            let halves = patch
                .halves()
                .filter(|_| deviation > self.error_bound && deviation > CHORD_ERROR * pixel_size(nearest));
            if visit(&ScreenPatch { corners, screen_bounds, is_fine: halves.is_none(), deviation })? {
                pending.extend(halves.into_iter().flatten());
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
