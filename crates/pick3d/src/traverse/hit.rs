//! What a ray found.

use std::cmp::Reverse;

use crate::base::Scalar;
use crate::geometry::{Mesh, Triangle};
use crate::intersect::{HitLocation, LocalHit, Ray, Side};
use crate::scene::{InstanceRecord, ObjectId, Scene};

/// Where a ray crosses a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object.
    pub object: ObjectId,
    /// The caller's own id for the object.
    pub tag: u64,
    /// In world units from the ray's origin, which for a cursor is on the near plane.
    pub distance: f64,
    /// In world space.
    pub point: [f64; 3],
    /// The unit geometric normal of the surface's front, in world space, whichever side was hit.
    pub normal: [f64; 3],
    /// The side that the ray meets.
    pub side: Side,
    /// The caller's number for the face. `None` for a shape, a cap or a bounding volume, as are the next two.
    pub face: Option<u32>,
    /// The corners of the face or, for a polygon, of the triangle in it that was hit.
    pub vertices: Option<[u32; 3]>,
    /// The weight of each of those vertices in the point.
    pub barycentric: Option<[f64; 3]>,
    /// The [group](crate::Mesh::with_groups) of the face, if its mesh has groups, or the separate part that a cap closes.
    pub group: Option<u32>,
    /// For a hit on a [cap](crate::Scene::set_caps), the number of its plane: the scene's come first, and then the
    /// object's own.
    #[doc(alias("cap"))]
    pub section: Option<u32>,
}

impl Hit {
    /// The value here of an attribute that the caller has for each vertex, such as a texture coordinate or a colour.
    ///
    /// `None` if the hit has no vertices, or the attribute is too short.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let mesh = scene.add_geometry(Mesh::new(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]], &[[0, 1, 2]])?);
    /// # scene.add(Object::new(mesh))?;
    /// let uvs = [[0.0_f32, 0.0], [1.0, 0.0], [0.0, 1.0]];
    /// let hit = scene.query_world().cast(&Ray::new([0.5, 1.0, 1.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(hit.interpolate(&uvs), Some([0.25, 0.5]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn interpolate<S: Scalar, const N: usize>(
        &self,
        attribute: &[impl Copy + Into<[S; N]>],
    ) -> Option<[f64; N]> {
        let mut sum = [0.0; N];
        for (vertex, weight) in self.vertices?.into_iter().zip(self.barycentric?) {
            let value: [S; N] = (*attribute.get(vertex as usize)?).into();
            sum.iter_mut().zip(value).for_each(|(sum, part)| *sum += weight * part.into());
        }
        Some(sum)
    }
}

/// A hit before its details are worked out, which most never need.
#[derive(Clone, Copy)]
pub(crate) struct PotentialHit<'a> {
    pub(crate) record: &'a InstanceRecord,
    pub(crate) triangle: Option<(&'a Mesh, Triangle)>,
    /// In the space of the object's geometry.
    pub(crate) local_hit: LocalHit,
}

impl PotentialHit<'_> {
    #[inline]
    pub(crate) fn distance(&self) -> f64 {
        self.local_hit.distance
    }

    /// Orders potential hits at one distance: by priority, by object, then by face.
    pub(crate) fn rank(&self, scene: &Scene) -> impl Ord + use<> {
        (
            Reverse(scene.priority(self.record.id.0.slot)),
            self.record.id,
            self.record.section(),
            self.triangle.map(|(_, triangle)| (triangle.face, triangle.vertices)),
            self.local_hit.side == Side::Back,
        )
    }

    pub(crate) fn is_on_border(&self) -> bool {
        self.local_hit.location != HitLocation::Interior
    }

    #[inline(always)]
    pub(crate) fn hit(&self, ray: &Ray) -> Hit {
        let Self { record, triangle, local_hit } = self;
        let group = triangle.and_then(|(mesh, triangle)| Some(mesh.group_table()?.of_face(triangle.face)));
        let triangle = triangle.and_then(|(mesh, triangle)| mesh.has(&triangle).then_some(triangle));
        Hit::of(record, ray, local_hit, triangle, group)
    }
}

impl Hit {
    #[inline(always)]
    pub(super) fn of(
        record: &InstanceRecord,
        ray: &Ray,
        local_hit: &LocalHit,
        triangle: Option<Triangle>,
        group: Option<u32>,
    ) -> Self {
        let mut normal = local_hit.normal;
        if record.is_transformed() {
            normal = record.world_to_object.normal_to_world(normal);
        }
        let normal = local_hit.unit_normal(normal, ray);
        Hit {
            object: record.id,
            tag: record.tag,
            distance: local_hit.distance,
            point: ray.at(local_hit.distance),
            // Adding zero turns -0 into 0.
            normal: (normal + 0.0).into(),
            side: local_hit.side,
            face: triangle.map(|triangle| triangle.face),
            vertices: triangle.map(|triangle| triangle.vertices),
            barycentric: triangle.map(|_| local_hit.weights),
            group,
            section: record.section(),
        }
    }
}
