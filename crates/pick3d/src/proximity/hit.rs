//! What a query of nearness found.

use glam::DVec3;

use crate::geometry::{Primitives, Triangle};
use crate::intersect::Side;
use crate::math::weights_of;
use crate::scene::{InstanceRecord, ObjectId};
use crate::traverse::{Hit, Instance};

/// A point of a surface, a line or a cloud: the nearest to something, or the first that a moving ball touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("closest point", "contact", "point projection"))]
pub struct ProximityHit {
    /// The object.
    pub object: ObjectId,
    /// The caller's own id for the object.
    pub tag: u64,
    /// In world units: from the query's point, or how far a ball's centre travelled. Only a
    /// [signed distance](crate::Query::signed_distance) is ever negative.
    pub distance: f64,
    /// In world space.
    pub point: [f64; 3],
    /// On a mesh or a shape, the unit geometric normal of the front, in world space.
    pub normal: Option<[f64; 3]>,
    /// On a mesh, the caller's number for the face. Of faces that are equally near, it is the lowest.
    pub face: Option<u32>,
    /// The corners of the face or, for a polygon, of the triangle in it that has the point.
    pub vertices: Option<[u32; 3]>,
    /// The weight of each of those vertices in the point.
    pub barycentric: Option<[f64; 3]>,
    /// The [group](crate::Mesh::with_groups) of the face, if its mesh has groups, or the separate part that a cap closes.
    pub group: Option<u32>,
    /// On a [cap](crate::Scene::set_caps), the number of its plane, as in [`Hit::section`]. A cap has no face.
    pub section: Option<u32>,
    /// On polylines, the two vertices of the segment, lower first.
    pub edge: Option<[u32; 2]>,
    /// In a cloud, the point's number. A marker is vertex 0.
    pub vertex: Option<u32>,
}

/// The gap between two objects, from [`Query::distance`](crate::Query::distance).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("clearance", "closest points"))]
pub struct Separation {
    /// In world units. It is 0 if they touch or cross.
    pub distance: f64,
    /// The point of the first that is nearest to the second.
    pub from: ProximityHit,
    /// The point of the second that is nearest to the first.
    pub to: ProximityHit,
}

/// A point of an instance, before its details are worked out, which most never need.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Less the instance's origin.
    pub(super) point: DVec3,
    pub(super) site: Site,
}

#[derive(Clone, Copy)]
pub(super) enum Site {
    Primitive(u32),
    Shape { normal: DVec3 },
}

impl Spot {
    /// The caller's number for its face, segment or point, and then its prim index.
    #[inline(always)]
    pub(super) fn rank(&self, instance: &Instance<'_>) -> [u32; 2] {
        let (Site::Primitive(index), Some(primitives)) = (self.site, instance.primitives()) else {
            return [0; 2];
        };
        [primitives.prim_ids(index..index.saturating_add(1)).first().copied().unwrap_or(0), index]
    }

    pub(super) fn hit(&self, instance: &Instance<'_>, origin: DVec3, distance: f64) -> ProximityHit {
        *self.describe(instance, origin, distance, None, &mut None)
    }

    /// The same in place. A triangle's corners in the geometry's space, if they are at hand, save two cache misses.
    pub(super) fn describe<'h>(
        &self,
        instance: &Instance<'_>,
        origin: DVec3,
        distance: f64,
        corners: Option<&[DVec3; 3]>,
        hit: &'h mut Option<ProximityHit>,
    ) -> &'h ProximityHit {
        let hit = hit.insert(ProximityHit::at(instance.record, origin + self.point, distance));
        match (self.site, instance.primitives()) {
            // Adding zero turns -0 into 0.
            (Site::Shape { normal }, _) => hit.normal = Some((normal + 0.0).into()),
            (Site::Primitive(index), Some(primitives @ Primitives::Triangles(mesh))) => {
                let [a, b, c] = corners.copied().unwrap_or_else(|| mesh.blas().points(index));
                let to_world = |local| instance.transform.transform_point3(local);
                let corners = [to_world(a), to_world(b), to_world(c)];
                hit.normal = Some(instance.front_normal(corners).into());
                if let Some(Triangle { face, vertices }) = primitives.triangle(index) {
                    (hit.face, hit.vertices) = (Some(face), Some(vertices));
                    hit.barycentric = Some(weights_of(corners, self.point).into());
                }
                hit.group = mesh.group_table().map(|groups| groups.of_face(self.rank(instance)[0]));
            }
            (Site::Primitive(index), Some(primitives)) => {
                match *primitives.vertices(index..index.saturating_add(1)) {
                    [vertex] => hit.vertex = Some(vertex),
                    [a, b] => hit.edge = Some([a, b]),
                    _ => {}
                }
            }
            (Site::Primitive(_), None) => {}
        }
        hit
    }
}

impl ProximityHit {
    /// With no normal and no element.
    #[inline(always)]
    pub(super) fn at(record: &InstanceRecord, point: DVec3, distance: f64) -> Self {
        Self {
            object: record.id,
            tag: record.tag,
            distance,
            point: point.into(),
            normal: None,
            face: None,
            vertices: None,
            barycentric: None,
            group: None,
            section: record.section(),
            edge: None,
            vertex: None,
        }
    }

    /// For the caller's test of hits. `None` unless it is on a surface.
    pub(super) fn as_ray_hit(&self, side: impl FnOnce(DVec3) -> Side) -> Option<Hit> {
        let Self {
            object, tag, distance, point, normal, face, vertices, barycentric, group, section, ..
        } = *self;
        let (normal, side) = (normal?, side(normal?.into()));
        Some(Hit { object, tag, distance, point, normal, side, face, vertices, barycentric, group, section })
    }
}
