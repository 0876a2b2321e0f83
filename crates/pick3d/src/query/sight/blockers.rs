//! Finding what hides one spot of a subject.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::{Sight, Stage, Subject};
use crate::bvh::STOP;
use crate::intersect::Shape;
use crate::math::magnitude::ROUNDING;
use crate::query::gather::stop_if;
use crate::query::instance::{CHORD_ERROR, Instance};
use crate::view::{Facet, height, widened};
use crate::{Geometry, Ray};

/// One look along a view ray.
pub(super) struct Look<'l> {
    pub(super) stage: &'l Stage<'l>,
    pub(super) corners: &'l [DVec3],
    pub(super) blur: f64,
    /// The object and element that the corners belong to.
    pub(super) owner: Option<(&'l Instance<'l>, Option<u32>)>,
    pub(super) position: DVec2,
    pub(super) spot: Spot<'l>,
}

/// How far a blocking triangle may be from the surface that it stands for.
#[derive(Clone, Copy)]
struct Leeway {
    /// In pixels, across the screen.
    margin: f64,
    /// Outward, in the world.
    bulge: f64,
}

/// Where on the subject a look ends.
pub(super) enum Spot<'l> {
    /// With these weights of its corners.
    Weighted(DVec3),
    /// Wherever this facet is at the look's position.
    On(&'l Facet),
}

impl Sight<'_> {
    /// If the spot of a subject with these weights is hidden, leaves the blocker's outline in `shadow`, and returns
    /// how far each corner is behind the blocker's plane, in any unit.
    pub(super) fn find_blocker(
        &mut self,
        subject: &Subject<'_>,
        position: DVec2,
        weights: DVec3,
    ) -> Option<DVec3> {
        let Subject { instance, place, corners } = *subject;
        let (owner, spot) = (Some((instance, place)), Spot::Weighted(weights));
        self.look(&Look { stage: self.stage, corners, blur: instance.blur, owner, position, spot })
    }

    pub(super) fn look(&mut self, look: &Look<'_>) -> Option<DVec3> {
        const LOOKS_BETWEEN_REPORTS: usize = 4096;
        self.looks += 1;
        if self.looks.is_multiple_of(LOOKS_BETWEEN_REPORTS) {
            self.stage.progress.advance(0);
        }
        let behind = match look.find_own_hole(&mut self.shadow) {
            None if !self.sees_through => self.find_surface(look).or_else(|| self.find_disc(look)),
            hole => hole,
        };
        // A cancelled query finds nothing more hidden, which ends every search at once.
        behind.filter(|_| self.stage.note_shadow())
    }

    fn find_surface(&mut self, look: &Look<'_>) -> Option<DVec3> {
        let Stage { scope, screen, .. } = self.stage;
        let (view, leeway) = (screen.view, Leeway { margin: screen.grain, bulge: 0.0 });
        if let (Some(occluder), Some((place, corners))) = (&self.occluder, self.blocker)
            && !look.is_of(occluder.slot(), Some(place))
            && let Some(behind) =
                look.behind_triangle(occluder, Some(place), corners, leeway, &mut self.shadow)
        {
            return Some(behind);
        }
        self.blocker = None;
        let (start, heading) = screen.view_ray(look.position);
        let ray = Ray::along(view.eye + start, heading);
        let cutoff = (look.depths()[1] - screen.depth(start)).max(0.0) * heading.length();
        let mut behind = None;
        scope.objects_along(&ray, cutoff, &mut |slot| {
            if self.occluder.as_ref().is_none_or(|last| last.slot() != slot) {
                self.occluder = scope.instance(slot, view.eye);
            }
            let Some(occluder) = &self.occluder else { return cutoff };
            match &occluder.asset.geometry {
                Geometry::Mesh(mesh) => {
                    let local = occluder.local_ray(view.eye, start, heading);
                    mesh.elements().trace(&local, cutoff, &mut |place, [a, b, c]| {
                        if behind.is_none() && !look.is_of(slot, Some(place)) {
                            let from_eye = |point| occluder.transform.transform_point3(point);
                            let corners = [from_eye(a), from_eye(b), from_eye(c)];
                            behind = look.behind_triangle(
                                occluder,
                                Some(place),
                                corners,
                                leeway,
                                &mut self.shadow,
                            );
                            self.blocker = behind.map(|_| (place, corners));
                        }
                        if behind.is_some() { STOP } else { cutoff }
                    });
                }
                Geometry::Shape(shape) if !look.is_of(slot, None) => {
                    behind = look.behind_shape(occluder, shape, &mut self.shadow);
                }
                _ => {}
            }
            if behind.is_some() { STOP } else { cutoff }
        });
        behind
    }
}

impl Look<'_> {
    fn is_of(&self, slot: u32, place: Option<u32>) -> bool {
        self.owner.is_some_and(|owner| (owner.0.slot(), owner.1) == (slot, place))
    }

    /// A hole in the subject's own face is subtracted as a shadow is.
    #[inline]
    fn find_own_hole(&self, shadow: &mut Vec<DVec3>) -> Option<DVec3> {
        let (instance, place) = self.owner.filter(|(instance, _)| instance.is_textured)?;
        let element =
            place.zip(instance.simplices()).and_then(|(place, simplices)| instance.simplex(simplices, place));
        let facet =
            Facet::new(&self.stage.screen, element.as_deref().unwrap_or(self.corners).try_into().ok()?)?;
        shadow.clear();
        (!self.stage.is_opaque(instance, place, &facet, self.position, shadow)).then_some(DVec3::ONE)
    }

    /// The least and the greatest of the corners'.
    #[inline]
    pub(super) fn depths(&self) -> [f64; 2] {
        let depths = self.at_corners(|corner| self.stage.screen.depth(corner));
        [depths.min_element(), depths.max_element()]
    }

    /// A missing corner repeats the first.
    #[inline(always)]
    pub(super) fn at_corners(&self, value: impl Fn(DVec3) -> f64) -> DVec3 {
        let first = value(self.corners[0]);
        let other = |index: usize| self.corners.get(index).map_or(first, |&corner| value(corner));
        DVec3::new(first, other(1), other(2))
    }

    /// The values, if they put the spot behind. With none negative that needs no weights, which may be inexact.
    #[inline]
    pub(super) fn if_behind(&self, behind: DVec3) -> Option<DVec3> {
        let at_spot = || match self.spot {
            Spot::Weighted(weights) => behind.dot(weights),
            // The very line that will be subtracted. Any other rounding could leave the spot to be tried for ever.
            Spot::On(facet) => facet.line_of(behind).dot(self.position.extend(1.0)),
        };
        let is_behind = behind.max_element() > 0.0 && (behind.min_element() >= 0.0 || at_spot() > 0.0);
        is_behind.then_some(behind)
    }

    /// A spot within `margin` of the outline is covered. The shadow is wider yet, so that subtracting it takes the
    /// spot away for certain, and leaves no sliver between neighbours.
    fn behind_triangle(
        &self,
        occluder: &Instance<'_>,
        place: Option<u32>,
        corners: [DVec3; 3],
        Leeway { margin, bulge }: Leeway,
        shadow: &mut Vec<DVec3>,
    ) -> Option<DVec3> {
        // The faces round a vertex are all on its view ray, and none can hide it.
        if matches!(self.corners, [point] if corners.contains(point)) {
            return None;
        }
        let screen = &self.stage.screen;
        let facet = Facet::new(screen, corners).filter(|facet| !occluder.culls_facet(facet))?;
        let covers = |line: DVec3, margin| widened(line, margin).dot(self.position.extend(1.0)) >= 0.0;
        if !facet.edges.iter().all(|&edge| covers(edge, margin)) {
            return None;
        }
        // A view ray meets the surface within this distance: before the triangle at the front, and after it at the back.
        let slide = if bulge > 0.0 { bulge / screen.least_cosine(&facet) } else { 0.0 };
        let beyond = if facet.faces_eye == occluder.is_mirrored { [bulge, slide] } else { [0.0; 2] };
        let behind = self.if_behind(self.behind_plane(&facet, occluder.blur + self.blur, beyond))?;
        shadow.clear();
        shadow.extend(facet.edges.map(|edge| widened(edge, margin + screen.grain)));
        for plane in screen.cuts(&occluder.sections) {
            let heights = DVec3::from_array(corners.map(|corner| height(plane, corner)))
                - slide * plane.truncate().abs().element_sum();
            if heights.min_element() < 0.0 {
                let line = facet.line_of(heights);
                if !covers(line, screen.grain) {
                    return None;
                }
                shadow.push(widened(line, 2.0 * screen.grain));
            }
        }
        (!occluder.is_textured || self.stage.is_opaque(occluder, place, &facet, self.position, shadow))
            .then_some(behind)
    }

    /// A corner that rounding could put on either side counts as on the plane, so coincident faces hide nothing.
    #[inline]
    fn behind_plane(&self, facet: &Facet, blur: f64, [bulge, slide]: [f64; 2]) -> DVec3 {
        let [a, b, c] = facet.corners;
        // A plane's tile reaches far beyond its instance's blur.
        let blur = blur + ROUNDING * a.abs().max(self.corners[0].abs()).max_element();
        let deepest =
            DVec3::from_array(facet.corners.map(|corner| self.stage.screen.depth(corner))).max_element();
        if self.depths()[0] > deepest + 2.0 * blur + slide {
            return DVec3::ONE;
        }
        let size = |vector: DVec3| vector.abs().element_sum();
        let normal = if facet.faces_eye { -facet.normal() } else { facet.normal() };
        let girth = size(b - a) + size(c - a);
        self.at_corners(|corner| {
            let value = normal.dot(corner - a) - bulge * size(normal);
            // Moving the plane's corners shifts it, and tilts it by an angle that the distance multiplies.
            if value.abs() > blur * (size(normal) + girth * size(corner - a)) { value } else { 0.0 }
        })
    }

    fn behind_shape(&self, occluder: &Instance<'_>, shape: &Shape, shadow: &mut Vec<DVec3>) -> Option<DVec3> {
        let screen = &self.stage.screen;
        let reach = DVec2::splat(2.0 * CHORD_ERROR);
        let spot = screen.narrowed([self.position - reach, self.position + reach])?;
        // What is behind a point inside a solid is behind its surface, unless some of that is cut away.
        let is_solid = occluder.is_kept_by(&[screen.view.projection.near], shape)
            && occluder.is_kept_by(&occluder.sections, shape);
        let mut behind = None;
        let _ = occluder.tiles(&spot, shape, false, |tile| {
            let is_before = tile.footprint.depth < self.depths()[1];
            if is_before && (tile.is_fine || !occluder.is_textured) {
                // Neighbours of different fineness leave cracks, which a wider margin closes.
                let margin = if tile.is_fine && !tile.is_flat { CHORD_ERROR } else { screen.grain };
                let leeway =
                    Leeway { margin, bulge: if tile.is_fine || is_solid { 0.0 } else { tile.bulge } };
                behind = tile
                    .triangles()
                    .into_iter()
                    .find_map(|corners| self.behind_triangle(occluder, None, corners, leeway, shadow));
            }
            stop_if(behind.is_some())?;
            ControlFlow::Continue(is_before)
        });
        behind
    }
}
