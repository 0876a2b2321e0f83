//! What lets a query through a surface: sections, cut-outs and the caller's own test. Rays and visibility both ask here.

use glam::{DVec3, DVec4};

use super::options::Scope;
use super::{Hit, Outcome};
use crate::Triangle;
use crate::cutout::Stencil;
use crate::math::magnitude::ROUNDING;
use crate::scene::Placed;
use crate::view::height;

impl<'a> Scope<'a> {
    /// The planes that cut an object, over the world less `origin`. Each keeps what rounding could put on it, in
    /// points that are off by `blur`.
    #[inline]
    pub(super) fn sections(
        &self,
        placed: &Placed,
        origin: DVec3,
        blur: f64,
    ) -> impl Iterator<Item = DVec4> + use<'a> {
        let own = if placed.has_holes { self.scene.own_sections(placed.id.0.slot) } else { &[] };
        self.scene.sections().iter().chain(own).map(move |plane| {
            let (normal, point) = (DVec3::from(plane.normal()), DVec3::from(plane.origin()));
            normal.extend(
                normal.dot(origin - point) + blur + ROUNDING * normal.abs().dot(point.abs() + origin.abs()),
            )
        })
    }

    /// The mask of one of an object's triangles, if it has one.
    #[inline]
    pub(super) fn stencil(
        &self,
        placed: &Placed,
        triangle: impl FnOnce() -> Option<Triangle>,
    ) -> Option<Stencil<'a>> {
        placed.has_holes.then(|| self.scene.cutout(placed.id.0.slot))??.stencil(triangle()?)
    }

    /// Whether anything but culling could let a ray through the object.
    #[inline]
    pub(super) fn may_have_holes(&self, placed: &Placed) -> bool {
        placed.has_holes || self.accept.is_some() || !self.scene.sections().is_empty()
    }

    /// Why a ray passes through this spot, if it does.
    #[inline(never)]
    pub(super) fn hole_at(&self, placed: &Placed, hit: &Hit) -> Option<Outcome> {
        let triangle = || hit.face.zip(hit.vertices).map(|(face, vertices)| Triangle { face, vertices });
        let is_clear = |(stencil, weights): (Stencil<'_>, [f64; 3])| !stencil.block(weights.into()).is_opaque;
        if self
            .sections(placed, hit.point.into(), ROUNDING * hit.distance)
            .any(|plane| height(plane, DVec3::ZERO) < 0.0)
        {
            Some(Outcome::Sectioned)
        } else if self.stencil(placed, triangle).zip(hit.barycentric).is_some_and(is_clear)
            || self.accept.is_some_and(|accepts| !accepts(hit))
        {
            Some(Outcome::CutOut)
        } else {
            None
        }
    }
}
