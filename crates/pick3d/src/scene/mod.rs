//! Objects, their hierarchy, and the top-level tree over them.

mod baked;
mod bounded_geometry;
mod click_settings;
mod cuts;
mod deform;
mod edit;
mod hidden_groups;
mod hierarchy;
mod mesh_edit;
mod moved_subtrees;
mod object;
mod object_mut;
mod object_ref;
mod object_tree;
mod record;
mod sbvh_cache;
mod scene_sbvh;
mod slot_set;
mod slots;
mod tlas;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use self::click_settings::ClickIndex;
use self::hierarchy::Subtrees;
use self::sbvh_cache::SbvhCache;
use self::slot_set::SlotSet;
use self::slots::Slots;
use crate::base::{Error, Revision};
use crate::geometry::{Cutout, FittedRig, Geometry};
use crate::intersect::{Aabb, Plane};

pub(crate) use bounded_geometry::BoundedGeometry;
pub(crate) use click_settings::DrawnObjects;
pub(crate) use cuts::PlacedSlice;
pub(crate) use hidden_groups::HiddenGroups;
pub use mesh_edit::{Edited, MeshMapping};
pub use object::{GeometryId, Object, ObjectId};
pub use object_mut::ObjectMut;
pub use object_ref::ObjectRef;
pub(crate) use object_tree::{Motion, ObjectTree};
pub(crate) use record::{InstanceRecord, Role};
pub(crate) use scene_sbvh::SceneSbvh;
#[cfg(feature = "serde")]
pub(crate) use slots::Key;
pub(crate) use tlas::Tlas;

/// The objects that can be picked.
///
/// There is nothing to commit: after any edit the next query is right. Queries take `&self`, and may run on many
/// threads at once.
///
/// ```
/// use pick3d::{Object, Ray, Scene, intersect::Sphere};
///
/// let mut scene = Scene::new();
/// let ball = scene.add_geometry(Sphere::new([0.0, 0.0, 0.0], 1.0)?);
/// scene.add(Object::new(ball).tag(7))?;
///
/// let hit = scene.query_world().cast(&Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.tag, hit.distance), (7, 4.0));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scene {
    geometry_entries: Slots<GeometryEntry>,
    objects: Slots<ObjectEntry>,
    sections: Vec<Plane>,
    has_caps: bool,
    tlas: OnceLock<Box<Tlas>>,
    pub(crate) sbvh: SbvhCache,
    subtrees: OnceLock<Subtrees>,
    revision: Revision,
    pub(crate) click_index: ClickIndex,
}

#[derive(Clone, Debug)]
struct ObjectEntry {
    object: Object,
    children: BTreeSet<u32>,
    /// Its geometry in its pose, once a query has reached it.
    posed: OnceLock<Box<BoundedGeometry>>,
}

impl ObjectEntry {
    fn new(object: Object) -> Self {
        Self { object, children: BTreeSet::new(), posed: OnceLock::new() }
    }
}

/// Geometry, and what goes with it in every object.
#[derive(Clone, Debug)]
struct GeometryEntry {
    bounded: BoundedGeometry,
    cutout: Option<Box<Cutout>>,
    cutout_revision: Revision,
    rig: Option<Box<FittedRig>>,
    /// The slots of the objects that have it as their geometry or their proxy.
    users: SlotSet,
}

impl GeometryEntry {
    fn new(bounded: BoundedGeometry) -> Self {
        Self { bounded, cutout: None, cutout_revision: Revision::default(), rig: None, users: SlotSet::EMPTY }
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// The geometry that a handle names.
    pub fn geometry(&self, id: GeometryId) -> Result<&Geometry, Error> {
        self.geometry_entry(id).map(|geometry_entry| &geometry_entry.bounded.geometry)
    }

    /// The planes that cut every object.
    #[inline]
    pub fn sections(&self) -> &[Plane] {
        &self.sections
    }

    /// Whether what the planes cut is [capped](Self::set_caps).
    #[inline]
    pub fn has_caps(&self) -> bool {
        self.has_caps
    }

    fn geometry_entry(&self, id: GeometryId) -> Result<&GeometryEntry, Error> {
        self.geometry_entries.get(id.0).ok_or(Error::UnknownGeometry)
    }

    pub(crate) fn cutout(&self, slot: u32) -> Option<&Cutout> {
        self.geometry_entries[self.objects[slot].object.picked()?.0.slot].cutout.as_deref()
    }

    pub(crate) fn cutout_key(&self, slot: u32) -> u64 {
        self.objects[slot]
            .object
            .picked()
            .map_or(0, |id| self.geometry_entries[id.0.slot].cutout_revision.key())
    }

    pub(crate) fn own_sections(&self, slot: u32) -> &[Plane] {
        &self.objects[slot].object.extras().sections
    }

    /// The object that a handle names.
    pub fn object(&self, id: ObjectId) -> Result<ObjectRef<'_>, Error> {
        Ok(ObjectRef { scene: self, slot: self.slot(id)? })
    }

    /// Every object, groups and hidden ones included, in the order of [`ObjectId::index`].
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().map(|(key, _)| ObjectId(key))
    }

    /// A box round every object that has [bounds](ObjectRef::bounds) and is not hidden. It visits each object.
    pub fn bounds(&self) -> Option<Aabb> {
        let objects = self.objects.iter().map(|(key, _)| ObjectRef { scene: self, slot: key.slot });
        let each = objects.filter(|object| !object.is_hidden()).filter_map(|object| object.bounds());
        each.reduce(|a, b| Aabb { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    /// Builds now all that the first queries would: the tree over the objects, their poses, and each geometry's
    /// [tables](Geometry::prepare). Other threads may query the scene meanwhile.
    pub fn prepare(&self) {
        _ = (self.tlas(), self.subtrees());
        for (key, _) in self.objects.iter() {
            if let Some(bounded) = self.tlas().bounded(self, key.slot) {
                _ = (bounded.is_finite(), bounded.geometry.prepare());
            }
        }
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn slot(&self, id: ObjectId) -> Result<u32, Error> {
        self.objects.get(id.0).map(|_| id.0.slot).ok_or(Error::UnknownObject)
    }

    #[inline]
    pub(crate) fn tlas(&self) -> &Tlas {
        self.tlas.get_or_init(|| Box::new(Tlas::of(self)))
    }
}
