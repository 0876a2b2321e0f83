//! An object as the queries other than rays meet it.

use std::ops::ControlFlow;

use glam::{DAffine3, DMat3, DVec3, DVec4};

use super::Cull;
use super::options::Scope;
use crate::Ray;
use crate::geometry::{Panel, Simplex, Simplices};
use crate::intersect::Shape;
use crate::math::magnitude::{ROUNDING, greatest_stretch, unit};
use crate::scene::{Asset, Placed};
use crate::view::{Facet, Footprint, Hull, Screen, clipped, height};

/// Curved outlines are followed to 0.005 pixels, of which this much goes to chords.
pub(crate) const CHORD_ERROR: f64 = 0.0015;

/// Its points are measured from an origin of the query's choosing, such as the eye, so that nothing large is rounded.
pub(crate) struct Instance<'a> {
    pub(crate) placed: &'a Placed,
    pub(crate) asset: &'a Asset,
    /// From the asset's space to the world, less the origin.
    pub(crate) transform: DAffine3,
    /// The planes that cut it, over the world less the origin.
    pub(crate) sections: Vec<DVec4>,
    /// How far rounding can have moved any of its points.
    pub(crate) blur: f64,
    pub(crate) is_mirrored: bool,
    /// Whether a cut-out or the caller's test may make holes in it.
    pub(crate) is_textured: bool,
    pub(crate) cull: Cull,
    /// How far from the origin the scene reaches.
    horizon: f64,
}

/// A quadrilateral of a shape, as the screen shows it.
pub(crate) struct Tile {
    corners: [DVec3; 4],
    pub(crate) footprint: Footprint,
    /// It is as good as the surface itself.
    pub(crate) is_fine: bool,
    pub(crate) is_flat: bool,
    /// How far the surface may be from it.
    pub(crate) bulge: f64,
}

impl Tile {
    pub(crate) fn triangles(&self) -> [[DVec3; 3]; 2] {
        let [a, b, c, d] = self.corners;
        [[a, b, c], [a, c, d]]
    }

    /// Its corners, moved out far enough to close the cracks between tiles of different fineness.
    pub(crate) fn overlapping(&self) -> [DVec3; 4] {
        let centre = self.corners.iter().sum::<DVec3>() / 4.0;
        self.corners.map(|corner| corner + unit(corner - centre).unwrap_or_default() * self.bulge)
    }
}

impl<'a> Scope<'a> {
    /// `None` if the query does not see the object, or it has no geometry.
    pub(crate) fn instance(&self, slot: u32, origin: DVec3) -> Option<Instance<'a>> {
        let placed = &self.index.placed[slot as usize];
        let asset = self.sees(placed).then(|| self.index.asset(self.scene, slot))??;
        let mut transform = self.index.asset_to_world(slot);
        let reach = asset.bounds.map_or(DVec3::ZERO, |bounds| bounds.min.abs().max(bounds.max.abs()));
        let magnitude = transform.matrix3.abs() * reach + transform.translation.abs() + origin.abs();
        let blur = ROUNDING * magnitude.max_element();
        transform.translation -= origin;
        Some(Instance {
            placed,
            asset,
            transform,
            sections: self.sections(placed, origin, blur).collect(),
            is_textured: self.accept.is_some() || placed.has_holes && self.scene.cutout(slot).is_some(),
            blur,
            is_mirrored: transform.matrix3.determinant() < 0.0,
            cull: self.cull_of(placed),
            horizon: self.index.tree.frame.reach_from(origin),
        })
    }
}

impl<'a> Instance<'a> {
    pub(crate) fn slot(&self) -> u32 {
        self.placed.id.0.slot
    }

    pub(crate) fn simplices(&self) -> Option<Simplices<'a>> {
        self.asset.geometry.simplices()
    }

    /// A ray that starts at `origin + start`, in the asset's space, without rounding that sum.
    #[inline]
    pub(crate) fn local_ray(&self, origin: DVec3, start: DVec3, heading: DVec3) -> Ray {
        let placement = &self.placed.placement;
        Ray {
            origin: placement.offset_to_object(origin, start),
            ..Ray::along(start, heading).in_space_of(placement)
        }
    }

    /// An element, unless it is not finite.
    #[inline(always)]
    pub(crate) fn simplex(&self, simplices: Simplices<'_>, place: u32) -> Option<Simplex> {
        Some(simplices.simplex(place).transformed(&self.transform)).filter(Simplex::is_finite)
    }

    /// Whether an element is a triangle that is culled. One that is seen edge-on is not.
    #[inline]
    pub(crate) fn culls(&self, screen: &Screen<'_>, corners: &[DVec3]) -> bool {
        self.cull != Cull::None
            && corners
                .try_into()
                .ok()
                .and_then(|corners| Facet::new(screen, corners))
                .is_some_and(|facet| self.culls_facet(&facet))
    }

    #[inline]
    pub(crate) fn culls_facet(&self, facet: &Facet) -> bool {
        self.cull == Cull::Back && facet.faces_eye == self.is_mirrored
    }

    /// A unit vector.
    pub(crate) fn front_normal(&self, facet: &Facet) -> DVec3 {
        // Adding zero turns -0 into 0.
        unit(facet.normal()).unwrap_or_default() * if self.is_mirrored { -1.0 } else { 1.0 } + 0.0
    }

    /// Shows `visit` the tiles of a shape that may be on the screen, coarse ones first. It says whether to go on to
    /// the finer ones within each.
    ///
    /// Tiles lie inside the shape or, if `outer`, outside it, so that equal shapes do not hide each other.
    pub(crate) fn tiles(
        &self,
        screen: &Screen<'_>,
        shape: &Shape,
        outer: bool,
        visit: impl FnMut(&Tile) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        self.tiles_within(&screen.limits(&self.sections).collect::<Vec<_>>(), screen, shape, outer, visit)
    }

    /// The same for the tiles that these planes keep some of, wherever they appear.
    pub(crate) fn tiles_within(
        &self,
        planes: &[DVec4],
        screen: &Screen<'_>,
        shape: &Shape,
        outer: bool,
        visit: impl FnMut(&Tile) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        self.ranked_tiles(planes, screen, shape, outer, |_| 0.0, visit)
    }

    /// The same, going on first within the tiles of the lowest rank.
    pub(crate) fn ranked_tiles(
        &self,
        planes: &[DVec4],
        screen: &Screen<'_>,
        shape: &Shape,
        outer: bool,
        rank: impl Fn(&Footprint) -> f64,
        mut visit: impl FnMut(&Tile) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        let stretch = greatest_stretch(self.transform.matrix3);
        let showing = self.share_that_shows(stretch);
        let pixel_size = screen.pixel_size();
        let reach = |corner| screen.point(corner, 0.0).length();
        let [min, max] = Screen::of(screen.view).window;
        let panels = self.panels(shape, screen.view.eye, reach(min).max(reach(max)));
        let mut pending: Vec<_> = panels.into_iter().map(|panel| (0.0, panel)).collect();
        while let Some((_, panel)) = pending.pop() {
            let corners = panel.corners(outer).map(|corner| self.transform.transform_point3(corner));
            let whole_bulge = panel.bulge() * stretch;
            let (hull, bulge) =
                (Hull { points: corners, radius: whole_bulge + self.blur }, whole_bulge * showing);
            if !planes.iter().all(|&plane| hull.heights(plane).1 >= 0.0) {
                continue;
            }
            let footprint = screen.footprint(&hull, &self.sections);
            let is_close = || {
                // A long tile may pass behind the eye however thin it is, so only what is kept of it counts.
                let kept = || {
                    clipped(&corners, planes.iter().copied()).into_iter().map(|corner| screen.depth(corner))
                };
                let depth = if footprint.is_whole { Some(footprint.depth) } else { kept().reduce(f64::min) };
                depth.is_some_and(|depth| bulge <= CHORD_ERROR * pixel_size(depth))
            };
            let halves = panel.halves().filter(|_| bulge > self.blur && !is_close());
            let is_flat = matches!(panel, Panel::Flat(_));
            if visit(&Tile { corners, footprint, is_fine: halves.is_none(), is_flat, bulge })? {
                let rank = rank(&footprint);
                let place = pending.partition_point(|&(other, _)| other >= rank);
                pending.splice(place..place, halves.into_iter().flatten().map(|half| (rank, half)));
            }
        }
        ControlFlow::Continue(())
    }

    /// Of a tile's bulge: all of it, unless the transform makes a needle. Most then lies along the surface, and
    /// following it would take countless tiles.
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
            lowest.is_some_and(|point| height(plane, self.transform.transform_point3(point)) >= 0.0)
        };
        planes.iter().copied().all(keeps)
    }

    /// The whole of a shape, for a query at the world point `origin` that itself reaches this far.
    pub(crate) fn panels(&self, shape: &Shape, origin: DVec3, reach: f64) -> Vec<Panel> {
        // A plane that ends this much farther away than anything else ends within a chord's error of its horizon.
        const FARTHER: f64 = 1e6;
        let Shape::Plane(plane) = shape else { return Panel::all_of(shape, DVec3::ZERO, 0.0) };
        let placement = &self.placed.placement;
        let focus = placement.point_to_object(origin);
        let altitude = (focus - DVec3::from(plane.origin())).dot(plane.normal().into()).abs();
        Panel::all_of(
            shape,
            focus,
            FARTHER * (altitude + (reach + self.horizon) * placement.greatest_stretch()),
        )
    }
}
