//! An object as the queries other than rays meet it.

use std::ops::Range;

use glam::{BVec3, DAffine3, DVec2, DVec3, DVec4};

use super::context::{ElementFilter, QueryContext};
use super::hit::Hit;
use super::options::Cull;
use crate::base::{BitSet, set_bits};
use crate::geometry::{PrimCorners, Primitives};
use crate::intersect::{Ray, Shape, Side};
use crate::math::{Bounds, ROUNDING, extremes, greatest_stretch, plane_distance, unit};
use crate::scene::{BoundedGeometry, InstanceRecord, ObjectRef, Role};
use crate::screen::{Screen, ScreenRect, ScreenTriangle};

/// Its points are measured from an origin of the query's choosing, such as the eye, so that nothing large is rounded.
pub(crate) struct Instance<'a> {
    slot: u32,
    pub(crate) record: &'a InstanceRecord,
    pub(crate) bounded: &'a BoundedGeometry,
    /// From the geometry's space to the world, less the origin.
    pub(crate) transform: DAffine3,
    /// The planes that cut it, over the world less the origin.
    pub(crate) sections: Vec<DVec4>,
    /// How far rounding can have moved any of its points.
    pub(crate) error_bound: f64,
    /// Along each axis, how far any of its vertices may be from where it was meant to be.
    pub(crate) precision: DVec3,
    element_filter: Option<(ElementFilter<'a>, ObjectRef<'a>)>,
    /// The prim indices of its hidden groups.
    hidden_prims: Option<&'a BitSet>,
    pub(crate) is_mirrored: bool,
    /// Whether a cut-out or the caller's test may make holes in it.
    pub(crate) has_cutouts: bool,
    pub(crate) cull: Cull,
    /// How far from the origin the scene reaches.
    pub(super) horizon: f64,
}

impl<'a> QueryContext<'a> {
    /// `None` if the query does not see the object, or it has no geometry.
    #[inline]
    pub(crate) fn instance(&self, slot: u32, origin: DVec3) -> Option<Instance<'a>> {
        let record = self.record(slot);
        let bounded = self.sees(record).then(|| self.tlas.bounded_of(self.scene, slot, record))??;
        let mut transform = self.geometry_to_world(slot);
        let reach = bounded.reach();
        let magnitude = transform.matrix3.abs() * reach + transform.translation.abs() + origin.abs();
        let error_bound = ROUNDING * magnitude.max_element();
        transform.translation -= origin;
        let has_elements =
            bounded.geometry.face_count() > 0 || !bounded.geometry.is_surface() && record.section().is_none();
        let may_be_cut = record.has_hit_filter() || !self.scene.sections().is_empty();
        Some(Instance {
            slot,
            precision: bounded.geometry.precision_within(&transform.matrix3, reach),
            element_filter: self
                .element_filter
                .filter(|_| has_elements)
                .map(|keeps| (keeps, ObjectRef { scene: self.scene, slot })),
            hidden_prims: self.tlas.hidden_prims(self.scene, record),
            record,
            bounded,
            transform,
            sections: if may_be_cut {
                self.sections(record, origin, error_bound).collect()
            } else {
                Vec::new()
            },
            has_cutouts: self.accept.is_some()
                || record.has_hit_filter() && self.scene.cutout(slot).is_some(),
            error_bound,
            is_mirrored: transform.matrix3.determinant() < 0.0,
            cull: self.cull_of(record),
            horizon: self.tlas.reach_from(origin),
        })
    }
}

impl<'a> Instance<'a> {
    #[inline]
    pub(crate) fn precision_within(&self, reach: DVec3) -> DVec3 {
        self.bounded.geometry.precision_within(&self.transform.matrix3, reach)
    }

    /// The same object with other geometry in another place, of which nothing is cut, culled or filtered out.
    pub(super) fn replaced_by(&self, bounded: &'a BoundedGeometry, transform: DAffine3) -> Self {
        let (sections, element_filter, hidden_prims, has_cutouts, cull) = Default::default();
        Self { bounded, transform, sections, element_filter, hidden_prims, has_cutouts, cull, ..*self }
    }

    /// The coarsest [precision](Self::precision) of some points of it.
    pub(crate) fn precision_at(&self, points: &[DVec3]) -> DVec3 {
        let local = |&point: &DVec3| {
            self.record.world_to_object.vector_to_object(point - self.transform.translation).abs()
        };
        self.precision_within(points.iter().map(local).fold(DVec3::ZERO, DVec3::max))
    }

    /// What the geometry's stated precision allows.
    #[inline]
    pub(crate) fn contact_depth(&self) -> f64 {
        self.bounded.geometry.contact_depth(&self.transform.matrix3)
    }

    #[inline]
    pub(crate) fn occludes(&self) -> bool {
        self.record.role.is_among(Role::OCCLUDING)
    }

    /// Whether [`keeps`](Self::keeps) can be false.
    #[inline]
    pub(crate) fn filters_prims(&self) -> bool {
        self.hidden_prims.is_some() || self.calls_filter()
    }

    /// Whether the caller is asked about each primitive.
    #[inline]
    pub(crate) fn calls_filter(&self) -> bool {
        self.element_filter.is_some()
    }

    /// The parts of a range of prim indices that are in no hidden group.
    #[inline]
    pub(crate) fn shown_ranges(&self, prims: Range<u32>) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let whole = self.hidden_prims.is_none().then(|| prims.clone());
        whole.into_iter().chain(self.hidden_prims.map(|hidden| hidden.gaps(prims)).into_iter().flatten())
    }

    /// Whether the query is sure to see every primitive of a leaf.
    #[inline]
    pub(crate) fn keeps_all(&self, prims: Range<u32>) -> bool {
        !self.calls_filter() && self.kept_prims(prims.clone()).count_ones() as usize == prims.len()
    }

    /// Whether the query sees a primitive.
    #[inline]
    pub(crate) fn keeps(&self, prim_index: u32) -> bool {
        self.hidden_prims.is_none_or(|hidden| !hidden.contains(prim_index))
            && self.element_filter.is_none_or(|(keeps, object)| {
                self.primitives()
                    .and_then(|all| all.prim_ids(prim_index..prim_index + 1).first())
                    .is_some_and(|&id| keeps(object, id))
            })
    }

    /// A bit for each primitive of a leaf that the query sees.
    #[inline]
    pub(crate) fn kept_prims(&self, prims: Range<u32>) -> u32 {
        let all = ((1_u64 << prims.len().min(32)) - 1) as u32;
        if self.calls_filter() {
            set_bits(all.into()).fold(0, |kept, at| kept | u32::from(self.keeps(prims.start + at)) << at)
        } else {
            all & !self.hidden_prims.map_or(0, |hidden| hidden.bits_from(prims.start))
        }
    }

    /// Whether a section plane leaves of a segment or a triangle only what lies in that plane, with no length or area.
    /// The planes are widened against rounding, so clipping alone would leave a sliver.
    #[inline]
    pub(crate) fn only_meets_a_section(&self, corners: &[DVec3]) -> bool {
        self.sections.iter().any(|&plane| {
            let mut distances = corners.iter().map(|&corner| plane_distance(plane, corner));
            distances.clone().any(|distance| distance < 0.0)
                && distances.all(|distance| distance <= 16.0 * self.error_bound)
        })
    }

    /// Whether a triangle with this signed area on the screen is culled.
    #[inline]
    pub(crate) fn culls_winding(&self, screen: &Screen<'_>, area: f64) -> bool {
        self.cull == Cull::Back && screen.faces_eye(area) == self.is_mirrored
    }

    /// A rectangle that holds it on the screen, and may be endless.
    pub(crate) fn screen_rect(&self, screen: &Screen<'_>) -> ScreenRect {
        let endless = [DVec2::NEG_INFINITY, DVec2::INFINITY];
        let Some(Bounds { min, max }) = self.bounded.bounds else { return endless };
        let corner =
            |bits: usize| DVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
        let corners: [DVec3; 8] =
            std::array::from_fn(|bits| screen.homogeneous(self.transform.transform_point3(corner(bits))));
        let [min, max] = extremes(&corners.map(|corner| corner.truncate() / corner.z));
        if corners.iter().all(|corner| corner.z > 0.0) {
            [min - screen.epsilon, max + screen.epsilon]
        } else {
            endless
        }
    }

    /// Whether it is flat along an axis of its own and seen edge-on, as a floor is from the side. It then has no area.
    pub(crate) fn is_edge_on(&self, screen: &Screen<'_>) -> bool {
        self.bounded.bounds.is_some_and(|Bounds { min, max }| {
            let (size, flat) = (max - min, (max - min).min_position());
            let normal =
                unit(self.record.world_to_object.normal_to_world(DVec3::AXES[flat])).unwrap_or(DVec3::NAN);
            let away = if screen.view.perspective {
                self.transform.transform_point3(min)
            } else {
                screen.view.sight_line(DVec2::ZERO).1 * self.size()
            };
            size[flat] == 0.0 && normal.dot(away).abs() <= self.error_bound
        })
    }

    /// About its radius in the world.
    pub(crate) fn size(&self) -> f64 {
        self.bounded.radius() * greatest_stretch(self.transform.matrix3)
    }

    /// The farthest point of a bounded shape along a direction.
    pub(crate) fn support(&self, shape: &Shape, dir: DVec3) -> DVec3 {
        self.transform.transform_point3(
            shape.support(self.transform.matrix3.transpose_mul_vec3(dir)).unwrap_or(DVec3::NAN),
        )
    }

    /// A hit with no face, for the caller's test.
    pub(crate) fn hit(&self, screen: &Screen<'_>, point: DVec3, normal: DVec3, side: Side) -> Hit {
        let (distance, point, normal) =
            (screen.distance(point), (screen.view.eye + point).into(), normal.into());
        Hit {
            object: self.record.id,
            tag: self.record.tag,
            distance,
            point,
            normal,
            side,
            face: None,
            vertices: None,
            barycentric: None,
            group: None,
            section: self.record.section(),
        }
    }

    /// A cap or an outline has one of its own.
    pub(crate) fn slot(&self) -> u32 {
        self.slot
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

    /// A primitive, unless it is not finite or the query does not see it.
    #[inline(always)]
    pub(crate) fn prim_corners(&self, primitives: Primitives<'_>, prim_index: u32) -> Option<PrimCorners> {
        Some(primitives.prim_corners(prim_index).transformed(&self.transform))
            .filter(|it| it.is_finite() && self.keeps(prim_index))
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
    pub(crate) fn front_normal(&self, corners: [DVec3; 3]) -> DVec3 {
        front_normal(corners, self.is_mirrored)
    }

    /// Whether it is certain that the planes keep all of a shape.
    pub(crate) fn is_kept_by(&self, planes: &[DVec4], shape: &Shape) -> bool {
        planes.iter().all(|&plane| plane_distance(plane, self.support(shape, -plane.truncate())) >= 0.0)
    }
}

/// A unit vector, for a triangle whose transform may have mirrored it.
#[inline]
pub(crate) fn front_normal([a, b, c]: [DVec3; 3], is_mirrored: bool) -> DVec3 {
    // Adding zero turns -0 into 0.
    unit((b - a).cross(c - a)).unwrap_or_default() * if is_mirrored { -1.0 } else { 1.0 } + 0.0
}
