//! Changing an object that is in a scene.

use super::Scene;
use super::edit::TRANSFORM;
use super::object::{GeometryId, Object, ObjectId};
use crate::base::{Error, Scalar};
use crate::geometry::Pose;
use crate::intersect::Plane;
use crate::math::{affine, mat4};

/// An object in a scene, to change. [`Object`] says what each property means.
///
/// The next query sees each change. One costs about log n for each object that it reaches, and an edit that fails
/// changes nothing.
///
/// ```
/// # use pick3d::{Object, Ray, Scene, intersect::Sphere};
/// # let mut scene = Scene::new();
/// # let sphere = scene.add_geometry(Sphere::new([0.0; 3], 1.0)?);
/// # let ball = scene.add(Object::new(sphere))?;
/// let ray = Ray::new([3.0, 0.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert!(!scene.query_world().cast_any(&ray));
///
/// let to_the_right = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [3.0, 0.0, 0.0, 1.0]];
/// scene.object_mut(ball)?.set_transform(to_the_right)?;
/// assert!(scene.query_world().cast_any(&ray));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Debug)]
pub struct ObjectMut<'a> {
    pub(super) scene: &'a mut Scene,
    pub(super) slot: u32,
}

impl ObjectMut<'_> {
    /// Moves it and its descendants. If they are thousands, the first move passes over them, and later ones take
    /// constant time.
    pub fn set_transform<S: Scalar>(&mut self, columns: impl Into<[[S; 4]; 4]>) -> Result<(), Error> {
        let transform = mat4(columns);
        affine(transform, TRANSFORM)?;
        self.scene.move_object(self.slot, transform);
        Ok(())
    }

    /// Puts it under another parent, or none. It keeps its own transform, so it moves if the parents' differ.
    pub fn set_parent(&mut self, parent: Option<ObjectId>) -> Result<(), Error> {
        if let Some(parent) = parent {
            let is_loop = self.scene.is_within(self.scene.slot(parent)?, self.slot);
            Error::unless(!is_loop, "the new parent", "is the object itself or one of its descendants")?;
        }
        self.relink(|object| object.parent = parent);
        self.scene.subtrees.take();
        self.scene.subtree_changed(self.slot);
        Ok(())
    }

    /// Makes it an instance of other geometry, or a group. Its pose must still fit.
    pub fn set_geometry(&mut self, geometry: Option<GeometryId>) -> Result<(), Error> {
        let proxy = self.object().proxy;
        self.set_geometries(geometry, proxy)
    }

    /// Gives it a stand-in for queries, or none. Its pose must still fit.
    pub fn set_proxy(&mut self, proxy: Option<GeometryId>) -> Result<(), Error> {
        let geometry = self.object().geometry;
        self.set_geometries(geometry, proxy)
    }

    /// Poses it, or returns it to rest. No vertex is read until a query reaches it.
    pub fn set_pose(&mut self, pose: Option<Pose>) -> Result<(), Error> {
        self.scene.check_pose(self.scene.objects[self.slot].object.geometries(), pose.as_ref())?;
        self.scene.objects[self.slot].posed.take();
        self.change(|object| object.extras_mut().pose = pose);
        Ok(())
    }

    /// Hides or shows it, with its descendants.
    pub fn set_hidden(&mut self, hidden: bool) {
        self.object().hidden = hidden;
        self.scene.subtree_changed(self.slot);
    }

    /// Lets queries report it, or not.
    pub fn set_selectable(&mut self, selectable: bool) {
        self.change(|object| object.selectable = selectable);
    }

    /// Lets it hide what is behind it, or not.
    pub fn set_occluding(&mut self, occluding: bool) {
        self.change(|object| object.occluding = occluding);
    }

    /// Exempts it from culling, or not.
    pub fn set_double_sided(&mut self, double_sided: bool) {
        self.change(|object| object.double_sided = double_sided);
    }

    /// Replaces its own section planes.
    pub fn set_sections(&mut self, planes: &[Plane]) {
        self.change(|object| object.extras_mut().sections = planes.to_vec());
    }

    /// Replaces its layers with some of the first 32.
    pub fn set_layers(&mut self, layers: u32) {
        self.set_layers64(layers.into());
    }

    /// Replaces its layers.
    pub fn set_layers64(&mut self, layers: u64) {
        self.change(|object| object.layers = layers);
    }

    /// Replaces its tag.
    pub fn set_tag(&mut self, tag: u64) {
        self.change(|object| object.tag = tag);
    }

    /// Renames it.
    pub fn set_name(&mut self, name: impl Into<String>) {
        self.change(|object| object.name = name.into());
    }

    fn object(&mut self) -> &mut Object {
        &mut self.scene.objects[self.slot].object
    }

    pub(super) fn change(&mut self, change: impl FnOnce(&mut Object)) {
        change(self.object());
        self.scene.object_changed(self.slot);
    }

    fn relink(&mut self, change: impl FnOnce(&mut Object)) {
        self.scene.unlink(self.slot);
        change(self.object());
        self.scene.link(self.slot);
    }

    fn set_geometries(
        &mut self,
        geometry: Option<GeometryId>,
        proxy: Option<GeometryId>,
    ) -> Result<(), Error> {
        let both = geometry.into_iter().chain(proxy);
        both.clone().try_for_each(|geometry| self.scene.geometry_entry(geometry).map(drop))?;
        self.scene.check_pose(both, self.scene.objects[self.slot].object.extras().pose.as_ref())?;
        self.scene.objects[self.slot].posed.take();
        self.relink(|object| (object.geometry, object.proxy) = (geometry, proxy));
        self.scene.object_changed(self.slot);
        Ok(())
    }
}
