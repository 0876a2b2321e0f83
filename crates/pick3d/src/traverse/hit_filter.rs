//! The hit filter, which lets a query through a surface: sections, hidden groups, cut-outs and the caller's own test.
//! Rays and visibility both ask here.

use glam::{DVec3, DVec4};

use super::context::QueryContext;
use super::hit::Hit;
use crate::geometry::{Triangle, TriangleMask};
use crate::math::{ROUNDING, plane_distance};
use crate::scene::{InstanceRecord, ObjectRef};

impl<'a> QueryContext<'a> {
    /// The planes that cut an object, over the world less `origin`. Each keeps what rounding could put on it, in
    /// points that are off by `error_bound`.
    #[inline]
    pub(crate) fn sections(
        &self,
        record: &InstanceRecord,
        origin: DVec3,
        error_bound: f64,
    ) -> impl Iterator<Item = DVec4> + use<'a> {
        let own = if record.has_hit_filter() { self.scene.own_sections(record.id.0.slot) } else { &[] };
        let shared = if record.section().is_none() { self.scene.sections() } else { &[] };
        shared.iter().chain(own).map(move |plane| {
            let (equation, rounding) = plane.over(origin);
            equation.with_w(equation.w + error_bound + rounding)
        })
    }

    /// The mask of one of an object's triangles, if it has one.
    #[inline]
    pub(crate) fn triangle_mask(
        &self,
        record: &InstanceRecord,
        triangle: impl FnOnce() -> Option<Triangle>,
    ) -> Option<TriangleMask<'a>> {
        record.has_hit_filter().then(|| self.scene.cutout(record.id.0.slot))??.triangle_mask(triangle()?)
    }

    /// Whether a solid of an object holds a point of the world, on the kept side of the sections. The surface counts as
    /// inside.
    pub(crate) fn object_contains(&self, slot: u32, point: DVec3) -> bool {
        let record = self.record(slot);
        let is_kept = || self.sections(record, point, 0.0).all(|plane| plane.w >= 0.0);
        let (object, local) =
            (ObjectRef { scene: self.scene, slot }, record.world_to_object.point_to_object(point));
        self.sees(record)
            && is_kept()
            && self.tlas.bounded(self.scene, slot).is_some_and(|bounded| {
                bounded.geometry.contains(local, &|group| object.is_group_hidden(group))
            })
    }

    /// Whether a triangle is in a group that its object hides. This is asked first, since it needs no hit.
    #[inline]
    pub(crate) fn hides_prim(&self, record: &InstanceRecord, prim_index: u32) -> bool {
        self.tlas.hidden_prims(self.scene, record).is_some_and(|hidden| hidden.contains(prim_index))
    }

    /// Whether anything but culling and hidden groups could let a ray through the object.
    #[inline]
    pub(crate) fn may_filter_hits(&self, record: &InstanceRecord) -> bool {
        record.has_hit_filter()
            || self.accept.is_some()
            || self.element_filter.is_some()
            || !self.scene.sections().is_empty()
    }

    /// Why a ray passes through this point, if it does.
    #[inline(never)]
    pub(crate) fn rejection(&self, record: &InstanceRecord, hit: &Hit) -> Option<Outcome> {
        let triangle = || hit.face.zip(hit.vertices).map(|(face, vertices)| Triangle { face, vertices });
        let is_clear = |(triangle_mask, weights): (TriangleMask<'_>, [f64; 3])| {
            !triangle_mask.block(weights.into()).is_opaque
        };
        if self
            .sections(record, hit.point.into(), ROUNDING * hit.distance)
            .any(|plane| plane_distance(plane, DVec3::ZERO) < 0.0)
        {
            Some(Outcome::Sectioned)
        } else if self.element_filter.zip(hit.face).is_some_and(|(keeps, face)| {
            !keeps(ObjectRef { scene: self.scene, slot: record.id.0.slot }, face)
        }) {
            Some(Outcome::Filtered)
        } else if self.triangle_mask(record, triangle).zip(hit.barycentric).is_some_and(is_clear)
            || self.accept.is_some_and(|accepts| !accepts(hit))
        {
            Some(Outcome::CutOut)
        } else {
            None
        }
    }
}

/// What became of an object that passed the bounds test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It is the answer.
    Hit,
    /// The ray crosses it, but another object comes first.
    Behind,
    /// The ray meets only its back faces, which are culled.
    Culled,
    /// The ray meets only parts of it that a section plane cuts away.
    Sectioned,
    /// The ray passes through a cut-out texel, or a point that the query does not accept.
    CutOut,
    /// The ray crosses it, but it is not selectable. It hides what is behind it.
    Locked,
    /// The ray passes through its bounds and touches nothing.
    Missed,
    /// It is hidden, a ghost, or left out by the query's layers, subtree or filters; or the ray meets only hidden groups.
    Filtered,
}
