//! Moving a scene's vertices, directly or through rigs and poses.

use super::Scene;
use super::bounded_geometry::BoundedGeometry;
use super::object::GeometryId;
use crate::base::{Error, Scalar, Strided};
use crate::geometry::{FittedRig, Pose, Positions, Rig, is_partial, with_coordinates};

impl Scene {
    /// Replaces the vertices of a mesh, of lines or of points, from number `first` on, in every object that uses it.
    ///
    /// The index is refitted, in time proportional to what moved, and built again once that has made it slow. No
    /// vertex is rounded. Vertices that were at one position when the geometry was made still count as joined.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Ray, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let sail = scene.add_geometry(Mesh::unindexed(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]])?);
    /// scene.add(Object::new(sail))?;
    ///
    /// scene.set_vertices(sail, 2, &[[0.0, 1.0, 2.0]])?;
    /// let hit = scene.query_world().cast(&Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(hit.distance, 4.0);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("refit"))]
    pub fn set_vertices<S: Scalar>(
        &mut self,
        geometry: GeometryId,
        first: usize,
        positions: &[impl Copy + Into<[S; 3]>],
    ) -> Result<(), Error> {
        self.geometry_entry(geometry)?;
        let geometry_entry = &mut self.geometry_entries[geometry.0.slot];
        let bounded = &mut geometry_entry.bounded;
        // After a large change, the pass that finds out may as well wait until a query needs it.
        let is_small = is_partial(positions.len(), bounded.geometry.vertex_count());
        let vertices = (first..first.saturating_add(positions.len())).map(|vertex| vertex as u32);
        let were_finite = is_small && bounded.are_finite(vertices.clone());
        let moved = bounded.geometry.set_vertices(first, positions)?;
        bounded.vertices_moved(were_finite, !is_small || bounded.are_finite(vertices));
        if let Some(rig) = &mut geometry_entry.rig {
            rig.refit(&geometry_entry.bounded.geometry, moved);
        }
        self.shape_changed(geometry);
        Ok(())
    }

    /// The same as [`set_vertices`](Self::set_vertices), from a vertex buffer as a renderer has it.
    pub fn set_vertices_strided(
        &mut self,
        geometry: GeometryId,
        first: usize,
        positions: Strided<'_>,
    ) -> Result<(), Error> {
        with_coordinates!(Positions::from_strided(positions)?, all => self.set_vertices(geometry, first, all.as_chunks::<3>().0))
    }

    /// Gives a mesh, lines or points a skin and morph targets. An empty rig takes them away.
    ///
    /// The rig must cover every vertex, and fit the poses that objects with this geometry already have.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Pose, Ray, Rig, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let sail = scene.add_geometry(Mesh::unindexed(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]])?);
    /// scene.set_rig(sail, Rig::new().morph_target(&[[0.0, 0.0, 1.0]; 3])?)?;
    /// scene.add(Object::new(sail).pose(Pose::new().morph_weights(&[0.5])?))?;
    ///
    /// let hit = scene.query_world().cast(&Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(hit.distance, 4.5);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn set_rig(&mut self, geometry: GeometryId, rig: Rig) -> Result<(), Error> {
        let geometry_entry = self.geometry_entry(geometry)?;
        let rig = (!rig.is_empty()).then(|| rig.fitted(&geometry_entry.bounded.geometry)).transpose()?;
        for object in geometry_entry.users.iter().map(|&slot| &self.objects[slot].object) {
            let rigs =
                object.geometries().filter_map(|id| if id == geometry { rig.as_ref() } else { self.rig(id) });
            object.extras().pose.iter().try_for_each(|pose| FittedRig::check(rigs.clone(), pose))?;
        }
        self.geometry_entries[geometry.0.slot].rig = rig.map(Box::new);
        self.shape_changed(geometry);
        Ok(())
    }

    /// The geometries must be in the scene.
    pub(super) fn check_pose(
        &self,
        geometries: impl Iterator<Item = GeometryId> + Clone,
        pose: Option<&Pose>,
    ) -> Result<(), Error> {
        pose.map_or(Ok(()), |pose| FittedRig::check(geometries.filter_map(|id| self.rig(id)), pose))
    }

    /// What bends the geometry that queries meet of an object, if anything does.
    pub(super) fn posing(&self, slot: u32) -> Option<(&FittedRig, &Pose)> {
        let object = &self.objects[slot].object;
        object.extras().pose.as_ref().and_then(|pose| Some((self.rig(object.picked()?)?, pose)))
    }

    /// What queries meet of an object, in its own space. If it has a pose, the first to ask applies it.
    #[inline(never)]
    pub(super) fn picked_bounded(&self, slot: u32) -> Option<&BoundedGeometry> {
        let entry = &self.objects[slot];
        let rest = &self.geometry_entries[entry.object.picked()?.0.slot].bounded;
        let Some((rig, pose)) = self.posing(slot) else { return Some(rest) };
        Some(entry.posed.get_or_init(|| Box::new(BoundedGeometry::new(rig.posed(&rest.geometry, pose)))))
    }

    fn rig(&self, geometry: GeometryId) -> Option<&FittedRig> {
        self.geometry_entries[geometry.0.slot].rig.as_deref()
    }

    fn shape_changed(&mut self, geometry: GeometryId) {
        self.drop_poses(geometry);
        self.geometry_changed(geometry);
    }

    pub(super) fn drop_poses(&mut self, geometry: GeometryId) {
        for &slot in self.geometry_entries[geometry.0.slot].users.iter() {
            self.objects[slot].posed.take();
        }
    }
}
