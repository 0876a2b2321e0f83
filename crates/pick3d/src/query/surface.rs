//! The surface that a face is part of.

use glam::DVec3;

use super::Query;
use crate::base::Error;
use crate::geometry::{Geometry, Surface};
use crate::math::unit;
use crate::scene::{ObjectId, ObjectRef};
use crate::traverse::Hit;

impl<V> Query<'_, V> {
    /// The plane, cylinder, cone, sphere, torus or free surface under a hit, recovered from a mesh's triangles. A shape
    /// gives its own, and a cap is a plane. It is `None` for a hit on a bounding volume.
    ///
    /// The first call on a smooth part of a mesh divides all of that part, up to its creases, and the mesh remembers
    /// the result until its vertices move. Later calls cost a little for each face returned.
    ///
    /// That first call reports [progress](Self::progress), and ends with [`Error::Cancelled`] if it is told to stop; the
    /// next one then starts again. Other calls for the same mesh's surfaces wait for it, so make none from the report.
    ///
    /// The surface is whole, whatever sections and cut-outs hide of it. Faces in hidden groups, and those that the
    /// query's element filter refuses, are left out.
    ///
    /// ```
    /// # use pick3d::*;
    /// // A tube of radius 2, as 24 bare quads.
    /// let corners: Vec<[f64; 3]> = (0..48).map(|at| {
    ///     let (sin, cos) = (15.0 * f64::from(at / 2)).to_radians().sin_cos();
    ///     [2.0 * cos, 2.0 * sin, f64::from(at % 2)]
    /// }).collect();
    /// let quads = (0..24).map(|side| [0, 2, 3, 1].map(|corner| (2 * side + corner) % 48));
    /// let mut scene = Scene::new();
    /// let tube = scene.add_geometry(Mesh::from_polygons(&corners, quads)?);
    /// scene.add(Object::new(tube))?;
    ///
    /// let query = scene.query_world();
    /// let hit = query.cast(&Ray::new([5.0, 0.1, 0.5], [-1.0, 0.0, 0.0])?).unwrap();
    /// let surface = query.surface(&hit)?.unwrap();
    /// assert_eq!((surface.kind, surface.faces.len()), (SurfaceKind::Cylinder, 24));
    /// assert!((surface.radius.unwrap() - 2.0).abs() < 1e-12);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn surface(&self, hit: &Hit) -> Result<Option<Surface>, Error> {
        let (scene, tlas) = (self.context.scene, self.context.tlas);
        let slot = scene.slot(hit.object)?;
        if let Some(section) = hit.section {
            let placed = tlas.slices(scene, slot).iter().find(|placed| placed.section == section);
            return Ok(placed.and_then(|placed| {
                let slice =
                    placed.parts.iter().find(|slice| hit.group.is_none_or(|group| group == slice.part))?;
                slice.surface_in_world(&placed.to_world, hit.normal)
            }));
        }
        match (hit.face, tlas.bounded(scene, slot).map(|bounded| &bounded.geometry)) {
            (Some(face), _) => self.surface_of(hit.object, face),
            (None, Some(Geometry::Shape(shape))) => {
                let to_world = tlas.geometry_to_world(scene, slot);
                let point = tlas.record(scene, slot).world_to_object.point_to_object(hit.point.into());
                let normal = unit(to_world.matrix3.transpose() * DVec3::from(hit.normal));
                Ok(Some(shape.surface_in_world(point, normal.unwrap_or(DVec3::Z), &to_world)))
            }
            // A shape that its transform has flattened.
            (None, Some(Geometry::Mesh(mesh))) if mesh.face_count() == 0 => {
                Ok(mesh.surface_in_world(0, &tlas.geometry_to_world(scene, slot), |_| true))
            }
            (None, _) => Ok(None),
        }
    }

    /// The [surface](Self::surface) that a face of an object is part of, such as one that was snapped to or selected.
    ///
    /// It is `None` if the face is itself left out, and an error if the object has no such face.
    pub fn surface_of(&self, object: ObjectId, face: u32) -> Result<Option<Surface>, Error> {
        let context = &self.context;
        let (scene, tlas, slot) = (context.scene, context.tlas, context.scene.slot(object)?);
        let object = ObjectRef { scene, slot };
        let exists = object.picked_geometry().is_some_and(|geometry| (face as usize) < geometry.face_count());
        Error::unless(exists, "the face", "is not one of the object's")?;
        let mesh = tlas.bounded(scene, slot).and_then(|bounded| bounded.geometry.as_mesh());
        let Some(mesh) = mesh else { return Ok(None) };
        let keeps = |prim_index| {
            !context.hides_prim(tlas.record(scene, slot), prim_index)
                && context.element_filter.is_none_or(|keeps| keeps(object, mesh.face_at(prim_index)))
        };
        if let Some(report) = context.progress
            && mesh.prims_of_face(face).first().is_some_and(|&prim_index| keeps(prim_index))
        {
            mesh.prepare_surface(face, report)?;
        }
        Ok(mesh.surface_in_world(face, &tlas.geometry_to_world(scene, slot), keeps))
    }
}
