//! Reading an object that is in a scene.

use std::fmt;

use glam::DAffine3;

use super::Scene;
use super::object::{GeometryId, Object, ObjectId};
use crate::geometry::{Cutout, Geometry, Pose};
use crate::intersect::{Aabb, Plane};
use crate::math::{Bounds, columns};

/// An object in a scene, to read.
#[derive(Clone, Copy)]
pub struct ObjectRef<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) slot: u32,
}

impl<'a> ObjectRef<'a> {
    pub(crate) fn object(&self) -> &'a Object {
        &self.scene.objects[self.slot].object
    }

    /// Its handle.
    pub fn id(&self) -> ObjectId {
        ObjectId(self.scene.objects.key(self.slot))
    }

    /// Its name, which is empty if it was given none.
    pub fn name(&self) -> &'a str {
        &self.object().name
    }

    /// The caller's own id for it.
    pub fn tag(&self) -> u64 {
        self.object().tag
    }

    /// A bit for each of the first 32 layers that it is in.
    pub fn layers(&self) -> u32 {
        self.layers64() as u32
    }

    /// A bit for each layer that it is in.
    pub fn layers64(&self) -> u64 {
        self.object().layers
    }

    /// Whether it or an ancestor is hidden.
    pub fn is_hidden(&self) -> bool {
        self.scene.tlas().record(self.scene, self.slot).is_hidden()
    }

    /// What it is an instance of, unless it is a group.
    pub fn geometry(&self) -> Option<GeometryId> {
        self.object().geometry
    }

    /// Whether queries report it.
    pub fn is_selectable(&self) -> bool {
        self.object().selectable
    }

    /// Whether it hides what is behind it.
    pub fn is_occluding(&self) -> bool {
        self.object().occluding
    }

    /// Whether it is exempt from culling.
    pub fn is_double_sided(&self) -> bool {
        self.object().double_sided
    }

    /// The planes that cut it, besides the scene's.
    pub fn sections(&self) -> &'a [Plane] {
        &self.object().extras().sections
    }

    /// What stands in for its geometry in queries.
    pub fn proxy(&self) -> Option<GeometryId> {
        self.object().proxy
    }

    /// How it bends its geometry, unless it is at rest.
    pub fn pose(&self) -> Option<&'a Pose> {
        self.object().extras().pose.as_ref()
    }

    /// Its proxy, or else its geometry: the one whose faces, edges and vertices hits and selections name.
    pub fn picked_geometry_id(&self) -> Option<GeometryId> {
        self.object().picked()
    }

    /// That geometry as queries meet it: posed, and in the object's space.
    pub fn picked_geometry(&self) -> Option<&'a Geometry> {
        self.scene.picked_bounded(self.slot).map(|bounded| &bounded.geometry)
    }

    /// The holes in that geometry.
    pub fn cutout(&self) -> Option<&'a Cutout> {
        self.scene.cutout(self.slot)
    }

    /// The object with which it moves.
    pub fn parent(&self) -> Option<ObjectId> {
        self.object().parent
    }

    /// The objects that move with it.
    pub fn children(&self) -> impl ExactSizeIterator<Item = ObjectId> + use<'a> {
        let objects = &self.scene.objects;
        objects[self.slot].children.iter().map(|&child| ObjectId(objects.key(child)))
    }

    /// From its space to its parent's, as four columns.
    pub fn transform(&self) -> [[f64; 4]; 4] {
        columns(DAffine3::from_mat4(self.object().transform))
    }

    /// From its space to the world's, as four columns.
    pub fn world_transform(&self) -> [[f64; 4]; 4] {
        columns(self.scene.tlas().world(self.scene, self.slot))
    }

    /// A world box round its own geometry, or its proxy, as posed. `None` for a group, an empty mesh and a plane.
    pub fn bounds(&self) -> Option<Aabb> {
        let tlas = self.scene.tlas();
        let bounds = tlas.bounded(self.scene, self.slot)?.exact_bounds()?;
        let bounds = bounds.transformed(&tlas.geometry_to_world(self.scene, self.slot));
        bounds.is_proper().then_some(bounds).map(|Bounds { min, max }| Aabb { min, max })
    }
}

impl fmt::Debug for ObjectRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object().fmt(f)
    }
}
