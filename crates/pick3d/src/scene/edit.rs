//! Changing a scene. Each edit brings the top-level tree up to date at once, unless building it anew later is cheaper.

use glam::DMat4;

use super::bounded_geometry::BoundedGeometry;
use super::object::{GeometryId, Object, ObjectId};
use super::object_mut::ObjectMut;
use super::tlas::Tlas;
use super::{GeometryEntry, ObjectEntry, Scene};
use crate::base::{Error, Revision, Scalar};
use crate::geometry::{Cutout, Geometry};
use crate::intersect::Plane;
use crate::math::{affine, mat4};

pub(super) const TRANSFORM: &str = "the object's transform";

impl Scene {
    /// Takes in a mesh, a shape, lines, points or a marker, for any number of objects to use.
    pub fn add_geometry(&mut self, geometry: impl Into<Geometry>) -> GeometryId {
        let geometry = geometry.into();
        GeometryId(self.geometry_entries.insert(GeometryEntry::new(BoundedGeometry::new(geometry))))
    }

    /// Gives geometry back. That is refused while an object has it as its geometry or its proxy.
    pub fn remove_geometry(&mut self, id: GeometryId) -> Result<Geometry, Error> {
        Error::unless(
            self.geometry_entry(id)?.users.is_empty(),
            "the geometry",
            "is still used by an object",
        )?;
        Ok(self.geometry_entries.remove(id.0.slot).bounded.geometry)
    }

    /// Makes parts of a mesh transparent to queries, in every object that uses it, or makes it whole again.
    pub fn set_cutout(&mut self, geometry: GeometryId, cutout: Option<Cutout>) -> Result<(), Error> {
        let geometry_entry = self.geometry_entry(geometry)?;
        cutout.as_ref().map(|cutout| cutout.check_fit(&geometry_entry.bounded.geometry)).transpose()?;
        self.geometry_entries[geometry.0.slot].cutout = cutout.map(Box::new);
        self.geometry_entries[geometry.0.slot].cutout_revision = Revision::next();
        self.geometry_changed(geometry);
        Ok(())
    }

    /// Adds an object. Its transform must be finite and affine, its geometry and parent in this scene, its pose
    /// must fit, and its sizes in pixels must be in range.
    pub fn add(&mut self, object: Object) -> Result<ObjectId, Error> {
        self.check(&object)?;
        let key = self.objects.insert(ObjectEntry::new(object));
        self.link(key.slot);
        self.subtrees.take();
        self.object_changed(key.slot);
        Ok(ObjectId(key))
    }

    pub(super) fn check(&self, object: &Object) -> Result<(), Error> {
        affine(object.transform, TRANSFORM)?;
        object.click().check()?;
        object.geometries().try_for_each(|geometry| self.geometry_entry(geometry).map(drop))?;
        self.check_pose(object.geometries(), object.extras().pose.as_ref())?;
        object.parent.map_or(Ok(()), |parent| self.slot(parent).map(drop))
    }

    /// Removes an object and its descendants. Their handles never name anything again.
    pub fn remove(&mut self, id: ObjectId) -> Result<(), Error> {
        for slot in self.subtree(self.slot(id)?).into_iter().rev() {
            self.unlink(slot);
            self.objects.remove(slot);
            self.object_changed(slot);
        }
        self.subtrees.take();
        Ok(())
    }

    /// The object that a handle names, to change.
    pub fn object_mut(&mut self, id: ObjectId) -> Result<ObjectMut<'_>, Error> {
        Ok(ObjectMut { slot: self.slot(id)?, scene: self })
    }

    /// Moves many objects, which for a good share of the scene is quicker than one by one. On an error none moves.
    pub fn set_transforms<S: Scalar>(
        &mut self,
        transforms: impl IntoIterator<Item = (ObjectId, impl Into<[[S; 4]; 4]>)>,
    ) -> Result<(), Error> {
        // Moving one object in the tree costs about as much as building it for this many.
        const DEARER: usize = 4;
        let checked = |(id, columns)| {
            let transform = mat4(columns);
            affine(transform, TRANSFORM).and(self.slot(id)).map(|slot| (slot, transform))
        };
        let moves: Vec<(u32, DMat4)> = transforms.into_iter().map(checked).collect::<Result<_, _>>()?;
        if moves.len() * DEARER > self.objects.capacity() {
            self.tlas.take();
        }
        moves.into_iter().for_each(|(slot, transform)| self.move_object(slot, transform));
        Ok(())
    }

    /// Cuts every object open with these planes, in world space. Each keeps the side that its normal points to, and
    /// what lies in it. The cut is open, unless [caps](Self::set_caps) are on.
    #[doc(alias("clipping plane", "clip plane", "section box"))]
    pub fn set_sections(&mut self, planes: &[Plane]) {
        self.sections = planes.to_vec();
        self.note_edit();
        self.tlas.get_mut().map(|tlas| tlas.cuts.take());
    }

    /// Closes each solid where a section plane cuts it, and makes the outline of every cut a feature edge.
    ///
    /// A solid is a shape, or a mesh or [separate part](crate::Mesh::with_separate_parts) that is closed once equal
    /// positions are welded. Its cap is hit, hides and selects as its faces do, and faces the side that is cut away.
    ///
    /// ```
    /// use pick3d::intersect::{Plane, Sphere};
    /// use pick3d::{Object, Ray, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let ball = scene.add_geometry(Sphere::new([0.0; 3], 1.0)?);
    /// scene.add(Object::new(ball))?;
    /// scene.set_sections(&[Plane::new([0.0; 3], [0.0, 0.0, -1.0])?]);
    /// scene.set_caps(true);
    ///
    /// let hit = scene.query_world().cast(&Ray::new([0.5, 0.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!((hit.section, hit.distance, hit.normal), (Some(0), 5.0, [0.0, 0.0, 1.0]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn set_caps(&mut self, has_caps: bool) {
        self.has_caps = has_caps;
        self.note_edit();
    }

    fn note_edit(&mut self) {
        self.revision = Revision::next();
        self.sbvh.clear();
    }

    /// Enters an object with its parent and its geometry.
    pub(super) fn link(&mut self, slot: u32) {
        self.index_clicks(slot);
        let object = &self.objects[slot].object;
        object.geometries().for_each(|geometry| self.geometry_entries[geometry.0.slot].users.insert(slot));
        if let Some(parent) = object.parent {
            self.objects[parent.0.slot].children.insert(slot);
        }
    }

    pub(super) fn unlink(&mut self, slot: u32) {
        self.click_index.remove(slot);
        let object = &self.objects[slot].object;
        object.geometries().for_each(|geometry| self.geometry_entries[geometry.0.slot].users.remove(slot));
        if let Some(parent) = object.parent {
            self.objects[parent.0.slot].children.remove(&slot);
        }
    }

    pub(super) fn move_object(&mut self, slot: u32, transform: DMat4) {
        if !self.objects[slot].children.is_empty() {
            self.mend_tlas(|tlas, scene| tlas.detach(scene, slot).or(Some(())));
        }
        self.objects[slot].object.transform = transform;
        self.subtree_changed(slot);
    }

    /// For a change that its descendants do not inherit. The slot may have been vacated.
    pub(super) fn object_changed(&mut self, slot: u32) {
        self.mend_tlas(|tlas, scene| tlas.update(scene, slot));
    }

    pub(super) fn subtree_changed(&mut self, root: u32) {
        if self.objects[root].children.is_empty() {
            return self.object_changed(root);
        }
        self.mend_tlas(|tlas, scene| tlas.update_subtree(scene, root));
    }

    /// If that fails, the next query builds it anew.
    fn mend_tlas(&mut self, mend: impl FnOnce(&mut Tlas, &Self) -> Option<()>) {
        self.note_edit();
        if let Some(mut tlas) = self.tlas.take()
            && mend(&mut tlas, self).is_some()
        {
            self.tlas = tlas.into();
        }
    }

    pub(super) fn geometry_changed(&mut self, geometry: GeometryId) {
        self.note_edit();
        if self.tlas.get().is_some() {
            let users: Vec<u32> = self.geometry_entries[geometry.0.slot].users.iter().copied().collect();
            users.into_iter().for_each(|slot| self.object_changed(slot));
        }
    }
}
